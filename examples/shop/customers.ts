import { Action, Argument, type LookupChoice } from 'tinystruct-typesafe';
import type { z } from 'zod';

import { conflict, db, notFound } from './database';
import { NewCustomer } from './schemas';

/** Both columns are indexed, and neither minds case. */
export function findCustomers(text: string): LookupChoice<number>[] {
  const sql =
    'SELECT name, id AS value, email AS description FROM customers WHERE name = ?1 OR email = ?1 LIMIT 20';
  return db().all(sql, text) as unknown as LookupChoice<number>[];
}

const CUSTOMER = {
  key: 'customer',
  description: "The customer's name or e-mail address.",
  lookup: findCustomers,
} as const;

export class Customers {
  @Action({
    name: 'register-customer',
    description: 'Register a new customer with a name and an e-mail address.',
    examples: ['new customer Ola Berg, ola@berg.example', 'sign up Ian Moss as ian@moss.example'],
    input: NewCustomer,
  })
  register({ name, email, newsletter }: z.infer<typeof NewCustomer>): object {
    if (db().get('SELECT 1 FROM customers WHERE email = ?', email))
      conflict(`${email} is already registered.`);
    const sql = 'INSERT INTO customers (name, email, newsletter) VALUES (?, ?, ?)';
    return this.get(Number(db().run(sql, [name, email, newsletter]).lastInsertRowid));
  }

  @Action({
    name: 'show-customer',
    description: "Show a customer's details and notes.",
    effect: 'read',
    examples: [
      'look up customer Luis Ortega',
      'who is freya@lindqvist.example?',
      "show Nadia Okoro's details",
    ],
  })
  get(@Argument(CUSTOMER) id: number): object {
    const customer = db().get('SELECT * FROM customers WHERE id = ?', id) ?? notFound(`customer ${id}`);
    const notes = db().all('SELECT text FROM notes WHERE customerId = ? ORDER BY rowid', id);
    return { ...customer, notes: notes.map(({ text }) => text) };
  }

  @Action({
    name: 'add-note',
    description: "Add a note to a customer's record.",
    examples: [
      'note for Freya Lindqvist: prefers loose leaf',
      'add a note to Luis Ortega saying he rang twice',
    ],
  })
  addNote(
    @Argument(CUSTOMER) id: number,
    @Argument({ key: 'note', description: 'What the note says.', multiline: true }) text: string,
  ): object {
    db().run('INSERT INTO notes VALUES (?, ?)', [id, text]);
    return this.get(id);
  }

  @Action({
    name: 'erase-customer',
    description: 'Erase a customer and their notes for good. Their orders stay, with no name.',
    effect: 'destructive',
    examples: [
      'erase Luis Ortega',
      'delete customer tbaker@works.example',
      "wipe Nadia Okoro's personal data",
    ],
  })
  erase(@Argument(CUSTOMER) id: number): object {
    if (db().run('DELETE FROM customers WHERE id = ?', id).changes === 0) notFound(`customer ${id}`);
    return { erased: id };
  }
}
