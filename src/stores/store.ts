import type { Documents } from './documents';

export type RecordState = 'waiting' | 'running' | 'finished';

/**
 * A held call as a store sees it: an opaque body, and the few fields that it is looked up by.
 *
 * @experimental
 */
export interface StoredRecord {
  /** A lower-case UUID. It is never used for a second call. */
  readonly id: string;
  /** A hexadecimal digest of the principal and the tenant. It never changes. */
  readonly owner: string;
  readonly state: RecordState;
  /** Epoch ms: when a waiting call expires, a running call's lease lapses, or a finished call finished. */
  readonly endsAt: number;
  /** It differs after every step, and must come back exactly as it was written. */
  readonly body: string;
}

export function latestFirst(a: Pick<StoredRecord, 'endsAt'>, b: Pick<StoredRecord, 'endsAt'>): number {
  return b.endsAt - a.endsAt;
}

/** @experimental */
export interface CountBatch {
  /** A UUID for the sender, which sends its batches one at a time with a rising `sequence`. */
  readonly writer: string;
  readonly sequence: number;
  /** Whole numbers to add, by counter name. */
  readonly counts: ReadonlyMap<string, number>;
}

/** Adds `counts` to `totals`, in place. */
export function addTo(totals: Map<string, number>, counts: Iterable<readonly [string, number]>): void {
  for (const [name, count] of counts) totals.set(name, (totals.get(name) ?? 0) + count);
}

/** How long a server remembers a writer's last batch, in order to ignore a repeat of it. */
export const WRITER_MEMORY_SECONDS = 7 * 24 * 60 * 60;

/**
 * A stretch of time in which a store has lost no write that it acknowledged.
 *
 * @experimental
 */
export interface Epoch {
  readonly id: string;
  /** No loss has been suspected yet. */
  readonly isFirst: boolean;
  /** Set where the server may have lost writes before then. */
  readonly beganAt?: number | undefined;
}

/**
 * Keeps held calls and counters for every instance that shares it. When it cannot, it fails within seconds
 * with `STORE_UNAVAILABLE`, and works again once the cause is gone.
 *
 * @experimental
 */
export interface Store {
  /** No other machine can reach it. Any other store is taken for a sign of a deployment. */
  readonly isLocal?: boolean;
  /** Adds a waiting record, unless its id is taken or its owner already has `maxWaiting` unexpired ones. 0 is no limit. */
  insert(record: StoredRecord, maxWaiting: number): Promise<boolean>;
  read(id: string): Promise<StoredRecord | undefined>;
  /**
   * Writes `next`, or deletes the record when there is none, only if the stored body is still `previous.body`.
   * This must be atomic across processes: it is all that keeps a call from running twice.
   */
  replace(previous: StoredRecord, next: StoredRecord | undefined): Promise<boolean>;
  /** One owner's records in one state, latest `endsAt` first. */
  list(owner: string, state: RecordState, limit: number): Promise<StoredRecord[]>;
  /**
   * Anyone's waiting records whose `endsAt` is earlier than `before`. Latest first, so that old records
   * which cannot be read, and therefore stay, do not fill every batch.
   */
  expired(before: number, limit: number): Promise<StoredRecord[]>;
  /** Adds all of a batch or none. A failed batch is sent again, so a store whose reply can be lost ignores repeats. */
  addCounts(batch: CountBatch): Promise<void>;
  readCounts(): Promise<Map<string, number>>;
  /** Without it there are no idempotency keys, no outcome is kept, and a session key lasts as long as its process. */
  readonly documents?: Documents;
  /** For a store that can lose writes. A call that was held in another epoch may have run, so it never runs. */
  epoch?(): Promise<Epoch>;
  /** Resolves if a call could be held now. */
  ping(): Promise<void>;
  close(): Promise<void>;
}
