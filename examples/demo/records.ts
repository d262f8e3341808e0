/** The demo's database: one small JSON file in the working directory. Delete it to start again. */
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

export enum Role {
  ADMIN = 'ADMIN',
  EDITOR = 'EDITOR',
  VIEWER = 'VIEWER',
  SUPPORT = 'SUPPORT',
  READONLY = 'READONLY',
}

export enum Priority {
  LOW = 'LOW',
  MEDIUM = 'MEDIUM',
  HIGH = 'HIGH',
  CRITICAL = 'CRITICAL',
}

export interface User {
  name: string;
  roles: Role[];
  active: boolean;
}

export interface Customer {
  name: string;
  email?: string;
}

export interface Ticket {
  ticketId: number;
  title: string;
  priority: Priority;
  tier: number;
  open: boolean;
}

interface Records {
  users: User[];
  customers: Customer[];
  tickets: Ticket[];
}

const FIRST_RECORDS: Records = {
  users: [
    { name: 'Alice', roles: [Role.VIEWER], active: true },
    { name: 'Bob', roles: [Role.EDITOR], active: true },
    { name: 'Carol', roles: [Role.SUPPORT], active: true },
    { name: 'Dana', roles: [Role.EDITOR], active: true },
    { name: 'Marco', roles: [Role.VIEWER], active: true },
    { name: 'Priya', roles: [Role.EDITOR], active: true },
  ],
  customers: [
    { name: 'Bob', email: 'bob@example.org' },
    { name: 'John' },
    { name: 'Acme' },
    { name: 'Marco' },
    { name: 'Northwind' },
    { name: 'Priya' },
  ],
  tickets: [
    { ticketId: 7, title: 'Search misses new orders', priority: Priority.HIGH, tier: 1, open: true },
    { ticketId: 18, title: 'Logo is blurred on receipts', priority: Priority.LOW, tier: 1, open: true },
    { ticketId: 35, title: 'Reports time out', priority: Priority.MEDIUM, tier: 2, open: true },
    { ticketId: 41, title: 'Invoices export as empty files', priority: Priority.LOW, tier: 1, open: true },
    { ticketId: 42, title: 'Password e-mails arrive late', priority: Priority.MEDIUM, tier: 1, open: true },
  ],
};

/** Reads the records, lets `change` alter them, and saves them unless it throws. */
export function withRecords<T>(change: (records: Records) => T): T {
  const file = process.env.DEMO_DATA_FILE ?? 'demo-data.json';
  const records = existsSync(file)
    ? (JSON.parse(readFileSync(file, 'utf8')) as Records)
    : structuredClone(FIRST_RECORDS);
  const result = change(records);
  const draft = `${file}.${process.pid}`;
  writeFileSync(draft, JSON.stringify(records, undefined, 2));
  renameSync(draft, file);
  return result;
}

export function named(name: string): (record: { name: string }) => boolean {
  return (record) => record.name.toLowerCase() === name.toLowerCase();
}

/** A failure that the caller should read. Over HTTP, `status` and `expose` pass its message on. */
function failure(status: number, message: string): Error {
  return Object.assign(new Error(message), { status, expose: true });
}

export function notFound(what: string): never {
  throw failure(404, `There is no ${what}.`);
}

export function conflict(message: string): never {
  throw failure(409, message);
}
