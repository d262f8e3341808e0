import fc from 'fast-check';
import { times } from '../stores/records';
import { ALL, describeEach } from '../stores/repositories';
import { alice, AUDITED, failureOf, newKey, sealedWith, usePayments } from './payments';

const [OLD, NEW] = [newKey(), newKey()];
const unreadable = (pattern: RegExp) => ({
  code: 'RECORD_UNREADABLE',
  message: expect.stringMatching(pattern),
});

describeEach(ALL, 'stored records', (repository, kind) => {
  const open = usePayments(() => ({ store: repository.open() }));
  const recordOf = async (id: string) => (await repository.open().read(id))!;
  async function rewrite(id: string, body: string) {
    const record = await recordOf(id);
    expect(await repository.open().replace(record, { ...record, body })).toBe(true);
  }

  test('a sealed record shows no value, action or name in any state', async () => {
    const { dispatcher, hold, behaviour } = await open({ ...AUDITED, ...sealedWith(NEW) });
    const id = await hold('Grace Hopper');
    const seen = [await recordOf(id)];
    behaviour.during = async () => seen.push(await recordOf(id));
    await dispatcher.confirm(id, alice);
    seen.push(await recordOf(id));
    expect(seen.map(({ state }) => state)).toEqual(['waiting', 'running', 'finished']);
    for (const { body } of seen) expect(body).toMatch(/^\{"version":2,"sealed":"[\w-]+"}$/);
    expect(JSON.stringify(seen)).not.toMatch(/Grace|alice/);
  });

  test('an old key still reads, and the first key writes', async () => {
    const id = await (await open(sealedWith(OLD))).hold();
    for (const [properties, advice] of [
      [sealedWith(NEW), /sealed with a key that is not in/],
      [{}, /is sealed\. Set typesafe.workflow.encryption-key/],
    ] as const) {
      const { dispatcher } = await open(properties);
      expect(await failureOf(dispatcher.confirm(id, alice))).toMatchObject(unreadable(advice));
    }
    await (await open({ ...AUDITED, ...sealedWith(NEW, OLD) })).dispatcher.confirm(id, alice);
    expect((await (await open(sealedWith(NEW))).dispatcher.history(alice)).count).toBe(1);
  });

  test('a record with any one character changed is refused', async () => {
    const { dispatcher, hold, runs } = await open(sealedWith(NEW));
    const id = await hold();
    const { body } = await recordOf(id);
    const alteration = fc.tuple(fc.nat(body.length - 1), fc.constantFrom(...'Aa2_="é'));
    await fc.assert(
      fc.asyncProperty(alteration, async ([position, character]) => {
        fc.pre(body[position] !== character);
        await rewrite(id, body.slice(0, position) + character + body.slice(position + 1));
        expect((await failureOf(dispatcher.confirm(id, alice))).code).toBe('RECORD_UNREADABLE');
      }),
      { seed: 1, numRuns: kind === 'memory' ? 300 : 5 },
    );
    expect(runs).toEqual([]);
  });

  test("another call's sealed body, or an unsealed one, is refused", async () => {
    const { dispatcher, hold, runs } = await open(sealedWith(NEW));
    const [shown, other] = [await hold('Bob'), await hold('Mallory')];
    await rewrite(shown, (await recordOf(other)).body);
    expect(await failureOf(dispatcher.confirm(shown, alice))).toMatchObject(unreadable(/was altered/));
    const unsealed = await (await open()).hold('Mallory');
    expect(await failureOf(dispatcher.confirm(unsealed, alice))).toMatchObject(unreadable(/is not sealed/));
    expect(runs).toEqual([]);
  });

  test.each(['', 'null', '[1]', '{"version":1', '{"version":1,"state":"waiting","call":{"id":5}}'])(
    'a record damaged to %j is refused, and hides no other',
    async (body) => {
      const { dispatcher, hold, logs } = await open();
      const [damaged, intact] = [await hold(), await hold()];
      await rewrite(damaged, body);
      expect(await failureOf(dispatcher.confirm(damaged, alice))).toMatchObject(unreadable(/damaged/));
      expect((await dispatcher.pending(alice)).pending).toMatchObject([{ pendingId: intact }]);
      expect(logs).toEqual([expect.stringMatching(/Skipped 1 unreadable/)]);
    },
  );

  test('a record of a later format asks for an upgrade, and outlasts reject and the sweep', async () => {
    const id = await (await open()).hold();
    await rewrite(id, '{"version":3,"other":true}');
    const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 3_600_000);
    const { dispatcher } = await open();
    await dispatcher.pending(alice);
    for (const verb of ['confirm', 'reject'] as const) {
      expect(await failureOf(dispatcher[verb](id, alice))).toMatchObject(unreadable(/version 3.*Upgrade/));
    }
    await dispatcher.close();
    clock.mockRestore();
    expect((await recordOf(id)).body).toBe('{"version":3,"other":true}');
  });

  if (kind !== 'memory') return;

  test('many expired records that cannot be read do not stop the sweep', async () => {
    const withLostKey = await open(sealedWith(OLD));
    await Promise.all(times(600, () => withLostKey.hold()));
    const id = await (await open({ 'typesafe.routing.confirmation-timeout-seconds': 400 })).hold();
    const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 3_600_000);
    const { dispatcher } = await open();
    await dispatcher.history(alice);
    await dispatcher.close();
    clock.mockRestore();
    expect(await recordOf(id)).toBeUndefined();
  });

  test.each(['correct horse battery staple', 'A'.repeat(43), 'ab'.repeat(32), `${NEW}, short`])(
    'a bad key stops start-up without being shown (%#)',
    async (key) => {
      const { code, message } = await failureOf(open(sealedWith(key)));
      expect([code, message]).toEqual([
        'INVALID_SETTINGS',
        expect.stringContaining('openssl rand -base64 32'),
      ]);
      expect(message).not.toContain(key.slice(0, 12));
    },
  );
});
