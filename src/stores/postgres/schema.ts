import type { Pool } from 'pg';

import { DispatcherError } from '../../errors';

const SCHEMA_VERSION = 1;

/**
 * Sent as one text, which PostgreSQL runs as one transaction. The lock makes instances that start together take
 * turns. Holding is a function so that a client which stalls halfway cannot keep its owner's lock.
 */
const CREATE_SCHEMA = `
SELECT pg_advisory_xact_lock(hashtext('typesafe_schema'), 0);

CREATE TABLE IF NOT EXISTS typesafe_schema (version integer PRIMARY KEY);

CREATE TABLE IF NOT EXISTS typesafe_held_calls (
  id uuid PRIMARY KEY,
  owner text NOT NULL,
  state text NOT NULL,
  ends_at bigint NOT NULL,
  body text NOT NULL
);
CREATE INDEX IF NOT EXISTS typesafe_held_calls_by_owner ON typesafe_held_calls (owner, state, ends_at);
CREATE INDEX IF NOT EXISTS typesafe_held_calls_by_expiry ON typesafe_held_calls (ends_at) WHERE state = 'waiting';

CREATE TABLE IF NOT EXISTS typesafe_counters (name text PRIMARY KEY, total numeric NOT NULL);

CREATE TABLE IF NOT EXISTS typesafe_counter_writers (
  writer uuid PRIMARY KEY,
  sequence bigint NOT NULL,
  written_at timestamptz NOT NULL
);
CREATE INDEX IF NOT EXISTS typesafe_counter_writers_by_age ON typesafe_counter_writers (written_at);

CREATE OR REPLACE FUNCTION typesafe_hold(
  new_id uuid, new_owner text, new_ends_at bigint, new_body text, now_ms bigint, max_waiting bigint
) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  IF max_waiting > 0 THEN
    PERFORM pg_advisory_xact_lock(hashtext('typesafe_held_calls'), hashtext(new_owner));
    IF max_waiting <= (
      SELECT count(*) FROM typesafe_held_calls WHERE owner = new_owner AND state = 'waiting' AND ends_at >= now_ms
    ) THEN
      RETURN false;
    END IF;
  END IF;
  INSERT INTO typesafe_held_calls VALUES (new_id, new_owner, 'waiting', new_ends_at, new_body) ON CONFLICT DO NOTHING;
  RETURN FOUND;
END $$;

INSERT INTO typesafe_schema VALUES (${SCHEMA_VERSION}) ON CONFLICT DO NOTHING;`;

/** Creates the tables if they are missing. Once they exist, no right to create anything is needed. */
export async function prepareSchema(pool: Pool): Promise<void> {
  const version = await versionOf(pool);
  if (version < SCHEMA_VERSION) await pool.query(CREATE_SCHEMA);
  if (version > SCHEMA_VERSION) {
    throw new DispatcherError(
      'STORE_UNAVAILABLE',
      `The database's typesafe_* tables have version ${version}, and this release reads ${SCHEMA_VERSION}. ` +
        'Upgrade tinystruct-typesafe.',
    );
  }
}

async function versionOf(pool: Pool): Promise<number> {
  // Asking a table that is not there would put an error in the server's log.
  const table = await pool.query("SELECT WHERE to_regclass('typesafe_schema') IS NOT NULL");
  if (table.rowCount === 0) return 0;
  const { rows } = await pool.query<{ version: number | null }>(
    'SELECT max(version) AS version FROM typesafe_schema',
  );
  return rows[0]?.version ?? 0;
}
