/** Invented records, the same each time but for their dates, which count back from today. */
import type { Database } from 'node-sqlite3-wasm';

const RANGES = { TEA: 1100, POT: 2200, CUP: 3300, TIN: 4400, JUG: 5500, KIT: 6600 };
const DAY_MS = 86_400_000;

/** TEA-1101 to TEA-1150, and so on: 300 in all. */
export const SKUS = Object.entries(RANGES).flatMap(([range, base]) =>
  Array.from({ length: 50 }, (_, index) => `${range}-${base + index + 1}`),
);

const CUSTOMERS = [
  ['Nadia Okoro', 'nadia@okoro.example'],
  ['Tom Baker', 'tom.baker@mail.example'],
  ['Tom Baker', 'tbaker@works.example'],
  ['Mei Tanaka', 'mei@tanaka.example'],
  ['Luis Ortega', 'luis@ortega.example'],
  ['Freya Lindqvist', 'freya@lindqvist.example'],
];
const ADDRESS = JSON.stringify({ street: '1 Market Place', city: 'Ely', postcode: 'CB7 4NP' });

export function seed(db: Database): void {
  for (const customer of CUSTOMERS) db.run('INSERT INTO customers (name, email) VALUES (?, ?)', customer);
  for (const sku of SKUS) db.run('INSERT INTO products VALUES (?, 1500, 40)', sku);
  for (let index = 0; index < 30; index++) {
    const id = 7001 + index;
    db.run(
      'INSERT INTO orders (id, customerId, status, placedAt, currency, paidCents, address) VALUES (?, ?, ?, ?, ?, 4500, ?)',
      [
        id,
        1 + (index % CUSTOMERS.length),
        index < 10 ? 'pending' : index < 20 ? 'shipped' : 'delivered',
        new Date(Date.now() - 2 * index * DAY_MS).toISOString(),
        index % CUSTOMERS.length === 4 ? 'EUR' : 'GBP',
        ADDRESS,
      ],
    );
    for (const sku of SKUS.filter((_, at) => at < 150 && at % 50 === index))
      db.run('INSERT INTO lines (orderId, sku, quantity) VALUES (?, ?, 1)', [id, sku]);
  }
}
