import { Database } from 'node-sqlite3-wasm';

import { seed } from './seed';

const TABLES = `
  CREATE TABLE customers (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL COLLATE NOCASE,
    email TEXT NOT NULL COLLATE NOCASE UNIQUE,
    newsletter INTEGER NOT NULL DEFAULT 0
  );
  CREATE INDEX customers_by_name ON customers (name);
  CREATE TABLE notes (customerId INTEGER NOT NULL REFERENCES customers ON DELETE CASCADE, text TEXT NOT NULL);
  CREATE TABLE products (sku TEXT PRIMARY KEY, pence INTEGER NOT NULL, stock INTEGER NOT NULL);
  CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    customerId INTEGER REFERENCES customers ON DELETE SET NULL,
    status TEXT NOT NULL DEFAULT 'pending',
    placedAt TEXT NOT NULL,
    currency TEXT NOT NULL DEFAULT 'GBP',
    paidCents INTEGER NOT NULL,
    refundedCents INTEGER NOT NULL DEFAULT 0,
    address TEXT NOT NULL,
    pausedUntil TEXT
  );
  CREATE TABLE lines (
    orderId INTEGER NOT NULL REFERENCES orders,
    sku TEXT NOT NULL REFERENCES products,
    quantity INTEGER NOT NULL,
    reshipped INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (orderId, sku)
  );`;

let connection: Database | undefined;

/** The file is `SHOP_DATABASE`, or else shop.db in the working directory. Delete it to start again. */
export function db(): Database {
  if (connection?.isOpen) return connection;
  const opened = (connection = new Database(process.env.SHOP_DATABASE ?? 'shop.db'));
  opened.exec('PRAGMA busy_timeout = 2000');
  transaction(() => {
    if (opened.get("SELECT 1 FROM sqlite_master WHERE name = 'orders'")) return;
    opened.exec(TABLES);
    seed(opened);
  });
  return opened;
}

export function transaction<T>(work: () => T): T {
  db().exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    db().exec('COMMIT');
    return result;
  } catch (error) {
    db().exec('ROLLBACK');
    throw error;
  }
}

export function notFound(what: string): never {
  throw Object.assign(new Error(`There is no ${what}.`), { status: 404, expose: true });
}

export function conflict(message: string): never {
  throw Object.assign(new Error(message), { status: 409, expose: true });
}
