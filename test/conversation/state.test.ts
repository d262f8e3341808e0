import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import { useInstances } from '../confirmation/instances';
import { alice, newKey, sealedWith, until, usePayments } from '../confirmation/payments';
import { ALL, describeEach, SHARED } from '../stores/repositories';
import { folderWith } from '../support/cli';
import { ann, callsOf, desk, WORKFLOW } from './desk';

afterEach(() => jest.restoreAllMocks());

describeEach(ALL, 'a conversation on two instances', (repository) => {
  const properties = sealedWith(newKey());
  const both = () => Promise.all([1, 2].map(() => desk({ store: repository.open(), properties })));

  test('goes on wherever its next message arrives', async () => {
    const [one, two] = await both();
    await one.preview('assign 41');
    await two.preview('Maria');
    await one.preview('yes');
    await two.preview('now escalate it');
    await one.preview('yes');
    expect([one.ran, two.ran]).toEqual([['assign-ticket 41 Maria', 'escalate-ticket 41'], []]);
  });

  test('runs its call once for many a yes at once', async () => {
    const [one, two] = await both();
    await one.say('close 41 and escalate 42');
    await Promise.allSettled([one, two, one, two].map(({ say }) => say('yes')));
    expect([...one.ran, ...two.ran]).toEqual(['close-ticket 41', 'escalate-ticket 42']);
  });

  test('keeps both of two answers that arrive at once', async () => {
    const [one, two] = await both();
    await one.preview('book a room');
    await Promise.all([one.preview('Oak'), two.preview('Friday')]);
    await one.preview('yes');
    expect(one.ran).toEqual(['book-room OAK 2027-03-12']);
  });

  test('holds one call after two requests at once', async () => {
    const [one, two] = await both();
    await Promise.all([one.say('delete Bob'), two.say('delete Alice')]);
    expect((await one.dispatcher.pending(ann)).count).toBe(1);
  });

  test('never takes a yes for the correction that arrives with it', async () => {
    const [one, two] = await both();
    for (let round = 0; round < 5; round++) {
      const [first, second] = [one, two].map(({ as }) => as(ann, `chat ${round}`));
      await first('delete Bob');
      const senders = [() => first('no, Alice'), () => second('yes')];
      const outcomes = await Promise.allSettled(
        (round % 2 ? senders.reverse() : senders).map((send) => send()),
      );
      const statuses = outcomes.map((outcome) => outcome.status === 'fulfilled' && outcome.value.status);
      expect(statuses.filter((status) => /EXECUTED|NEEDS_CONFIRMATION/.test(status))).toHaveLength(1);
    }
    expect([...one.ran, ...two.ran]).not.toContain('delete-user Alice');
  });
});

describeEach(SHARED, 'kill -9 in the middle of a plan', (repository) => {
  const instances = useInstances();
  const open = usePayments(() => ({ properties: repository.properties }));
  const engine = {
    name: 'payees',
    read: async ({ input }) => ({
      model: 'payees',
      action: 'pay',
      ranking: [{ action: 'pay', probability: 1 }],
      gates: { single: input.includes(' and ') ? 0 : 1 },
      arguments: {
        to: { kind: 'span', span: { text: input.slice(4), start: 4, end: input.length }, probability: 1 },
      } as const,
    }),
  };

  test('leaves a record of which steps ran, and none runs again', async () => {
    const { dispatcher, runs } = await open({}, { engine });
    const plan = await dispatcher.converse('chat', 'pay Ada and pay nobody and pay Zoe', alice);
    const { pendingId } = plan as { pendingId: string };
    const runner = await instances.start({ ...WORKFLOW, ...repository.properties });
    runner.tell('decide', [['confirm', pendingId]]);
    await until(() => instances.runs().length === 2);
    await runner.kill();

    const steps = ['COMPLETED', 'INTERRUPTED', 'NOT_RUN'].map((status) => ({ action: 'pay', status }));
    expect(await dispatcher.status(pendingId, alice)).toMatchObject({ steps });
    await expect(dispatcher.converse('chat', 'yes', alice)).rejects.toMatchObject({
      outcome: 'INTERRUPTED',
      steps,
    });
    expect([instances.runs(), runs]).toEqual([[`${pendingId}-1`, `${pendingId}-2`], []]);
  });
});

test.each([
  [{ principal: 'bob', tenant: 'acme' }, 'chat'],
  [{ principal: 'ann', tenant: 'other' }, 'chat'],
  [{ principal: 'ann' }, 'chat'],
  [{ principal: 'ann', tenant: 'acme', agent: true }, 'chat'],
  [{ principal: 'ann', tenant: 'acme' }, 'another chat'],
])('%j in "%s" has a conversation of its own', async (stranger, id) => {
  const { as, ran } = await desk();
  const [owner, other] = [as({ ...ann, tenant: 'acme' }), as(stranger, id)];
  await owner('close 41', 'delete Bob');
  expect(await other('yes')).toMatchObject({ status: 'REJECTED' });
  expect(await other('escalate it')).toMatchObject({ missing: ['ticketId'] });
  await owner('yes');
  expect(ran).toEqual(['close-ticket 41', 'delete-user Bob']);
});

test.each([
  [{}, true],
  [sealedWith(newKey()), false],
])('a key seals the words, the id and the principal: %#', async (key, isReadable) => {
  const directory = folderWith();
  const files = { 'typesafe.workflow.repository': 'file', 'typesafe.workflow.snapshot-dir': directory };
  const { as } = await desk({ properties: { ...files, ...key } });
  await as({ principal: 'philippa' }, 'private-chat')('unlock Tomasz', 'refund ORD-918');
  const stored = readdirSync(directory, { recursive: true, encoding: 'utf8', withFileTypes: true })
    .map(
      (entry) =>
        entry.name + (entry.isFile() ? readFileSync(join(entry.parentPath, entry.name), 'utf8') : ''),
    )
    .join();
  const secrets = ['philippa', 'private-chat', 'Tomasz', 'ORD-918'];
  expect(secrets.filter((secret) => stored.includes(secret))).toEqual(isReadable ? secrets : []);
});

test('a conversation expires when a held call would', async () => {
  const { say, ran } = await desk({ properties: { 'typesafe.routing.confirmation-timeout-seconds': 60 } });
  await say('close 41', 'kinda escalate 42');
  jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 61_000);
  expect(await say('yes')).toMatchObject({ status: 'REJECTED' });
  expect(await say('escalate it')).toMatchObject({ missing: ['ticketId'] });
  expect(ran).toEqual(['close-ticket 41']);
});

test('a call that waits for others can be corrected for as long as it waits', async () => {
  const { say, dispatcher } = await desk();
  const { pendingId } = await say('refund 250 on ORD-14');
  jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 24 * 60 * 60 * 1000);
  expect(await say('no, make it 205')).toMatchObject({ replaced: pendingId });
  expect((await dispatcher.pending(ann)).pending).toMatchObject([{ arguments: { amount: { amount: 205 } } }]);
});

test('a yes does not overtake the correction that was sent just before it', async () => {
  const { say, ran } = await desk();
  await say('delete Bob');
  const replies = await Promise.all([say('no, delete Alice instead'), say('yes')]);
  expect([replies.map(callsOf), ran]).toEqual([[['delete-user Alice'], ['delete-user Alice']], []]);
});

test("a principal's oldest conversation is forgotten beyond 100", async () => {
  const { as } = await desk();
  let clock = Date.now();
  jest.spyOn(Date, 'now').mockImplementation(() => clock++);
  for (let index = 0; index <= 100; index++) await as(ann, `chat ${index}`)('close a ticket');
  expect(callsOf(await as(ann, 'chat 1')('41'))).toEqual(['close-ticket 41']);
  expect(await as(ann, 'chat 0')('41')).toMatchObject({ status: 'REJECTED' });
});

test('input past its limit is refused, and the request on the table stays', async () => {
  const { say, ran } = await desk();
  await say('create a ticket');
  expect(await say('x'.repeat(2001))).toMatchObject({ code: 'INPUT_TOO_LONG' });
  await expect(say({ fields: { title: 'x'.repeat(300_000) } })).rejects.toThrow(/too large/);
  await say('the printer is on fire', 'yes');
  expect(ran).toEqual(['create-ticket the printer is on fire']);
});
