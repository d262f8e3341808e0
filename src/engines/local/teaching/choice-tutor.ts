/** Does for constants and booleans what the span tutor does for spans: it learns that a `superuser` is an `ADMIN`. */
import type { Sentence } from '../analysis/sentence';
import { softmax } from '../network/matrix';
import type { Choice } from '../scorers/choice-scorer';

const EPOCHS = 8;
const RATE = 0.5;

export interface ScoredChoices {
  readonly key: string;
  readonly choices: readonly Choice[];
  /** "Not stated" scores 0. */
  readonly scores: readonly number[];
}

export interface ChoiceExercise extends ScoredChoices {
  readonly sentence: Sentence;
  readonly right: string | boolean | undefined;
  /** The stems that may be what implies it: those that are no value, and that the action's own texts lack. */
  readonly cues: readonly string[];
}

export class ChoiceTutor {
  readonly #weights = new Map<string, number>();
  /** By key and stem: the one value that all the examples with that stem have. */
  readonly #cues = new Map<string, ChoiceExercise['right']>();

  constructor(exercises: readonly ChoiceExercise[]) {
    for (const { key, cues, right } of exercises)
      for (const cue of cues) this.#cues.set(`${key} ${cue}`, right);
    for (const { key, sentence, right } of exercises) {
      for (const { stem } of sentence.tokens)
        if (this.#cues.get(`${key} ${stem}`) !== right) this.#cues.delete(`${key} ${stem}`);
    }
    for (let epoch = 0; epoch < EPOCHS; epoch++) for (const exercise of exercises) this.#learn(exercise);
  }

  rescore(sentence: Sentence, { key, choices, scores }: ScoredChoices): number[] {
    return choices.map((choice, index) =>
      this.#cluesOf(sentence, key, choice).reduce(
        (sum, clue) => sum + (this.#weights.get(clue) ?? 0),
        scores[index]!,
      ),
    );
  }

  #learn(exercise: ChoiceExercise): void {
    const { sentence, key, choices, right } = exercise;
    const probabilities = softmax([...this.rescore(sentence, exercise), 0]);
    const rightShare = choices.reduce(
      (sum, { value }, index) => sum + (value === right ? probabilities[index]! : 0),
      0,
    );
    choices.forEach((choice, index) => {
      const probability = probabilities[index]!;
      const error = (choice.value === right ? probability / rightShare : 0) - probability;
      for (const clue of this.#cluesOf(sentence, key, choice))
        this.#weights.set(clue, (this.#weights.get(clue) ?? 0) + RATE * error);
    });
  }

  /** Each is a word of the sentence, so a value that was often taught is never assumed without one. */
  #cluesOf({ tokens, negated, quoted }: Sentence, key: string, { value, place }: Choice): string[] {
    const stems = tokens.flatMap(({ stem }, index) => (negated[index] || quoted[index] ? [] : stem));
    const cues = stems.filter((stem) => this.#cues.get(`${key} ${stem}`) === value);
    const named =
      place && !negated[place.first]
        ? [`at ${tokens[place.first]!.stem}`, `pair ${tokens[place.first]!.pair}`]
        : [];
    return [...new Set(cues), ...named].map((clue) => `${key} ${value} ${clue}`);
  }
}
