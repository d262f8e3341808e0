import { overlaps, type Span } from '../text/span';
import type { ArgumentReading } from './engine';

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
}

interface Assignment<T> {
  readonly options: readonly T[];
  readonly weight: number;
}

function collide(a: Option, b: Option): boolean {
  if (!a.claims || !b.claims || !a.place || !b.place) return false;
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

export type SpanReading = Extract<ArgumentReading, { kind: 'span' | 'absent' }>;

/**
 * Picks one of each argument's readings, which are best first. One that gives way keeps its second choice's
 * own, low probability. Where nothing avoids an overlap its first choice stands, for the dispatcher to refuse.
 */
export function assignSpans(alternatives: readonly (readonly SpanReading[])[]): SpanReading[] {
  const optionFor = (reading: SpanReading): Option & { reading: SpanReading } => {
    const place =
      reading.kind === 'span' ? { first: reading.span.start, last: reading.span.end - 1 } : undefined;
    return { reading, value: undefined, probability: reading.probability, place, claims: true };
  };
  const firsts = alternatives.map((readings) => optionFor(readings[0]!));
  const isSettled = firsts.every((a) => firsts.every((b) => a === b || !collide(a, b)));
  const questions = alternatives.map((readings, index) => [
    ...readings.map(optionFor),
    { ...firsts[index]!, probability: 0, claims: false },
  ]);
  return (isSettled ? firsts : assignJointly(questions)).map(({ reading }) => reading);
}

/** The places that nothing has taken or, for the dispatcher to refuse, all of them. */
export function freeIfAny(places: readonly Span[], taken: readonly Span[]): readonly Span[] {
  const free = places.filter((place) => !taken.some((other) => overlaps(other, place)));
  return free.length > 0 ? free : places;
}

/**
 * A place for each item of a list, given where its words stand. Words may occur twice, or in two lists, so this
 * takes the shortest stretch that holds the items in order. Failing that, each gets its first free place.
 */
export function placeItems(
  places: readonly (readonly Span[])[],
  taken: readonly Span[],
): (Span | undefined)[] {
  const free = places.map((some) => freeIfAny(some, taken).toSorted((a, b) => a.start - b.start));
  const runs = (free[0] ?? []).slice(0, BEAM).map(({ start }) => {
    let from = start;
    return free.map((some) => {
      const place = some.find((each) => each.start >= from);
      from = place?.end ?? Infinity;
      return place;
    });
  });
  const width = (run: (Span | undefined)[]): number => run.at(-1)!.end - run[0]!.start;
  const [shortest] = runs.filter((run) => run.at(-1)).sort((a, b) => width(a) - width(b));
  return (
    shortest ??
    free.reduce<(Span | undefined)[]>(
      (placed, some) => [
        ...placed,
        freeIfAny(
          some,
          placed.filter((place) => place !== undefined),
        )[0],
      ],
      [],
    )
  );
}
