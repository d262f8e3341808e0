import { sigmoid, softmax } from '../../src/engines/local/network/matrix';

/** The slopes of minus the log of the probability that a softmax gives to all the right options together. */
export function choiceSlopes(scores: ArrayLike<number>, isRight: readonly boolean[]): number[] {
  const amongRight = softmax(isRight.map((right, index) => (right ? scores[index]! : -Infinity)));
  return softmax(scores).map((probability, index) => probability - amongRight[index]!);
}

/** The slope of the log loss of a yes/no answer, and none where the truth is unknown. */
export function answerSlope(score: number, truth: boolean | undefined): number {
  return truth === undefined ? 0 : sigmoid(score) - Number(truth);
}
