import type { Pool, QueryResult } from 'pg';

import { codeOf, DispatcherError, messageOf } from '../../errors';

const SCHEMA_VERSION = 2;
const NOT_PERMITTED = '42501';

/**
 * Sent as one text, which PostgreSQL runs as one transaction. The lock makes instances that start together take
 * turns. It brings the tables of any earlier version up to date. Holding is a function so that a client which
 * stalls halfway cannot keep its owner's lock.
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

CREATE TABLE IF NOT EXISTS typesafe_documents (id text PRIMARY KEY, body text NOT NULL, positions jsonb NOT NULL);

CREATE TABLE IF NOT EXISTS typesafe_document_index (
  name text,
  place text COLLATE "C",
  id text NOT NULL,
  PRIMARY KEY (name, place)
);

-- Until its statistics catch up with a growing index, the planner would rather read all of it and sort.
CREATE OR REPLACE FUNCTION typesafe_page(index_name text, above text, below text, is_descending boolean, size bigint)
RETURNS SETOF typesafe_documents LANGUAGE plpgsql STABLE SET search_path FROM CURRENT
SET enable_sort = off SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off AS $$
BEGIN
  RETURN QUERY EXECUTE format(
    'SELECT documents.* FROM typesafe_document_index JOIN typesafe_documents AS documents USING (id)
     WHERE name = $1 AND place > $2 AND place < $3 ORDER BY place %s LIMIT $4',
    CASE WHEN is_descending THEN 'DESC' ELSE 'ASC' END
  ) USING index_name, above, below, size;
END $$;

-- A failover or a point-in-time recovery begins a timeline, and a restored dump is a new table.
CREATE OR REPLACE FUNCTION typesafe_identity() RETURNS text LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
  calls oid := to_regclass('typesafe_held_calls');
BEGIN
  RETURN (
    SELECT concat_ws(' ', calls, system_identifier, greatest(timeline_id, min_recovery_end_timeline))
    FROM pg_control_system(), pg_control_checkpoint(), pg_control_recovery()
  );
EXCEPTION WHEN insufficient_privilege OR feature_not_supported OR undefined_function THEN
  RETURN calls;
END $$;

CREATE OR REPLACE FUNCTION typesafe_hold(
  new_id uuid, new_owner text, new_ends_at bigint, new_body text, now_ms bigint, max_waiting bigint
) RETURNS boolean LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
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

/** Where the tables are, or else where they would be created. */
const FIND_SCHEMA = `
SELECT coalesce(max(relnamespace::regnamespace::text), quote_ident(current_schema())) AS schema, count(*) > 0 AS found
FROM pg_class WHERE oid = to_regclass('typesafe_schema')`;

/**
 * Creates or upgrades the tables, and returns the quoted name of their schema. Once they are up to date, no
 * right to create anything is needed.
 */
export async function prepareSchema(pool: Pool, searchPath: string | undefined): Promise<string> {
  const { schema, found } = await findSchema(pool, searchPath);
  if (!schema)
    throw new Error(
      'no schema on the search path exists and may be used. Create it, or change currentSchema',
    );
  // Asking a table that is not there would put an error in the server's log.
  const version = found ? await versionIn(pool, schema) : 0;
  if (version > SCHEMA_VERSION) throw wrongVersion(version, 'Upgrade tinystruct-typesafe.');
  if (version === SCHEMA_VERSION) return schema;
  try {
    await pool.query(`SET LOCAL search_path = ${schema}; ${CREATE_SCHEMA}`);
    return schema;
  } catch (error) {
    if (version === 0 || codeOf(error) !== NOT_PERMITTED) throw error;
    const remedy =
      'Run `dispatcher check` once as their owner, and grant this role its rights on the new tables.';
    throw wrongVersion(version, `This role cannot upgrade them: ${messageOf(error)}. ${remedy}`);
  }
}

async function findSchema(
  pool: Pool,
  searchPath: string | undefined,
): Promise<{ schema?: string | null; found?: boolean }> {
  // The setting lasts for one transaction, and two statements that share one can take no parameters.
  const path = searchPath
    ? `convert_from(decode('${Buffer.from(searchPath).toString('hex')}', 'hex'), 'UTF8')`
    : "current_setting('search_path')";
  const results = await pool.query(`SELECT set_config('search_path', ${path}, true); ${FIND_SCHEMA}`);
  return (results as unknown as QueryResult<object>[])[1]?.rows[0] ?? {};
}

async function versionIn(pool: Pool, schema: string): Promise<number> {
  const { rows } = await pool.query<{ max: number | null }>(
    `SELECT max(version) FROM ${schema}.typesafe_schema`,
  );
  return rows[0]?.max ?? 0;
}

function wrongVersion(version: number, remedy: string): DispatcherError {
  return new DispatcherError(
    'STORE_UNAVAILABLE',
    `The database's typesafe_* tables have version ${version}, and this release reads ${SCHEMA_VERSION}. ${remedy}`,
  );
}
