import { ActionRegistry, type Dispatcher, type Store } from 'tinystruct-typesafe';

import { dispatcherOver } from './dispatchers';
import { firstPages } from './first-pages';
import { type Figure, inLanes } from './measure';

const MANAGER = { principal: 'maria', groups: ['managers'], tenant: 'acme' };
const PAGE = 50;

/** Every call waits in the one inbox that is read. */
export function inbox(size: number): AsyncGenerator<Figure> {
  return firstPages("An inbox's first page", size, {
    open: refundsIn,
    fill,
    async read(dispatcher) {
      const page = await dispatcher.inbox(MANAGER, { limit: PAGE });
      if (page.count !== PAGE) throw new Error(`The first page has ${page.count} calls.`);
    },
  });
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
  await inLanes(count, async (turn) => {
    const clerk = { principal: `clerk ${turn % 200}`, tenant: MANAGER.tenant };
    const { status } = await dispatcher.call('refund', { amount: turn }, clerk);
    if (status !== 'NEEDS_CONFIRMATION') throw new Error(`A call gave ${status}.`);
  });
  await dispatcher.close();
}
