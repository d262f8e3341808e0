import { Database } from 'node-sqlite3-wasm';
import { ActionRegistry, type Dispatcher, type LookupChoice } from 'tinystruct-typesafe';

import { dispatcherOver } from './dispatchers';
import { type Figure, sideBySide, timed } from './measure';

const RECORDS = 100_000;
const QUERY = 'SELECT name, id AS value FROM customers WHERE email = ?';

/** The side that has no lookup makes the same query in its method, so the ratio is what a lookup adds to that. */
export async function* lookup(): AsyncGenerator<Figure> {
  const db = new Database();
  db.exec(`
    CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, email TEXT UNIQUE);
    WITH RECURSIVE ids (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids WHERE id < ${RECORDS})
    INSERT INTO customers SELECT id, 'Customer ' || id, 'c' || id || '@example.com' FROM ids`);
  const find = (email: string): LookupChoice[] => db.all(QUERY, email) as unknown as LookupChoice[];

  const customer = { key: 'customer', description: "The customer's e-mail address." } as const;
  const spec = { name: 'show-customer', description: 'Show a customer.', effect: 'read' } as const;
  const open = (registry: ActionRegistry): Promise<Dispatcher> =>
    dispatcherOver(registry, {
      properties: { 'typesafe.provider': 'lexical', 'typesafe.routing.min-confidence': 0.1 },
    });
  const [looking, querying] = [
    await open(
      new ActionRegistry().define(
        { ...spec, arguments: [{ ...customer, lookup: find }] },
        (args) => args.customer,
      ),
    ),
    await open(
      new ActionRegistry().define(
        { ...spec, arguments: [customer] },
        (args) => find(args.customer)[0]?.value,
      ),
    ),
  ];
  const show = (dispatcher: Dispatcher) => async (turn: number) => {
    const id = 1 + ((turn * 7919) % RECORDS);
    const outcome = await dispatcher.dispatch(`show customer c${id}@example.com`);
    if (outcome.status !== 'EXECUTED' || outcome.result !== id)
      throw new Error(`Customer ${id} was not shown.`);
  };

  try {
    yield {
      work: 'A `lexical` dispatch with a lookup among 100,000 records',
      beside: 'The same query in the method',
      ...(await sideBySide(timed(show(looking), 10), timed(show(querying), 10), 45)),
    };
  } finally {
    await Promise.all([looking.close(), querying.close()]);
    db.close();
  }
}
