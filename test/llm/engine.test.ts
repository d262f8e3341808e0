import { join } from 'node:path';

import { folderWith, runCli } from '../support/cli';
import { ann, OFFICE, office } from '../tools/office';
import { chatServer, chooses, Ending, fills, type Turn } from './chat-server';

async function start(turns: Turn[], properties = {}, provider?: string) {
  const { requests, properties: connection } = await chatServer(turns, provider);
  return { requests, ...(await office({ properties: { ...connection, ...properties } })) };
}

const ADA = [chooses('create-user'), fills({ name: 'Ada', role: 'ADMIN' })];

test.each(['openai', 'anthropic', 'ollama'])(
  'with %s, a sentence is read, held and counted',
  async (provider) => {
    const { dispatcher, runs, requests } = await start(ADA, {}, provider);
    const result = await dispatcher.dispatch('make Ada a root user', ann);

    expect(result).toMatchObject({
      status: 'NEEDS_CONFIRMATION',
      arguments: { name: 'Ada', role: 'ADMIN' },
      confidence: 0.9,
      model: 'stand-in-1',
    });
    expect(runs).toEqual([]);
    expect(requests.map(({ messages }) => messages.at(-1))).toEqual(
      Array(2).fill({ role: 'user', content: 'make Ada a root user' }),
    );
    expect(JSON.stringify(requests[0])).toMatch(
      /create-user\(name, role\): Create a user.*add Ada as an editor/,
    );
    expect(JSON.stringify(requests[1])).toContain('ADMIN (also called root): May do anything.');
    expect(await dispatcher.metrics()).toMatchObject({
      upstreamCalls: 2,
      inputTokens: 200,
      outputTokens: 20,
    });
  },
);

test('the settings can let its calls run', async () => {
  const { dispatcher, runs } = await start(ADA, { 'typesafe.routing.hold-uncalibrated': 'false' });
  await dispatcher.dispatch('make Ada an admin', ann);
  expect(runs).toMatchObject([{ args: { name: 'Ada', role: 'ADMIN' } }]);
});

test('the model is told only of the actions that the caller is offered', async () => {
  const { dispatcher, requests } = await start([chooses('list-users')]);
  expect(await dispatcher.interpret('who is there?', { actions: ['list-users'] })).toMatchObject({
    decision: 'CONFIRM',
  });
  expect(requests).toHaveLength(1);
  expect(JSON.stringify(requests)).not.toContain('delete-user');
});

test('an interpretation has places and runners-up', async () => {
  const runnersUp = ['rename-user', 'create-user', 'drop-tables'].map((action) => ({
    action,
    confidence: 1,
  }));
  const { dispatcher } = await start([chooses('create-user', { runnersUp }), ADA[1]]);
  const { judgements, ranking } = await dispatcher.interpret('make Ada a root user');

  expect(judgements.flatMap(({ span }) => span ?? [])).toEqual([
    { text: 'Ada', start: 5, end: 8 },
    { text: 'root', start: 11, end: 15 },
  ]);
  expect(ranking.map(({ action }) => action)).toEqual(['create-user', 'rename-user']);
});

describe('words that the call does not honour', () => {
  const free = { 'typesafe.routing.hold-uncalibrated': 'false' };
  const findBob = (unhonoured: string[] | null) => [
    chooses('find-user'),
    { ...fills({ name: 'Bob' }), unhonoured },
  ];

  test.each<[string, Turn[], string]>([
    ['look up Bob in the Archive', findBob(['in the archive']), 'in the Archive'],
    [
      'list the users of Larkfield',
      [chooses('list-users', { unhonoured: ['of Larkfield'] })],
      'of Larkfield',
    ],
  ])('are named in the refusal of "%s"', async (input, turns, text) => {
    const { dispatcher, requests } = await start(turns, free);
    expect(await dispatcher.dispatch(input, ann)).toMatchObject({
      status: 'REJECTED',
      unhonoured: [{ text, start: input.indexOf(text) }],
    });
    expect(requests).toHaveLength(turns.length);
  });

  test.each([
    [['a paraphrase'], 'REJECT'],
    [[], 'EXECUTE'],
    [[' '], 'EXECUTE'],
    [null, 'EXECUTE'],
  ])('given as %j decide %s', async (quotes, decision) => {
    const { dispatcher } = await start(findBob(quotes), free);
    expect(await dispatcher.interpret('look up Bob', ann)).toMatchObject({ decision });
  });
});

test('a value that is not in the input is reprompted, and the correction is taken', async () => {
  const { dispatcher, requests } = await start([
    chooses('find-user'),
    fills({ name: 'Robert' }),
    fills({ name: 'Bob' }),
  ]);
  expect(await dispatcher.interpret('look up Bob')).toMatchObject({
    decision: 'CONFIRM',
    arguments: { name: 'Bob' },
  });
  expect(requests[2].messages.at(-1).content).toMatch(/\$\.arguments\.name: is not in the message/);
});

test.each<[string, Turn[], string, number]>([
  ['an invented text', [ADA[0], fills({ name: 'Adam', role: 'ADMIN' })], 'INVALID_ARGUMENT', 3],
  ['an invented constant', [ADA[0], fills({ name: 'Ada', role: 'KING' })], 'INVALID_ARGUMENT', 3],
  [
    'an invented member',
    [chooses('assign-roles'), fills({ roles: ['ADMIN', 'KING'] })],
    'INVALID_ARGUMENT',
    3,
  ],
  ['an invented action', [chooses('drop-tables')], 'NO_MATCH', 2],
  ['a value that is not stated', [ADA[0], fills({ name: ' ', role: null })], 'MISSING_ARGUMENT', 2],
  ['no action', [chooses('__none__')], 'NO_MATCH', 1],
  ['a negation', [chooses('create-user', { asksNow: false })], 'NOT_A_REQUEST', 1],
  ['several requests', [chooses('create-user', { oneCall: false })], 'MULTIPLE_REQUESTS', 1],
  ['doubt about the action', [chooses('list-users', { confidence: 0.6 })], 'AMBIGUOUS_INTENT', 1],
  ['doubt about a set', [chooses('assign-roles'), fills({ roles: ['ADMIN'] }, 0.4)], 'AMBIGUOUS_INTENT', 2],
  ["the model's refusal", [new Ending({ finish_reason: 'content_filter' })], 'NO_MATCH', 1],
  ["the model's late refusal", [ADA[0], new Ending({ finish_reason: 'content_filter' })], 'NO_MATCH', 2],
])('%s is a rejection', async (_what, turns, code, asked) => {
  const { dispatcher, requests } = await start(turns, { 'typesafe.llm.max-attempts': 2 });
  expect(await dispatcher.dispatch('make Ada an admin', ann)).toMatchObject({ status: 'REJECTED', code });
  expect(requests).toHaveLength(asked);
});

test.each<[Turn, string, RegExp]>([
  ['I would look up Ada Lovelace.', 'UPSTREAM_INVALID_RESPONSE', /no usable answer/],
  [
    new Ending({ finish_reason: 'length', text: JSON.stringify(chooses('list-users')) }),
    'UPSTREAM_INVALID_RESPONSE',
    /max-tokens/,
  ],
  [new Ending({ status: 401 }), 'UPSTREAM_AUTHENTICATION', /401/],
])('%j is a failure that does not quote the input', async (turn, code, message) => {
  const { dispatcher } = await start([turn]);
  const error = await dispatcher.dispatch('look up Ada Lovelace', ann).catch((thrown) => thrown);
  expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
  expect(JSON.stringify([error, error.message])).not.toContain('Lovelace');
  expect((await dispatcher.metrics()).upstreamFailures).toBe(code === 'UPSTREAM_AUTHENTICATION' ? 1 : 0);
});

test('a missing model name stops start-up', async () => {
  const { properties } = await chatServer([]);
  await expect(
    office({ preload: true, properties: { ...properties, 'typesafe.llm.model': '' } }),
  ).rejects.toMatchObject({
    code: 'INVALID_SETTINGS',
    message: expect.stringContaining('typesafe.llm.model'),
  });
});

test('dispatcher eval measures it', async () => {
  const wrong = [chooses('find-user'), fills({ name: 'Ada' })];
  const { properties } = await chatServer([...ADA, ...wrong, chooses('delete-user', { asksNow: false })]);
  const cases = [
    { input: 'make Ada an admin', action: 'create-user', arguments: { name: 'Ada', role: 'ADMIN' } },
    { input: 'find Bob for Ada', action: 'find-user', arguments: { name: 'Bob' } },
    { input: "don't delete Bob", action: null },
  ];
  const folder = folderWith({
    'app.properties': Object.entries(properties)
      .map((entry) => entry.join('='))
      .join('\n'),
    'catalog.json': JSON.stringify({ actions: OFFICE.slice(0, 3) }),
    'cases.jsonl': cases.map((each) => JSON.stringify(each)).join('\n'),
  });
  const files = [
    join(folder, 'cases.jsonl'),
    '--catalog',
    join(folder, 'catalog.json'),
    '--config',
    join(folder, 'app.properties'),
  ];
  const { status, json } = await runCli([
    'eval',
    ...files,
    '--concurrency',
    '1',
    '--json',
    '-Dtypesafe.routing.hold-uncalibrated=false',
  ]);

  expect(status).toBe(0);
  expect(json.pin).toBe('typesafe.llm.model=stand-in-1');
  expect(json.measures).toMatchObject({
    actionAccuracy: { count: 2, of: 2 },
    wholeCall: { count: 1, of: 2 },
    wrongRuns: { count: 1, of: 2 },
  });
});
