import { messageOf } from '../errors';
import type { Logger } from '../logger';
import type { Sealer } from '../stores/sealer';
import type { RecordState, Store, StoredRecord } from '../stores/store';
import {
  type Decision,
  type Entry,
  type HeldCall,
  type Progress,
  stageOf,
  type Step,
  TRANSITIONS,
} from './held-call';
import { decodeBody, encodeBody, ownerOf } from './record-format';
import { LEASE_MS, thisRunner } from './runner';

export interface CallStoreOptions {
  readonly store: Store;
  /** Keep finished calls as an audit trail, instead of deleting them. */
  readonly keepCompleted: boolean;
  readonly sealer?: Sealer | undefined;
  readonly logger: Logger;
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

/** Reads held calls from a store, and writes their transitions. */
export class CallStore {
  constructor(private readonly options: CallStoreOptions) {}

  open(call: HeldCall, maxWaiting: number): Promise<boolean> {
    return this.options.store.insert(
      this.#entry({ state: 'waiting', call }, call.expiresAt).record,
      maxWaiting,
    );
  }

  /** The only way that a call changes. Undefined if the table has no such step, or a rival moved the call first. */
  async move(entry: Entry, step: Step, details: StepDetails = {}): Promise<Entry | undefined> {
    const { store, keepCompleted, onExpired } = this.options;
    const stage = TRANSITIONS[stageOf(entry)][step];
    if (!stage) return undefined;

    const { call } = entry;
    const { decision = entry.decision, error } = details;
    const at = stage === 'EXPIRED' ? call.expiresAt : (details.at ?? Date.now());
    const next =
      stage === 'running'
        ? this.#entry({ state: 'running', call, decision, runner: thisRunner() }, at + LEASE_MS)
        : this.#entry(
            { state: 'finished', call, ending: { ...decision, outcome: stage, error, finishedAt: at } },
            at,
          );
    const isKept = stage === 'running' || keepCompleted;
    if (!(await store.replace(entry.record, isKept ? next.record : undefined))) return undefined;
    if (stage === 'EXPIRED') onExpired?.(call);
    return next;
  }

  renewLease({ record }: Entry): Promise<boolean> {
    return this.options.store.replace(record, { ...record, endsAt: Date.now() + LEASE_MS });
  }

  async find(id: string): Promise<Entry | undefined> {
    const record = await this.options.store.read(id);
    return record && this.#decode(record);
  }

  async list(principal: string, state: RecordState, limit: number): Promise<Entry[]> {
    const records = await this.options.store.list(ownerOf(principal), state, limit);
    return this.#readable(records).filter(({ call }) => call.principal === principal);
  }

  async expiredBefore(before: number, limit: number): Promise<Entry[]> {
    return this.#readable(await this.options.store.expired(before, limit));
  }

  #entry(progress: Progress, endsAt: number): Entry {
    const { state, call } = progress;
    const body = encodeBody(progress, this.options.sealer);
    return { ...progress, record: { id: call.id, owner: ownerOf(call.principal), state, endsAt, body } };
  }

  #decode(record: StoredRecord): Entry {
    return { ...decodeBody(record, this.options.sealer), record };
  }

  /** An unreadable record hides no other, and stays for the release or the key that can read it. */
  #readable(records: readonly StoredRecord[]): Entry[] {
    const problems: string[] = [];
    const entries = records.flatMap((record) => {
      try {
        return this.#decode(record);
      } catch (error) {
        problems.push(messageOf(error));
        return [];
      }
    });
    const [first] = problems;
    if (first) this.options.logger.warn(`Skipped ${problems.length} unreadable record(s). ${first}`);
    return entries;
  }
}
