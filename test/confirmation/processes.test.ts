import { once } from 'node:events';
import { times } from '../stores/records';
import { describeEach, SERVERS, SHARED } from '../stores/repositories';
import { RACE_CALLS, useInstances } from './instances';
import { alice, AUDITED, failureOf, newKey, sealedWith, until, usePayments, WORKFLOW } from './payments';

const payees = (count: number) => times(count, (index) => `payee ${index}`);
const countOf = (outcomes: string[], outcome: string) => outcomes.filter((each) => each === outcome).length;

describeEach(SHARED, 'held calls across processes', (repository, kind) => {
  const instances = useInstances();
  const open = usePayments(() => ({ properties: repository.properties }));
  const start = (properties = {}) =>
    instances.start({ ...WORKFLOW, ...repository.properties, ...properties });

  test.each([
    [RACE_CALLS, 'deleted', {}],
    [Math.max(100, RACE_CALLS / 5), 'kept and sealed', { ...AUDITED, ...sealedWith(newKey()) }],
  ])(
    'four processes race to confirm and reject %i calls, which are then %s',
    async (count, fate, properties) => {
      const racers = await Promise.all(times(4, () => start(properties)));
      const ids = (await Promise.all(racers.map((racer) => racer.ask('hold', payees(count / 4))))).flat();
      expect(new Set(ids).size).toBe(count);

      // Everyone starts each small round together, or the fastest would run ahead and meet nobody.
      const outcomes: string[][] = [];
      for (let first = 0; first < count; first += 20) {
        const round = ids.slice(first, first + 20);
        const verbOf = (racer: number, call: number) => (call % 8 === racer ? 'reject' : 'confirm');
        const replies = await Promise.all(
          racers.map((racer, number) =>
            racer.ask(
              'decide',
              round.map((id, call) => [verbOf(number, call), id]),
            ),
          ),
        );
        outcomes.push(...round.map((_, call) => replies.map((reply) => reply[call])));
      }
      await Promise.all(racers.map((racer) => racer.ask('close')));

      const winners = outcomes.map((each) =>
        each.filter((outcome) => !/^PENDING_(CONFLICT|NOT_FOUND)$/.test(outcome)),
      );
      expect(winners.filter((each) => !/^(EXECUTED|CANCELLED)$/.test(each.join()))).toEqual([]);
      const executed = ids.filter((_, call) => winners[call][0] === 'EXECUTED');
      expect(instances.runs().sort()).toEqual(executed.sort());
      const conflicts = countOf(outcomes.flat(), 'PENDING_CONFLICT');
      expect(conflicts).toBeGreaterThan(0);
      expect(executed.length).toBeLessThan(count);

      const { dispatcher } = await open(properties);
      expect((await dispatcher.pending(alice)).count).toBe(0);
      expect(await dispatcher.metrics()).toMatchObject({
        needsConfirmation: count,
        confirmed: executed.length,
        userRejections: count - executed.length,
        conflicts,
      });
      const { history } = await dispatcher.history(alice);
      const completed = history
        .filter(({ outcome }) => outcome === 'COMPLETED')
        .map((call) => call.pendingId);
      expect([history.length, completed.sort()]).toEqual(fate === 'deleted' ? [0, []] : [count, executed]);
    },
    180_000,
  );

  test('a call is confirmed on another instance after the one that held it has ended by itself', async () => {
    const holder = await start({ 'typesafe.workflow.sweep-interval-seconds': 1 });
    const [id] = await holder.ask('hold', ['Zoë']);
    expect(await holder.abandon()).toBe(0);

    const { dispatcher, runs } = await open();
    expect(await dispatcher.confirm(id, alice)).toMatchObject({ status: 'EXECUTED', result: 'paid Zoë' });
    expect(runs).toEqual([{ to: 'Zoë', pendingId: id }]);
    expect(await dispatcher.metrics()).toMatchObject({ needsConfirmation: 1, confirmed: 1 });
  });

  test('kill -9 while holding loses no call that was acknowledged, and leaves none half written', async () => {
    const acknowledged: string[] = [];
    for (const survivors of [5, 18, 31]) {
      const holder = await start();
      const target = acknowledged.length + survivors;
      holder.on('held', ({ id }) => acknowledged.push(id) === target && void holder.kill());
      holder.tell('holdForever');
      await holder.exited;
    }

    const { dispatcher, logs, runs } = await open();
    const listed = (await dispatcher.pending(alice)).pending.map(({ pendingId }) => pendingId);
    expect(acknowledged.length).toBeGreaterThanOrEqual(54);
    expect(listed).toEqual(expect.arrayContaining(acknowledged));
    await Promise.all(listed.map((id) => dispatcher.confirm(id, alice)));
    expect(runs).toHaveLength(listed.length);
    expect(await dispatcher.metrics()).toMatchObject({ confirmed: listed.length });
    expect(logs).toEqual([]);
  });

  test('kill -9 while running leaves an interrupted call that never runs again', async () => {
    const { dispatcher, hold, runs } = await open(AUDITED);
    const [runner, id] = await Promise.all([start(AUDITED), hold('nobody')]);
    runner.tell('decide', [['confirm', id]]);
    await once(runner, 'stuck');
    expect((await dispatcher.pending(alice)).pending).toMatchObject([{ pendingId: id, state: 'running' }]);
    expect((await failureOf(dispatcher.reject(id, alice))).message).toMatch(/is running/);

    await runner.kill();
    expect((await dispatcher.pending(alice)).pending).toMatchObject([
      { pendingId: id, state: 'interrupted' },
    ]);
    const conflict = (pattern: RegExp) => ({
      code: 'PENDING_CONFLICT',
      message: expect.stringMatching(pattern),
    });
    expect(await failureOf(dispatcher.confirm(id, alice))).toMatchObject(conflict(/will not run again/));
    expect(await failureOf(dispatcher.reject(id, alice))).toMatchObject(conflict(/now dismissed/));
    expect((await dispatcher.history(alice)).history).toMatchObject([
      { outcome: 'INTERRUPTED', decidedBy: 'alice' },
    ]);
    expect([instances.runs(), runs]).toEqual([[id], []]);
  });

  if (!SERVERS.includes(kind)) return;

  test('the store crashes and restarts under load, and the same processes carry on', async () => {
    const racers = await Promise.all(times(3, () => start(AUDITED)));
    const ids = await racers[0].ask('hold', payees(600));
    const confirmAll = async (some: string[]) => {
      const decisions = some.map((id) => ['confirm', id]);
      return (await Promise.all(racers.map((racer) => racer.ask('decide', decisions)))).flat();
    };

    const underLoad = confirmAll(ids.slice(10));
    await until(() => instances.runs().length >= 20);
    await repository.server.restart();
    const before = await underLoad;
    const after = await confirmAll(ids);
    await Promise.all(racers.map((racer) => racer.ask('close')));

    expect(before).toContain('STORE_UNAVAILABLE');
    expect(new Set(after)).toEqual(new Set(['EXECUTED', 'PENDING_CONFLICT']));
    const runs = instances.runs();
    expect(new Set(runs).size).toBe(runs.length);
    expect(countOf([...before, ...after], 'EXECUTED')).toBe(runs.length);

    // A claim whose answer was lost in the crash did not run, and stays listed for a person to look at.
    const { dispatcher } = await open(AUDITED);
    const { pending } = await dispatcher.pending(alice);
    expect([...runs, ...pending.map(({ pendingId }) => pendingId)].sort()).toEqual([...ids].sort());
    expect(await dispatcher.metrics()).toMatchObject({
      needsConfirmation: ids.length,
      confirmed: runs.length,
      conflicts: countOf([...before, ...after], 'PENDING_CONFLICT'),
    });
  });

  test('a process ends by itself while its store hangs', async () => {
    const instance = await start();
    await instance.ask('hold', ['Bob']);
    await instance.ask('close');
    const unclosed = await start();
    repository.server.freeze();
    expect(await Promise.all([instance.abandon(), unclosed.abandon()])).toEqual([0, 0]);
  });
});
