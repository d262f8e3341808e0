import { ActionRegistry, type CallEvent, type Dispatcher } from 'tinystruct-typesafe';

import { ann, backOffice, CONFIRMATION } from '../dispatch/back-office';
import { dispatcherFor, reading, silent } from '../support/scripted-engine';

const TYPES = ['held', 'executed', 'failed', 'refused', 'cancelled', 'expired'] as const;

function record(dispatcher: Dispatcher) {
  const events: CallEvent[] = [];
  for (const type of TYPES) dispatcher.on(type, (event) => events.push(event));
  return events;
}

async function hold(dispatcher: Dispatcher) {
  const held = await dispatcher.call('delete-user', { name: 'Bob' }, { ...ann, hold: true });
  return (held as { pendingId: string }).pendingId;
}

const open = (options = {}, properties = {}) =>
  backOffice(() => reading('list-users'), { properties: { ...CONFIRMATION, ...properties }, ...options });

test('every outcome is one event, and interpreting is none', async () => {
  const { dispatcher } = await open();
  const events = record(dispatcher);

  await dispatcher.interpret('list them', ann);
  await dispatcher.dispatch('list them', ann);
  await dispatcher.call('refund', { amount: 0 }, ann);
  const [first, second] = [await hold(dispatcher), await hold(dispatcher)];
  await dispatcher.confirm(first, { principal: 'eve' }).catch(() => undefined);
  await dispatcher.confirm(first, ann);
  await dispatcher.reject(second, ann);

  const bob = { action: 'delete-user', arguments: { name: 'Bob' }, principal: 'ann' };
  expect(events).toMatchObject([
    { type: 'executed', action: 'list-users', principal: 'ann', confidence: 0.99, at: expect.any(Number) },
    { type: 'refused', action: 'refund', code: 'INVALID_ARGUMENT' },
    { type: 'held', ...bob, pendingId: first },
    { type: 'held', ...bob, pendingId: second },
    { type: 'refused', code: 'WRONG_PRINCIPAL', decidedBy: 'eve' },
    { type: 'executed', ...bob, pendingId: first, decidedBy: 'ann' },
    { type: 'cancelled', ...bob, pendingId: second, decidedBy: 'ann' },
  ]);
});

test('an action that throws, and an engine that does, are failures with their codes', async () => {
  const fail = () => Promise.reject(new Error('No.'));
  const registry = new ActionRegistry().define({ name: 'pay', description: 'Pays.' }, fail);
  const dispatcher = await dispatcherFor(registry, { engine: { name: 'broken', read: fail } });
  const events = record(dispatcher);

  await expect(dispatcher.call('pay')).rejects.toThrow('No.');
  await expect(dispatcher.dispatch('pay')).rejects.toThrow('No.');

  expect(events).toMatchObject([
    { type: 'failed', code: 'ACTION_FAILED', action: 'pay' },
    { type: 'failed', code: 'INTERNAL' },
  ]);
  expect(await dispatcher.metrics()).toMatchObject({ actionFailures: 1, totalRoutings: 0 });
});

test('an expiry is told and counted once', async () => {
  const { dispatcher } = await open({}, { 'typesafe.routing.confirmation-timeout-seconds': 0 });
  const pendingId = await hold(dispatcher);
  const events = record(dispatcher);

  await Promise.allSettled([dispatcher.confirm(pendingId, ann), dispatcher.confirm(pendingId, ann)]);

  expect(events.filter(({ type }) => type === 'expired')).toMatchObject([{ pendingId, principal: 'ann' }]);
  expect(await dispatcher.metrics()).toMatchObject({ expired: 1 });
});

test('a confirmed run is logged', async () => {
  const lines: string[] = [];
  const { dispatcher } = await open({ logger: { ...silent, debug: (line: string) => lines.push(line) } });
  const pendingId = await hold(dispatcher);

  await dispatcher.confirm(pendingId, ann);

  expect(lines).toEqual([`NEEDS_CONFIRMATION delete-user ${pendingId}`, `EXECUTED delete-user ${pendingId}`]);
});

test('a listener that throws, hangs or alters its event changes nothing', async () => {
  const { dispatcher, runs } = await open();
  dispatcher.on('held', () => new Promise(() => undefined));
  dispatcher.on('held', () => Promise.reject(new Error('Late.')));
  dispatcher.on('held', (event) => {
    Object.assign(event.arguments!, { name: 'Eve' });
    throw new Error('At once.');
  });
  const events = record(dispatcher);

  await dispatcher.confirm(await hold(dispatcher), ann);

  expect(events.map((event) => event.arguments)).toEqual([{ name: 'Bob' }, { name: 'Bob' }]);
  expect(runs).toMatchObject([{ args: { name: 'Bob' } }]);
});

test('a listener can leave, and a misspelt type is refused', async () => {
  const { dispatcher } = await open();
  const listener = jest.fn();
  const leave = dispatcher.on('executed', listener);

  await dispatcher.call('list-users');
  leave();
  await dispatcher.call('list-users');

  expect(listener).toHaveBeenCalledTimes(1);
  expect(() => dispatcher.on('execute' as never, listener)).toThrow('takes one of held, approved, executed');
});
