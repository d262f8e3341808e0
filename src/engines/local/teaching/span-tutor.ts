/**
 * Learns from marked examples where the span scorer goes wrong on one argument. It is a logistic regression whose
 * scores are added to the scorer's, so examples that were already read rightly change next to nothing.
 */
import { remembered } from '../../../remembered';
import type { Place, Sentence } from '../analysis/sentence';
import { addScaled, dot, normalise, rowOf, softmax } from '../network/matrix';
import { CLOSES, OPENS, ROLES, WITHIN } from '../scorers/span-scorer';

const EPOCHS = 8;
const RATE_OF_WORDS = 0.1;
const RATE_OF_VECTORS = 2;
/** A step this small is not worth its arithmetic. */
const LEAST_ERROR = 0.01;

/** One argument in one sentence, with the scorer's score for each candidate. "Not stated" scores 0. */
export interface ScoredSpans {
  readonly sentence: Sentence;
  readonly candidates: readonly Place[];
  readonly scores: readonly number[];
}

export interface SpanExercise extends ScoredSpans {
  /** A candidate's index, or their count for "not stated". */
  readonly right: number;
}

/** What is known of one token in one role. */
interface Clues {
  readonly words: readonly string[];
  /** Its own vector, and at a value's edge that of the token outside. */
  readonly vectors: readonly (Float32Array | undefined)[];
}

export class SpanTutor {
  readonly #words = new Map<string, number>();
  /** By role, and then as in `Clues`. */
  readonly #vectors = Array.from({ length: ROLES }, (): Float32Array[] => []);

  constructor(exercises: readonly SpanExercise[]) {
    for (let epoch = 0; epoch < EPOCHS; epoch++) for (const exercise of exercises) this.#learn(exercise);
  }

  rescore({ sentence, candidates, scores }: ScoredSpans): number[] {
    const own = cluesOf(sentence).map((clues, at) => this.#score(clues, at % ROLES));
    const before = [0];
    for (let at = WITHIN; at < own.length; at += ROLES) before.push(before.at(-1)! + own[at]!);
    return candidates.map(({ first, last }, index) => {
      const edges = own[first * ROLES + OPENS]! + own[last * ROLES + CLOSES]!;
      return scores[index]! + edges + before[last + 1]! - before[first]!;
    });
  }

  #score({ words, vectors }: Clues, role: number): number {
    const byWords = words.reduce((sum, word) => sum + (this.#words.get(word) ?? 0), 0);
    return vectors.reduce((sum, vector, index) => {
      const weights = this.#vectors[role]![index];
      return vector && weights ? sum + dot(vector, weights) : sum;
    }, byWords);
  }

  #learn(exercise: SpanExercise): void {
    const errors = errorsOf(exercise, softmax([...this.rescore(exercise), 0]));
    cluesOf(exercise.sentence).forEach(({ words, vectors }, at) => {
      const error = errors[at]!;
      if (Math.abs(error) < LEAST_ERROR) return;
      for (const word of words) this.#words.set(word, (this.#words.get(word) ?? 0) + RATE_OF_WORDS * error);
      const weights = this.#vectors[at % ROLES]!;
      vectors.forEach((vector, index) => {
        if (vector)
          addScaled((weights[index] ??= new Float32Array(vector.length)), vector, RATE_OF_VECTORS * error);
      });
    });
  }
}

/** For each token in each role: whether it has that role, less the probability that it was given. */
function errorsOf({ sentence, candidates, right }: SpanExercise, probabilities: readonly number[]): number[] {
  const errors = new Array<number>(sentence.tokens.length * ROLES).fill(0);
  candidates.forEach(({ first, last }, index) => {
    const error = Number(index === right) - probabilities[index]!;
    errors[first * ROLES + OPENS]! += error;
    errors[last * ROLES + CLOSES]! += error;
    for (let token = first; token <= last; token++) errors[token * ROLES + WITHIN]! += error;
  });
  return errors;
}

/** Token after token, each in every role. */
const cluesOf = remembered(({ tokens, vectors }: Sentence): Clues[] => {
  // A token's vector is much like its whole sentence's, which says nothing of where a value is.
  const own = tokens.map((_, index) => {
    if (!vectors) return undefined;
    const vector = rowOf(vectors.tokens, index).slice();
    addScaled(vector, vectors.whole, -dot(vector, vectors.whole));
    return normalise(vector);
  });
  const stem = (index: number): string => tokens[index]?.stem ?? '';
  const sort = (index: number): string => tokens[index]?.wordClass ?? tokens[index]?.shape ?? '';
  return tokens.flatMap((token, index) => {
    const edge = (name: string, step: number): Clues => ({
      words: [
        name,
        `${name} ${token.stem}`,
        `${name} beside ${stem(index + step)}`,
        `${name} near ${stem(index + 2 * step)}`,
        `${name} pair ${stem(index + step)} ${stem(index + 2 * step)}`,
        `${name} sorts ${sort(index)} ${sort(index + step)}`,
      ],
      vectors: [own[index], own[index + step]],
    });
    const within = {
      words: [`is ${token.stem}`, `like ${token.shape} ${sort(index)}`],
      vectors: [own[index]],
    };
    return [edge('opens', -1), within, edge('closes', 1)];
  });
});
