import type { Dispatcher, Store } from 'tinystruct-typesafe';

import { createPostgresStore } from '../../src/stores/postgres-store';
import { createRedisStore } from '../../src/stores/redis-store';
import { startPostgres, startRedis, type TestServer } from '../../test/support/servers';
import { type Figure, rounded, type Side, sideBySide, timed } from './measure';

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

/** A listing's first page with `size` records, beside 1,000. Each size has a server of its own. */
export async function* firstPages(
  work: string,
  size: number,
  { open, fill, read }: Listing,
): AsyncGenerator<Figure> {
  for (const [name, start] of Object.entries(SERVERS)) {
    const opened: { close(): Promise<unknown> }[] = [];
    const firstPageOf = async (count: number): Promise<Side> => {
      const [server, openStore] = await start();
      const [filling, store] = [openStore(), openStore()];
      const dispatcher = await open(store);
      opened.push(dispatcher, filling, store, server);
      await fill(filling, count);
      return timed(() => read(dispatcher), 5);
    };
    try {
      const [few, many] = [await firstPageOf(1000), await firstPageOf(size)];
      yield {
        work: `${work} of ${rounded(size)}, ${name}`,
        beside: '1,000',
        ...(await sideBySide(many, few, 21)),
      };
    } finally {
      for (const part of opened) await part.close();
    }
  }
}
