import { ActionRegistry, type ActionSpec, type DispatcherOptions } from 'tinystruct-typesafe';

import { dispatcherFor } from '../support/scripted-engine';

export const ann = { principal: 'ann' };

const NAME = { key: 'name', description: "The user's name." };
const ROLES = [{ name: 'ADMIN', description: 'May do anything.', synonyms: ['root'] }, 'EDITOR', 'VIEWER'];

export const OFFICE: ActionSpec[] = [
  {
    name: 'create-user',
    description: 'Create a user.',
    examples: ['add Ada as an editor'],
    arguments: [NAME, { key: 'role', description: 'The role.', type: 'enum', values: ROLES }],
  },
  { name: 'delete-user', description: 'Delete a user.', effect: 'destructive', arguments: [NAME] },
  { name: 'find-user', description: 'Find a user.', effect: 'read', arguments: [NAME] },
  { name: 'list-users', description: 'List the users.', effect: 'read' },
  {
    name: 'rename-user',
    description: 'Rename a user.',
    arguments: [NAME, { key: 'to', description: 'The new name.' }],
  },
  {
    name: 'assign-roles',
    description: 'Assign roles.',
    arguments: [
      { key: 'roles', description: 'The roles.', type: 'enum-set', values: ROLES },
      { key: 'fallbacks', description: '', type: 'enum-list', values: ROLES, optional: true },
    ],
  },
  {
    name: 'refund',
    description: 'Refund an order.',
    arguments: [
      { key: 'amount', description: 'How much.', type: 'number', min: 1, max: 9_000_000 },
      { key: 'items', description: 'How many.', type: 'integer', optional: true },
      { key: 'on', description: 'When.', type: 'date', optional: true },
      { key: 'notify', description: 'Whether to tell them.', type: 'boolean', optional: true },
      { key: 'receipt', description: 'Where to.', format: 'email', optional: true },
      { key: 'order', description: 'Which.', pattern: /[A-Z]-\d+/, optional: true },
    ],
  },
];

const opened: { close(): Promise<unknown> }[] = [];
afterEach(async () => {
  for (const part of opened.splice(0).reverse()) await part.close();
});

export function closeAfterTest<Part extends { close(): Promise<unknown> }>(part: Part) {
  opened.push(part);
  return part;
}

/** A dispatcher over actions that record their runs. An agent may run `refund`, and any for "Crash" throws. */
export async function office({ properties, ...options }: DispatcherOptions = {}, specs = OFFICE) {
  const runs: { action: string; args: object; principal?: string; agent?: boolean }[] = [];
  const registry = new ActionRegistry();
  for (const spec of specs) {
    registry.define(spec, (args, { action, principal, agent }) => {
      if (Object.values(args).includes('Crash')) throw new Error('the table users is locked');
      runs.push({ action, args, principal, agent });
      return { done: action };
    });
  }
  const dispatcher = await dispatcherFor(registry, {
    preload: false,
    properties: {
      'typesafe.confirmation.service': 'workflow',
      ...(specs === OFFICE && { 'typesafe.agents.trusted-actions': 'refund' }),
      ...properties,
    },
    ...options,
  });
  return { runs, dispatcher: closeAfterTest(dispatcher) };
}
