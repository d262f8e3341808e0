import { ann, callsOf, desk } from './desk';

test.each([
  ['close 41 and escalate 42', ['close-ticket 41', 'escalate-ticket 42']],
  ['deactivate Bob and Alice', ['deactivate-user Bob', 'deactivate-user Alice']],
  ['unlock Bob, Alice and Maria Ruiz', ['unlock-user Bob', 'unlock-user Alice', 'unlock-user Maria Ruiz']],
  ['delete Carol and deactivate Alice', ['delete-user Carol', 'deactivate-user Alice']],
  ['assign 41 and 42 to Maria', ['assign-ticket 41 Maria', 'assign-ticket 42 Maria']],
  ['assign ticket 41 to Maria and 42 to Omar', ['assign-ticket 41 Maria', 'assign-ticket 42 Omar']],
  ['book Oak and Elm for Friday', ['book-room OAK 2027-03-12', 'book-room ELM 2027-03-12']],
  ['archive 41 and 42, then unlock Bob', ['archive-tickets 41 42', 'unlock-user Bob']],
  ['assign 41 to Maria and then escalate it', ['assign-ticket 41 Maria', 'escalate-ticket 41']],
  ['close 41, but first escalate it', ['escalate-ticket 41', 'close-ticket 41']],
  ['before you delete Bob, close 41 and 42', ['close-ticket 41', 'close-ticket 42', 'delete-user Bob']],
  ['unlock Bob after you close 41', ['close-ticket 41', 'unlock-user Bob']],
  ['after you close 41, unlock Bob', ['close-ticket 41', 'unlock-user Bob']],
  ['close 41 before you unlock Bob', ['close-ticket 41', 'unlock-user Bob']],
  [
    'close 41 and 42, then assign them to Omar',
    ['close-ticket 41', 'close-ticket 42', 'assign-ticket 41 Omar', 'assign-ticket 42 Omar'],
  ],
  ['archive 41 and 42, then close them', ['archive-tickets 41 42', 'close-ticket 41', 'close-ticket 42']],
  ['close 41 and 42, then archive them', ['close-ticket 41', 'close-ticket 42', 'archive-tickets 41 42']],
  [
    'assign 41 and 42 to Maria and 43 to Omar',
    ['assign-ticket 41 Maria', 'assign-ticket 42 Maria', 'assign-ticket 43 Omar'],
  ],
  ['close 41 and 42, sorry, 43', ['close-ticket 41', 'close-ticket 43']],
  ['close 41; close 42. Also unlock Bob', ['close-ticket 41', 'close-ticket 42', 'unlock-user Bob']],
])('"%s" is one held plan, whose steps run in order and once', async (sentence, steps) => {
  const { say, ran, dispatcher } = await desk();
  const plan = await say(sentence);
  expect([plan.status, callsOf(plan), ran]).toEqual(['NEEDS_CONFIRMATION', steps, []]);
  expect((await dispatcher.pending(ann)).count).toBe(1);

  expect(await say('yes')).toMatchObject({ steps: steps.map(() => ({ status: 'COMPLETED' })) });
  await expect(dispatcher.confirm(plan.pendingId, ann)).rejects.toThrow();
  expect(ran).toEqual(steps);
});

test.each([
  ['archive 41, 42 and 43', 'archive-tickets 41 42 43'],
  ['archive ticket 41 and ticket 42', 'archive-tickets 41 42'],
  ['create a ticket about what to do before you close 41', 'create-ticket what to do before you close 41'],
  ['create a ticket about salt and pepper', 'create-ticket salt and pepper'],
])('"%s" is one call', async (sentence, call) => {
  expect(callsOf(await (await desk()).preview(sentence))).toEqual([call]);
});

test('a second list within a plan is never left out unsaid', async () => {
  const reply = await (await desk()).say('assign 41 and 42 to Maria and Omar');
  expect([reply.status, JSON.stringify(reply)]).toEqual(['NEEDS_INPUT', expect.stringContaining('Omar')]);
});

test.each([
  ['close a ticket', '41 and 42', ['close-ticket 41', 'close-ticket 42']],
  ['close a ticket', '41, and unlock Bob', ['close-ticket 41', 'unlock-user Bob']],
  ['refund 15 euros', 'ORD-1, ORD-2', ['refund ORD-1 15 EUR', 'refund ORD-2 15 EUR']],
  ['close 41, 42 and 43', 'not 42', ['close-ticket 41', 'close-ticket 43']],
])('after "%s", "%s" leaves a plan with nothing lost or left over', async (request, answer, steps) => {
  const reply = await (await desk()).say(request, answer);
  expect([reply.status, callsOf(reply)]).toEqual(['NEEDS_CONFIRMATION', steps]);
});

test('a total is not given to each step unsaid', async () => {
  const reply = await (await desk()).say('refund 30 in total on ORD-1 and ORD-2');
  expect(reply).toMatchObject({ status: 'NEEDS_INPUT', unhonoured: ['in total'] });
});

test('a plan has at most 20 steps', async () => {
  const { say } = await desk();
  const closing = (length: number) =>
    Array.from({ length }, (_, index) => `close ${100 + index}`).join(' and ');
  expect((await say(closing(20))).steps).toHaveLength(20);
  for (const tooMany of ['and close 99 too', closing(21)])
    expect(await say(tooMany)).toMatchObject({
      status: 'REJECTED',
      reason: expect.stringContaining('at most 20'),
    });
  expect(await say(closing(100))).toMatchObject({ status: 'REJECTED' });
});

describe('a part that cannot be read', () => {
  test.each([
    ['close 41 and water the plants', 1],
    ['water the plants and close 41', 0],
    ['close 41, then water the plants, then unlock Bob', 1],
  ])('of "%s" is asked about, and a yes does not leave it out', async (sentence, step) => {
    const { say, ran } = await desk();
    const question = { status: 'NEEDS_INPUT', step, question: expect.stringContaining('"water the plants"') };
    expect(await say(sentence)).toMatchObject(question);
    expect(await say('yes')).toMatchObject(question);
    expect(ran).toEqual([]);
  });

  test.each([
    ['escalate 42', ['close-ticket 41', 'escalate-ticket 42']],
    ['skip', ['close-ticket 41']],
  ])('is settled by "%s"', async (answer, steps) => {
    const { say, ran } = await desk();
    expect([callsOf(await say('close 41 and water the plants', answer)), ran]).toEqual([steps, []]);
  });

  test('is named, where it is one of several targets', async () => {
    const { say, ran } = await desk();
    expect(await say('unlock Bob, xyzzy and Alice')).toMatchObject({
      status: 'NEEDS_INPUT',
      question: expect.stringContaining('xyzzy'),
    });
    expect(ran).toEqual([]);
  });
});

test("a step's missing value is asked for, and goes to that step", async () => {
  const { say } = await desk();
  expect(await say('close 41 and refund order 48230')).toMatchObject({ step: 1, missing: ['amount'] });
  expect(callsOf(await say('15'))).toEqual(['close-ticket 41', 'refund 48230 15 EUR']);
});

test('a correction changes the one step that it fits', async () => {
  const { say, dispatcher } = await desk();
  expect(callsOf(await say('close 41 and escalate 42', '24, not 42'))).toEqual([
    'close-ticket 41',
    'escalate-ticket 24',
  ]);
  expect((await dispatcher.pending(ann)).count).toBe(1);
});

test('each step is authorized with its own values, when it is held and again when it is confirmed', async () => {
  const barred = ['Alice'];
  const { say, ran, dispatcher } = await desk({
    authorize: ({ args }) => !barred.includes(args?.user as string),
  });
  expect(await say('deactivate Bob and Alice')).toMatchObject({ status: 'REJECTED', code: 'FORBIDDEN' });
  expect((await dispatcher.pending(ann)).count).toBe(0);

  await say('deactivate Bob and Maria');
  barred.push('Maria');
  await expect(say('yes')).rejects.toThrow();
  expect(ran).toEqual([]);
});

test('the strictest approval rule governs', async () => {
  const { say, ran, dispatcher } = await desk({
    properties: { 'typesafe.routing.approvers.delete-user': 'security' },
  });
  const { pendingId, approvers } = await say('close 41 and refund 450 on ORD-918 and delete Bob');
  expect(approvers).toMatchObject([{ by: 'managers' }, { by: 'security' }]);
  await expect(say('yes')).rejects.toMatchObject({ code: 'FORBIDDEN' });
  await dispatcher.confirm(pendingId, { principal: 'maria', groups: ['managers'] });
  expect(ran).toEqual([]);
  await dispatcher.confirm(pendingId, { principal: 'sam', groups: ['security'] });
  expect(ran).toHaveLength(3);
});

test('a plan stops at the first failure, and says which steps ran', async () => {
  const { say, ran, dispatcher } = await desk();
  const { pendingId } = await say('close 12, 13 and 14');
  const steps = ['COMPLETED', 'FAILED', 'NOT_RUN'].map((status) => ({ action: 'close-ticket', status }));
  await expect(say('yes')).rejects.toMatchObject({ code: 'ACTION_FAILED', steps });
  expect(await dispatcher.status(pendingId, ann)).toMatchObject({ steps });
  expect(await say('yes')).toMatchObject({ status: 'REJECTED' });
  expect(ran).toEqual(['close-ticket 12', 'close-ticket 13']);
});

test('the audit finds a plan that never ran under each of its actions', async () => {
  const { say, dispatcher } = await desk({ properties: { 'typesafe.audit.enabled': true } });
  await say('close 41 and unlock Bob', 'no');
  const { events } = await dispatcher.audit({ action: 'unlock-user' });
  expect(events.map(({ type }) => type)).toEqual(['cancelled', 'held']);
});

test('where nothing can be held, a plan is refused', async () => {
  const { say, ran } = await desk({ properties: { 'typesafe.confirmation.service': '' } });
  expect([(await say('close 41 and 42')).status, ran]).toEqual(['REJECTED', []]);
});
