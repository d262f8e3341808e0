import { type RedisAddress, RedisServer } from './redis/redis-server';
import { ADD_COUNTS, INSERT, REPLACE } from './redis/scripts';
import { STORE_TIMEOUT_MS } from './server';
import {
  type CountBatch,
  type RecordState,
  type Store,
  type StoredRecord,
  WRITER_MEMORY_SECONDS,
} from './store';

/** A store for any number of instances. It connects on first use. */
export function createRedisStore(options: RedisAddress): Store {
  return new RedisStore(new RedisServer(options, STORE_TIMEOUT_MS));
}

/** The braces keep all keys in one slot, which scripts need behind a sharding proxy. */
const PREFIX = 'typesafe:{workflow}:';
const EXPIRY_KEY = `${PREFIX}expiry`;
const COUNTERS_KEY = `${PREFIX}counters`;
const recordKey = (id: string): string => `${PREFIX}call:${id}`;
const writerKey = (writer: string): string => `${PREFIX}writer:${writer}`;
const indexKey = ({ state, owner }: Pick<StoredRecord, 'state' | 'owner'>): string =>
  `${PREFIX}${state}:${owner}`;

/** How many records are asked for at once while listing. */
const READ_BATCH = 500;

class RedisStore implements Store {
  constructor(private readonly server: RedisServer) {}

  insert(record: StoredRecord, maxWaiting: number): Promise<boolean> {
    const { id, owner, endsAt, body } = record;
    const keys = [recordKey(id), indexKey(record), EXPIRY_KEY];
    return this.#script(INSERT, keys, [id, owner, endsAt, body, Date.now(), maxWaiting]);
  }

  async read(id: string): Promise<StoredRecord | undefined> {
    const fields = await this.server.run((redis) => redis.hgetall(recordKey(id)));
    const { owner = '', state, endsAt, body = '' } = fields;
    if (state === undefined) return undefined;
    return { id, owner, state: state as RecordState, endsAt: Number(endsAt), body };
  }

  replace(previous: StoredRecord, next: StoredRecord | undefined): Promise<boolean> {
    const keys = [recordKey(previous.id), indexKey(previous), EXPIRY_KEY, ...(next ? [indexKey(next)] : [])];
    const fields = next ? [next.state, next.endsAt, next.body] : [];
    return this.#script(REPLACE, keys, [previous.id, previous.body, ...fields]);
  }

  list(owner: string, state: RecordState, limit: number): Promise<StoredRecord[]> {
    return this.#latestIn(indexKey({ owner, state }), state, '+inf', limit);
  }

  expired(before: number, limit: number): Promise<StoredRecord[]> {
    return this.#latestIn(EXPIRY_KEY, 'waiting', `(${before}`, limit);
  }

  async addCounts({ writer, sequence, counts }: CountBatch): Promise<void> {
    const values = [sequence, WRITER_MEMORY_SECONDS, ...[...counts].flat()];
    await this.#script(ADD_COUNTS, [COUNTERS_KEY, writerKey(writer)], values);
  }

  async readCounts(): Promise<Map<string, number>> {
    const totals = await this.server.run((redis) => redis.hgetall(COUNTERS_KEY));
    return new Map(Object.entries(totals).map(([name, total]) => [name, Number(total)]));
  }

  async ping(): Promise<void> {
    await this.server.run((redis) => redis.ping());
  }

  close(): Promise<void> {
    return this.server.close();
  }

  async #script(lua: string, keys: string[], values: (string | number)[]): Promise<boolean> {
    return (await this.server.run((redis) => redis.eval(lua, keys.length, ...keys, ...values))) === 1;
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
