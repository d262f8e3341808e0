import type { Match } from '../src/engines/local/analysis/match';
import { takesMany } from '../src/engines/local/analysis/parameter-profile';
import { type ActionInput, actionInput, scoreActions } from '../src/engines/local/scorers/action-scorer';
import {
  type ChoiceQuestion,
  choiceQuestions,
  scoreChoices,
} from '../src/engines/local/scorers/choice-scorer';
import { type SpanInput, spanInput } from '../src/engines/local/scorers/span-features';
import {
  CLOSES,
  OPENS,
  ROLES,
  scoreCandidates,
  scoreSpans,
  type SpanScores,
  WITHIN,
} from '../src/engines/local/scorers/span-scorer';
import { scoreConfidence } from '../src/engines/local/scorers/confidence-scorer';
import { scoreWording, type WordingInput } from '../src/engines/local/scorers/wording-scorer';
import { countClass, type Features } from '../src/engines/local/network/features';
import { type Matrix, sigmoid, softmax } from '../src/engines/local/network/matrix';
import type { Sample } from './data/samples';
import { rightValues, valueOfText } from './data/truth';
import type { Example, Lesson } from './learning/train';

/** The slopes of minus the log of the probability that a softmax gives to all the right options together. */
function choiceSlopes(scores: ArrayLike<number>, isRight: readonly boolean[]): number[] {
  const amongRight = softmax(isRight.map((right, index) => (right ? scores[index]! : -Infinity)));
  return softmax(scores).map((probability, index) => probability - amongRight[index]!);
}

/** The slope of the log loss of a yes/no answer, and none where the truth is unknown. */
function answerSlope(score: number, truth: boolean | undefined): number {
  return truth === undefined ? 0 : sigmoid(score) - Number(truth);
}

export interface ActionExample extends Example {
  readonly input: ActionInput;
  readonly isRight: readonly boolean[];
}

export function actionExamples(sample: Sample, matches: readonly Match[]): ActionExample[] {
  const { labelled } = sample;
  const isRight = matches.map(({ profile }) => profile.signature.name === labelled.about);
  const isTelling = matches.length > 1 && isRight.includes(true) && labelled.kind !== 'compound';
  return isTelling ? [{ sample, input: actionInput(matches), isRight }] : [];
}

export const ACTIONS: Lesson<ActionExample, Matrix> = {
  name: 'actions',
  epochs: 2,
  rate: 0.006,
  decay: 0.05,
  dropout: { features: 0, vectors: 0, units: 0 },
  leastCatalogs: 4,
  score: (network, { input }) => scoreActions(network, input),
  addSlopes: (scores, { isRight }, slopes) => slopes(scores).set(choiceSlopes(scores.data, isRight)),
};

export interface SpanExample extends Example {
  readonly input: SpanInput;
  /** For each question: each candidate, and last "not stated". */
  readonly isRight: readonly (readonly boolean[])[];
}

export function spanExamples(sample: Sample, match: Match): SpanExample[] {
  const { labelled } = sample;
  if (!labelled.arguments && labelled.missing.length === 0) return [];
  const input = spanInput(match);
  const isRight = input.questions.map(({ profile: { parameter }, candidates }) => {
    const right = rightValues(labelled, parameter.key);
    const values = candidates.map((place) => valueOfText(match.sentence.spanAt(place).text, parameter));
    return [...values.map((value) => value !== undefined && right.includes(value)), right.includes(null)];
  });
  return isRight.some((options) => options.includes(true)) ? [{ sample, input, isRight }] : [];
}

export const SPANS: Lesson<SpanExample, SpanScores[]> = {
  name: 'spans',
  epochs: 4,
  rate: 0.005,
  decay: 0.05,
  dropout: { features: 0.2, vectors: 0.4, units: 0.05 },
  leastCatalogs: 3,
  score: (network, { input }) => scoreSpans(network, input),
  addSlopes(all, { input, isRight }, slopes) {
    all.forEach((scores, question) => {
      if (!isRight[question]!.includes(true)) return;
      const { candidates } = input.questions[question]!;
      const byCandidate = choiceSlopes([...scoreCandidates(scores, candidates), 0], isRight[question]!);
      const [byToken, byLength] = [slopes(scores.byToken), slopes(scores.byLength)];
      candidates.forEach(({ first, last }, index) => {
        const slope = byCandidate[index]!;
        if (Math.abs(slope) < 1e-5) return;
        byToken[first * ROLES + OPENS]! += slope;
        byToken[last * ROLES + CLOSES]! += slope;
        for (let token = first; token <= last; token++) byToken[token * ROLES + WITHIN]! += slope;
        byLength[countClass(last - first)]! += slope;
      });
    });
  },
};

export interface ChoiceExample extends Example {
  readonly question: ChoiceQuestion;
  /** For each choice, and last for "not stated". */
  readonly isRight: readonly boolean[];
}

export function choiceExamples(sample: Sample, match: Match): ChoiceExample[] {
  const { labelled } = sample;
  return choiceQuestions(match).flatMap((question) => {
    const right = rightValues(labelled, question.profile.parameter.key).flat();
    const isRight = [...question.choices.map(({ value }) => right.includes(value)), right.includes(null)];
    return isRight.includes(true) ? [{ sample, question, isRight }] : [];
  });
}

export const CHOICES: Lesson<ChoiceExample, Matrix> = {
  name: 'choices',
  epochs: 3,
  rate: 0.008,
  decay: 0.1,
  dropout: { features: 0.15, vectors: 0, units: 0.15 },
  leastCatalogs: 6,
  score: (network, { question }) => scoreChoices(network, question),
  addSlopes(scores, { question, isRight }, slopes) {
    const byChoice = takesMany(question.profile)
      ? Array.from(scores.data, (score, index) => answerSlope(score, isRight[index]))
      : choiceSlopes([...scores.data, 0], isRight).slice(0, -1);
    slopes(scores).set(byChoice);
  },
};

/** Yes/no questions about a proposed call. */
export interface JudgedExample<Input> extends Example {
  readonly input: Input;
  readonly truths: readonly (boolean | undefined)[];
  readonly weights: readonly number[];
}

function addAnswerSlopes(
  scores: Matrix,
  { truths, weights }: JudgedExample<unknown>,
  slopes: (scores: Matrix) => Float32Array,
): void {
  slopes(scores).set(truths.map((truth, index) => weights[index]! * answerSlope(scores.data[index]!, truth)));
}

export const WORDING: Lesson<JudgedExample<WordingInput>, Matrix> = {
  name: 'wording',
  epochs: 3,
  rate: 0.005,
  decay: 0.05,
  dropout: { features: 0.2, vectors: 0, units: 0.05 },
  leastCatalogs: 10,
  score: (network, { input }) => scoreWording(network, input),
  addSlopes: addAnswerSlopes,
};

export const CONFIDENCE: Lesson<JudgedExample<Features>, Matrix> = {
  name: 'verdict',
  epochs: 6,
  rate: 0.004,
  decay: 0.05,
  dropout: { features: 0, vectors: 0, units: 0.05 },
  leastCatalogs: 2,
  score: (network, { input }) => scoreConfidence(network, input),
  addSlopes: addAnswerSlopes,
};
