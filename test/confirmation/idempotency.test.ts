import { once } from 'node:events';
import { ActionRegistry, createMemoryStore } from 'tinystruct-typesafe';
import { times } from '../stores/records';
import { ALL, describeEach, SERVERS, SHARED } from '../stores/repositories';
import { dispatcherFor } from '../support/scripted-engine';
import { useInstances } from './instances';
import { alice, AUDITED, failureOf, newKey, sealedWith, until, usePayments, WORKFLOW } from './payments';

const keyed = { ...alice, idempotencyKey: 'order-1' };
const holding = { ...keyed, hold: true };
const BOB = { to: 'Bob' };

afterEach(() => jest.restoreAllMocks());

describeEach(ALL, 'an idempotency key', (repository) => {
  const sealing = sealedWith(newKey());
  const open = usePayments(() => ({ store: repository.open(), properties: sealing }));

  test('repeats on two instances, during the run and after it, get the first answer', async () => {
    const [first, second] = [await open(), await open()];
    let finish!: () => void;
    first.behaviour.during = () => new Promise<void>((resolve) => (finish = resolve));
    const running = first.dispatcher.call('pay', BOB, keyed);
    await until(() => first.runs.length > 0);
    const repeats = times(6, (index) => (index % 2 ? first : second).dispatcher.call('pay', BOB, keyed));
    await second.dispatcher.ping();
    finish();
    const answers = [...(await Promise.all(repeats)), await second.dispatcher.call('pay', BOB, keyed)];
    expect(await running).toMatchObject({ status: 'EXECUTED', result: 'paid Bob' });
    expect(answers).toEqual(Array(7).fill(await running));
    expect([first.runs.length, second.runs.length]).toEqual([1, 0]);
  });

  test('holds that arrive together are one call, and a repeat after its run holds nothing', async () => {
    const instances = [await open(), await open(), await open()];
    const answers = await Promise.all(
      instances.map(({ dispatcher }) => dispatcher.call('pay', BOB, holding)),
    );
    const { dispatcher } = instances[0];
    const { pending } = await dispatcher.pending(alice);
    expect(answers).toMatchObject(times(3, () => ({ pendingId: pending[0].pendingId })));
    await dispatcher.confirm(pending[0].pendingId, alice);
    expect(await dispatcher.call('pay', BOB, holding)).toEqual(answers[0]);
    expect([pending.length, (await dispatcher.pending(alice)).count]).toEqual([1, 0]);
  });

  test('it belongs to one principal and one request, for a day', async () => {
    const { dispatcher, runs } = await open();
    await dispatcher.call('pay', BOB, keyed);
    for (const other of [
      () => dispatcher.call('pay', { to: 'Eve' }, keyed),
      () => dispatcher.call('pay', BOB, holding),
      () => dispatcher.dispatch('pay Bob', keyed),
    ])
      expect((await failureOf(other())).code).toBe('IDEMPOTENCY_MISMATCH');
    await dispatcher.call('pay', BOB, { ...keyed, principal: 'carol' });
    jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 24 * 3_600_000);
    await dispatcher.call('pay', { to: 'Eve' }, keyed);
    expect(runs.map(({ to }) => to)).toEqual(['Bob', 'Bob', 'Eve']);
  });

  test('an action that threw is not run again', async () => {
    const { dispatcher, runs, behaviour } = await open();
    behaviour.during = () => Promise.reject(new Error('No funds.'));
    for (let attempt = 0; attempt < 2; attempt++)
      expect(await failureOf(dispatcher.call('pay', BOB, keyed))).toMatchObject({
        code: 'ACTION_FAILED',
        message: 'pay failed: No funds.',
      });
    expect(runs).toHaveLength(1);
  });

  test('a failure before anything ran leaves the key free', async () => {
    const controller = new AbortController();
    const { dispatcher, runs } = await open({}, { authorize: () => (controller.abort(), true) });
    expect((await failureOf(dispatcher.call('pay', BOB, { ...keyed, signal: controller.signal }))).code).toBe(
      'ABORTED',
    );
    await dispatcher.call('pay', { to: 'Eve' }, keyed);
    expect(runs).toMatchObject([{ to: 'Eve' }]);
  });

  test("a repeat of a confirm gets the action's result", async () => {
    const { dispatcher, hold, runs } = await open();
    const id = await hold();
    expect([await dispatcher.confirm(id, keyed), await dispatcher.confirm(id, keyed)]).toMatchObject(
      times(2, () => ({ result: 'paid Bob' })),
    );
    expect(runs).toHaveLength(1);
  });

  test.each([
    ['was stored', true, false, {}],
    ['was not stored', false, false, {}],
    ['was stored, and has run since', true, true, {}],
    ['was stored, and has run since under audit', true, true, AUDITED],
  ])(
    'a hold that failed but %s is one call after its retry',
    async (_, isStored, isConfirmed, properties) => {
      const store = repository.open();
      const insert = store.insert.bind(store);
      jest.spyOn(store, 'insert').mockImplementationOnce(async (...args) => {
        if (isStored) await insert(...args);
        throw new Error('The answer was lost.');
      });
      await failureOf((await open(properties, { store })).dispatcher.call('pay', BOB, holding));

      const { dispatcher } = await open(properties);
      const ids = async () => (await dispatcher.pending(alice)).pending.map(({ pendingId }) => pendingId);
      const [stored] = await ids();
      if (isConfirmed) await dispatcher.confirm(stored, alice);
      const retry = await dispatcher.call('pay', BOB, holding);
      const [waiting, ...others] = await ids();
      expect(retry).toMatchObject({
        status: 'NEEDS_CONFIRMATION',
        arguments: BOB,
        pendingId: stored ?? waiting,
      });
      expect([waiting === undefined, others]).toEqual([isConfirmed, []]);
    },
  );
});

describeEach(SERVERS, 'an idempotency key and an outage', (repository) => {
  const open = usePayments(() => ({ properties: repository.properties }));

  test('a hold that a hung server stores after the caller gave up is found by the retry', async () => {
    const store = repository.open();
    const insert = store.insert.bind(store);
    jest.spyOn(store, 'insert').mockImplementationOnce(async (...args) => {
      await insert(...args);
      repository.server.freeze();
      return insert(...args);
    });
    const { dispatcher } = await open({}, { store });
    expect((await failureOf(dispatcher.call('pay', BOB, holding))).code).toBe('STORE_UNAVAILABLE');
    repository.server.thaw();
    const retry = await (await open()).dispatcher.call('pay', BOB, holding);
    expect((await dispatcher.pending(alice)).pending).toMatchObject([
      { pendingId: (retry as { pendingId: string }).pendingId },
    ]);
  });

  test('an answer that could not be stored is given, and stored when the server is back', async () => {
    const { dispatcher, behaviour, runs } = await open();
    behaviour.during = () => repository.server.stop();
    const answer = await dispatcher.call('pay', BOB, keyed);
    expect((await failureOf(dispatcher.call('pay', BOB, keyed))).code).toBe('STORE_UNAVAILABLE');
    await repository.server.start();
    expect(await (await open()).dispatcher.call('pay', BOB, keyed)).toEqual(answer);
    expect(runs).toHaveLength(1);
  });
});

describeEach(SHARED, 'an idempotency key across processes', (repository) => {
  const instances = useInstances();
  const start = () => instances.start({ ...WORKFLOW, ...repository.properties });

  test('three processes that are sent the same 40 requests run each once', async () => {
    const racers = await Promise.all(times(3, start));
    const payees = times(40, (index) => `payee ${index}`);
    const replies = await Promise.all(racers.map((racer) => racer.ask('payOnce', payees)));
    expect(replies.flat()).toEqual(times(120, () => 'EXECUTED'));
    expect(instances.runs().sort()).toEqual(payees.sort());
  });

  test('after kill -9 during the run, a repeat runs nothing', async () => {
    const [first, second] = await Promise.all(times(2, start));
    first.tell('payOnce', ['nobody']);
    await once(first, 'stuck');
    await first.kill();
    expect(await second.ask('payOnce', ['nobody'])).toEqual(['IDEMPOTENCY_CONFLICT']);
    expect(instances.runs()).toEqual(['nobody']);
  });
});

describe('an idempotency key', () => {
  const open = usePayments(() => ({}));

  test('a repeat has the same typed arguments, JSON form and result, in whatever order the fields come', async () => {
    const registry = new ActionRegistry().define(
      {
        name: 'book',
        description: 'Book rooms.',
        arguments: [
          { key: 'day', description: 'The day.', type: 'date' },
          { key: 'rooms', description: 'The rooms.', type: 'enum-set', values: { SMALL: 1, LARGE: 2 } },
        ],
      },
      () => ({ date: 5, set: [null], plain: {} }),
    );
    const dispatcher = await dispatcherFor(registry);
    const first = await dispatcher.call('book', { day: '2030-01-02', rooms: ['LARGE'] }, keyed);
    const repeat = await dispatcher.call('book', { rooms: ['LARGE'], day: '2030-01-02' }, keyed);
    expect(first).toMatchObject({ status: 'EXECUTED', arguments: { rooms: new Set([2]) } });
    expect([repeat, JSON.stringify(repeat)]).toEqual([first, JSON.stringify(first)]);
    await dispatcher.close();
  });

  test('an attempt that stalled and was taken over does not act', async () => {
    const store = createMemoryStore();
    const quick = await open({}, { store });
    let takeover: Promise<unknown> | undefined;
    const authorize = async () => {
      if (!takeover) jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 10_000);
      return !!(await (takeover ??= quick.dispatcher.call('pay', BOB, keyed)));
    };
    const slow = await open({}, { store, authorize });
    expect((await failureOf(slow.dispatcher.call('pay', BOB, keyed))).code).toBe('IDEMPOTENCY_CONFLICT');
    expect(await slow.dispatcher.call('pay', BOB, keyed)).toEqual(await takeover);
    expect([quick.runs.length, slow.runs.length]).toEqual([1, 0]);
  });

  test('a call that a late retry stores a second time does not run again', async () => {
    const store = createMemoryStore();
    const { dispatcher, hold, runs } = await open({}, { store });
    const id = await hold();
    const record = (await store.read(id))!;
    await dispatcher.confirm(id, alice);
    await store.insert(record, 0);
    expect((await failureOf(dispatcher.confirm(id, alice))).code).toBe('PENDING_CONFLICT');
    expect(runs).toHaveLength(1);
  });

  test('an action can pass its own call on', async () => {
    const registry = new ActionRegistry()
      .define({ name: 'inner', description: 'Inner.' }, () => 'done')
      .define({ name: 'outer', description: 'Outer.' }, (_, call): Promise<unknown> =>
        dispatcher.call('inner', {}, call),
      );
    const dispatcher = await dispatcherFor(registry);
    expect(await dispatcher.call('outer', {}, keyed)).toMatchObject({ result: { result: 'done' } });
    await dispatcher.close();
  });

  test.each(['', 'k'.repeat(256), 7])('a bad key is refused (%#)', async (idempotencyKey) => {
    const { dispatcher } = await open();
    expect((await failureOf(dispatcher.call('pay', BOB, { idempotencyKey } as never))).message).toMatch(
      /1 to 255/,
    );
  });

  test("a user's store without documents still holds calls, and refuses a key", async () => {
    const { dispatcher, hold, runs } = await open(
      {},
      { store: { ...createMemoryStore(), documents: undefined } },
    );
    await dispatcher.confirm(await hold(), alice);
    expect(await dispatcher.secret('session')).toBe(await dispatcher.secret('session'));
    expect((await failureOf(dispatcher.call('pay', BOB, keyed))).message).toMatch(
      /needs a store with `documents`/,
    );
    expect(runs).toHaveLength(1);
  });
});
