import type { Logger } from '../logger';
import type { Store } from '../stores/store';
import { CountBuffer } from './count-buffer';
import {
  actionCounter,
  confidenceCounter,
  type Counter,
  LATENCY_SUM_COUNTER,
  latencyCounter,
  type MetricsSnapshot,
  snapshotOf,
} from './counters';
import type { CallEvent } from './events';

/** What an engine reports about its requests to a model. Retries of one request count once. */
export type UpstreamMeter = Pick<Metrics, 'upstreamCall' | 'upstreamFailure' | 'cacheHit' | 'cacheMiss'>;

/** By an outcome's code or, failing that, its type. */
const COUNTERS: Record<CallEvent['stage'], Partial<Record<string, Counter>>> = {
  request: {
    executed: 'executed',
    held: 'needsConfirmation',
    refused: 'rejected',
    AMBIGUOUS_INTENT: 'ambiguous',
    failed: 'failed',
  },
  decision: {
    executed: 'confirmed',
    cancelled: 'userRejections',
    expired: 'expired',
    WRONG_PRINCIPAL: 'wrongPrincipal',
    PENDING_CONFLICT: 'conflicts',
    INTERRUPTED: 'conflicts',
    ACTION_FAILED: 'failedAfterConfirm',
  },
};

/** The refusals that come after a reading has been found whole and valid. */
const OF_VALID_READINGS = ['AMBIGUOUS_INTENT', 'CONFIRMATION_UNAVAILABLE'];

/** Counts what the dispatcher does. Counting never waits for the store and never fails. */
export class Metrics {
  readonly #store: Store;
  readonly #buffer: CountBuffer;

  constructor({ store, logger }: { readonly store: Store; readonly logger: Logger }) {
    this.#store = store;
    this.#buffer = new CountBuffer(store, logger);
  }

  count(event: CallEvent): void {
    const { stage, type, action, confidence, durationMs = 0 } = event;
    // A plan counts once, and not for each step.
    if (event.step !== undefined) return;
    // An amendment is the same request with other values: no rejection, and no second hold.
    if (event.type === 'cancelled' && event.replacedBy) return;
    if (type === 'held' && event.replaces) return this.#buffer.add('amended');

    const code = 'code' in event ? event.code : undefined;
    if (code === 'ACTION_FAILED') this.#buffer.add('actionFailures');
    const counter = COUNTERS[stage][code ?? type] ?? COUNTERS[stage][type];
    if (counter) this.#buffer.add(counter);
    if (stage === 'decision' || type === 'failed') return;

    this.#buffer.add(latencyCounter(durationMs));
    this.#buffer.add(LATENCY_SUM_COUNTER, durationMs * 1000);
    // Each name is a counter for good, so this is only ever a registered action's, never a user's text.
    if (action !== undefined) this.#buffer.add(actionCounter(action));
    if (confidence !== undefined && (!code || OF_VALID_READINGS.includes(code)))
      this.#buffer.add(confidenceCounter(confidence));
  }

  upstreamCall(usage: { readonly inputTokens: number; readonly outputTokens: number }): void {
    this.#buffer.add('upstreamCalls');
    this.#buffer.add('inputTokens', usage.inputTokens);
    this.#buffer.add('outputTokens', usage.outputTokens);
  }

  upstreamFailure(): void {
    this.#buffer.add('upstreamFailures');
  }

  cacheHit(): void {
    this.#buffer.add('cacheHits');
  }

  cacheMiss(): void {
    this.#buffer.add('cacheMisses');
  }

  /** Fails while the store is down, because partial totals would look like counters that were reset. */
  async snapshot(): Promise<MetricsSnapshot> {
    await this.#buffer.flush();
    return snapshotOf(await this.#store.readCounts());
  }

  /** Stores what is still buffered. The store stays open: it belongs to whoever made it. */
  close(): Promise<void> {
    return this.#buffer.close();
  }
}

/** Counts one request. An aborted one is no failure. */
export async function metered<
  Reply extends { readonly usage?: Parameters<UpstreamMeter['upstreamCall']>[0] | undefined },
>(
  request: Promise<Reply>,
  meter: UpstreamMeter | undefined,
  signal: AbortSignal | undefined,
): Promise<Reply> {
  try {
    const reply = await request;
    meter?.upstreamCall(reply.usage ?? { inputTokens: 0, outputTokens: 0 });
    return reply;
  } catch (error) {
    if (!signal?.aborted) meter?.upstreamFailure();
    throw error;
  }
}
