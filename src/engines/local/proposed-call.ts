import { takesSeveral } from '../../actions/types';
import { quantityAt } from '../../text/quantities';
import type { Match } from './analysis/match';
import type { ParameterProfile } from './analysis/parameter-profile';
import { RELATION_STRENGTH } from './analysis/relations';
import { meet, type Place, type Sentence } from './analysis/sentence';
import { assignJointly, type Option } from '../assignment';
import { sigmoid, softmax } from './network/matrix';
import type { Network } from './network/network';
import type { Ranked } from './scorers/action-scorer';
import { type ChoiceQuestion, choiceQuestions, scoreChoices } from './scorers/choice-scorer';
import { spanInput, type SpanQuestion } from './scorers/span-features';
import { scoreCandidates, scoreSpans } from './scorers/span-scorer';
import { tutoredChoices, tutoredSpans } from './teaching/tutors';

const OPTIONS_TRIED = 8;
const LEAST_PROBABILITY_TRIED = 1e-3;
/** A constant that is named less surely than this only takes a hint from its words, which another argument may hold. */
const CLAIMING_STRENGTH = 0.5;

export interface Answer extends Option {
  readonly profile: ParameterProfile;
  readonly place?: Place | undefined;
  /** What its scorer gave it, before the other arguments had their say. */
  readonly ownProbability: number;
  /** For a constant or a boolean, how surely the input names it. */
  readonly strength?: number;
  /** For a set or a list, the constant that it includes or leaves out. */
  readonly member?: string;
}

/** The best call, before it is judged. */
export interface ProposedCall {
  /** Best first. */
  readonly ranking: readonly Ranked[];
  readonly match: Match;
  /** Every answer that was considered, for each of `answers`. */
  readonly questions: readonly (readonly Answer[])[];
  /** One for each argument, but for a set or a list one for each constant that was considered. */
  readonly answers: readonly Answer[];
  /** By token: the answer that it states. */
  readonly holders: readonly (Answer | undefined)[];
  /** By token: the highest probability that any argument gave to holding it. */
  readonly wanted: readonly number[];
}

export function proposeCall(network: Network, ranking: readonly Ranked[]): ProposedCall {
  const { match } = ranking[0]!;
  const { sentence } = match;
  const input = spanInput(match);
  const questions = [
    ...scoreSpans(network, input).map((scores, index) => {
      const question = input.questions[index]!;
      return spanAnswers(
        sentence,
        question,
        tutoredSpans(match, question, scoreCandidates(scores, question.candidates)),
      );
    }),
    ...choiceQuestions(match).flatMap((question) =>
      choiceAnswers(question, tutoredChoices(match, question, scoreChoices(network, question).data)),
    ),
  ];
  return settle(ranking, questions);
}

/** The likeliest call to the first action that can be made of these answers. */
export function settle(ranking: readonly Ranked[], questions: ProposedCall['questions']): ProposedCall {
  const { match } = ranking[0]!;
  const { sentence } = match;
  const answers = assignJointly(questions).map((answer, _, all) => withUnit(answer, all, sentence));

  const holders = new Array<Answer | undefined>(sentence.tokens.length).fill(undefined);
  for (const answer of [...answers].sort((a, b) => Number(a.claims ?? false) - Number(b.claims ?? false))) {
    if (answer.place) holders.fill(answer, answer.place.first, answer.place.last + 1);
  }
  const wanted = sentence.tokens.map(() => 0);
  for (const { place, probability } of questions.flat()) {
    for (let index = place?.first ?? 0; place && index <= place.last; index++)
      wanted[index] = Math.max(wanted[index]!, probability);
  }
  return { ranking, match, questions, answers, holders, wanted };
}

/** The token that asks for the action: one of its verbs that is neither a value nor ruled out, else the leading word. */
export function verbOf({ match: { sentence, relations }, holders }: ProposedCall): number {
  const verb = sentence.tokens.findIndex(
    ({ operations }, index) =>
      operations.length > 0 &&
      RELATION_STRENGTH[relations[index]!] > 0 &&
      !holders[index]?.claims &&
      !sentence.ruledOut[index],
  );
  return verb < 0 ? sentence.lead : verb;
}

/** A number holds the unit or currency beside it too, since code converts that or refuses it. */
function withUnit(answer: Answer, all: readonly Answer[], sentence: Sentence): Answer {
  const span = answer.place?.span;
  if (!span || answer.profile.form !== 'number') return answer;
  const place = { ...sentence.locate([quantityAt(sentence.input, span, sentence.conventions)])[0]!, span };
  const isTaken = all.some((other) => other !== answer && other.claims && meet(other.place!, place));
  return isTaken ? answer : { ...answer, place };
}

function unstated(profile: ParameterProfile, probability: number): Answer {
  return { profile, value: undefined, probability, ownProbability: probability };
}

function likeliest(probabilities: readonly number[]): number[] {
  return probabilities
    .flatMap((probability, index) => (probability >= LEAST_PROBABILITY_TRIED ? index : []))
    .sort((a, b) => probabilities[b]! - probabilities[a]!)
    .slice(0, OPTIONS_TRIED);
}

function spanAnswers(sentence: Sentence, { profile, candidates }: SpanQuestion, scores: number[]): Answer[] {
  const probabilities = softmax([...scores, 0]);
  const absent = probabilities.pop()!;
  const stated = likeliest(probabilities).map((index): Answer => {
    const [place, probability] = [candidates[index]!, probabilities[index]!];
    return {
      profile,
      value: sentence.spanAt(place).text,
      place,
      claims: true,
      probability,
      ownProbability: probability,
    };
  });
  return [...stated, unstated(profile, absent)];
}

/** The answers to one question, or for a set or a list, to one question about each constant. */
function choiceAnswers({ profile, choices }: ChoiceQuestion, scores: Float32Array): Answer[][] {
  const answer = (index: number, probability: number): Answer => {
    const { value, place, strength, isPart } = choices[index]!;
    const claims = typeof value === 'string' && strength >= CLAIMING_STRENGTH;
    return { profile, value, place, strength, isPart, claims, probability, ownProbability: probability };
  };
  if (!takesSeveral(profile.parameter)) {
    const allowed = choices.map(({ isRuledOut }, index) => (isRuledOut ? -Infinity : scores[index]!));
    const probabilities = softmax([...allowed, 0]);
    const absent = probabilities.pop()!;
    return [
      [
        ...likeliest(probabilities).map((index) => answer(index, probabilities[index]!)),
        unstated(profile, absent),
      ],
    ];
  }
  const bestByConstant = new Map<string | boolean, number>();
  choices.forEach(({ value }, index) => {
    if (scores[index]! > (scores[bestByConstant.get(value) ?? -1] ?? -Infinity))
      bestByConstant.set(value, index);
  });
  return Array.from(bestByConstant.values(), (index) => {
    const included = answer(index, sigmoid(scores[index]!));
    const member = String(included.value);
    return [
      { ...included, member },
      { ...unstated(profile, 1 - included.probability), member },
    ];
  });
}
