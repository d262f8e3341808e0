import { Socket } from 'node:net';

import type * as Pg from 'pg';

import { codeOf, messageOf } from '../../errors';
import { optional } from '../../lazy';
import { type Guard, guardFor } from '../outage';
import { type Connection, ServerLink, STORE_TIMEOUT_MS } from '../server';
import { endpointOf, type PostgresAddress, type PostgresEndpoint } from './address';
import { prepareSchema } from './schema';
import type { Transports } from './tls';

const pg = optional<typeof Pg>('pg', { install: 'pg', neededBy: 'The database repository' });

/** For one connection that hangs while the others answer. The link sees to a server that is silent altogether. */
const STRAGGLER_TIMEOUT_MS = 2 * STORE_TIMEOUT_MS;

/** A PostgreSQL database that has the store's tables, and on which every query ends within seconds. */
export class Database {
  readonly #link: ServerLink<ConnectionPool>;
  readonly #guard: Guard;

  constructor(address: PostgresAddress, maxConnections: number) {
    const endpoint = endpointOf(address);
    const { host, password } = endpoint;
    const driver = pg();
    const connect = (): ConnectionPool => new ConnectionPool(driver, endpoint, maxConnections);
    this.#link = new ServerLink(connect, STORE_TIMEOUT_MS);
    this.#guard = guardFor(
      `PostgreSQL at ${host}`,
      'Check the server and database.url, database.user and database.password.',
      password,
    );
  }

  query<Row extends Pg.QueryResultRow>(text: string, values: unknown[] = []): Promise<Pg.QueryResult<Row>> {
    return this.#guard(() => this.#link.use((pool) => pool.query<Row>(text, values)));
  }

  close(): Promise<void> {
    return this.#link.close();
  }
}

const WRONG_PASSWORD = '28P01';

class ConnectionPool implements Connection {
  /** One for each way to connect. */
  readonly #pools: Pg.Pool[];
  readonly #sockets = new Set<Socket>();
  #ready: Promise<{ pool: Pg.Pool; schema: string }> | undefined;
  #isDestroyed = false;

  constructor(
    driver: typeof Pg,
    private readonly endpoint: PostgresEndpoint,
    max: number,
  ) {
    this.#pools = endpoint.transports().map((ssl) => this.#newPool(driver, ssl, max));
  }

  /** Names are qualified, since a pooler such as PgBouncer neither takes a search path nor keeps one. */
  async query<Row extends Pg.QueryResultRow>(text: string, values: unknown[]): Promise<Pg.QueryResult<Row>> {
    try {
      const { pool, schema } = await (this.#ready ??= this.#prepare());
      return await pool.query<Row>(
        text.replace(/\btypesafe_/g, (name) => `${schema}.${name}`),
        values,
      );
    } catch (error) {
      // The server may come back empty, upgraded, or with TLS turned on.
      this.#ready = undefined;
      throw error;
    }
  }

  isUsable(): boolean {
    return !this.#isDestroyed;
  }

  destroy(): void {
    this.#isDestroyed = true;
    for (const pool of this.#pools) void pool.end();
    for (const socket of this.#sockets) socket.destroy();
  }

  async #prepare(): Promise<{ pool: Pg.Pool; schema: string }> {
    const pool = await this.#firstThatConnects();
    return { pool, schema: await prepareSchema(pool, this.endpoint.searchPath) };
  }

  async #firstThatConnects(): Promise<Pg.Pool> {
    const reasons = new Set<string>();
    for (const pool of this.#pools) {
      try {
        (await pool.connect()).release();
        return pool;
      } catch (error) {
        // A second try would only send the password again, perhaps in plain text.
        if (codeOf(error) === WRONG_PASSWORD) throw error;
        reasons.add(messageOf(error) || String(codeOf(error)));
      }
    }
    throw new Error([...reasons].join('; then '));
  }

  #newPool(driver: typeof Pg, ssl: Transports[number], max: number): Pg.Pool {
    const config: Pg.ClientConfig = {
      connectionString: this.endpoint.connectionString,
      ssl,
      fallback_application_name: 'tinystruct-typesafe',
      connectionTimeoutMillis: STRAGGLER_TIMEOUT_MS,
      query_timeout: STRAGGLER_TIMEOUT_MS,
      keepAlive: true,
      stream: () => this.#newSocket(),
    };
    // Given to the pool, the connection timeout would also fail queries that only wait their turn in a burst.
    class Client extends driver.Client {
      constructor() {
        super(config);
      }
    }
    // On an error the pool has already dropped the idle connection that failed, and opens another when it needs one.
    return new driver.Pool({ Client, max, allowExitOnIdle: true }).on('error', () => undefined);
  }

  #newSocket(): Socket {
    // pg leaves the socket open when it gives up on a login.
    const socket = new Socket().unref();
    this.#sockets.add(socket);
    return socket.once('close', () => this.#sockets.delete(socket));
  }
}
