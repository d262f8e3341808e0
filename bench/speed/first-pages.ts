import type { Dispatcher, Store } from 'tinystruct-typesafe';

import { createPostgresStore } from '../../src/stores/postgres-store';
import { createRedisStore } from '../../src/stores/redis-store';
import { startPostgres, startRedis, type TestServer } from '../../test/support/servers';
import { type Figure, sideBySide } from './side-by-side';

const LANES = 32;

type Start = () => Promise<[server: TestServer, openStore: () => Store]>;

const SERVERS: Record<string, Start> = {
  async Redis() {
    const server = await startRedis(['--appendfsync', 'no']);
    return [server, () => createRedisStore({ url: server.url, host: server.host, port: server.port })];
  },
  async PostgreSQL() {
    const server = await startPostgres();
    return [server, () => createPostgresStore({ url: server.url })];
  },
};

interface Listing {
  readonly open: (store: Store) => Promise<Dispatcher>;
  readonly fill: (store: Store, count: number) => Promise<void>;
  readonly read: (dispatcher: Dispatcher) => Promise<void>;
}

/** A listing's first page with 100,000 records, beside 1,000. Each size has a server of its own. */
export async function* firstPages(work: string, { open, fill, read }: Listing): AsyncGenerator<Figure> {
  for (const [name, start] of Object.entries(SERVERS)) {
    const opened: { close(): Promise<unknown> }[] = [];
    const firstPageOf = async (count: number): Promise<() => Promise<void>> => {
      const [server, openStore] = await start();
      const [filling, store] = [openStore(), openStore()];
      const dispatcher = await open(store);
      opened.push(dispatcher, filling, store, server);
      await fill(filling, count);
      return () => read(dispatcher);
    };
    try {
      const [few, many] = [await firstPageOf(1000), await firstPageOf(100_000)];
      yield {
        work: `${work} in ${name}`,
        beside: '1,000',
        ...(await sideBySide(many, few, { rounds: 21, calls: 5 })),
      };
    } finally {
      for (const part of opened) await part.close();
    }
  }
}

export async function inLanes(count: number, work: (turn: number) => Promise<unknown>): Promise<void> {
  let turn = 0;
  const lane = async (): Promise<void> => {
    while (turn++ < count) await work(turn);
  };
  await Promise.all(Array.from({ length: LANES }, lane));
}
