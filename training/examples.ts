/** What each scorer learns from one sample. The losses are in python/scorers.py. */
import { takesSeveral } from '../src/actions/types';
import type { Match } from '../src/engines/local/analysis/match';
import { countClass } from '../src/engines/local/network/features';
import { asRow, type Matrix } from '../src/engines/local/network/matrix';
import type { Network } from '../src/engines/local/network/network';
import type { ProposedCall } from '../src/engines/local/proposed-call';
import { actionInput, scoreActions } from '../src/engines/local/scorers/action-scorer';
import { choiceQuestions, isFlag, scoreChoices } from '../src/engines/local/scorers/choice-scorer';
import { confidenceInput, scoreConfidence } from '../src/engines/local/scorers/confidence-scorer';
import { spanInput } from '../src/engines/local/scorers/span-features';
import { scoreCandidates, scoreSpans } from '../src/engines/local/scorers/span-scorer';
import { exactness, scoreUnhonoured, unhonouredInput } from '../src/engines/local/scorers/unhonoured-scorer';
import { scoreWording, wordingInput } from '../src/engines/local/scorers/wording-scorer';
import type { Sample } from './data/samples';
import { rightValues, truthsOf, unhonouredTokens, valueOfText } from './data/truth';
import type { Columns } from './example-folders';
import type { Matched } from './matching';

/**
 * A wrong run costs more than a needless question. The written commands need least of that, since they already hold
 * far more sentences that are made to mislead than users type.
 */
const COST_OF_A_WRONG_CALL = { commands: 1.2, pairs: 1.5, invented: 2, assistant: 2.5 };
/** Without the encoder a wrong call is harder to see coming, as the held-out figures show. */
const CAUTION_OF_LEXICAL = 1.4;
/** The catalogs hold few sentences about other things altogether. */
const WEIGHT_OF_OFF_TOPIC = 3;
/** Written pairs are few beside those made from templates, and far more varied. */
const WEIGHT_OF_A_PAIR = 2;
/** One marked word is enough to refuse a call, but a refusal should name them all. */
const WEIGHT_OF_EACH_WORD = 0.25;

export interface Example {
  readonly scorer: 'actions' | 'constants' | 'flags' | 'spans' | 'wording' | 'unhonoured' | 'confidence';
  readonly columns: Columns;
  /** The engine's own scores for it, which PyTorch's must equal. */
  score(network: Network): ArrayLike<number>;
}

/** A choice among options. `none` says whether "not stated" is right, where that is one of them. */
interface Choice {
  readonly right: readonly boolean[];
  readonly none?: boolean;
  readonly weight?: number;
}

function table(columns: number, numbers: readonly (number | boolean)[]): Matrix[] {
  return [{ rows: numbers.length / columns, columns, data: new Float32Array(numbers as number[]) }];
}

function choices(...questions: readonly Choice[]): Columns {
  const options = questions.flatMap(({ right, none, weight = 1 }) => [
    right.length,
    none !== undefined,
    none === true,
    none || right.includes(true) ? weight : 0,
  ]);
  return { options: table(4, options), right: questions.flatMap(({ right }) => table(1, right)) };
}

/** Yes/no questions. One whose truth is not known has no weight. */
function answers(truths: readonly (boolean | undefined)[], weightOf: (index: number) => number): Columns {
  const weights = truths.map((truth, index) => (truth === undefined ? 0 : weightOf(index)));
  return { right: table(1, truths.map(Boolean)), weights: table(1, weights) };
}

/** For the scorers that propose a call. */
export function readingExamples({ sample, matches }: Matched): Example[] {
  const meant = matches.find(({ profile }) => profile.signature.name === sample.labelled.about);
  if (!meant) return [];
  return [
    ...actionExamples(sample, matches, meant),
    ...choiceExamples(sample, meant),
    ...spanExamples(sample, meant),
  ];
}

function actionExamples({ labelled }: Sample, matches: readonly Match[], meant: Match): Example[] {
  if (matches.length === 1 || labelled.kind === 'compound' || labelled.trap === 'opposite') return [];
  const input = actionInput(matches);
  const right = matches.map((match) => match === meant);
  const columns = { measures: [input.measures], wordPairs: [input.wordPairs], ...choices({ right }) };
  return [{ scorer: 'actions', columns, score: (network) => scoreActions(network, input).data }];
}

function choiceExamples({ labelled }: Sample, match: Match): Example[] {
  return choiceQuestions(match).flatMap((question): Example[] => {
    const values = rightValues(labelled, question.profile.parameter.key).flat();
    const [right, none] = [
      question.choices.map(({ value }) => values.includes(value)),
      values.includes(null),
    ];
    if (right.length === 0 || (!none && !right.includes(true))) return [];
    // Each member of a set is in it or not, whatever the others are.
    const several = Number(takesSeveral(question.profile.parameter));
    const truths = { ...choices({ right, none, weight: 1 - several }), ...answers(right, () => several) };
    const columns = { features: [question.features], ...truths };
    const scorer = isFlag(question.profile) ? 'flags' : 'constants';
    return [{ scorer, columns, score: (network) => scoreChoices(network, question).data }];
  });
}

function spanExamples({ labelled }: Sample, match: Match): Example[] {
  if (!labelled.arguments && labelled.missing.length === 0) return [];
  const input = spanInput(match);
  const { tokens, vectors, questions } = input;
  const truths = questions.map(({ profile: { parameter }, candidates }) => {
    const values = rightValues(labelled, parameter.key);
    const stated = candidates.map((place) => valueOfText(match.sentence.spanAt(place).text, parameter));
    return {
      right: stated.map((value) => value !== undefined && values.includes(value)),
      none: values.includes(null),
    };
  });
  if (!truths.some(({ right, none }) => none || right.includes(true))) return [];
  const places: number[] = [];
  for (const { candidates } of questions)
    for (const { first, last } of candidates) places.push(first, last, countClass(last - first));
  const columns = {
    tokens: [tokens],
    vectors: [vectors],
    parameters: questions.map(({ parameter }) => parameter),
    meanings: questions.map(({ profile }) => profile.vectors && asRow(profile.vectors.whole)),
    pairs: questions.map(({ pairs }) => pairs),
    candidates: table(3, places),
    ...choices(...truths),
  };
  const score = (network: Network): number[] =>
    scoreSpans(network, input).flatMap((scores, index) =>
      scoreCandidates(scores, questions[index]!.candidates),
    );
  return [{ scorer: 'spans', columns, score }];
}

/** For the scorers that read the sentence beside a proposed call. */
export function judgingExamples({ labelled, style }: Sample, call: ProposedCall): Example[] {
  const { meant, request, single, complete } = truthsOf(labelled, call);
  const words = wordingInput(call);
  const wording: Example = {
    scorer: 'wording',
    columns: {
      tokens: [words.tokens],
      whole: [words.whole],
      ...answers([meant, request, single, complete], () => 1),
    },
    score: (network) => scoreWording(network, words).data,
  };
  const right = complete ? call.holders.map(() => false) : unhonouredTokens(call, labelled);
  if (complete === undefined || (!complete && !right.includes(true))) return [wording];
  const input = unhonouredInput(call, words.tokens);
  const weight = style === 'pairs' ? WEIGHT_OF_A_PAIR : 1;
  const columns = {
    tokens: [input.tokens],
    attachments: [input.attachments],
    vectors: [input.vectors],
    whole: [input.whole],
    ...choices({ right, none: complete, weight }),
    ...answers(right, () => weight * WEIGHT_OF_EACH_WORD),
  };
  return [
    wording,
    { scorer: 'unhonoured', columns, score: (network) => scoreUnhonoured(network, input).data },
  ];
}

/** For the scorer that weighs what the others, in `judges`, conclude. */
export function confidenceExamples(sample: Sample, call: ProposedCall, judges: Network): Example[] {
  const { labelled, style, isOriginal } = sample;
  const { fits, complete } = truthsOf(labelled, call);
  const words = wordingInput(call);
  const exact = exactness(scoreUnhonoured(judges, unhonouredInput(call, words.tokens)).data);
  const features = confidenceInput(call, scoreWording(judges, words).data, exact);
  // Invented catalogs resemble each other, so a held-out one is easier than a user's will be. Likewise a variation.
  const trust = style === 'invented' ? 0.5 : isOriginal ? 2 : 1;
  const caution = call.match.sentence.vectors ? 1 : CAUTION_OF_LEXICAL;
  const weights = [
    labelled.kind === 'off-topic' ? WEIGHT_OF_OFF_TOPIC : 1,
    complete ? 1 : COST_OF_A_WRONG_CALL[style] * caution,
  ];
  const columns = { features: [features], ...answers([fits, complete], (index) => trust * weights[index]!) };
  return [{ scorer: 'confidence', columns, score: (network) => scoreConfidence(network, features).data }];
}
