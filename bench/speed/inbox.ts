import { ActionRegistry, type Dispatcher, type Store } from 'tinystruct-typesafe';

import { createPostgresStore } from '../../src/stores/postgres-store';
import { createRedisStore } from '../../src/stores/redis-store';
import { startPostgres, startRedis, type TestServer } from '../../test/support/servers';
import { dispatcherOver } from './dispatchers';
import { type Figure, sideBySide } from './side-by-side';

const MANAGER = { principal: 'maria', groups: ['managers'], tenant: 'acme' };
const PAGE = 50;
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

/** Each size has a server of its own, on which every call waits in the one inbox that is read. */
export async function* inbox(): AsyncGenerator<Figure> {
  for (const [name, start] of Object.entries(SERVERS)) {
    const opened: { close(): Promise<unknown> }[] = [];
    const firstPageOf = async (count: number): Promise<() => Promise<void>> => {
      const [server, openStore] = await start();
      const [filling, store] = [openStore(), openStore()];
      const dispatcher = await refundsIn(store);
      opened.push(dispatcher, filling, store, server);
      await fill(filling, count);
      return async () => {
        const page = await dispatcher.inbox(MANAGER, { limit: PAGE });
        if (page.count !== PAGE) throw new Error(`The first page has ${page.count} calls.`);
      };
    };
    try {
      const [few, many] = [await firstPageOf(1000), await firstPageOf(100_000)];
      yield {
        work: `An inbox's first page, 100,000 calls in ${name}`,
        beside: '1,000',
        ...(await sideBySide(many, few, { rounds: 21, calls: 5 })),
      };
    } finally {
      for (const part of opened) await part.close();
    }
  }
}

function refundsIn(store: Store): Promise<Dispatcher> {
  const amount = { key: 'amount', description: 'How much.', type: 'number' } as const;
  const registry = new ActionRegistry().define(
    { name: 'refund', description: 'Refund money.', arguments: [amount], approval: { by: 'managers' } },
    () => undefined,
  );
  const properties = { 'typesafe.workflow.max-pending-per-principal': 0 };
  return dispatcherOver(registry, { store, properties, preload: false });
}

async function fill(store: Store, count: number): Promise<void> {
  // It cannot change meanwhile, and asking for it is much of a hold's work.
  const epoch = await store.epoch?.();
  const dispatcher = await refundsIn(Object.assign(store, { epoch: () => Promise.resolve(epoch) }));
  let held = 0;
  const lane = async (): Promise<void> => {
    while (held++ < count) {
      const clerk = { principal: `clerk ${held % 200}`, tenant: MANAGER.tenant };
      const { status } = await dispatcher.call('refund', { amount: held }, clerk);
      if (status !== 'NEEDS_CONFIRMATION') throw new Error(`A call gave ${status}.`);
    }
  };
  await Promise.all(Array.from({ length: LANES }, lane));
  await dispatcher.close();
}
