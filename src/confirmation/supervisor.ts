import { messageOf } from '../errors';
import type { Logger } from '../logger';
import type { Decision, Ending } from './held-call';
import { type Entry, LEASE_MS, type Ledger } from './ledger';

const HEARTBEAT_MS = LEASE_MS / 6;
const MAX_ERROR_LENGTH = 500;

/** Runs claimed calls: keeps their leases alive, and gets their outcomes into the store, across an outage too. */
export class Supervisor {
  readonly #unrecorded = new Map<Entry, Ending>();
  #retryTimer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(
    private readonly ledger: Ledger,
    private readonly logger: Logger,
  ) {}

  /** Settles as `action` does, whatever happens to the store meanwhile. */
  async run<T>(claimed: Entry, decision: Decision, action: () => Promise<T>): Promise<T> {
    const heartbeat = setInterval(() => {
      this.ledger.renewLease(claimed).catch((error: unknown) => {
        this.logger.warn(
          `Held call ${claimed.call.id} is running, but could not say so. ${messageOf(error)}`,
        );
      });
    }, HEARTBEAT_MS).unref();

    let result: Pick<Ending, 'outcome' | 'error'> = { outcome: 'COMPLETED' };
    try {
      return await action();
    } catch (error) {
      result = { outcome: 'FAILED', error: messageOf(error).slice(0, MAX_ERROR_LENGTH) };
      throw error;
    } finally {
      clearInterval(heartbeat);
      await this.#record(claimed, { ...decision, ...result, finishedAt: Date.now() });
    }
  }

  /** Makes a last attempt at the outcomes that an outage kept out of the store. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#retry();
  }

  async #record(claimed: Entry, ending: Ending): Promise<void> {
    const { id } = claimed.call;
    try {
      if (await this.ledger.finish(claimed, ending)) return;
      // It looked interrupted and was dismissed. The audit trail should still say what really happened.
      const dismissed = await this.ledger.find(id);
      if (dismissed) await this.ledger.finish(dismissed, ending);
    } catch (error) {
      this.logger.error(
        `Held call ${id} ended as ${ending.outcome}, but that is not recorded. ${messageOf(error)}`,
      );
      this.#unrecorded.set(claimed, ending);
      if (!this.#isClosed) this.#retryTimer ??= setTimeout(() => void this.#retry(), HEARTBEAT_MS).unref();
    }
  }

  async #retry(): Promise<void> {
    clearTimeout(this.#retryTimer);
    this.#retryTimer = undefined;
    const outcomes = [...this.#unrecorded];
    this.#unrecorded.clear();
    await Promise.all(outcomes.map(([claimed, ending]) => this.#record(claimed, ending)));
  }
}
