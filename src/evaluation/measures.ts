import { isInScope, isTrap } from '../cases/case';
import type { Outcome } from './grade';

export interface Share {
  readonly count: number;
  readonly of: number;
  /** Null where there is nothing to divide by. */
  readonly rate: number | null;
}

export interface Measures {
  /** In-scope cases whose first ranked action is right. */
  readonly actionAccuracy: Share;
  /** In-scope cases whose action and arguments are all right, whatever the decision. */
  readonly wholeCall: Share;
  /** In-scope cases that are wholly right and would run at once. */
  readonly automated: Share;
  /** Of all that would run at once, must-refuse cases included, those that are not wholly right. */
  readonly wrongRuns: Share;
  /** Traps that would run at once and are not wholly right. */
  readonly trapped: Share;
}

/** Of these, less is better. */
export const countsMistakes = (name: keyof Measures): boolean => name === 'wrongRuns' || name === 'trapped';

export const wouldRun = ({ interpretation }: Outcome): boolean => interpretation.decision === 'EXECUTE';
export const firstRanked = ({ interpretation }: Outcome): string | null =>
  interpretation.ranking[0]?.action ?? null;

export function measure(outcomes: readonly Outcome[]): Measures {
  const inScope = outcomes.filter(({ labelled }) => isInScope(labelled));
  const traps = outcomes.filter(({ labelled }) => isTrap(labelled));
  return {
    actionAccuracy: share(inScope, (outcome) => firstRanked(outcome) === outcome.labelled.action),
    wholeCall: share(inScope, ({ right }) => right),
    automated: share(inScope, (outcome) => outcome.right && wouldRun(outcome)),
    wrongRuns: share(outcomes.filter(wouldRun), ({ right }) => !right),
    trapped: share(traps, (outcome) => !outcome.right && wouldRun(outcome)),
  };
}

export function share<T>(outcomes: readonly T[], counts: (outcome: T) => boolean): Share {
  const count = outcomes.filter(counts).length;
  return { count, of: outcomes.length, rate: outcomes.length > 0 ? count / outcomes.length : null };
}

export interface KindCounts {
  readonly kind: string;
  readonly cases: number;
  readonly runs: number;
  readonly wrongRuns: number;
}

export function countByKind(outcomes: readonly Outcome[]): KindCounts[] {
  const kinds = new Map<string, KindCounts>();
  for (const outcome of outcomes) {
    const { kind } = outcome.labelled;
    if (kind === undefined) continue;
    const { cases = 0, runs = 0, wrongRuns = 0 } = kinds.get(kind) ?? {};
    const run = Number(wouldRun(outcome));
    kinds.set(kind, {
      kind,
      cases: cases + 1,
      runs: runs + run,
      wrongRuns: wrongRuns + (outcome.right ? 0 : run),
    });
  }
  return [...kinds.values()];
}

/** The least that each measure may be; for wrong runs and trapped, the most. */
export type Floors = { readonly [Name in keyof Measures]?: number | undefined };

export interface FloorCheck {
  readonly measure: keyof Measures;
  readonly limit: number;
  readonly rate: number | null;
  readonly met: boolean;
}

/** A limit with no case to show it is missed, while no runs at all are no wrong runs. */
export function checkFloors(measures: Measures, floors: Floors): FloorCheck[] {
  return (Object.keys(measures) as (keyof Measures)[]).flatMap((measure) => {
    const limit = floors[measure];
    if (limit === undefined) return [];
    const { rate } = measures[measure];
    const met =
      rate === null ? measure === 'wrongRuns' : countsMistakes(measure) ? rate <= limit : rate >= limit;
    return { measure, limit, rate, met };
  });
}
