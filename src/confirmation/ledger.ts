import { messageOf } from '../errors';
import type { Logger } from '../logger';
import type { Sealer } from '../stores/sealer';
import type { RecordState, Store, StoredRecord } from '../stores/store';
import type { Decision, Ending, HeldCall, Progress } from './held-call';
import { decodeBody, encodeBody, ownerOf } from './record-format';
import { hasExited, thisRunner } from './runner';

/** A running call whose process has not been heard from for this long is interrupted. */
export const LEASE_MS = 30_000;

/** A call as it was read, with the record to compare against when changing it. */
export type Entry = Progress & { readonly record: StoredRecord };

export interface LedgerOptions {
  readonly store: Store;
  /** Keep finished calls as an audit trail, instead of deleting them. */
  readonly keepCompleted: boolean;
  readonly sealer?: Sealer | undefined;
  readonly logger: Logger;
  /** Called once for each call that expires, on the instance whose sweep or late request ended it. */
  readonly onExpired?: (call: HeldCall) => void;
}

/** Reads held calls from a store and makes their state changes. A change that loses its race does nothing. */
export class Ledger {
  constructor(private readonly options: LedgerOptions) {}

  open(call: HeldCall, maxWaiting: number): Promise<boolean> {
    return this.options.store.insert(this.#encode({ state: 'waiting', call }, call.expiresAt), maxWaiting);
  }

  async claim({ call, record }: Entry, decision: Decision): Promise<Entry | undefined> {
    const running: Progress = { state: 'running', call, decision, runner: thisRunner() };
    const next = this.#encode(running, Date.now() + LEASE_MS);
    return (await this.options.store.replace(record, next)) ? { ...running, record: next } : undefined;
  }

  renewLease({ record }: Entry): Promise<boolean> {
    return this.options.store.replace(record, { ...record, endsAt: Date.now() + LEASE_MS });
  }

  finish({ call, record }: Entry, ending: Ending): Promise<boolean> {
    const { store, keepCompleted } = this.options;
    const next = keepCompleted
      ? this.#encode({ state: 'finished', call, ending }, ending.finishedAt)
      : undefined;
    return store.replace(record, next);
  }

  async expire(entry: Entry): Promise<boolean> {
    const isWon = await this.finish(entry, { outcome: 'EXPIRED', finishedAt: entry.call.expiresAt });
    if (isWon) this.options.onExpired?.(entry.call);
    return isWon;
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
    const records = await this.options.store.expired(before, limit);
    return this.#readable(records).filter(({ call }) => call.expiresAt < before);
  }

  #encode(progress: Progress, endsAt: number): StoredRecord {
    const { state, call } = progress;
    return {
      id: call.id,
      owner: ownerOf(call.principal),
      state,
      endsAt,
      body: encodeBody(progress, this.options.sealer),
    };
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

export function isExpired({ expiresAt }: HeldCall): boolean {
  return Date.now() >= expiresAt;
}

export function isInterrupted(entry: Entry): boolean {
  return entry.state === 'running' && (Date.now() > entry.record.endsAt || hasExited(entry.runner));
}
