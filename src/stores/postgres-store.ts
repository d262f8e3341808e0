import { randomUUID } from 'node:crypto';

import { currentEpoch, type ServerState } from './epoch';
import type { PostgresAddress } from './postgres/address';
import { Database } from './postgres/database';
import { PostgresDocuments } from './postgres/postgres-documents';
import {
  type CountBatch,
  type Epoch,
  type RecordState,
  type Store,
  type StoredRecord,
  WRITER_MEMORY_SECONDS,
} from './store';

export interface PostgresStoreOptions extends PostgresAddress {
  /** For this instance. The default is 10. */
  readonly maxConnections?: number | undefined;
}

/** A store for any number of instances. It connects, and creates its tables, on first use. */
export function createPostgresStore({ maxConnections = 10, ...address }: PostgresStoreOptions): Store {
  return new PostgresStore(new Database(address, maxConnections));
}

const SELECT_RECORDS = 'SELECT id, owner, state, ends_at, body FROM typesafe_held_calls';

/** Counters are locked in the order of their names, so that two batches cannot deadlock. */
const ADD_COUNTS = `
WITH unseen AS (
  INSERT INTO typesafe_counter_writers AS writers VALUES ($1, $2, now())
  ON CONFLICT (writer) DO UPDATE SET sequence = $2, written_at = now() WHERE writers.sequence < $2
  RETURNING writer
)
INSERT INTO typesafe_counters AS counters
SELECT name, amount FROM unseen, unnest($3::text[], $4::numeric[]) AS batch (name, amount) ORDER BY name
ON CONFLICT (name) DO UPDATE SET total = counters.total + excluded.total`;

const FORGET_WRITERS = `
DELETE FROM typesafe_counter_writers WHERE writer IN (
  SELECT writer FROM typesafe_counter_writers
  WHERE written_at < now() - make_interval(secs => $1) LIMIT 100 FOR UPDATE SKIP LOCKED
)`;

type RecordRow = Omit<StoredRecord, 'endsAt'> & { readonly ends_at: string };

class PostgresStore implements Store {
  readonly documents: PostgresDocuments;

  constructor(private readonly database: Database) {
    this.documents = new PostgresDocuments(database);
  }

  insert({ id, owner, endsAt, body }: StoredRecord, maxWaiting: number): Promise<boolean> {
    const values = [id, owner, endsAt, body, Date.now(), maxWaiting];
    return this.#affectsOneRow('SELECT WHERE typesafe_hold($1, $2, $3, $4, $5, $6)', values);
  }

  async read(id: string): Promise<StoredRecord | undefined> {
    const [record] = await this.#select('id = $1', [id]);
    return record;
  }

  replace({ id, body }: StoredRecord, next: StoredRecord | undefined): Promise<boolean> {
    if (!next)
      return this.#affectsOneRow('DELETE FROM typesafe_held_calls WHERE id = $1 AND body = $2', [id, body]);
    return this.#affectsOneRow(
      'UPDATE typesafe_held_calls SET state = $3, ends_at = $4, body = $5 WHERE id = $1 AND body = $2',
      [id, body, next.state, next.endsAt, next.body],
    );
  }

  list(owner: string, state: RecordState, limit: number): Promise<StoredRecord[]> {
    return this.#select('owner = $1 AND state = $2 ORDER BY ends_at DESC LIMIT $3', [owner, state, limit]);
  }

  expired(before: number, limit: number): Promise<StoredRecord[]> {
    const condition = "state = 'waiting' AND ends_at < $1 ORDER BY ends_at DESC LIMIT $2";
    return this.#select(condition, [Math.ceil(before), limit]);
  }

  async addCounts({ writer, sequence, counts }: CountBatch): Promise<void> {
    // Each writer that arrives clears away some that are long gone.
    if (sequence === 1) await this.database.query(FORGET_WRITERS, [WRITER_MEMORY_SECONDS]);
    await this.database.query(ADD_COUNTS, [writer, sequence, [...counts.keys()], [...counts.values()]]);
  }

  async readCounts(): Promise<Map<string, number>> {
    const { rows } = await this.database.query<{ name: string; total: string }>(
      'SELECT name, total FROM typesafe_counters',
    );
    return new Map(rows.map(({ name, total }) => [name, Number(total)]));
  }

  epoch(): Promise<Epoch> {
    return currentEpoch(this.documents, async () => {
      const { rows } = await this.database.query<ServerState>('SELECT typesafe_identity() AS identity');
      return rows[0] as ServerState;
    });
  }

  /** Holds a call and deletes it in one transaction, which nobody else can see into. */
  async ping(): Promise<void> {
    const id = `'${randomUUID()}'`;
    await this.database.query(
      `SELECT typesafe_hold(${id}, '', 0, '', 0, 0); DELETE FROM typesafe_held_calls WHERE id = ${id}`,
    );
    await this.epoch();
  }

  close(): Promise<void> {
    return this.database.close();
  }

  async #affectsOneRow(statement: string, values: unknown[]): Promise<boolean> {
    return (await this.database.query(statement, values)).rowCount === 1;
  }

  async #select(condition: string, values: unknown[]): Promise<StoredRecord[]> {
    const { rows } = await this.database.query<RecordRow>(`${SELECT_RECORDS} WHERE ${condition}`, values);
    return rows.map(({ ends_at: endsAt, ...fields }) => ({ ...fields, endsAt: Number(endsAt) }));
  }
}
