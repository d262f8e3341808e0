import fc from 'fast-check';
import type { ActionSpec } from 'tinystruct-typesafe';

import { choice, optionsOf, throughServer } from './setup';

const OLLAMA = {
  maxQuestions: 64,
  maxOptions: 24,
  maxRequestBytes: 10_000,
  properties: {
    'typesafe.limits.max-questions': 64,
    'typesafe.limits.max-options': 24,
    'typesafe.limits.max-request-bytes': 10_000,
  },
};

const tasks = (count: number, padding = ''): ActionSpec[] =>
  Array.from({ length: count }, (_, index) => ({
    name: `task-${index}`,
    description: `Does task ${index}.${padding}`,
    arguments: [{ key: 'name', description: 'For whom.' }],
  }));

describe('more actions than a choice holds', () => {
  test.each([254, 255, 1000])('the last of %d is reached', async (count) => {
    const reading = { action: `task-${count - 1}`, arguments: { name: 'Bob' } };
    const { dispatcher } = await throughServer(reading, { actions: tasks(count) });
    expect(await dispatcher.dispatch('do it for Bob')).toMatchObject({
      status: 'EXECUTED',
      confidence: 0.99,
      ...reading,
    });
  });

  test('long descriptions are split by size', async () => {
    const reading = { action: 'task-199', arguments: { name: 'Bob' } };
    const { dispatcher } = await throughServer(reading, { actions: tasks(200, ' And more.'.repeat(80)) });
    expect(await dispatcher.dispatch('do it for Bob')).toMatchObject({ status: 'EXECUTED', ...reading });
  });

  test('none of them may fit', async () => {
    const { dispatcher } = await throughServer({ action: null }, { actions: tasks(600) });
    expect(await dispatcher.dispatch('sing')).toMatchObject({ code: 'NO_MATCH' });
  });

  test('the best of two groups are asked about together', async () => {
    const { dispatcher, server } = await throughServer(
      (_input, { questions: { __tool__: question } }) => {
        const rivals = question
          ? optionsOf(question).filter((name) => ['task-1', 'task-299'].includes(name))
          : [];
        const odds = rivals.length === 2 ? { 'task-299': 0.55, 'task-1': 0.45 } : { [rivals[0]]: 0.95 };
        return {
          action: 'task-299',
          arguments: { name: 'Bob' },
          answers: { __tool__: choice(rivals.at(-1)!, odds) },
        };
      },
      { actions: tasks(300) },
    );
    expect(await dispatcher.interpret('do it for Bob')).toMatchObject({
      code: 'AMBIGUOUS_INTENT',
      ranking: [
        { action: 'task-299', probability: 0.55 },
        { action: 'task-1', probability: 0.45 },
      ],
    });
    expect(optionsOf(server.requests.at(-2)?.body.questions.__tool__)).toEqual([
      'task-1',
      'task-299',
      '__other__',
    ]);
  });
});

test('an enum of 1,000 constants and a set of 100 members fit a small server', async () => {
  const values = Array.from({ length: 1000 }, (_, index) => `C${index}`);
  const actions: ActionSpec[] = [
    {
      name: 'tag',
      description: 'Tag a city.',
      arguments: [
        { key: 'city', description: 'The city.', type: 'enum', values },
        { key: 'tags', description: 'The tags.', type: 'enum-set', values: values.slice(0, 100) },
      ],
    },
  ];
  const reading = { action: 'tag', arguments: { city: 'C987', tags: new Set(['C3', 'C99']) } };
  const { dispatcher } = await throughServer(reading, { ...OLLAMA, actions });
  expect(await dispatcher.dispatch('tag it')).toMatchObject({ status: 'EXECUTED', ...reading });
});

describe('an enum of 10,000 constants', () => {
  const values = [...Array.from({ length: 9999 }, (_, index) => `BAG-${index}`), 'Tote'];
  const actions: ActionSpec[] = [
    {
      name: 'reship',
      description: 'Reship.',
      arguments: [{ key: 'sku', description: 'The SKU.', type: 'enum', values }],
    },
  ];
  const reading = { action: 'reship', arguments: { sku: 'BAG-4002' } };

  test('is first asked about by the ones that the sentence spells', async () => {
    const { dispatcher, server } = await throughServer(reading, { ...OLLAMA, actions });
    expect(await dispatcher.dispatch('reship bag-4002.')).toMatchObject({ status: 'EXECUTED', ...reading });
    const asked = server.requests.flatMap(({ body }) => body.questions['reship.sku'] ?? []);
    expect(asked.map(optionsOf)).toEqual([['BAG-4002', '__none__']]);
  });

  test('is asked about whole where those are not meant', async () => {
    const tote = { action: 'reship', arguments: { sku: 'Tote' } };
    const { dispatcher } = await throughServer(tote, { actions });
    expect(await dispatcher.interpret('reship the twin of BAG-7')).toMatchObject(tote);
  });

  test('gives no constant that differs from the spelt one in its digits', async () => {
    const { dispatcher } = await throughServer(reading, { actions });
    expect(await dispatcher.dispatch('reship BAG-7')).toMatchObject({ code: 'INVALID_ARGUMENT' });
  });
});

test.each([
  ['Jev', {}],
  ['Ollama', OLLAMA],
])("any run of words is within reach under %s's limits", async (_server, limits) => {
  let title = '';
  const { dispatcher } = await throughServer(
    () => ({ action: 'create-ticket', arguments: { title } }),
    limits,
  );
  const word = fc.constantFrom('jam', 'Zoë', "O'Neil", 'a/b', 'x-1', '打印', 'v2.1', 'it');
  const run = (minLength: number, maxLength: number) =>
    fc.array(word, { minLength, maxLength, size: 'max' }).map((words) => words.join(' '));
  await fc.assert(
    fc.asyncProperty(run(0, 50), run(1, 20), run(0, 20), async (before, value, after) => {
      title = value;
      expect(await dispatcher.dispatch(`${before} ${value} ${after}`)).toMatchObject({
        status: 'EXECUTED',
        arguments: { title },
      });
    }),
    { seed: 7, numRuns: 20 },
  );
});

test('a catalog and a sentence full of escapes stay within the limit on bytes', async () => {
  const reading = { action: 'task-59', arguments: { name: 'Bob' } };
  const { dispatcher } = await throughServer(reading, { ...OLLAMA, actions: tasks(60, ' "\\"'.repeat(90)) });
  expect(await dispatcher.dispatch(`${'a\\b '.repeat(100)}do it for Bob`)).toMatchObject({
    status: 'EXECUTED',
    ...reading,
  });
});

test('a server with lower limits than the settings say gives an error that points at them', async () => {
  const { dispatcher } = await throughServer({ action: null }, { maxOptions: 5 });
  await expect(dispatcher.dispatch('sing')).rejects.toMatchObject({
    code: 'UPSTREAM_BAD_REQUEST',
    message: expect.stringMatching(/Too many choices.*typesafe\.limits\.max-options/),
  });
});

test.each([
  ['bytes', '打'.repeat(11_000)],
  ['words', 'a '.repeat(4001)],
])('input past the limit in %s is refused', async (unit, input) => {
  const properties = { 'typesafe.validation.max-input-length': 20_000 };
  const { dispatcher } = await throughServer({ action: 'delete-user' }, { properties });
  await expect(dispatcher.dispatch(input)).rejects.toMatchObject({
    code: 'LIMIT_EXCEEDED',
    message: expect.stringContaining(unit),
  });
});
