import { Socket } from 'node:net';

import type * as Pg from 'pg';

import { lazy } from '../../lazy';
import { type Guard, guardFor } from '../outage';
import { type Connection, ServerLink, STORE_TIMEOUT_MS } from '../server';
import { endpointOf, type PostgresAddress } from './address';
import { prepareSchema } from './schema';

const pg = lazy<typeof Pg>(() => require('pg'), { install: 'pg', neededBy: 'The database repository' });

/** For one connection that hangs while the others answer. The link sees to a server that is silent altogether. */
const STRAGGLER_TIMEOUT_MS = 2 * STORE_TIMEOUT_MS;

/** A PostgreSQL database that has the store's tables, and on which every query ends within seconds. */
export class Database {
  readonly #link: ServerLink<ConnectionPool>;
  readonly #guard: Guard;

  constructor(address: PostgresAddress, maxConnections: number) {
    const { connectionString, host, password } = endpointOf(address);
    const driver = pg();
    const connect = (): ConnectionPool => new ConnectionPool(driver, connectionString, maxConnections);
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

class ConnectionPool implements Connection {
  readonly #pool: Pg.Pool;
  readonly #sockets = new Set<Socket>();
  #schema: Promise<void> | undefined;

  constructor(driver: typeof Pg, connectionString: string, max: number) {
    const config: Pg.ClientConfig = {
      connectionString,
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
    this.#pool = new driver.Pool({ Client, max, allowExitOnIdle: true });
    // The pool has already dropped the idle connection that failed, and opens another when it needs one.
    this.#pool.on('error', () => undefined);
  }

  async query<Row extends Pg.QueryResultRow>(text: string, values: unknown[]): Promise<Pg.QueryResult<Row>> {
    try {
      await (this.#schema ??= prepareSchema(this.#pool));
      return await this.#pool.query<Row>(text, values);
    } catch (error) {
      // The server may come back empty, or upgraded.
      this.#schema = undefined;
      throw error;
    }
  }

  isUsable(): boolean {
    return !this.#pool.ending;
  }

  destroy(): void {
    void this.#pool.end();
    for (const socket of this.#sockets) socket.destroy();
  }

  #newSocket(): Socket {
    // pg leaves the socket open when it gives up on a login.
    const socket = new Socket().unref();
    this.#sockets.add(socket);
    return socket.once('close', () => this.#sockets.delete(socket));
  }
}
