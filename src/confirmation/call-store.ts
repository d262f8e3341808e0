import { messageOf } from '../errors';
import { Collection, type Storage } from '../stores/collection';
import { decodeReadable, digestOf } from '../stores/envelope';
import type { Epoch, RecordState, StoredRecord } from '../stores/store';
import {
  type Decision,
  type Ending,
  type Entry,
  type HeldCall,
  type Outcome,
  type Progress,
  stageOf,
  type Step,
  TRANSITIONS,
} from './held-call';
import { fromRecord, toRecord } from './record-format';
import { LEASE_MS, thisRunner } from './runner';

/** How long an outcome, or the answer to an idempotency key, is kept for whoever missed it. */
export const REPEAT_WINDOW_MS = 24 * 60 * 60 * 1000;

export interface CallStoreOptions extends Storage {
  /** Keep finished calls as an audit trail, instead of deleting them. */
  readonly keepCompleted: boolean;
  /** Called once for each call that expires, on the instance whose sweep or late request ended it. */
  readonly onExpired?: (call: HeldCall) => void;
}

/** What is known of a step besides its name. */
export interface StepDetails {
  readonly decision?: Decision;
  readonly error?: string;
  /** Default: now. */
  readonly at?: number;
}

/** What is left of a call once its record is deleted. It holds none of a user's words. */
export interface KeptOutcome extends Pick<HeldCall, 'id' | 'principal' | 'expiresAt'> {
  readonly outcome: Outcome;
  readonly keptUntil: number;
}

/** Reads held calls from a store, and writes their transitions. */
export class CallStore {
  readonly #outcomes: Collection<KeptOutcome> | undefined;

  constructor(private readonly options: CallStoreOptions) {
    this.#outcomes =
      options.store.documents &&
      new Collection(options, { name: 'outcome', expiresAt: ({ keptUntil }) => keptUntil });
  }

  async open(call: HeldCall, maxWaiting: number): Promise<boolean> {
    const { store, sealer } = this.options;
    const epoch = (await store.epoch?.())?.id;
    return store.insert(
      toRecord({ state: 'waiting', call: { ...call, epoch } }, call.expiresAt, sealer),
      maxWaiting,
    );
  }

  /** The only way that a call changes. Undefined if the table has no such step, or a rival moved the call first. */
  async move(entry: Entry, step: Step, details: StepDetails = {}): Promise<Entry | undefined> {
    const stage = TRANSITIONS[stageOf(entry)][step];
    if (!stage) return undefined;
    const { call } = entry;
    const { decision = entry.decision, error, at = Date.now() } = details;
    if (stage === 'running')
      return this.#write(entry, { state: 'running', call, decision, runner: thisRunner() }, at + LEASE_MS);
    if (stage === 'interrupted') return this.#write(entry, { state: 'running', call, decision }, at);

    const finishedAt = stage === 'EXPIRED' ? call.expiresAt : at;
    const finished = await this.#finish(entry, { ...decision, outcome: stage, error, finishedAt });
    if (finished && stage === 'EXPIRED') this.options.onExpired?.(call);
    return finished;
  }

  renewLease({ record }: Entry): Promise<boolean> {
    return this.options.store.replace(record, { ...record, endsAt: Date.now() + LEASE_MS });
  }

  /**
   * Asked after a call has left `waiting`, since only then is the answer sure. The store may have lost an earlier
   * decision since the call was read, or a late retry of its hold may have stored it a second time.
   */
  async mayHaveEndedBefore(moved: Entry): Promise<boolean> {
    const { call } = moved;
    const [epoch, kept] = await Promise.all([this.options.store.epoch?.(), this.outcomeOf(call.id)]);
    return isForgotten(call, epoch) || (kept !== undefined && kept.outcome !== stageOf(moved));
  }

  async find(id: string): Promise<Entry | undefined> {
    const [record, epoch] = await Promise.all([this.options.store.read(id), this.options.store.epoch?.()]);
    return record && this.#decode(record, epoch);
  }

  async outcomeOf(id: string): Promise<KeptOutcome | undefined> {
    return this.#outcomes?.get(id);
  }

  async list(principal: string, state: RecordState, limit: number): Promise<Entry[]> {
    const entries = await this.#readable(await this.options.store.list(digestOf(principal), state, limit));
    return entries.filter(({ call }) => call.principal === principal);
  }

  async expiredBefore(before: number, limit: number): Promise<Entry[]> {
    return this.#readable(await this.options.store.expired(before, limit));
  }

  async #finish(entry: Entry, ending: Ending): Promise<Entry | undefined> {
    const { store, keepCompleted, logger } = this.options;
    const progress = { state: 'finished', call: entry.call, ending } as const;
    if (keepCompleted) return this.#write(entry, progress, ending.finishedAt);

    const { id, principal, expiresAt } = entry.call;
    const kept = {
      id,
      principal,
      expiresAt,
      outcome: ending.outcome,
      keptUntil: Date.now() + REPEAT_WINDOW_MS,
    };
    // A run is a fact whoever holds the record, so it is noted first. The rest is true only if the delete wins.
    const hasRun = kept.outcome === 'COMPLETED' || kept.outcome === 'FAILED';
    if (hasRun) await this.#outcomes?.update(id, () => kept);
    if (!(await store.replace(entry.record, undefined))) return undefined;
    if (!hasRun) {
      await this.#outcomes
        ?.update(id, (earlier) => earlier ?? kept)
        .catch((error: unknown) =>
          logger.warn(`The outcome of held call ${id} is not kept. ${messageOf(error)}`),
        );
    }
    return { ...progress, record: entry.record };
  }

  async #write(entry: Entry, progress: Progress, endsAt: number): Promise<Entry | undefined> {
    const record = toRecord(progress, endsAt, this.options.sealer);
    return (await this.options.store.replace(entry.record, record)) ? { ...progress, record } : undefined;
  }

  #decode(record: StoredRecord, epoch: Epoch | undefined): Entry {
    const progress = fromRecord(record, this.options.sealer);
    return { ...progress, record, isForgotten: isForgotten(progress.call, epoch) };
  }

  async #readable(records: readonly StoredRecord[]): Promise<Entry[]> {
    const { store, logger } = this.options;
    const epoch = records.some(({ state }) => state === 'waiting') ? await store.epoch?.() : undefined;
    return decodeReadable(records, (record) => this.#decode(record, epoch), logger);
  }
}

/** A call of format 1 names no epoch, and counts as held in the first. */
function isForgotten(call: HeldCall, epoch: Epoch | undefined): boolean {
  return epoch !== undefined && (call.epoch === undefined ? !epoch.isFirst : call.epoch !== epoch.id);
}
