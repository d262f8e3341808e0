import { explanationOf, messageOf, type StepStatus } from '../errors';
import type { Logger } from '../logger';
import type { CallStore, StepDetails } from './call-store';
import type { Entry } from './held-call';
import { tooLate } from './refusals';
import { LEASE_MS } from './runner';

const HEARTBEAT_MS = LEASE_MS / 6;
const MAX_ERROR_LENGTH = 500;

type Report = StepDetails & { readonly step: 'return' | 'throw' };

/** Stores how far a plan has come. If it throws, no further step may begin. */
export type Proceed = (statuses: readonly StepStatus[]) => Promise<void>;

/** Runs claimed calls: keeps their leases alive, and gets their outcomes into the store, across an outage too. */
export class Supervisor {
  readonly #unrecorded = new Map<Entry, Report>();
  #retryTimer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(
    private readonly calls: CallStore,
    private readonly logger: Logger,
  ) {}

  /** Settles as `action` does, whatever happens to the store meanwhile. */
  async run<T>(claimed: Entry, action: (proceed: Proceed) => Promise<T>): Promise<T> {
    let { call } = claimed;
    const proceed: Proceed = async (statuses) => {
      call = {
        ...call,
        steps: call.steps?.map((step, index) => ({ ...step, status: statuses[index] ?? 'NOT_RUN' })),
      };
      const moved = await this.calls.move(claimed, 'proceed', { call });
      if (!moved) throw tooLate(call, 'INTERRUPTED');
      claimed = moved;
    };
    const heartbeat = setInterval(() => {
      this.calls.renewLease(claimed).catch((error: unknown) => {
        this.logger.warn(
          `Held call ${claimed.call.id} is running, but could not say so. ${messageOf(error)}`,
        );
      });
    }, HEARTBEAT_MS).unref();

    let report: Report = { step: 'return' };
    try {
      return await action(proceed);
    } catch (error) {
      const explanation = explanationOf(error)?.message.slice(0, MAX_ERROR_LENGTH);
      report = { step: 'throw', error: messageOf(error).slice(0, MAX_ERROR_LENGTH), explanation };
      throw error;
    } finally {
      clearInterval(heartbeat);
      await this.#record(claimed, { ...report, call, decision: claimed.decision, at: Date.now() });
    }
  }

  /** Makes a last attempt at the outcomes that an outage kept out of the store. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#retry();
  }

  async #record(claimed: Entry, report: Report): Promise<void> {
    const { id } = claimed.call;
    try {
      if (await this.calls.move(claimed, report.step, report)) return;
      // It looked interrupted and was dismissed. The audit trail should still say what really happened.
      const dismissed = await this.calls.find(id);
      if (dismissed) await this.calls.move(dismissed, report.step, report);
    } catch (error) {
      this.logger.error(
        `Held call ${id} has ${report.step === 'return' ? 'run' : 'failed'}, but that is not recorded. ${messageOf(error)}`,
      );
      this.#unrecorded.set(claimed, report);
      if (!this.#isClosed) this.#retryTimer ??= setTimeout(() => void this.#retry(), HEARTBEAT_MS).unref();
    }
  }

  async #retry(): Promise<void> {
    clearTimeout(this.#retryTimer);
    this.#retryTimer = undefined;
    const outcomes = [...this.#unrecorded];
    this.#unrecorded.clear();
    await Promise.all(outcomes.map(([claimed, report]) => this.#record(claimed, report)));
  }
}
