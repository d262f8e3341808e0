import {
  Action,
  ActionRegistry,
  Argument,
  type AuthorizeRequest,
  type CallEvent,
  createMemoryStore,
  currentCall,
  loadSettings,
  type NeedsConfirmation,
} from 'tinystruct-typesafe';
import { openAiTools } from 'tinystruct-typesafe/tools';
import { z } from 'zod';
import { dispatcherFor } from '../support/scripted-engine';
import { failureOf, WORKFLOW } from './payments';
import { ann, manager, marco, maria, mei, skipAhead, useRefunds } from './refunds';

const SETTING = 'typesafe.routing.approvers.refund';
const ONE_MANAGER = [{ by: 'managers', count: 1 }];
const codeOf = async (attempt: Promise<unknown>) => (await failureOf(attempt)).code;

let store = createMemoryStore();
beforeEach(() => {
  store = createMemoryStore();
});
const open = useRefunds(() => ({ store }));

describe('a rule', () => {
  test('on a decorated method holds by value, and the method learns who asked', async () => {
    class Refunds {
      @Action({
        name: 'refund',
        description: 'Refund money.',
        approval: ({ args }) => args.amount > 100 && { by: 'managers' },
      })
      refund(@Argument({ key: 'amount', description: 'How much.', type: 'number' }) amount: number) {
        return `${amount} for ${currentCall()?.requestedBy} by ${currentCall()?.principal}`;
      }
    }
    const dispatcher = await dispatcherFor(new ActionRegistry().register(Refunds), { store, preload: false });
    expect(await dispatcher.call('refund', { amount: 100 }, ann)).toMatchObject({
      result: '100 for ann by ann',
    });
    await dispatcher.call('refund', { amount: 250 }, ann);
    const { pending } = await dispatcher.inbox(maria);
    expect((await dispatcher.confirm(pending[0].pendingId, maria)).result).toBe('250 for ann by maria');
    await dispatcher.close();
  });

  test("that gives true leaves the call the requester's alone, and one that gives false lifts no hold", async () => {
    const own = await open({ approval: ({ caller }) => Promise.resolve(!caller.groups) });
    const id = await own.ask(5);
    expect([await own.inbox(maria), await codeOf(own.dispatcher.confirm(id, maria))]).toEqual([
      [],
      'WRONG_PRINCIPAL',
    ]);
    await own.dispatcher.confirm(id, ann);
    await own.ask(6, maria);
    expect(own.runs).toMatchObject([{ amount: 5 }, { amount: 6 }]);

    const guarded = await open({
      approval: () => false,
      properties: { 'typesafe.routing.confirm-actions': 'refund' },
    });
    expect([await guarded.ask(5), guarded.runs]).toEqual([expect.any(String), []]);
  });

  test.each([
    () => Promise.reject(new Error('A secret.')),
    () => undefined,
    () => 'managers',
    () => ({ by: '' }),
    () => ({ by: ['managers'] }),
    () => ({ by: 'managers', cuont: 2 }),
    () => ({ by: 'managers', count: 0 }),
    () => ({ by: 'managers', count: NaN }),
  ])('that fails refuses the call: %s', async (approval) => {
    const { dispatcher, runs, logs } = await open({ approval: approval as never });
    expect(await dispatcher.call('refund', { amount: 5 }, ann)).toMatchObject({
      status: 'REJECTED',
      code: 'FORBIDDEN',
    });
    expect([runs, logs]).toEqual([[], [expect.stringMatching(/^The approval rule of refund(?!.*secret)/)]]);
  });

  test('cannot change what runs', async () => {
    const { ask, runs } = await open({ approval: ({ args }) => !Object.assign(args, { amount: 999 }) });
    await ask(5);
    expect(runs).toMatchObject([{ amount: 5 }]);
  });

  test('in the settings adds to the one in code, and each group has to agree', async () => {
    const { dispatcher, ask, inbox, runs } = await open({ properties: { [SETTING]: '2 of finance' } });
    const id = await ask(250);
    await dispatcher.confirm(id, manager('fiona', ['finance', 'managers']));
    expect([await inbox(maria), (await failureOf(dispatcher.confirm(id, maria))).message]).toEqual([
      [],
      expect.stringContaining('waits for 1 of "finance"'),
    ]);
    await dispatcher.confirm(id, manager('fred', ['finance']));
    expect(runs).toHaveLength(1);
  });

  test('that is misdeclared or mistyped stops the start', async () => {
    for (const value of ['', '0 of managers', '2 of', 'managers, finance', '$_NO_SUCH_VARIABLE'])
      expect(() => loadSettings({ properties: { [SETTING]: value } })).toThrow(/must name one group/);
    await expect(open({ properties: { [`${SETTING}s`]: 'managers' } })).rejects.toThrow(
      /Did you mean refund/,
    );
    await expect(open({ properties: { 'typesafe.routing.aprovers.refund': 'managers' } })).rejects.toThrow(
      /not a setting/,
    );
    await expect(open({ approval: 'managers' as never })).rejects.toThrow(/`approval` must be/);
  });

  test('is asked again at confirm, about the requester, and can only ask for more', async () => {
    const before = await open();
    const [own, one, two] = [
      await before.ask(5, { ...ann, hold: true }),
      await before.ask(250, mei),
      await before.ask(2000),
    ];

    const approval = jest.fn(() => ({ by: 'finance' }));
    const stricter = await open({ approval });
    expect(await codeOf(stricter.dispatcher.confirm(own, ann))).toBe('NO_LONGER_ALLOWED');
    expect(await stricter.dispatcher.confirm(one, maria)).toMatchObject({ status: 'NEEDS_CONFIRMATION' });
    expect(approval).toHaveBeenLastCalledWith(expect.objectContaining({ caller: { ...mei, context: {} } }));
    expect(await stricter.inbox(manager('fred', ['finance']))).toEqual([one]);

    const milder = await open({ approval: false });
    expect(await codeOf(milder.dispatcher.confirm(two, ann))).toBe('FORBIDDEN');
    expect(await milder.dispatcher.confirm(two, maria)).toMatchObject({ status: 'NEEDS_CONFIRMATION' });
    expect([stricter.runs, milder.runs]).toEqual([[], []]);
  });

  test('holds whichever way the call comes in', async () => {
    const { dispatcher, runs } = await open({ properties: { 'typesafe.agents.trusted-actions': 'refund' } });
    const call = { id: '1', type: 'function', function: { name: 'refund', arguments: '{"amount":250}' } };
    const reply = { choices: [{ finish_reason: 'tool_calls', message: { tool_calls: [call] } }] };
    const results = [
      await dispatcher.dispatch('refund 250', maria),
      (await dispatcher.propose('refund 250', maria)).result,
      await dispatcher.callPath('refund/250', {}, maria),
      await dispatcher.call('refund', { amount: 250 }, { ...maria, hold: true, mode: 'CLI' }),
      (await openAiTools(dispatcher, maria).answer(reply as never)).calls[0].outcome,
    ] as NeedsConfirmation[];
    for (const { approvers, pendingId } of results)
      expect([approvers, await codeOf(dispatcher.confirm(pendingId, maria))]).toEqual([
        ONE_MANAGER,
        'FORBIDDEN',
      ]);
    expect(await dispatcher.interpret('refund 250', ann)).toMatchObject({
      decision: 'CONFIRM',
      approvers: ONE_MANAGER,
    });
    expect(await dispatcher.call('refund', { amount: 250 })).toMatchObject({
      code: 'CONFIRMATION_UNAVAILABLE',
    });
    expect(runs).toEqual([]);
  });
});

test('authorize tells a request from an approval, and an approval that it denies does not count', async () => {
  const authorize = ({ stage, caller, requestedBy }: AuthorizeRequest) =>
    stage === 'request' ? caller.principal === 'ann' : requestedBy === 'ann' && caller.principal !== 'mei';
  const { dispatcher, ask, runs } = await open({ authorize });
  const id = await ask(2000);
  expect(await codeOf(dispatcher.confirm(id, mei))).toBe('FORBIDDEN');
  expect(await dispatcher.amend(id, { amount: 200 }, maria)).toMatchObject({ code: 'FORBIDDEN' });
  expect(await dispatcher.confirm(id, maria)).toMatchObject({ approvals: [{ principal: 'maria' }] });
  await dispatcher.confirm(id, marco);
  await dispatcher.confirm(await ask(5, { ...ann, hold: true }), ann);
  expect(runs).toHaveLength(2);
});

describe('amend', () => {
  test('asks the rule about the new values, and never runs them itself', async () => {
    const { dispatcher, ask, amend, runs } = await open();
    const raised = await amend(await ask(5, { ...ann, hold: true }), { amount: 5000 }, ann);
    expect(await codeOf(dispatcher.confirm(raised, ann))).toBe('FORBIDDEN');
    const lowered = await amend(raised, { amount: '50' }, maria);
    expect([await codeOf(dispatcher.confirm(lowered, maria)), runs]).toEqual(['WRONG_PRINCIPAL', []]);
    skipAhead(24 * 3600);
    await dispatcher.confirm(lowered, ann);
    expect(runs).toMatchObject([{ amount: 50, principal: 'ann' }]);
  });

  test("lends an approver nothing of the requester's rights, nor the requester anything of the approver's", async () => {
    const { dispatcher, ask, amend, runs } = await open({
      approval: ({ caller }) =>
        caller.principal === 'mei' ? { by: 'board' } : caller.context?.isNew === true && { by: 'managers' },
    });
    const novice = { ...ann, context: { isNew: true } };
    expect(await dispatcher.amend(await ask(5, novice), { amount: 6 }, mei)).toMatchObject({
      approvers: [...ONE_MANAGER, { by: 'board', count: 1 }],
    });
    const id = await amend(await ask(5, novice), { amount: 6 }, maria);
    expect([await codeOf(dispatcher.confirm(id, novice)), runs]).toEqual(['NO_LONGER_ALLOWED', []]);
  });

  test('that is refused leaves the call as it was', async () => {
    const { dispatcher, ask, inbox } = await open();
    const id = await ask(250);
    for (const changes of [{ amount: 0 }, { amount: 'lots' }, { amonut: 200 }, { amount: null }])
      expect(await dispatcher.amend(id, changes, maria)).toMatchObject({ status: 'REJECTED' });
    for (const caller of [manager('olga', []), { ...maria, agent: true }])
      expect(await codeOf(dispatcher.amend(id, { amount: 200 }, caller))).toBe('WRONG_PRINCIPAL');
    expect(await inbox(maria)).toEqual([id]);
  });

  test('changes what was stated, so a transform applies once and the other values stay', async () => {
    const input = z.object({
      price: z.number().transform((euros) => euros * 100),
      address: z.object({ city: z.string(), floor: z.int().optional() }),
      note: z.string().optional(),
    });
    const registry = new ActionRegistry().define(
      { name: 'ship', description: 'Ship.', input, approval: true },
      (args) => args,
    );
    const dispatcher = await dispatcherFor(registry, { properties: WORKFLOW, preload: false });
    const stated = { price: 2, address: { city: 'Leeds', floor: 3 }, note: 'Fragile' };
    const { pendingId } = (await dispatcher.call('ship', stated, ann)) as NeedsConfirmation;
    const changes = { price: undefined, address: { city: 'York' }, note: null };
    const amended = (await dispatcher.amend(pendingId, changes, ann)) as NeedsConfirmation;
    expect((await dispatcher.confirm(amended.pendingId, ann)).result).toEqual({
      price: 200,
      address: { city: 'York', floor: 3 },
    });
    await dispatcher.close();
  });

  test('under an idempotency key is done once', async () => {
    const { ask, amend, inbox } = await open();
    const [id, caller] = [await ask(250), { ...ann, idempotencyKey: 'k' }];
    const first = await amend(id, { amount: 200 }, caller);
    expect([await amend(id, { amount: 200 }, caller), await inbox(maria)]).toEqual([first, [first]]);
  });
});

test('each decision is an event that says who made it', async () => {
  const { dispatcher, amend } = await open();
  const events: CallEvent[] = [];
  for (const type of ['held', 'approved', 'cancelled', 'refused', 'executed'] as const)
    dispatcher.on(type, (event) => events.push(event));
  const { pendingId: first } = (await dispatcher.dispatch('refund 2000', ann)) as NeedsConfirmation;
  const second = await amend(first, { amount: 1500 }, mei);
  await failureOf(dispatcher.confirm(second, ann));
  await dispatcher.confirm(second, maria);
  await dispatcher.confirm(second, marco);

  const call = {
    principal: 'ann',
    tenant: 'acme',
    input: 'refund 2000',
    approvers: [{ by: 'managers', count: 2 }],
  };
  expect(events).toMatchObject([
    { ...call, type: 'held', pendingId: first },
    { ...call, type: 'cancelled', pendingId: first, decidedBy: 'mei', replacedBy: second },
    {
      ...call,
      type: 'held',
      pendingId: second,
      replaces: first,
      amendedBy: ['mei'],
      arguments: { amount: 1500 },
    },
    { ...call, type: 'refused', code: 'FORBIDDEN', decidedBy: 'ann' },
    { ...call, type: 'approved', decidedBy: 'maria', approvals: [{ principal: 'maria' }] },
    {
      ...call,
      type: 'executed',
      decidedBy: 'marco',
      approvals: [{ principal: 'maria' }, { principal: 'marco' }],
    },
  ]);
});

test('bad input is named, and decides nothing', async () => {
  const { dispatcher, ask, inbox } = await open();
  const id = await ask(250);
  for (const [attempt, message] of [
    [() => dispatcher.confirm(id, { ...maria, groups: 'top-managers' as never }), /`groups`/],
    [() => dispatcher.confirm(id, { ...maria, tenant: ' ' }), /`tenant`/],
    [() => dispatcher.reject(id, maria, 'No.' as never), /takes \{ reason \}/],
    [() => dispatcher.reject(id, maria, { reason: 'x'.repeat(1001) }), /at most 1000/],
    [() => dispatcher.amend(id, [200], maria), /must be an object/],
    [() => dispatcher.inbox(maria, { limit: 501 }), /1 to 500/],
    [() => dispatcher.inbox(maria, { cursor: '../' }), /cursor/],
  ] as const)
    await expect(attempt()).rejects.toThrow(message);
  expect(await inbox(maria)).toEqual([id]);
});
