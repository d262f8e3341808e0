import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import fc from 'fast-check';
import type { ActionSpec } from 'tinystruct-typesafe';
import { anthropicTools, openAiResponsesTools, openAiTools } from 'tinystruct-typesafe/tools';

import { ann, OFFICE, office } from './office';

const read = (name: string, args: object[] = []) =>
  ({ name, description: 'Look.', effect: 'read', arguments: args }) as ActionSpec;
const use = (name: string, input: object = {}) => ({
  stop_reason: 'tool_use',
  content: [{ type: 'tool_use', id: 'a', name, input }],
});

test('a whole schema states types, choices, bounds and what the constants mean', async () => {
  const { dispatcher } = await office();
  const tools = await anthropicTools(dispatcher).definitions({ strict: false });
  const schemaOf = (name: string) => tools.find((tool) => tool.name === name)?.input_schema;

  expect(tools.map(({ name }) => name)).toEqual(OFFICE.map(({ name }) => name));
  expect(tools.some((tool) => 'strict' in tool)).toBe(false);
  expect(schemaOf('create-user')).toEqual({
    type: 'object',
    properties: {
      name: { type: 'string', maxLength: 200, description: "The user's name." },
      role: {
        type: 'string',
        enum: ['ADMIN', 'EDITOR', 'VIEWER'],
        description: 'The role.\nADMIN (also called root): May do anything.',
      },
    },
    required: ['name', 'role'],
    additionalProperties: false,
  });
  const accepts = addFormats(new Ajv()).compile(schemaOf('refund')!);
  expect(accepts({ amount: 5, items: 2, on: '2027-01-02', receipt: 'a@b.co', order: 'A-1' })).toBe(true);
  for (const wrong of [{ amount: 0 }, { items: 1.5 }, { receipt: 'a' }, { order: 'xA-1' }, { other: 1 }])
    expect(accepts({ amount: 5, ...wrong })).toBe(false);
});

test('for OpenAI every property is required, and an optional one may be null', async () => {
  const { dispatcher } = await office();
  const caller = { actions: ['refund'] };
  const [tool] = await openAiTools(dispatcher, caller).definitions();
  const keys = ['amount', 'items', 'on', 'notify', 'receipt', 'order'];

  expect(tool).toMatchObject({
    type: 'function',
    function: { strict: true, parameters: { required: keys } },
  });
  const accepts = addFormats(new Ajv()).compile(tool.function.parameters);
  expect(accepts({ ...Object.fromEntries(keys.map((key) => [key, null])), amount: 3 })).toBe(true);
  expect(await openAiResponsesTools(dispatcher, caller).definitions()).toEqual([
    { type: 'function', ...tool.function },
  ]);
});

test.each([true, false])(
  'what OpenAI would refuse is said in words and checked later (strict: %s)',
  async (strict) => {
    const { dispatcher } = await office({}, [
      read('order', [
        { key: 'name', description: '', type: 'string', pattern: /\p{L}+/u },
        { key: 'item', description: '', type: 'enum', values: ['27" monitor', 'desk'] },
      ]),
    ]);
    const tools = openAiTools(dispatcher);
    const [{ function: tool }] = await tools.definitions({ strict });
    const { name, item } = tool.parameters.properties as Record<string, object>;
    expect(name).not.toHaveProperty('pattern');
    expect(name).toMatchObject({ description: expect.stringContaining('\\p{L}') });
    expect('enum' in item).toBe(!strict);

    const tool_calls = [
      { name: 'Zoë', item: '27" monitor' },
      { name: '42', item: 'desk' },
      { name: 'Zoë', item: 'lamp' },
    ].map((args) => ({ id: 'c', function: { name: 'order', arguments: JSON.stringify(args) } }));
    const { calls } = await tools.answer({
      choices: [{ finish_reason: 'tool_calls', message: { tool_calls } }],
    });
    expect(calls.map(({ outcome }) => outcome.status)).toEqual(['EXECUTED', 'REJECTED', 'REJECTED']);
  },
);

test('a tool with more choices than strict mode takes is sent whole', async () => {
  const values = Array.from({ length: 1001 }, (_, index) => `v${index}`);
  const { dispatcher } = await office({}, [
    read('pick', [{ key: 'v', description: '', type: 'enum', values }]),
  ]);
  const [tool] = await openAiResponsesTools(dispatcher).definitions();
  expect(tool).toMatchObject({ strict: false, parameters: { properties: { v: { enum: values } } } });
});

test.each([
  [0, 20],
  [5, 4],
])(
  "with %i optional arguments each, %i tools fit Anthropic's strict allowance",
  async (optionals, strict) => {
    const args = Array.from({ length: optionals }, (_, index) => ({
      key: `k${index}`,
      description: '',
      optional: true,
    }));
    const bounded = { key: 'n', description: '', type: 'number', min: 1 };
    const specs = Array.from({ length: 25 }, (_, index) => read(`tool-${index}`, [bounded, ...args]));
    const tools = await anthropicTools((await office({}, specs)).dispatcher).definitions();

    expect(tools.map((tool) => tool.strict ?? false)).toEqual(specs.map((_, index) => index < strict));
    expect(tools.map((tool) => 'minimum' in tool.input_schema.properties.n)).toEqual(
      tools.map((tool) => !tool.strict),
    );
  },
);

test('a pattern that JSON Schema would read differently is described and not imposed', async () => {
  const args = [/inv-\d+/i, new RegExp(String.raw`a\-b`)].map((pattern, index) => ({
    key: `k${index}`,
    description: '',
    pattern,
  }));
  const tools = anthropicTools((await office({}, [read('open', args)])).dispatcher);
  const [{ input_schema }] = await tools.definitions({ strict: false });

  for (const property of Object.values(input_schema.properties))
    expect(property).toEqual({
      type: 'string',
      maxLength: 200,
      description: expect.stringContaining('must match'),
    });
  expect((await tools.answer(use('open', { k0: 'INV-7', k1: 'a-b' }))).calls[0].outcome.status).toBe(
    'EXECUTED',
  );
});

test('each caller is offered its own actions and choices, as they are now', async () => {
  let teams = ['red'];
  const specs = [
    read('join', [{ key: 'team', description: '', type: 'enum', values: () => teams, optional: true }]),
    read('audit'),
  ];
  const { dispatcher } = await office(
    { authorize: ({ action, caller }) => action !== 'audit' || !caller.agent },
    specs,
  );
  const tools = anthropicTools(dispatcher, ann);

  expect(await tools.definitions()).toMatchObject([
    { input_schema: { properties: { team: { enum: ['red'] } } } },
  ]);
  teams = [];
  expect((await tools.definitions())[0].input_schema.properties).toEqual({});
  expect((await tools.answer(use('join', { team: 'red' }))).calls[0].outcome.status).toBe('REJECTED');
});

test('any names and keys become distinct ones that providers accept, and lead back', async () => {
  const name = fc
    .tuple(
      fc.constantFrom('user', 'x'.repeat(70), '用户'),
      fc.constantFrom('.', '/', '_', ':', '-'),
      fc.constantFrom('add', 'Add', '删'),
    )
    .map((parts) => parts.join(''));
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(name, { minLength: 2, maxLength: 8 }), async (names) => {
      const specs = names.map((each) => read(each, [{ key: '名前', description: '' }]));
      const { dispatcher, runs } = await office({}, specs);
      const tools = anthropicTools(dispatcher);
      for (const { name: sent, input_schema } of await tools.definitions()) {
        const [key] = Object.keys(input_schema.properties);
        for (const text of [sent, key]) expect(text).toMatch(/^[a-zA-Z0-9_-]{1,64}$/);
        await tools.answer(use(sent, { [key]: 'Ada' }));
      }
      expect(runs.map(({ action, args }) => [action, args])).toEqual(
        names.map((each) => [each, { 名前: 'Ada' }]),
      );
    }),
    { seed: 1, numRuns: 20 },
  );
});

test("an action cannot take another's generated name", async () => {
  const [{ name }] = await anthropicTools((await office({}, [read('user.add')])).dispatcher).definitions();
  const { dispatcher, runs } = await office({}, [read(name), read('user.add')]);
  const tools = anthropicTools(dispatcher);

  expect(new Set((await tools.definitions()).map((tool) => tool.name)).size).toBe(2);
  await tools.answer(use(name));
  expect(runs).toMatchObject([{ action: 'user.add' }]);
});
