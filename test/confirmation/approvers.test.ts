import type { Store } from 'tinystruct-typesafe';
import { digestOf } from '../../src/stores/envelope';
import { ALL, describeEach } from '../stores/repositories';
import { AUDITED, failureOf, newKey, sealedWith } from './payments';
import { ann, manager, marco, maria, mei, skipAhead, useRefunds } from './refunds';

const NEVER_SWEPT = { 'typesafe.workflow.sweep-interval-seconds': 0 };
const codeOf = async (attempt: Promise<unknown>) => (await failureOf(attempt)).code;

function pointersIn(store: Store) {
  const index = `inbox-${digestOf('["acme","managers"]')}`;
  return store.documents!.list(index, { above: '', below: 'z', isDescending: false, limit: 99 });
}

describeEach(ALL, 'calls that need approvers', (repository) => {
  const open = useRefunds(() => ({ store: repository.open() }));

  test('a manager finds the call, with who asked and their sentence, and it runs under her', async () => {
    const properties = sealedWith(newKey());
    const held = await (await open({ properties })).dispatcher.dispatch('refund 250', ann);
    expect(held).toMatchObject({ status: 'NEEDS_CONFIRMATION', approvers: [{ by: 'managers', count: 1 }] });

    const { dispatcher, runs, inbox } = await open({ properties });
    const { pending } = await dispatcher.inbox(maria);
    expect(pending).toMatchObject([{ principal: 'ann', input: 'refund 250', arguments: { amount: 250 } }]);
    expect(await dispatcher.confirm(pending[0].pendingId, maria)).toMatchObject({ status: 'EXECUTED' });
    expect(runs).toEqual([{ amount: 250, principal: 'maria', requestedBy: 'ann' }]);
    expect(await inbox(marco)).toEqual([]);
    expect(await failureOf(dispatcher.confirm(pending[0].pendingId, marco))).toMatchObject({
      outcome: 'COMPLETED',
    });
    await dispatcher.close();
    expect(await pointersIn(repository.open())).toEqual([]);
  });

  test('the requester, an agent, an outsider and another tenant never count, and nobody counts twice', async () => {
    const { dispatcher, ask, inbox, runs } = await open({ properties: AUDITED });
    const id = await ask(1150, mei);
    expect(await dispatcher.confirm(id, maria)).toMatchObject({
      status: 'NEEDS_CONFIRMATION',
      pendingId: id,
      approvals: [{ principal: 'maria' }],
    });
    for (const [caller, code] of [
      [mei, 'FORBIDDEN'],
      [maria, 'FORBIDDEN'],
      [{ ...marco, agent: true }, 'FORBIDDEN'],
      [manager('olga', ['Managers']), 'WRONG_PRINCIPAL'],
      [{ ...marco, tenant: 'globex' }, 'PENDING_NOT_FOUND'],
      [{ ...marco, tenant: undefined }, 'PENDING_NOT_FOUND'],
    ] as const)
      expect([await codeOf(dispatcher.confirm(id, caller)), await inbox(caller)]).toEqual([code, []]);
    expect([runs, await inbox(marco)]).toEqual([[], [id]]);

    await dispatcher.confirm(id, marco);
    expect((await dispatcher.history(mei)).history).toMatchObject([
      {
        outcome: 'COMPLETED',
        decidedBy: 'marco',
        approvals: [{ principal: 'maria' }, { principal: 'marco' }],
      },
    ]);
  });

  test('approvals that arrive together all count, and one person sending several counts once', async () => {
    const { dispatcher, ask, runs } = await open({ approval: { by: 'managers', count: 3 } });
    const id = await ask(5);
    await Promise.allSettled([maria, maria, maria, marco].map((caller) => dispatcher.confirm(id, caller)));
    expect([runs, (await dispatcher.pending(ann)).pending[0].approvals?.length]).toEqual([[], 2]);

    const other = await ask(6);
    const results = await Promise.all([maria, marco, mei].map((caller) => dispatcher.confirm(other, caller)));
    expect(results.filter(({ status }) => status === 'EXECUTED')).toHaveLength(1);
    expect(runs).toMatchObject([{ amount: 6 }]);
  });

  test('one rejection is final and its reason is kept, and the requester can withdraw', async () => {
    for (const properties of [{}, AUDITED]) {
      const { dispatcher, ask, inbox } = await open({ properties });
      const [rejected, withdrawn] = [await ask(2000), await ask(300)];
      expect(await codeOf(dispatcher.reject(rejected, { ...marco, agent: true }))).toBe('WRONG_PRINCIPAL');
      await dispatcher.confirm(rejected, maria);
      const reason = 'No receipt.';
      expect(await dispatcher.reject(rejected, marco, { reason })).toEqual({ status: 'CANCELLED', reason });
      expect((await failureOf(dispatcher.reject(rejected, ann))).message).toContain(reason);
      await dispatcher.reject(withdrawn, ann);
      expect([await inbox(mei), await codeOf(dispatcher.confirm(rejected, mei))]).toEqual([
        [],
        'PENDING_CONFLICT',
      ]);
    }
    const { history } = await (await open()).dispatcher.history(ann);
    expect(history).toContainEqual(expect.objectContaining({ decidedBy: 'marco', reason: 'No receipt.' }));
  });

  test('with no history kept, the requester still learns for a day how it ended, without the values', async () => {
    const { dispatcher, ask } = await open();
    const pendingId = await ask(250);
    await dispatcher.reject(pendingId, maria, { reason: 'Paid already.' });
    const ending = {
      outcome: 'CANCELLED',
      decidedBy: 'maria',
      reason: 'Paid already.',
      finishedAt: expect.any(Number),
    };
    const call = { pendingId, action: 'refund', principal: 'ann', approvers: [{ by: 'managers', count: 1 }] };
    expect((await dispatcher.history(ann)).decided).toEqual([{ ...call, ...ending }]);
    expect((await dispatcher.history({ ...ann, tenant: 'other' })).decided).toBeUndefined();
    skipAhead(25 * 60 * 60);
    expect((await dispatcher.history(ann)).decided).toBeUndefined();
  });

  test("an approver's late rejection leaves an interrupted call on its requester's list", async () => {
    const { dispatcher, ask } = await open({
      // Its lease lapses while it runs, as after a crash.
      async refund() {
        skipAhead(31);
        expect(await failureOf(dispatcher.reject(id, marco))).toMatchObject({ outcome: 'INTERRUPTED' });
        expect((await dispatcher.pending(ann)).pending).toMatchObject([{ state: 'interrupted' }]);
        expect((await failureOf(dispatcher.reject(id, ann))).message).toMatch(/now dismissed/);
        return (await dispatcher.pending(ann)).count;
      },
    });
    const failures = [];
    dispatcher.on('failed', ({ code, decidedBy }) => failures.push([code, decidedBy]));
    const id = await ask(250);
    expect(await dispatcher.confirm(id, maria)).toMatchObject({ status: 'EXECUTED', result: 0 });
    expect(failures).toEqual([['INTERRUPTED', 'ann']]);
  });

  test('it waits for a week, where a confirmation waits for minutes', async () => {
    const { dispatcher, ask, inbox } = await open({ properties: NEVER_SWEPT });
    const [id, own] = [await ask(2000), await ask(5, { ...ann, hold: true })];
    skipAhead(6 * 24 * 3600);
    expect(await codeOf(dispatcher.confirm(own, ann))).toBe('PENDING_EXPIRED');
    await dispatcher.confirm(id, maria);
    skipAhead(24 * 3600);
    expect([await inbox(marco), await codeOf(dispatcher.confirm(id, marco))]).toEqual([
      [],
      'PENDING_EXPIRED',
    ]);
  });

  test('tenants share no list, limit or idempotency key', async () => {
    const properties = { ...AUDITED, 'typesafe.workflow.max-pending-per-principal': 1 };
    const { dispatcher, ask } = await open({ properties });
    const anns = [ann, { ...ann, tenant: 'globex' }, { principal: 'ann' }];
    const ids = await Promise.all(anns.map((caller) => ask(250, { ...caller, idempotencyKey: 'k' })));
    expect(await codeOf(ask(300))).toBe('LIMIT_EXCEEDED');
    expect(await pointersIn(repository.open())).toHaveLength(1);
    for (const [index, caller] of anns.entries()) {
      expect(await codeOf(dispatcher.reject(ids[(index + 1) % 3], caller))).toBe('PENDING_NOT_FOUND');
      expect((await dispatcher.pending(caller)).pending).toMatchObject([{ pendingId: ids[index] }]);
      await dispatcher.reject(ids[index], caller);
      expect((await dispatcher.history(caller)).history).toMatchObject([{ pendingId: ids[index] }]);
    }
  });

  test("an inbox pages through all of a person's groups, newest first and each call once", async () => {
    const { dispatcher, ask } = await open({
      approval: ({ args }) => ({ by: ['managers', 'finance', 'legal'][args.amount % 3] }),
      properties: { 'typesafe.routing.approvers.refund': 'board' },
    });
    const fiona = manager('fiona', ['managers', 'finance']);
    for (let amount = 1; amount <= 12; amount++) {
      skipAhead(1);
      await ask(amount, amount === 9 ? fiona : ann);
    }
    const pagesOf = async (caller: typeof fiona, limit: number, cursor?: string): Promise<unknown[]> => {
      const page = await dispatcher.inbox(caller, { limit, cursor });
      const amounts = page.pending.map((call) => call.arguments.amount);
      return [amounts, ...(page.cursor ? await pagesOf(caller, limit, page.cursor) : [])];
    };
    expect(await pagesOf(fiona, 3)).toEqual([[12, 10, 7], [6, 4, 3], [1]]);
    expect(await pagesOf(manager('bo', ['board', 'legal']), 6)).toEqual([
      [12, 11, 10, 9, 8, 7],
      [6, 5, 4, 3, 2, 1],
    ]);
  });

  test('a pointer whose call was never stored is passed over, and in time dropped', async () => {
    const store = repository.open();
    const { ask, inbox } = await open({ store });
    jest.spyOn(store, 'insert').mockRejectedValueOnce(new Error('Down.'));
    await failureOf(ask(250));
    const id = await ask(300);
    expect([await inbox(maria), (await pointersIn(store)).length]).toEqual([[id], 2]);
    skipAhead(600);
    expect([await inbox(maria), (await pointersIn(store)).length]).toEqual([[id], 1]);
  });

  test('an amendment starts again with no approvals, and cannot have those of its authors', async () => {
    const properties = { ...AUDITED, 'typesafe.workflow.max-pending-per-principal': 1 };
    const { dispatcher, ask, amend, inbox, runs } = await open({ properties });
    const first = await ask(2000);
    await dispatcher.confirm(first, marco);
    const second = await amend(first, { amount: 1500 }, maria);
    const third = await amend(second, { note: 'Agreed.' }, ann);
    expect(await failureOf(dispatcher.confirm(first, mei))).toMatchObject({
      outcome: 'AMENDED',
      message: expect.stringContaining(second),
    });
    expect((await dispatcher.pending(ann)).pending).toMatchObject([
      { pendingId: third, replaces: second, amendedBy: ['maria', 'ann'] },
    ]);
    expect([await inbox(maria), await codeOf(dispatcher.confirm(third, maria))]).toEqual([[], 'FORBIDDEN']);
    expect(await dispatcher.confirm(third, mei)).toMatchObject({ status: 'NEEDS_CONFIRMATION' });
    await dispatcher.confirm(third, marco);
    expect(runs).toEqual([{ amount: 1500, note: 'Agreed.', principal: 'marco', requestedBy: 'ann' }]);
    expect((await dispatcher.history(ann)).history).toContainEqual(
      expect.objectContaining({
        pendingId: first,
        outcome: 'AMENDED',
        decidedBy: 'maria',
        replacedBy: second,
      }),
    );
  });

  test('of rival amendments and a last approval, one wins', async () => {
    const { dispatcher, ask, runs } = await open();
    const id = await ask(250);
    const attempts = await Promise.allSettled([
      dispatcher.amend(id, { amount: 200 }, marco),
      dispatcher.amend(id, { amount: 150 }, ann),
      dispatcher.confirm(id, maria),
    ]);
    expect(attempts.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
    expect(runs.length + (await dispatcher.pending(ann)).count).toBe(1);
  });

  test('an amendment that is cut off after its first write is finished by whoever comes next', async () => {
    const store = repository.open();
    const { dispatcher, ask, inbox } = await open({ store, properties: NEVER_SWEPT });
    const id = await ask(250);
    jest.spyOn(store, 'insert').mockRejectedValueOnce(new Error('Down.'));
    await failureOf(dispatcher.amend(id, { amount: 200 }, ann));
    expect(await failureOf(dispatcher.confirm(id, maria))).toMatchObject({ outcome: 'AMENDED' });
    skipAhead(31);
    const { pending } = await dispatcher.pending(ann);
    expect(pending).toMatchObject([{ replaces: id, arguments: { amount: 200 } }]);
    expect(await inbox(maria)).toEqual([pending[0].pendingId]);
  });

  test('an amendment that is cut off before its last write cannot bring back a call that has run', async () => {
    const store = repository.open();
    const { dispatcher, ask, inbox } = await open({ store, properties: NEVER_SWEPT });
    const id = await ask(250);
    const replace = store.replace.bind(store);
    jest.spyOn(store, 'replace').mockImplementationOnce(replace).mockRejectedValueOnce(new Error('Down.'));
    await failureOf(dispatcher.amend(id, { amount: 200 }, ann));
    await dispatcher.confirm((await inbox(maria))[0], maria);
    skipAhead(2 * 24 * 3600);
    expect([(await dispatcher.pending(ann)).count, await inbox(maria)]).toEqual([0, []]);
  });

  test('its record has a version that the first release refuses to read', async () => {
    const id = await (await open()).ask(250, { principal: 'ann' });
    expect(JSON.parse((await repository.open().read(id))!.body).version).toBeGreaterThan(1);
  });
});
