import { ActionRegistry, type DispatcherOptions } from 'tinystruct-typesafe';

import { dispatcherFor, scriptedEngine } from '../support/scripted-engine';

export const NAME = { key: 'name', description: 'A name.' } as const;
export const ROLES = ['ADMIN', 'EDITOR', 'VIEWER'];
export const CONFIRMATION = { 'typesafe.confirmation.service': 'workflow' };
export const ann = { principal: 'ann' };

/** A few actions that record their runs, behind an engine that gives `answer`. */
export async function backOffice(answer: (input: string) => unknown, options: DispatcherOptions = {}) {
  const runs: { action: string; args: object; principal?: string }[] = [];
  const registry = new ActionRegistry();
  const define = (name: string, spec: object) =>
    registry.define({ name, description: `Does ${name}.`, ...spec }, (args, { principal }) => {
      runs.push({ action: name, args, principal });
      return { done: name };
    });
  define('create-user', { arguments: [NAME, { key: 'role', description: '', type: 'enum', values: ROLES }] });
  define('assign-roles', { arguments: [{ key: 'roles', description: '', type: 'enum-set', values: ROLES }] });
  define('order-roles', { arguments: [{ key: 'roles', description: '', type: 'enum-list', values: ROLES }] });
  define('rename-user', { arguments: [NAME, { key: 'to', description: '' }] });
  define('delete-user', { arguments: [NAME] });
  define('wipe', { effect: 'destructive' });
  define('list-users', { effect: 'read' });
  define('refund', {
    arguments: [
      { key: 'amount', description: '', type: 'number', min: 1, max: 5000 },
      { key: 'on', description: '', type: 'date', optional: true },
      { key: 'notify', description: '', type: 'boolean', optional: true },
      { key: 'receipt', description: '', format: 'email', optional: true },
      { key: 'order', description: '', pattern: /[A-Z]-\d+/g, optional: true },
      { key: 'items', description: '', type: 'integer', optional: true },
    ],
  });
  const engine = scriptedEngine(answer);
  return { runs, engine, registry, dispatcher: await dispatcherFor(registry, { engine, ...options }) };
}
