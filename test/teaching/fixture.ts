import { join } from 'node:path';

import { ActionRegistry, type DispatcherOptions } from 'tinystruct-typesafe';

import { folderWith } from '../support/cli';
import { dispatcherFor } from '../support/scripted-engine';

export const NOW = new Date('2027-03-10T12:00:00Z');

export function desk() {
  const user = { key: 'name', description: 'The user' } as const;
  return new ActionRegistry()
    .define(
      {
        name: 'refund',
        description: 'Refund part of an order',
        arguments: [
          { key: 'order', description: 'The order number' },
          { key: 'amount', description: 'How much', type: 'number' },
        ],
        examples: [{ input: 'comp 24.99 on 48213', arguments: { order: '48213', amount: 24.99 } }],
      },
      (args) => args,
    )
    .define(
      {
        name: 'create-user',
        description: 'Create a user account',
        arguments: [
          user,
          { key: 'role', description: 'Their role', type: 'enum', values: ['ADMIN', 'EDITOR', 'VIEWER'] },
        ],
        examples: ['create an admin account for Priya', 'add Marco as a viewer'],
      },
      (args) => args,
    )
    .define({ name: 'lock-user', description: 'Lock a user account', arguments: [user] }, (args) => args)
    .define(
      {
        name: 'book-leave',
        description: 'Book leave',
        arguments: [
          { key: 'from', description: 'The first day', type: 'date' },
          { key: 'to', description: 'The last day', type: 'date', optional: true },
          { key: 'cover', description: 'Who stands in', many: true, optional: true },
          { key: 'unpaid', description: 'Whether it is unpaid', type: 'boolean', optional: true },
        ],
      },
      (args) => args,
    );
}

export function fileOf(lines: readonly (object | string)[], name = 'examples.jsonl') {
  const text = lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line))).join('\n');
  return join(folderWith({ [name]: text }), name);
}

export function taught(file: string, { properties, ...options }: DispatcherOptions = {}) {
  return dispatcherFor(options.registry ?? desk(), {
    ...options,
    properties: { 'typesafe.examples': file, ...properties },
  });
}
