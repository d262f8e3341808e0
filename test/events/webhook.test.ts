import { createMemoryStore, loadSettings } from 'tinystruct-typesafe';

import { alice, failureOf, until, usePayments } from '../confirmation/payments';
import { office } from '../http/service';
import { ALL, describeEach } from '../stores/repositories';
import { newSecret, startReceiver } from './receiver';

describeEach(ALL, 'the webhook', (repository) => {
  const open = usePayments(() => ({ store: repository.open() }));

  test('sends each event once, however many instances look', async () => {
    const { properties, taken } = await startReceiver();
    const instances = [await open(properties), await open(properties)];
    const held = await Promise.all(instances.flatMap(({ hold }) => [hold(), hold(), hold()]));
    await until(() => taken.length >= held.length);
    await Promise.all(instances.map(({ dispatcher }) => dispatcher.close()));

    expect(taken.map(({ data }) => data.pendingId).sort()).toEqual(held.sort());
    expect(taken[0]).toMatchObject({
      type: 'call.held',
      timestamp: new Date(taken[0].data.at).toISOString(),
    });
  });

  test("outlasts the receiver's outage and its own process, under the same id", async () => {
    const receiver = await startReceiver();
    receiver.status = 503;
    const { dispatcher, logs } = await open(receiver.properties);
    expect(await dispatcher.call('pay', { to: 'Ada' })).toMatchObject({ status: 'EXECUTED' });
    await dispatcher.close();
    expect(logs).toEqual([expect.stringMatching('wait in the store. The receiver answered 503')]);

    receiver.status = 204;
    await open(receiver.properties);
    await until(() => receiver.taken.length > 0);
    expect(receiver.taken).toMatchObject([{ type: 'call.executed' }]);
    expect(new Set(receiver.attempts).size).toBe(1);
  });
});

describe('a message', () => {
  async function sent(properties: object) {
    const receiver = await startReceiver();
    const { dispatcher } = await office({ properties: { ...receiver.properties, ...properties } });
    const { pendingId } = (await dispatcher.dispatch('delete Bob', alice)) as never;
    await dispatcher.reject(pendingId, alice, { reason: 'Bob stays.' });
    await dispatcher.close();
    return receiver.taken.map(({ data }) => data).sort((a, b) => a.type.localeCompare(b.type));
  }

  test("has none of a user's words, although the audit keeps them", async () => {
    const events = await sent({ 'typesafe.audit.enabled': 'true' });
    expect(events).toMatchObject([{ type: 'cancelled' }, { type: 'held', action: 'delete-user' }]);
    expect(JSON.stringify(events)).not.toMatch('Bob');
  });

  test('has them when asked', async () => {
    expect(await sent({ 'typesafe.webhook.include-arguments': 'true' })).toMatchObject([
      { reason: 'Bob stays.' },
      { arguments: { name: 'Bob' }, input: 'delete Bob' },
    ]);
  });
});

describe('a sender', () => {
  const open = usePayments(() => ({}));

  test('signs with every secret, and keeps nothing that was taken', async () => {
    const { properties, secret, taken } = await startReceiver();
    const store = createMemoryStore();
    const written = jest.spyOn(store.documents!, 'replace');
    const secrets = { 'typesafe.webhook.secret': `${newSecret()}, ${secret}` };
    const { dispatcher, behaviour } = await open({ ...properties, ...secrets }, { store });
    behaviour.during = () => Promise.reject(new Error('Zelda is unknown.'));
    await failureOf(dispatcher.call('pay', { to: 'Zelda' }));
    await dispatcher.close();

    expect(taken).toMatchObject([{ type: 'call.failed', data: { code: 'ACTION_FAILED' } }]);
    expect(JSON.stringify(written.mock.calls)).not.toMatch('Zelda');
    expect(await store.documents!.read(written.mock.calls[0][0])).toBeUndefined();
  });

  test('whose receiver hangs holds up no call, and closes', async () => {
    const receiver = await startReceiver();
    receiver.status = 0;
    const { dispatcher, hold, logs } = await open(receiver.properties, { store: createMemoryStore() });
    const pendingId = await hold();
    await until(() => receiver.attempts.length > 0);
    expect(await dispatcher.confirm(pendingId, alice)).toMatchObject({ status: 'EXECUTED' });
    await dispatcher.close();
    expect(logs).toEqual([expect.stringMatching('has not answered yet')]);
  });
});

test.each(['', 'hunter2', 'whsec_c2hvcnQ='])('the secret "%s" stops start-up', (secret) => {
  const properties = { 'typesafe.webhook.url': 'http://127.0.0.1/hook', 'typesafe.webhook.secret': secret };
  expect(() => loadSettings({ properties })).toThrow('must be whsec_ and at least 24 bytes');
});
