import { ActionRegistry, type Dispatcher } from 'tinystruct-typesafe';

import { dispatcherFor, reading, scriptedEngine, span } from '../support/scripted-engine';
import { desk, fileOf, NOW, taught } from './fixture';

/** It is unsure of everything, so whatever runs was taught. */
const engine = scriptedEngine((input) => {
  const name = /^(?:bench|lock) (.+?)(?: for good| now)?$/.exec(input)?.[1];
  const isSure = input.startsWith('lock');
  return name
    ? reading('lock-user', { name: span(input, name) }, isSure ? 0.99 : 0.6)
    : reading(/^(?:onboard|please onboard)/.test(input) ? 'create-user' : 'lock-user', {}, 0.3);
});

const LESSONS = [
  { input: 'onboard Ann as editor', action: 'create-user', arguments: { name: 'Ann', role: 'EDITOR' } },
  { input: 'make Ann a superuser', action: 'create-user', arguments: { name: 'Ann', role: 'ADMIN' } },
  { input: 'bench jsmith', action: 'lock-user', arguments: { name: 'jsmith' } },
  { input: 'ooo tomorrow', action: 'book-leave', arguments: { from: '2020-01-02' } },
  {
    input: 'off Monday till Friday',
    action: 'book-leave',
    arguments: { from: '2021-06-07', to: '2021-06-11' },
  },
  {
    input: 'sabbatical from 2027-05-03, Kim and Lee cover',
    action: 'book-leave',
    arguments: { from: '2027-05-03', cover: ['Kim', 'Lee'], unpaid: true },
  },
  { input: 'comp about 20 on 48213', action: 'refund', arguments: { order: '48213', amount: 20 } },
  { input: 'lock Ann for good', action: null },
  { input: 'lock root', action: null },
];

describe('with marked examples and a file of them', () => {
  let dispatcher: Dispatcher;
  beforeAll(async () => (dispatcher = await taught(fileOf(LESSONS), { engine })));
  afterAll(() => dispatcher.close());

  test.each([
    ['comp 24.99 on 48213', { order: '48213', amount: 24.99 }],
    ['Comp  24.99 on 48213.', { order: '48213', amount: 24.99 }],
    ['could you please comp 5 on 48213?', { order: '48213', amount: 5 }],
    ['onboard Ann as editor', { name: 'Ann', role: 'EDITOR' }],
    ['please onboard Omar as a viewer, thanks', { name: 'Omar', role: 'VIEWER' }],
    ['make Ann a superuser', { name: 'Ann', role: 'ADMIN' }],
    ['bench mlopez', { name: 'mlopez' }],
    ['ooo tomorrow', { from: '2027-03-11T00:00:00.000Z' }],
    ['ooo 2027-04-01', { from: '2027-04-01T00:00:00.000Z' }],
    ['off Monday till Friday', undefined],
    [
      'sabbatical from 2027-05-03, Kim and Lee cover',
      { from: '2027-05-03T00:00:00.000Z', cover: ['Kim', 'Lee'], unpaid: true },
    ],
    ['lock Bob', { name: 'Bob' }],
    ['lock Ann', { name: 'Ann' }],
  ])('"%s" is read as taught', async (input, values) => {
    const now = values ? NOW : new Date('2027-03-07T12:00:00Z');
    const result = await dispatcher.dispatch(input, { now });
    expect(JSON.parse(JSON.stringify(result))).toMatchObject({
      status: 'EXECUTED',
      result: values ?? { from: '2027-03-08T00:00:00.000Z', to: '2027-03-12T00:00:00.000Z' },
    });
  });

  test.each([
    "don't comp 24.99 on 48213",
    'comp 24.99 on 48213?',
    'comp 24.99 on 48213 if it is late',
    'comp 24.99 on 48213 and 48214',
    'comp 24.99 more on 48213',
    'comped 24.99 on 48213',
    'onboard Everyone as editor',
    'onboard Ann Tomorrow as editor',
    'onboard Ann as editor or viewer',
    'bench everybody',
    'bench failed',
    'bench jsmith tomorrow',
    'bench not jsmith',
  ])('"%s" only resembles a taught sentence', async (input) => {
    expect(await dispatcher.dispatch(input, { now: NOW })).toMatchObject({ status: 'REJECTED' });
  });

  test('other text is not followed where the engine hears another action', async () => {
    expect(await dispatcher.interpret('make Berlin a superuser')).toMatchObject({ decision: 'REJECT' });
  });

  test('a guard overrules a lesson', async () => {
    expect(await dispatcher.interpret('comp about 20 on 48213')).toMatchObject({
      decision: 'REJECT',
      action: 'refund',
      unhonoured: [{ text: expect.stringContaining('about') }],
    });
  });

  test.each(['lock Ann for good', 'lock Bob for good', 'lock root', 'lock root now'])(
    '"%s" is refused as taught',
    async (input) => {
      expect(await dispatcher.dispatch(input)).toMatchObject({ status: 'REJECTED', code: 'NO_MATCH' });
    },
  );

  test('a lesson does not reach an action that the caller is not offered', async () => {
    const { action } = await dispatcher.interpret('comp 24.99 on 48213', { actions: ['lock-user'] });
    expect(action).toBe('lock-user');
  });

  test("callers are shown the declared sentences, and not the files'", async () => {
    const examples = (await dispatcher.actions()).flatMap((action) => action.examples);
    expect(examples).toEqual([
      'comp 24.99 on 48213',
      'create an admin account for Priya',
      'add Marco as a viewer',
    ]);
  });
});

test.each([
  ['JSON Lines', fileOf([{ input: 'bench Ann', action: 'lock-user' }])],
  ['a sheet', fileOf(['input,action', 'bench Ann,lock-user'], 'examples.csv')],
])('in %s, a sentence without labels is not taught as stating no value', async (_, file) => {
  const dispatcher = await taught(file, { engine });
  expect(await dispatcher.interpret('bench Ann')).toMatchObject({
    arguments: { name: 'Ann' },
    confidence: 0.6,
  });
});

test("a constant is taught only to the callers whose choices have it, and code gives a constant's value", async () => {
  const registry = new ActionRegistry().define(
    {
      name: 'move',
      description: 'Move to a queue',
      arguments: [
        { key: 'queue', description: 'Where', type: 'enum', values: ({ tenant }) => [`${tenant}-desk`] },
        { key: 'level', description: 'How urgent', type: 'enum', values: { LOW: 1, HIGH: 2 } },
      ],
      examples: [{ input: 'punt to acme desk', arguments: { queue: 'acme-desk', level: 2 } }],
    },
    (args) => args,
  );
  const dispatcher = await dispatcherFor(registry, {
    engine: scriptedEngine(() => reading('move', {}, 0.3)),
  });
  const decide = (input: string, tenant: string) => dispatcher.dispatch(input, { tenant });

  expect(await decide('punt to acme desk', 'acme')).toMatchObject({
    result: { queue: 'acme-desk', level: 2 },
  });
  expect(await decide('punt to zeta desk', 'zeta')).toMatchObject({
    result: { queue: 'zeta-desk', level: 2 },
  });
  expect(await decide('punt to acme desk', 'zeta')).toMatchObject({ status: 'REJECTED' });
});

describe('a bad example stops the start', () => {
  const lock = (name: string, input = 'bench Ann') => ({ input, action: 'lock-user', arguments: { name } });

  test.each([
    [lock('Bob'), 'The name "Bob" is not in the input, letter for letter.'],
    [lock('7', 'bench 007'), 'The name "7" is not in the input'],
    [
      { input: 'bench Ann', action: 'lock-usr' },
      'The action "lock-usr" is not registered. Did you mean lock-user?',
    ],
    [
      { input: 'bench Ann', action: 'lock-user', arguments: { who: 'Ann' } },
      'lock-user has no argument "who".',
    ],
    [
      { input: 'comp 5 on 7', action: 'refund', arguments: { amount: 6 } },
      'The amount 6 is not stated in the input.',
    ],
    [
      { input: 'comp 7', action: 'refund', arguments: { order: '7', amount: 7 } },
      "The amount 7 stands only in another value's words.",
    ],
    [
      { input: 'off 2027-03-05', action: 'book-leave', arguments: { from: '2027-05-03' } },
      'The from "2027-05-03" is not stated in the input.',
    ],
    [
      { input: 'off tomorrow, not today', action: 'book-leave', arguments: { from: '2020-01-02' } },
      'The from "2020-01-02" could be "tomorrow" or "today". Write those words in its place.',
    ],
    [lock('Ann', `bench Ann${'!'.repeat(2000)}`), 'The input is longer than'],
    ['{"input": "bench', 'The line is not one whole JSON value'],
  ])('in a file: %j', async (line, cause) => {
    const file = fileOf(['# a remark', line]);
    await expect(taught(file, { engine })).rejects.toMatchObject({
      code: 'INVALID_SETTINGS',
      message: expect.stringContaining(`${file}, line 2: ${cause}`),
    });
  });

  test('where two disagree', async () => {
    const file = fileOf([lock('Ann'), lock('Ann'), { input: 'Bench Ann.', action: null }]);
    await expect(taught(file, { engine })).rejects.toThrow(
      `${file}, line 3: ${file}, line 1 teaches the same sentence differently.`,
    );
  });

  test('where the file is not there', async () => {
    await expect(taught('nowhere.jsonl', { engine })).rejects.toThrow(
      'names nowhere.jsonl, which was not found',
    );
  });

  test('in a declaration', async () => {
    const name = { key: 'name', description: 'Who' } as const;
    const registry = new ActionRegistry().define(
      {
        name: 'lock',
        description: 'Lock',
        arguments: [name],
        // @ts-expect-error: text is not a number
        examples: [{ input: 'lock Ann', arguments: { name: 7 } }],
      },
      () => undefined,
    );
    await expect(dispatcherFor(registry, { engine })).rejects.toMatchObject({
      code: 'INVALID_DECLARATION',
      message: 'The action "lock", example "lock Ann": The name "7" is not in the input, letter for letter.',
    });
    expect(() =>
      // @ts-expect-error: the field is `arguments`
      desk().define({ name: 'a', description: 'A', examples: [{ input: 'a', args: {} }] }, () => undefined),
    ).toThrow('example 1 must be a sentence, or { input, arguments }');
  });
});
