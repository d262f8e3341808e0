import { messageOf } from '../errors';
import type { Storage } from '../stores/collection';
import { removeExpired } from '../stores/documents';
import type { CallStore } from './call-store';

const BATCH_SIZE = 500;
/** These are deleted all at once. */
const DOCUMENT_BATCH_SIZE = 50;
/** An expired call is left for a moment, so that someone who is slightly late is told that it expired. */
const MAX_GRACE_MS = 60_000;
/** Node runs a timer with a longer delay at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Removes expired calls and documents: on a timer, and after use, because a one-shot command ends before any timer fires. */
export class Sweeper {
  readonly #intervalMs: number;
  readonly #timer: NodeJS.Timeout | undefined;
  #sweeping: Promise<void> | undefined;
  #batch: Promise<unknown> = Promise.resolve();
  #hasSwept = false;
  #isStopped: boolean;

  constructor(
    private readonly calls: CallStore,
    private readonly options: Storage & { readonly sweepIntervalSeconds: number },
  ) {
    const { sweepIntervalSeconds: intervalSeconds } = options;
    this.#intervalMs = Math.min(intervalSeconds * 1000, MAX_TIMER_MS);
    this.#isStopped = intervalSeconds <= 0;
    if (!this.#isStopped) this.#timer = setInterval(() => this.#start(), this.#intervalMs).unref();
  }

  /** Starts this process's first sweep in the background, if the timer has not yet. */
  sweepOnce(): void {
    if (!this.#hasSwept) this.#start();
  }

  /** One batch of calls, with no grace where their outcomes are kept. */
  async sweepNow(): Promise<void> {
    if (!this.#isStopped && this.options.store.documents) await this.#sweepBatch(Date.now() + 1);
  }

  /** Lets a sweep finish its batch. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    clearInterval(this.#timer);
    await this.#sweeping;
  }

  #start(): void {
    if (this.#isStopped) return;
    this.#hasSwept = true;
    this.#sweeping ??= this.#sweep()
      .catch((error: unknown) =>
        this.options.logger.warn(`Expired calls were not swept. ${messageOf(error)}`),
      )
      .finally(() => (this.#sweeping = undefined));
  }

  async #sweep(): Promise<void> {
    const graceMs = Math.min(this.#intervalMs / 2, MAX_GRACE_MS);
    const { documents } = this.options.store;
    let swept: number;
    do {
      swept = await this.#sweepBatch(Date.now() - graceMs);
      if (documents && (await removeExpired(documents, DOCUMENT_BATCH_SIZE))) swept++;
    } while (swept > 0 && !this.#isStopped);
  }

  /** Batches take turns, so that what an earlier one has ended is counted by the time that a later one is done. */
  #sweepBatch(before: number): Promise<number> {
    const batch = this.#batch.then(() => this.#endCalls(before));
    this.#batch = batch.catch(() => undefined);
    return batch;
  }

  async #endCalls(before: number): Promise<number> {
    let swept = 0;
    for (const entry of await this.calls.expiredBefore(before, BATCH_SIZE)) {
      // A forgotten call may have run, so it stays listed for a person to look into.
      const step = entry.isForgotten ? 'doubt' : 'expire';
      if ((await this.calls.rescue(entry)) || (await this.calls.move(entry, step))) swept++;
    }
    return swept;
  }
}
