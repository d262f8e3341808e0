import type { Logger } from '../logger';
import type { Store } from '../stores/store';
import { CountBuffer } from './count-buffer';
import {
  actionCounter,
  confidenceCounter,
  type CountedEvent,
  LATENCY_SUM_COUNTER,
  latencyCounter,
  type MetricsSnapshot,
  type RoutingOutcome,
  snapshotOf,
} from './snapshot';
import type { UpstreamMeter } from './upstream-meter';

export type { CountedEvent, MetricsSnapshot, RoutingOutcome } from './snapshot';

export interface Routing {
  readonly outcome: RoutingOutcome;
  readonly latencyMs: number;
  /** A registered action's name. Each name is a counter for good, so it is never a user's text. */
  readonly action?: string | undefined;
  readonly confidence?: number | undefined;
}

/** Counts what the dispatcher does. Counting never waits for the store and never fails. */
export class Metrics implements UpstreamMeter {
  readonly #store: Store;
  readonly #buffer: CountBuffer;

  constructor({ store, logger }: { readonly store: Store; readonly logger: Logger }) {
    this.#store = store;
    this.#buffer = new CountBuffer(store, logger);
  }

  routed({ outcome, latencyMs, action, confidence }: Routing): void {
    this.#buffer.add(outcome);
    this.#buffer.add(latencyCounter(latencyMs));
    this.#buffer.add(LATENCY_SUM_COUNTER, latencyMs * 1000);
    if (action !== undefined) this.#buffer.add(actionCounter(action));
    if (confidence !== undefined) this.#buffer.add(confidenceCounter(confidence));
  }

  count(event: CountedEvent): void {
    this.#buffer.add(event);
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
