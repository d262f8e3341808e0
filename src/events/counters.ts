const ROUTING_OUTCOMES = ['executed', 'needsConfirmation', 'rejected', 'ambiguous'] as const;
const COUNTERS = [
  ...ROUTING_OUTCOMES,
  'confirmed',
  'userRejections',
  'expired',
  'wrongPrincipal',
  'conflicts',
  'actionFailures',
  'failed',
  'failedAfterConfirm',
  'amended',
  'upstreamCalls',
  'upstreamFailures',
  'cacheHits',
  'cacheMisses',
  'inputTokens',
  'outputTokens',
] as const;
export type Counter = (typeof COUNTERS)[number];

const CONFIDENCE_BANDS = ['below_0.5', '0.5_to_0.8', '0.8_to_0.9', '0.9_and_above'] as const;
type ConfidenceBand = (typeof CONFIDENCE_BANDS)[number];

/** Stored counters are named after these bounds, so one may be added but none changed. */
const LATENCY_BOUNDS_MS = [1, 2.5, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000];

type Parts<Name extends string> = Readonly<Record<Name | 'total', number>>;

/** The totals of every instance that shares the store. */
export interface MetricsSnapshot extends Readonly<Record<Counter, number>> {
  readonly totalRoutings: number;
  /** What became of each request. The parts add up to `total`. */
  readonly requests: Parts<'executed' | 'held' | 'ambiguous' | 'rejected' | 'failed'>;
  /** What became of each held request. `other` are waiting, running or interrupted. */
  readonly heldCalls: Parts<'confirmed' | 'failed' | 'rejected' | 'expired' | 'other'>;
  readonly avgLatencyMs: number;
  readonly confidence: Readonly<Record<ConfidenceBand, number>>;
  /** How often each action was chosen, whether it ran or not. */
  readonly actions: Readonly<Record<string, number>>;
  readonly latency: {
    readonly count: number;
    readonly sumMs: number;
    /** Cumulative: each counts the routings that took at most `upToMs`. */
    readonly buckets: readonly { readonly upToMs: number; readonly count: number }[];
  };
}

export const LATENCY_SUM_COUNTER = 'latencyMicroseconds';
const ACTION_PREFIX = 'action:';

export function actionCounter(action: string): string {
  return ACTION_PREFIX + action;
}

export function confidenceCounter(confidence: number): `confidence:${ConfidenceBand}` {
  if (confidence >= 0.9) return 'confidence:0.9_and_above';
  if (confidence >= 0.8) return 'confidence:0.8_to_0.9';
  return confidence >= 0.5 ? 'confidence:0.5_to_0.8' : 'confidence:below_0.5';
}

export function latencyCounter(latencyMs: number): string {
  return `latency:${LATENCY_BOUNDS_MS.find((bound) => latencyMs <= bound) ?? 'more'}`;
}

export function snapshotOf(counts: ReadonlyMap<string, number>): MetricsSnapshot {
  const count = (name: string): number => counts.get(name) ?? 0;
  const pick = <Name extends string>(names: readonly Name[], prefix = ''): Record<Name, number> =>
    Object.fromEntries(names.map((name) => [name, count(prefix + name)])) as Record<Name, number>;

  const totalRoutings = ROUTING_OUTCOMES.reduce((total, outcome) => total + count(outcome), 0);
  const sumMs = count(LATENCY_SUM_COUNTER) / 1000;
  const actions = [...counts.keys()]
    .filter((name) => name.startsWith(ACTION_PREFIX))
    .map((name) => name.slice(ACTION_PREFIX.length));
  let cumulative = 0;
  const buckets = LATENCY_BOUNDS_MS.map((upToMs) => ({
    upToMs,
    count: (cumulative += count(latencyCounter(upToMs))),
  }));

  const held = count('needsConfirmation');
  const ended = {
    confirmed: count('confirmed'),
    failed: count('failedAfterConfirm'),
    rejected: count('userRejections'),
    expired: count('expired'),
  };

  return {
    totalRoutings,
    ...pick(COUNTERS),
    requests: withTotal({ held, ...pick(['executed', 'ambiguous', 'rejected', 'failed']) }),
    // One instance may store a decision's count before another stores its hold's.
    heldCalls: withTotal({ ...ended, other: Math.max(0, held - withTotal(ended).total) }),
    avgLatencyMs: totalRoutings === 0 ? 0 : Math.trunc(sumMs / totalRoutings),
    confidence: pick(CONFIDENCE_BANDS, 'confidence:'),
    actions: pick(actions.sort(), ACTION_PREFIX),
    latency: { count: totalRoutings, sumMs, buckets },
  };
}

function withTotal<Name extends string>(parts: Record<Name, number>): Parts<Name> {
  return { total: Object.values<number>(parts).reduce((sum, part) => sum + part, 0), ...parts };
}
