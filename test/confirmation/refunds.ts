import {
  ActionRegistry,
  type ActionSpec,
  type Caller,
  type Dispatcher,
  type DispatcherOptions,
  type NeedsConfirmation,
} from 'tinystruct-typesafe';
import { dispatcherFor, reading, scriptedEngine, span } from '../support/scripted-engine';
import { WORKFLOW } from './payments';

export const ann = { principal: 'ann', tenant: 'acme' };
export const manager = (principal: string, groups = ['managers']) => ({ principal, groups, tenant: 'acme' });
export const [maria, marco, mei] = ['maria', 'marco', 'mei'].map((name) => manager(name));

/** The requester's word up to 100, a manager's up to 1,000, and two managers' beyond. */
const byAmount: ActionSpec['approval'] = ({ args }) =>
  args.amount > 100 && { by: 'managers', count: args.amount > 1000 ? 2 : 1 };

/** Opens dispatchers with one action, `refund`, and closes them after each test. */
export function useRefunds(base: () => DispatcherOptions = () => ({})) {
  const opened: Dispatcher[] = [];
  afterEach(async () => {
    jest.restoreAllMocks();
    await Promise.all(opened.splice(0).map((dispatcher) => dispatcher.close()));
  });

  return async ({
    approval = byAmount,
    refund,
    ...options
  }: DispatcherOptions & Pick<ActionSpec, 'approval'> & { refund?: () => unknown } = {}) => {
    const runs: object[] = [];
    const logs: string[] = [];
    const log = (message: string) => void logs.push(message);
    const registry = new ActionRegistry().define(
      {
        name: 'refund',
        description: 'Refund money.',
        arguments: [
          { key: 'amount', description: 'How much.', type: 'number', min: 1 },
          { key: 'note', description: 'A note.', optional: true },
        ],
        approval,
      },
      refund ?? ((args, { principal, requestedBy }) => void runs.push({ ...args, principal, requestedBy })),
    );
    const dispatcher = await dispatcherFor(registry, {
      engine: scriptedEngine((input) => reading('refund', { amount: span(input, input.split(' ')[1]) })),
      logger: { debug() {}, info: log, warn: log, error: log },
      ...base(),
      ...options,
      properties: { ...WORKFLOW, ...options.properties },
    });
    opened.push(dispatcher);
    const ask = async (amount: number, caller: Caller = ann) =>
      ((await dispatcher.call('refund', { amount }, caller)) as NeedsConfirmation).pendingId;
    const amend = async (id: string, changes: object, caller: Caller) =>
      ((await dispatcher.amend(id, changes, caller)) as NeedsConfirmation).pendingId;
    const inbox = async (caller: Caller) =>
      (await dispatcher.inbox(caller)).pending.map(({ pendingId }) => pendingId);
    return { dispatcher, ask, amend, inbox, runs, logs };
  };
}

export function skipAhead(seconds: number) {
  const later = Date.now() + seconds * 1000;
  jest.spyOn(Date, 'now').mockReturnValue(later);
}
