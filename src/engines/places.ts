/** A model names words, which may stand in the input more than once. This gives each value a place of its own. */
import { overlaps, type Span } from '../text/span';
import { assignJointly, type Option } from './assignment';
import type { ArgumentReading } from './engine';

export type SpanReading = Extract<ArgumentReading, { kind: 'span' | 'absent' }>;

/** How many places are tried for a list's first item. */
const MAX_STARTS = 48;

/**
 * Picks one of each argument's readings, which are best first. One that gives way keeps its second choice's
 * own, low probability. Where nothing avoids an overlap its first choice stands, for the dispatcher to refuse.
 */
export function assignSpans(alternatives: readonly (readonly SpanReading[])[]): SpanReading[] {
  const firsts = alternatives.map(([first = { kind: 'absent', probability: 1 } as const]) => first);
  const spans = firsts.flatMap(spansOf);
  if (spans.every((span, index) => isFree(span, spans.slice(0, index)))) return firsts;

  const questions = firsts.map((first, index) => [
    ...(alternatives[index] ?? []).map(optionFor),
    { ...optionFor(first), probability: 0, claims: false },
  ]);
  return assignJointly(questions).map(({ reading }) => reading);
}

/**
 * A place for each item of a list, given where its words stand: the shortest stretch that holds the items in
 * order. Failing that, each gets its first free place.
 */
export function placeItems(
  places: readonly (readonly Span[])[],
  taken: readonly Span[],
): (Span | undefined)[] {
  const free = places.map((some) => freeIfAny(some, taken).toSorted((a, b) => a.start - b.start));
  const runs = (free[0] ?? []).slice(0, MAX_STARTS).map(({ start }) => {
    let end = start;
    const run = free.map((some) => {
      const place = some.find((each) => each.start >= end);
      end = place?.end ?? Infinity;
      return place;
    });
    return { run, width: end - start };
  });
  const [shortest] = runs.filter(({ width }) => width < Infinity).sort((a, b) => a.width - b.width);
  if (shortest) return shortest.run;

  const placed: Span[] = [];
  return free.map((some) => {
    const [place] = freeIfAny(some, placed);
    if (place) placed.push(place);
    return place;
  });
}

/** The places that nothing has taken or, for the dispatcher to refuse, all of them. */
export function freeIfAny(places: readonly Span[], taken: readonly Span[]): readonly Span[] {
  const free = places.filter((place) => isFree(place, taken));
  return free.length > 0 ? free : places;
}

/** The words that a reading takes its value from. */
export function spansOf(reading: ArgumentReading): Span[] {
  if (reading.kind === 'spans') return reading.items.map(({ span }) => span);
  return reading.kind === 'span' ? [reading.span] : [];
}

function isFree(place: Span, taken: readonly Span[]): boolean {
  return !taken.some((other) => overlaps(other, place));
}

function optionFor(reading: SpanReading): Option & { reading: SpanReading } {
  const [place] = spansOf(reading).map(({ start, end }) => ({ first: start, last: end - 1 }));
  return { reading, value: undefined, probability: reading.probability, place, claims: true };
}
