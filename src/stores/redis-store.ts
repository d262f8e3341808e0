/**
 * Keys, under `typesafe:{workflow}:`:
 *
 *     call:ID                   a hash of owner, state, endsAt and body
 *     STATE:OWNER, expiry       sorted sets of ids by endsAt: an owner's calls, and all that wait
 *     changes                   how often a call has changed
 *     document:ID, index:INDEX  a hash of body and positions; a sorted set of positions
 *     counters, writer:UUID     a hash of totals; a writer's last batch number
 */
import { currentEpoch } from './epoch';
import { requireNoEviction, stateOf } from './redis/durability';
import { RedisDocuments } from './redis/redis-documents';
import { type RedisAddress, RedisServer } from './redis/redis-server';
import { ADD_COUNTS, INSERT, PREFIX, PROBE, REPLACE } from './redis/scripts';
import { STORE_TIMEOUT_MS } from './server';
import {
  type CountBatch,
  type Epoch,
  type RecordState,
  type Store,
  type StoredRecord,
  WRITER_MEMORY_SECONDS,
} from './store';

export interface RedisStoreOptions extends RedisAddress {
  /** The server's own setting, for one that does not allow `CONFIG GET`. */
  readonly appendfsync?: string | undefined;
}

/** A store for any number of instances. It connects on first use. */
export function createRedisStore(options: RedisStoreOptions): Store {
  return new RedisStore(new RedisServer(options, STORE_TIMEOUT_MS), options.appendfsync);
}

const CHANGES_KEY = `${PREFIX}changes`;
const EXPIRY_KEY = `${PREFIX}expiry`;
const COUNTERS_KEY = `${PREFIX}counters`;
const recordKey = (id: string): string => `${PREFIX}call:${id}`;
const writerKey = (writer: string): string => `${PREFIX}writer:${writer}`;
const indexKey = ({ state, owner }: Pick<StoredRecord, 'state' | 'owner'>): string =>
  `${PREFIX}${state}:${owner}`;

/** How many records are asked for at once while listing. */
const READ_BATCH = 500;

class RedisStore implements Store {
  readonly documents: RedisDocuments;
  /** The most changes that the server has owned to. A durable one that was restored shows only by having fewer. */
  #changes = 0;

  constructor(
    private readonly server: RedisServer,
    private readonly appendfsync: string | undefined,
  ) {
    this.documents = new RedisDocuments(server);
  }

  async insert(record: StoredRecord, maxWaiting: number): Promise<boolean> {
    await requireNoEviction(this.server);
    const { id, owner, endsAt, body } = record;
    const keys = [recordKey(id), indexKey(record), EXPIRY_KEY];
    return (await this.server.script(INSERT, keys, [id, owner, endsAt, body, Date.now(), maxWaiting])) === 1;
  }

  async read(id: string): Promise<StoredRecord | undefined> {
    const fields = await this.server.run((redis) => redis.hgetall(recordKey(id)));
    const { owner = '', state, endsAt, body = '' } = fields;
    if (state === undefined) return undefined;
    return { id, owner, state: state as RecordState, endsAt: Number(endsAt), body };
  }

  async replace(previous: StoredRecord, next: StoredRecord | undefined): Promise<boolean> {
    const keys = [
      recordKey(previous.id),
      indexKey(previous),
      EXPIRY_KEY,
      CHANGES_KEY,
      ...(next ? [indexKey(next)] : []),
    ];
    const fields = next ? [next.state, next.endsAt, next.body] : [];
    const changes = await this.server.script(REPLACE, keys, [previous.id, previous.body, ...fields]);
    this.#changes = Math.max(this.#changes, changes);
    return changes > 0;
  }

  list(owner: string, state: RecordState, limit: number): Promise<StoredRecord[]> {
    return this.#latestIn(indexKey({ owner, state }), state, '+inf', limit);
  }

  expired(before: number, limit: number): Promise<StoredRecord[]> {
    return this.#latestIn(EXPIRY_KEY, 'waiting', `(${before}`, limit);
  }

  async addCounts({ writer, sequence, counts }: CountBatch): Promise<void> {
    const values = [sequence, WRITER_MEMORY_SECONDS, ...[...counts].flat()];
    await this.server.script(ADD_COUNTS, [COUNTERS_KEY, writerKey(writer)], values);
  }

  async readCounts(): Promise<Map<string, number>> {
    const totals = await this.server.run((redis) => redis.hgetall(COUNTERS_KEY));
    return new Map(Object.entries(totals).map(([name, total]) => [name, Number(total)]));
  }

  async epoch(): Promise<Epoch> {
    const known = this.#changes;
    const counting = this.server.run((redis) => redis.get(CHANGES_KEY)).then(Number);
    const epoch = await currentEpoch(this.documents, async () => {
      const asking = this.server.run((redis) => stateOf(redis, this.appendfsync));
      const [changes, state] = await Promise.all([counting, asking]);
      return { ...state, hasLostWrites: changes < known };
    });
    const changes = await counting;
    this.#changes = changes < known ? changes : Math.max(this.#changes, changes);
    return epoch;
  }

  async ping(): Promise<void> {
    await requireNoEviction(this.server);
    await this.server.script(PROBE, [`${PREFIX}probe:call`, `${PREFIX}probe:index`]);
    await this.epoch();
  }

  close(): Promise<void> {
    return this.server.close();
  }

  async #latestIn(index: string, state: RecordState, max: string, limit: number): Promise<StoredRecord[]> {
    const ids = await this.server.run((redis) =>
      redis.zrevrangebyscore(index, max, '-inf', 'LIMIT', 0, limit),
    );
    const records: StoredRecord[] = [];
    for (let start = 0; start < ids.length; start += READ_BATCH) {
      const batch = ids.slice(start, start + READ_BATCH);
      const found = await Promise.all(batch.map((id) => this.read(id)));
      records.push(...found.filter((record): record is StoredRecord => record?.state === state));
      // A record that was evicted or deleted by hand leaves its entry behind. Its id never comes back.
      const gone = batch.filter((_, position) => !found[position]);
      if (gone.length > 0) await this.server.run((redis) => redis.zrem(index, gone));
    }
    return records;
  }
}
