import { randomBytes } from 'node:crypto';
import {
  ActionRegistry,
  type Dispatcher,
  type DispatcherOptions,
  type NeedsConfirmation,
} from 'tinystruct-typesafe';
import { dispatcherFor } from '../support/scripted-engine';

export const alice = { principal: 'alice' };
export const WORKFLOW = { 'typesafe.confirmation.service': 'workflow' };
export const AUDITED = { 'typesafe.workflow.keep-completed': 'true' };

export const newKey = () => randomBytes(32).toString('base64');
export const sealedWith = (...keys: string[]) => ({ 'typesafe.workflow.encryption-key': keys.join(', ') });

/** Opens dispatchers with one action, `pay`, and closes them after each test. */
export function usePayments(base: () => DispatcherOptions) {
  const opened: Dispatcher[] = [];
  afterEach(async () => {
    await Promise.all(opened.splice(0).map((dispatcher) => dispatcher.close()));
  });

  return async (properties = {}, options: DispatcherOptions = {}) => {
    const runs: { to: string; pendingId?: string }[] = [];
    const logs: string[] = [];
    const log = (message: string) => void logs.push(message);
    const behaviour = { during: (): unknown => undefined };
    const registry = new ActionRegistry().define(
      { name: 'pay', description: 'Pay someone.', arguments: [{ key: 'to', description: 'Who is paid.' }] },
      async ({ to }, { pendingId }) => {
        runs.push({ to, pendingId });
        await behaviour.during();
        return `paid ${to}`;
      },
    );
    const defaults = base();
    const dispatcher = await dispatcherFor(registry, {
      preload: false,
      logger: { debug() {}, info: log, warn: log, error: log },
      ...defaults,
      ...options,
      properties: { ...WORKFLOW, ...defaults.properties, ...properties },
    });
    opened.push(dispatcher);
    const hold = async (to = 'Bob', caller = alice) =>
      ((await dispatcher.call('pay', { to }, { ...caller, hold: true })) as NeedsConfirmation).pendingId;
    return { dispatcher, hold, runs, logs, behaviour };
  };
}

export async function failureOf(attempt: Promise<unknown>): Promise<{ code: string; message: string }> {
  return attempt.then(
    () => Promise.reject(new Error('It should have failed.')),
    (error) => error,
  );
}

/** For what happens in the background or in another process. The test's timeout ends the wait. */
export async function until(condition: () => unknown) {
  while (!(await condition())) await new Promise((resolve) => setTimeout(resolve, 10));
}
