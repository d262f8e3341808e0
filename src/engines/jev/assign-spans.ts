import { overlaps } from '../../text/span';
import type { SpanReading } from './per-word';

/** The search is exponential at worst, so it settles for the best that it has found by then. */
const MAX_STEPS = 10_000;

/**
 * Picks one reading for each argument so that no two share a word and the whole is likeliest. Each list is
 * best first. An argument that gives way keeps its second choice's own, low probability. Where nothing avoids
 * an overlap the first choices stand, for the dispatcher to refuse.
 */
export function assignSpans(alternatives: readonly (readonly SpanReading[])[]): SpanReading[] {
  let best = { picks: alternatives.flatMap((readings) => readings.slice(0, 1)), likelihood: -1 };
  let steps = 0;

  const ceilingFrom = (index: number): number =>
    alternatives.slice(index).reduce((product, [first]) => product * (first?.probability ?? 0), 1);
  if (best.picks.every((pick, index) => isFree(pick, best.picks.slice(0, index)))) return best.picks;

  const extend = (picks: SpanReading[], likelihood: number): void => {
    const readings = alternatives[picks.length];
    if (!readings) {
      best = { picks, likelihood };
      return;
    }
    const ceiling = ceilingFrom(picks.length + 1);
    for (const reading of readings) {
      const extended = likelihood * reading.probability;
      if (++steps > MAX_STEPS || extended * ceiling <= best.likelihood) return;
      if (isFree(reading, picks)) extend([...picks, reading], extended);
    }
  };
  extend([], 1);
  return best.picks;
}

function isFree(reading: SpanReading, taken: readonly SpanReading[]): boolean {
  return (
    reading.kind === 'absent' ||
    taken.every((other) => other.kind === 'absent' || !overlaps(reading.span, other.span))
  );
}
