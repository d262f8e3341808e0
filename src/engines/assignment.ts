const BEAM = 48;

/** One answer to one question. */
export interface Option {
  /** Options with the same value are the same answer. Undefined means "not stated". */
  readonly value: string | boolean | undefined;
  readonly probability: number;
  /** A run of tokens or characters, with both ends included. */
  readonly place?: { readonly first: number; readonly last: number } | undefined;
  /** No other answer may use the words at its place. */
  readonly claims?: boolean;
  /** It takes only a part of its word, and leaves the rest to others: `phone/post`. */
  readonly isPart?: boolean | undefined;
}

interface Assignment<T> {
  readonly options: readonly T[];
  readonly weight: number;
}

function collide(a: Option, b: Option): boolean {
  if (!a.claims || !b.claims || !a.place || !b.place) return false;
  if (a.isPart && b.isPart && a.value !== b.value) return false;
  return a.place.first <= b.place.last && b.place.first <= a.place.last;
}

/**
 * Picks an option for each question so that no two claim the same words. Each comes back with its share of
 * all such assignments as its probability. Every question needs an option that claims nothing.
 */
export function assignJointly<T extends Option>(questions: readonly (readonly T[])[]): T[] {
  let beam: Assignment<T>[] = [{ options: [], weight: 1 }];
  for (const question of questions) {
    const extended = beam.flatMap(({ options, weight }) =>
      question
        .filter((option) => !options.some((taken) => collide(option, taken)))
        .map((option) => ({
          options: [...options, option],
          weight: weight * Math.max(option.probability, 1e-9),
        })),
    );
    const kept = extended.sort((a, b) => b.weight - a.weight).slice(0, BEAM);
    const total = kept.reduce((sum, { weight }) => sum + weight, 0);
    beam = kept.map(({ options, weight }) => ({ options, weight: weight / total }));
  }
  return beam[0]!.options.map((chosen, index) => {
    const share = beam.reduce(
      (sum, { options, weight }) => sum + (options[index]!.value === chosen.value ? weight : 0),
      0,
    );
    // The options that were too unlikely to be tried still hold their part.
    const tried = questions[index]!.reduce((sum, { probability }) => sum + probability, 0);
    return { ...chosen, probability: Math.min(1, share * tried) };
  });
}
