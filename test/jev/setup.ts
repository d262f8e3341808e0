import {
  ActionRegistry,
  type ActionSpec,
  type Dispatcher,
  type DispatcherOptions,
} from 'tinystruct-typesafe';
import type { MockReading } from 'tinystruct-typesafe/testing';

import { type JevServerOptions, startJevServer } from '../support/jev-server';
import { dispatcherFor } from '../support/scripted-engine';

export const ROLES = ['ADMIN', 'EDITOR', 'VIEWER'];
const name = { key: 'name', description: "The user's name." };

export const ACTIONS: ActionSpec[] = [
  {
    name: 'create-user',
    description: 'Create a user.',
    arguments: [name, { key: 'role', description: 'The role.', type: 'enum', values: ROLES }],
  },
  {
    name: 'assign-roles',
    description: 'Give a user roles.',
    arguments: [name, { key: 'roles', description: 'The roles.', type: 'enum-set', values: ROLES }],
  },
  { name: 'delete-user', description: 'Delete a user.', arguments: [name] },
  {
    name: 'rename-user',
    description: 'Rename a user.',
    arguments: [name, { key: 'to', description: 'The new name.' }],
  },
  {
    name: 'create-ticket',
    description: 'Open a ticket.',
    arguments: [
      { key: 'title', description: 'The problem.' },
      { key: 'urgent', description: 'Whether it is urgent.', type: 'boolean', optional: true },
      { key: 'due', description: 'The deadline.', type: 'date', optional: true },
      { key: 'hours', description: 'The estimate.', type: 'number', optional: true },
    ],
  },
  {
    name: 'close-ticket',
    description: 'Close a ticket.',
    arguments: [{ key: 'id', description: "The ticket's number.", type: 'integer' }],
  },
  { name: 'show-status', description: 'Show the status.' },
];

const open: { close(): Promise<void> }[] = [];
afterEach(async () => {
  for (const part of open.splice(0).reverse()) await part.close();
});

export async function openDispatcher(options: DispatcherOptions, actions = ACTIONS): Promise<Dispatcher> {
  const registry = new ActionRegistry();
  for (const spec of actions) registry.define(spec, () => 'done');
  const dispatcher = await dispatcherFor(registry, options);
  open.push(dispatcher);
  return dispatcher;
}

interface Scene extends Omit<JevServerOptions, 'read'> {
  actions?: ActionSpec[];
  properties?: DispatcherOptions['properties'];
}

/** A dispatcher that talks to a loopback server, whose model gives every sentence this reading. */
export async function throughServer(
  reading: MockReading | JevServerOptions['read'],
  { actions, properties, ...limits }: Scene = {},
) {
  const server = await startJevServer({
    read: typeof reading === 'object' ? () => reading : reading,
    ...limits,
  });
  open.push(server);
  const connection = { 'typesafe.endpoint': server.endpoint, 'typesafe.retry-backoff-ms': 1 };
  const dispatcher = await openDispatcher({ properties: { ...connection, ...properties } }, actions);
  const keys = () => server.requests.map(({ body }) => Object.keys(body.questions));
  return { server, dispatcher, keys };
}

export function choice(label: string, probabilities: Record<string, number> = { [label]: 1 }) {
  return { type: 'choice', choice: label, confidence: 0.5, probabilities };
}

export function optionsOf(question: object | undefined) {
  return Object.keys((question as { criteria: object }).criteria);
}
