import { ECHO_STRENGTH } from '../analysis/echo';
import { findNamings } from '../analysis/namings';
import type { Sentence } from '../analysis/sentence';
import type { Answer, Draft } from '../draft';
import { Features } from '../network/features';
import { largest, logit, type Matrix } from '../network/matrix';
import type { Network } from '../network/network';
import { describeAction } from './action-scorer';
import { WORDING_QUESTIONS } from './wording-scorer';

const HIDDEN_UNITS = 16;
/** Log-odds past this are all the same certainty. */
const CERTAINTY = 7;

/** Some offered action does what is asked, and the drafted call is right in every part. */
export const VERDICT_QUESTIONS = ['fits', 'complete'] as const;

const bounded = (score: number): number => Math.max(-CERTAINTY, Math.min(CERTAINTY, score)) / 3;
/** The log of a probability from its log-odds: near 0 for every judgement that passes, so that failures add up. */
const doubt = (score: number): number => Math.min(CERTAINTY, Math.log1p(Math.exp(-score))) / 2;

/** One row: what the other scorers concluded, and what the draft leaves unexplained. */
export function verdictInput(draft: Draft, wording: ArrayLike<number>): Features {
  const { match, ranking, answers } = draft;
  const { sentence, profile, offer, measures } = match;
  const left = leftovers(draft);
  const features = describeAction(new Features(), profile).addAll(measures).addAll(left);
  const judge = (name: string, score: number): void => {
    features.tagged('odds', name, bounded(score)).tagged('doubt', name, doubt(score));
  };
  WORDING_QUESTIONS.forEach((question, index) => judge(question, wording[index]!));
  judge('action', logit(ranking[0]!.fittedProbability));
  const stated = answers.filter(({ value }) => value !== undefined);
  const unstated = answers.filter(({ value }) => value === undefined);
  judge('stated', logit(Math.min(1, ...stated.map(({ probability }) => probability))));
  judge('unstated', logit(Math.min(1, ...unstated.map(({ probability }) => probability))));
  judge('alone', logit(Math.min(1, ...answers.map(({ ownProbability }) => ownProbability))));
  judge('together', logit(answers.reduce((product, { probability }) => product * probability, 1)));
  const required = profile.parameters.filter(({ parameter }) => !parameter.optional);
  const texts = stated.filter((answer) => answer.profile.parameter.type === 'string');
  const openTexts = unstated.filter((answer) => answer.profile.parameter.type === 'string').length;
  const rival = ranking[1]?.match.measures;
  for (const name of rival ? ['words', 'covered', 'centre', 'name'] : []) {
    features.tagged('ahead', name, (measures[name] ?? 0) - (rival?.[name] ?? 0));
  }
  features.addAll({
    actions: Math.log(Math.min(offer.profiles.length, 150)) / 3,
    onlyAction: offer.profiles.length === 1,
    length: Math.log1p(Math.min(sentence.tokens.length, 60)) / 2,
    stated: Math.log1p(stated.length),
    texts: Math.log1p(texts.length),
    longestText: Math.log1p(largest(texts.map(({ place }) => place!.last - place!.first))),
    hinted: largest(stated.map(({ strength = 1 }) => 1 - strength)),
    optional: Math.log1p(profile.parameters.length - required.length),
    missing: required.some((parameter) => !stated.some((answer) => answer.profile === parameter)),
    misshapen: texts.some((answer) => isMisshapen(answer, sentence)),
    openTexts: Math.log1p(openTexts),
    openTextsAndWords: Math.log1p(openTexts) * left.strangeWords!,
    optionalTexts: Math.log1p(texts.filter((answer) => answer.profile.parameter.optional).length),
    asksWriter: sentence.isQuestion && !profile.onlyReads,
  });
  return features.endRow();
}

function isMisshapen({ profile, place }: Answer, { tokens }: Sentence): boolean {
  return profile.keyKinds.join() === 'email' && tokens[place!.first]!.shape !== 'email';
}

function leftovers({ match, holders, wanted }: Draft): Record<string, number> {
  const { sentence, profile, echoes, likeness } = match;
  const free = sentence.tokens.flatMap((token, index) => (holders[index] || !token.wordLike ? [] : [index]));
  const content = free.filter((index) => sentence.tokens[index]!.isContent);
  const strange = content.filter((index) => ECHO_STRENGTH[echoes[index]!] === 0);
  const spare = profile.parameters
    .flatMap((parameter) => findNamings(sentence, parameter))
    .filter(({ first }) => !holders[first]);
  const count = (indexes: readonly number[]): number => Math.log1p(Math.min(indexes.length, 8));
  return {
    strangeWords: count(strange),
    noStrangeWord: Number(strange.length === 0),
    strangeShare: strange.length / (content.length || 1),
    strangeVerbs: count(strange.filter((index) => sentence.tokens[index]!.operations.length > 0)),
    contraryVerb: Number(
      strange.includes(sentence.lead) && sentence.tokens[sentence.lead]!.operations.length > 0,
    ),
    besideValue: Number(strange.some((index) => holders[index - 1]?.claims ?? holders[index + 1]?.claims)),
    strangeLead: Number(strange.includes(sentence.lead)),
    strangest: sentence.vectors ? 2 * largest(strange.map((index) => 1 - likeness[index]!)) : 0,
    noEcho: Number(strange.length === content.length),
    spareValues: count(strange.filter((index) => sentence.looksLikeValue[index])),
    spareTimes: count(free.filter((index) => sentence.tokens[index]!.wordClass === 'time')),
    spareConstant: largest(spare.map(({ strength }) => strength)),
    spareWanted: largest(free.map((index) => wanted[index]!)),
    foreign: count(free.filter((index) => sentence.tokens[index]!.wordClass === 'foreign')),
  };
}

/** One row, with a score for each of `VERDICT_QUESTIONS`. */
export function scoreVerdict(network: Network, features: Features): Matrix {
  return network.perceptron('verdict', features, HIDDEN_UNITS, VERDICT_QUESTIONS.length);
}
