import { ActionRegistry, type Dispatcher, type Store } from 'tinystruct-typesafe';

import { dispatcherOver } from './dispatchers';
import { firstPages } from './first-pages';
import { type Figure, inLanes } from './measure';

const AUDITOR = { principal: 'ida', groups: ['auditors'], tenant: 'acme' };
const PAGE = 100;

/** Every event is in the one tenant that is read. They are refusals, which are the quickest to write. */
export function audit(size: number): AsyncGenerator<Figure> {
  return firstPages("The audit's first page", size, {
    open,
    async fill(store, count) {
      const dispatcher = await open(store);
      await inLanes(count, (turn) =>
        dispatcher.call(
          'refund',
          { amount: -turn },
          { principal: `clerk ${turn % 200}`, tenant: AUDITOR.tenant },
        ),
      );
      await dispatcher.close();
    },
    async read(dispatcher) {
      const { events } = await dispatcher.audit({ limit: PAGE }, AUDITOR);
      if (events.length !== PAGE) throw new Error(`The first page has ${events.length} events.`);
    },
  });
}

function open(store: Store): Promise<Dispatcher> {
  const amount = { key: 'amount', description: 'How much.', type: 'number', min: 1 } as const;
  const registry = new ActionRegistry().define(
    { name: 'refund', description: 'Refund money.', arguments: [amount] },
    () => undefined,
  );
  const properties = { 'typesafe.audit.enabled': 'true', 'typesafe.audit.group': 'auditors' };
  return dispatcherOver(registry, { store, properties, preload: false });
}
