import { namesKey } from '../analysis/parameter-profile';
import type { Sentence } from '../analysis/sentence';
import type { Answer, ProposedCall } from '../proposed-call';
import { Features } from '../network/features';
import { largest, logit, type Matrix } from '../network/matrix';
import type { Network } from '../network/network';
import { describeAction } from './action-scorer';
import { framing, leftovers } from './leftovers';
import { WORDING_QUESTIONS } from './wording-scorer';

const HIDDEN_UNITS = 48;
/** Log-odds past this are all the same certainty. */
const CERTAINTY = 7;

/** Some offered action does what is asked, and the proposed call is right in every part. */
export const CONFIDENCE_QUESTIONS = ['fits', 'complete'] as const;

const bounded = (score: number): number => Math.max(-CERTAINTY, Math.min(CERTAINTY, score)) / 3;
/** The log of a probability from its log-odds: near 0 for every judgement that passes, so that failures add up. */
const doubt = (score: number): number => Math.min(CERTAINTY, Math.log1p(Math.exp(-score))) / 2;

/** One row: what the other scorers concluded, and what the call leaves unexplained. */
export function confidenceInput(call: ProposedCall, wording: ArrayLike<number>, exactness: number): Features {
  const { match, ranking, answers } = call;
  const { sentence, profile, offered, measures } = match;
  const left = leftovers(call);
  const features = describeAction(new Features(), profile).addAll(measures).addAll(left);
  const judge = (name: string, score: number): void => {
    features.tagged('odds', name, bounded(score)).tagged('doubt', name, doubt(score));
  };
  WORDING_QUESTIONS.forEach((question, index) => judge(question, wording[index]!));
  judge('exact', exactness);
  judge('action', logit(ranking[0]!.fittedProbability));
  const stated = answers.filter(({ value }) => value !== undefined);
  const unstated = answers.filter(({ value }) => value === undefined);
  judge('stated', logit(Math.min(1, ...stated.map(({ probability }) => probability))));
  judge('unstated', logit(Math.min(1, ...unstated.map(({ probability }) => probability))));
  judge('alone', logit(Math.min(1, ...answers.map(({ ownProbability }) => ownProbability))));
  judge('together', logit(answers.reduce((product, { probability }) => product * probability, 1)));
  const required = profile.parameters.filter(({ parameter }) => !parameter.optional);
  const texts = stated.filter((answer) => answer.profile.form === 'text');
  const openTexts = unstated.filter((answer) => answer.profile.form === 'text').length;
  const rival = ranking[1]?.match.measures;
  for (const name of rival ? ['words', 'covered', 'centre', 'name'] : []) {
    features.tagged('ahead', name, (measures[name] ?? 0) - (rival?.[name] ?? 0));
  }
  features.addAll({
    actions: Math.log(Math.min(offered.profiles.length, 150)) / 3,
    onlyAction: offered.profiles.length === 1,
    length: Math.log1p(Math.min(sentence.tokens.length, 60)) / 2,
    stated: Math.log1p(stated.length),
    texts: Math.log1p(texts.length),
    longestText: Math.log1p(largest(texts.map(({ place }) => place!.last - place!.first))),
    hinted: largest(stated.map(({ strength = 1 }) => 1 - strength)),
    optional: Math.log1p(profile.parameters.length - required.length),
    missing: required.some((parameter) => !stated.some((answer) => answer.profile === parameter)),
    misshapen: texts.some((answer) => isMisshapen(answer, sentence)),
    mayBeSwapped: stated.some((answer) => mayBeSwapped(answer, stated, sentence)),
    openTexts: Math.log1p(openTexts),
    openTextsAndWords: Math.log1p(openTexts) * left.strangeWords!,
    optionalTexts: Math.log1p(texts.filter((answer) => answer.profile.parameter.optional).length),
    asksWriter: sentence.isQuestion && !profile.onlyReads,
  });
  // A stray word says more against a command with arguments than against a bare wish.
  for (const name in left)
    features.tagged(required.length > 0 ? 'withArguments' : 'without', name, left[name]!);
  const kind = profile.onlyReads ? 'reads' : texts.length === required.length ? 'texts' : 'writes';
  features.addAll(framing(call)).tag('leadRelation', match.relations[sentence.lead] ?? '', kind);
  return features.endRow();
}

/** Two values look alike, and no `from`, `to` or the like stands before either to tell which is which. */
function mayBeSwapped(answer: Answer, stated: readonly Answer[], { tokens }: Sentence): boolean {
  const isUncued = ({ place, profile }: Answer): boolean =>
    !tokens
      .slice(Math.max(0, place!.first - 2), place!.first)
      .some((token) => token.wordClass === 'from' || token.wordClass === 'to' || namesKey(token, profile));
  const isTwin = (other: Answer): boolean =>
    other !== answer &&
    other.claims === true &&
    other.profile.form === answer.profile.form &&
    other.profile.kinds.some((kind) => answer.profile.kinds.includes(kind)) &&
    tokens[other.place!.first]!.shape === tokens[answer.place!.first]!.shape;
  return (
    answer.claims === true && isUncued(answer) && stated.some((other) => isTwin(other) && isUncued(other))
  );
}

function isMisshapen({ profile, place }: Answer, { tokens }: Sentence): boolean {
  return profile.keyKinds.join() === 'email' && tokens[place!.first]!.shape !== 'email';
}

/** One row, with a score for each of `CONFIDENCE_QUESTIONS`. */
export function scoreConfidence(network: Network, features: Features): Matrix {
  return network.perceptron('confidence', features, HIDDEN_UNITS, CONFIDENCE_QUESTIONS.length);
}
