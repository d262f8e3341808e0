import { randomUUID } from 'node:crypto';

import { messageOf } from '../errors';
import type { Logger } from '../logger';
import type { CountBatch, Store } from '../stores/store';

const FLUSH_DELAY_MS = 100;
const RETRY_DELAY_MS = 2000;

/** Gathers counts in memory and adds them to the store in batches, each exactly once. */
export class CountBuffer {
  readonly #writer = randomUUID();
  #sequence = 0;
  #counts = new Map<string, number>();
  /** Sent without an answer. It may have arrived, so it is sent again unchanged for the store to recognise. */
  #unanswered: CountBatch | undefined;
  #sending: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isFailing = false;
  #isClosed = false;

  constructor(
    private readonly store: Store,
    private readonly logger: Logger,
  ) {}

  add(name: string, amount = 1): void {
    // Amounts come from servers' replies too, and one that a store refuses would block every later batch.
    const whole = Math.round(amount);
    if (!Number.isSafeInteger(whole) || whole <= 0) return;
    this.#counts.set(name, Math.min((this.#counts.get(name) ?? 0) + whole, Number.MAX_SAFE_INTEGER));
    // This timer holds the process open, so that a script which never closes still has its counts stored.
    if (!this.#isClosed) this.#timer ??= setTimeout(() => void this.#flushInBackground(), FLUSH_DELAY_MS);
  }

  /** Resolves once everything added so far is in the store. */
  async flush(): Promise<void> {
    const lastNeeded = this.#sequence + (this.#counts.size > 0 ? 1 : 0);
    while ((this.#unanswered?.sequence ?? this.#sequence + 1) <= lastNeeded) {
      await (this.#sending ??= this.#send().finally(() => (this.#sending = undefined)));
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    await this.flush().catch((error: unknown) => {
      this.logger.warn(`This process's latest metrics are lost. ${messageOf(error)}`);
    });
  }

  async #send(): Promise<void> {
    if (!this.#unanswered) {
      this.#unanswered = { writer: this.#writer, sequence: ++this.#sequence, counts: this.#counts };
      this.#counts = new Map();
    }
    await this.store.addCounts(this.#unanswered);
    this.#unanswered = undefined;
    this.#isFailing = false;
  }

  async #flushInBackground(): Promise<void> {
    this.#timer = undefined;
    try {
      await this.flush();
    } catch (error) {
      if (this.#isClosed) return;
      if (!this.#isFailing) this.logger.warn(`Metrics are kept in memory for now. ${messageOf(error)}`);
      this.#isFailing = true;
      this.#timer ??= setTimeout(() => void this.#flushInBackground(), RETRY_DELAY_MS).unref();
    }
  }
}
