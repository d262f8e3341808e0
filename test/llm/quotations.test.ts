import fc from 'fast-check';

import { office } from '../tools/office';
import { chatServer, chooses, fills, type Turn } from './chat-server';

const now = new Date('2027-03-03T12:00:00Z');

async function read(input: string, action: string, args: object) {
  const { properties, requests } = await chatServer([chooses(action), fills(args)]);
  const { dispatcher } = await office({ properties });
  const interpretation = JSON.parse(JSON.stringify(await dispatcher.interpret(input, { now })));
  return { ...interpretation, reprompts: requests.length - 2 };
}

test.each([
  ['find ada lovelace', 'Ada Lovelace', 'ada lovelace'],
  ['find ADA, I mean Ada', 'Ada', 'Ada'],
  ['find Mary  Jane', ' Mary Jane', 'Mary  Jane'],
  ['find O’Neil', "O'Neil", 'O’Neil'],
  ['find Jose\u0301', 'José', 'Jose\u0301'],
  ["find Bob's account", 'Bob', 'Bob'],
  ['find Bob', '"Bob"', 'Bob'],
  ['find C++ (beta) [x]', 'C++ (beta) [x]', 'C++ (beta) [x]'],
  ['查找张三的账户', '张三', '张三'],
  ['find agent 007', '007', '007'],
])("in %j, the quotation %j gives the input's own %j", async (input, name, value) => {
  expect(await read(input, 'find-user', { name })).toMatchObject({
    arguments: { name: value },
    reprompts: 0,
  });
});

test.each([
  ['refund $1,200.50', { amount: '$1,200.50' }, { amount: 1200.5 }],
  ['refund $1,200.50', { amount: 1200.5 }, { amount: 1200.5 }],
  ['refund twenty', { amount: '20' }, { amount: 20 }],
  ['refund 5 million', { amount: '5' }, { amount: 5_000_000 }],
  ['refund 5 million for 5 items', { amount: '5 million', items: '5' }, { amount: 5_000_000, items: 5 }],
  ['refund 5 for 5 items', { amount: '5', items: '5' }, { amount: 5, items: 5 }],
  ['refund 5 tomorrow', { amount: '5', on: 'tomorrow' }, { amount: 5, on: '2027-03-04' }],
  ['refund 5 tomorrow', { amount: '5', on: '2027-03-04' }, { amount: 5, on: '2027-03-04' }],
  [
    'refund 9 tomorrow at 5pm',
    { amount: '9', on: 'tomorrow' },
    { amount: 9, on: '2027-03-04T17:00:00.000Z' },
  ],
  ['refund 5 quietly', { amount: '5', notify: false, order: '' }, { amount: 5, notify: false }],
])('in %j, %j is read by code as %j', async (input, args, values) => {
  const { arguments: given, reprompts } = await read(input, 'refund', args);
  expect([given, reprompts]).toEqual([values, 0]);
});

test('a list keeps the order that the model gave', async () => {
  const lists = { roles: ['VIEWER', 'ADMIN'], fallbacks: ['VIEWER', 'EDITOR'] };
  expect((await read('admin and viewer, else editor after viewer', 'assign-roles', lists)).arguments).toEqual(
    {
      ...lists,
      roles: ['ADMIN', 'VIEWER'],
    },
  );
});

test.each([
  ['find Anna', 'find-user', { name: 'Ann' }],
  ['find ann@example.com', 'find-user', { name: 'ann' }],
  ['find Bob', 'find-user', { name: 'B.b' }],
  ['find Bob', 'find-user', { name: 'Bob '.repeat(50_000) }],
  ['rename Bob', 'rename-user', { name: 'Bob', to: 'Bob' }],
  ['refund 42', 'refund', { amount: '4' }],
  ['refund 1,200', 'refund', { amount: '200' }],
  ['refund -5', 'refund', { amount: '5' }],
  ['refund half of 100', 'refund', { amount: '50' }],
  ['refund the rest of it', 'refund', { amount: 'the rest' }],
  ['refund 5 tomorrow', 'refund', { amount: '5', on: '2027-03-05' }],
  ['refund 5', 'refund', { amount: '5', receipt: 'ann@example.com' }],
])('in %j, a wrong quotation for %s is reprompted and then refused', async (input, action, args) => {
  expect(await read(input, action, args)).toMatchObject({ code: 'INVALID_ARGUMENT', reprompts: 2 });
});

test.each([
  ['refund 0', { amount: '0' }],
  ['refund half of 100', { amount: '100' }],
  ['refund 40 or 45', { amount: '40' }],
  ['refund 5 on 03/04/2027', { amount: '5', on: '03/04/2027' }],
])("in %j the fault is the input's, so the model is not pressed for another value", async (input, args) => {
  expect(await read(input, 'refund', args)).toMatchObject({ code: 'INVALID_ARGUMENT', reprompts: 0 });
});

test('whatever the model quotes, a text value stands in the input', async () => {
  const turns: Turn[] = [];
  const { properties } = await chatServer(turns);
  const { dispatcher } = await office({ properties: { ...properties, 'typesafe.llm.max-attempts': 1 } });
  const text = fc.string({
    unit: fc.constantFrom(...'aAß é\u0301"’\\(.*/-张😀', '\ud83d'),
    minLength: 1,
    maxLength: 4,
  });
  let accepted = 0;

  await fc.assert(
    fc.asyncProperty(text, text, fc.boolean(), async (typed, other, isHonest) => {
      turns.push(chooses('find-user'), fills({ name: isHonest ? typed.toUpperCase() : other }));
      const input = `find ${typed}`;
      const { name } = (await dispatcher.interpret(input)).arguments;
      if (name !== undefined) accepted++;
      expect(input).toContain(name ?? '');
    }),
    { seed: 1, numRuns: 100 },
  );
  expect(accepted).toBeGreaterThan(10);
});
