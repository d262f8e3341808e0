import { anthropicTools, openAiResponsesTools, openAiTools } from 'tinystruct-typesafe/tools';

import { ann, office } from './office';

type Call = [name: string, args: unknown];

const completion = (calls: Call[], finish_reason: string | null = 'tool_calls') => ({
  choices: [
    {
      finish_reason,
      message: {
        tool_calls: calls.map(([name, args], index) => ({
          id: `call_${index}`,
          function: { name, arguments: args },
        })),
      },
    },
  ],
});
const message = (calls: Call[], stop_reason: string | null = 'tool_use') => ({
  stop_reason,
  content: [
    { type: 'thinking' },
    ...calls.map(([name, input], index) => ({ type: 'tool_use', id: `use_${index}`, name, input })),
  ],
});
const response = (calls: Call[], status = 'completed') => ({
  status,
  output: [
    { type: 'reasoning' },
    ...calls.map(([name, args], index) => ({
      type: 'function_call',
      call_id: `c${index}`,
      name,
      arguments: args,
    })),
  ],
});

async function callOnce(name: string, args: unknown) {
  const { dispatcher, runs } = await office();
  const { messages } = await openAiTools(dispatcher, ann).answer(completion([[name, args]]));
  return { runs, outcome: JSON.parse(messages[0].content) };
}

describe('parallel calls', () => {
  const calls: Call[] = [
    ['find-user', { name: 'Ada' }],
    ['find-user', { name: 'Crash' }],
    ['delete-user', { name: 'Bob' }],
    ['find_users', {}],
    ['list-users', {}],
  ];
  const asText = calls.map(([name, args]): Call => [name, JSON.stringify(args)]);
  const statuses = ['EXECUTED', 'ERROR', 'NEEDS_CONFIRMATION', 'REJECTED', 'EXECUTED'];
  const saying = (status: string) => expect.stringContaining(`"status":"${status}"`);

  test('get a tool message each from Chat Completions, whatever became of the others', async () => {
    const { dispatcher, runs } = await office();
    const answer = await openAiTools(dispatcher, ann).answer(completion(asText));

    expect(answer.messages).toEqual(
      statuses.map((status, index) => ({
        role: 'tool',
        tool_call_id: `call_${index}`,
        content: saying(status),
      })),
    );
    expect(answer.calls[1].outcome).toMatchObject({
      code: 'ACTION_FAILED',
      message: expect.stringMatching(/locked.*in part/),
    });
    expect(answer.calls[3].outcome).toMatchObject({
      code: 'NO_MATCH',
      reason: expect.stringContaining('find-user?'),
    });
    expect(runs).toEqual([
      { action: 'find-user', args: { name: 'Ada' }, principal: 'ann', agent: true },
      { action: 'list-users', args: {}, principal: 'ann', agent: true },
    ]);
  });

  test('share one user message for Anthropic', async () => {
    const { messages } = await anthropicTools((await office()).dispatcher, ann).answer(message(calls));
    const content = statuses.map((status, index) => ({
      type: 'tool_result',
      tool_use_id: `use_${index}`,
      content: saying(status),
      is_error: status === 'ERROR' || status === 'REJECTED',
    }));
    expect(messages).toEqual([{ role: 'user', content }]);
  });

  test('get an output item each from the Responses API', async () => {
    const { messages } = await openAiResponsesTools((await office()).dispatcher, ann).answer(
      response(asText),
    );
    expect(messages).toEqual(
      statuses.map((status, index) => ({
        type: 'function_call_output',
        call_id: `c${index}`,
        output: saying(status),
      })),
    );
  });
});

test('a reply without calls needs no answer', async () => {
  const { dispatcher } = await office();
  const nothing = { messages: [], calls: [] };
  expect(await anthropicTools(dispatcher).answer(message([], 'end_turn'))).toEqual(nothing);
  expect(await openAiTools(dispatcher).answer({ choices: [{ finish_reason: 'stop', message: {} }] })).toEqual(
    nothing,
  );
});

describe('a reply that did not end by itself', () => {
  const whole: Call[] = [
    ['list-users', '{}'],
    ['refund', '{"amount": 10}'],
    ['create-user', '{"name": "Ada", "role": "ADMIN"}'],
  ];

  test.each([
    ...['length', 'content_filter', 'unheard-of', null].map((reason) => [
      reason,
      openAiTools,
      completion(whole, reason),
    ]),
    ...['max_tokens', 'refusal', 'schema_enforcement_failed', null].map((reason) => [
      reason,
      anthropicTools,
      message(whole, reason),
    ]),
    ['incomplete', openAiResponsesTools, response(whole, 'incomplete')],
  ] as [string, typeof openAiTools, never][])(
    '(%s) runs and holds nothing',
    async (_reason, toolsFor, reply) => {
      const { dispatcher, runs } = await office();
      const { calls } = await toolsFor(dispatcher, ann).answer(reply);

      expect(calls.map(({ outcome }) => outcome)).toMatchObject(
        whole.map(() => ({ code: 'INCOMPLETE_REPLY' })),
      );
      expect([runs, (await dispatcher.pending(ann)).count]).toEqual([[], 0]);
    },
  );

  test('runs nothing at any cut, even where the server says that it finished', async () => {
    const { dispatcher, runs } = await office();
    const cutsOf = (name: string, text: string) =>
      Array.from(text, (_, length): Call => [name, text.slice(0, length)]);
    const cuts = [
      ...cutsOf('refund', '{"amount": 1250, "notify": true}'),
      ...cutsOf('find-user', '{"name": "Ada"}'),
    ];
    const { calls } = await openAiTools(dispatcher, ann).answer(completion(cuts));

    expect(new Set(calls.map(({ outcome }) => outcome.status))).toEqual(new Set(['REJECTED']));
    expect(runs).toEqual([]);
  });

  test('cannot be told from a part of a reply, so a part is refused', async () => {
    const { dispatcher } = await office();
    const usage = { code: 'INVALID_USAGE', message: expect.stringContaining('whole') };
    await expect(
      openAiTools(dispatcher).answer(completion(whole).choices[0].message as never),
    ).rejects.toMatchObject(usage);
    await expect(
      anthropicTools(dispatcher).answer({ content: message(whole).content } as never),
    ).rejects.toMatchObject(usage);
    await expect(openAiResponsesTools(dispatcher).answer(undefined as never)).rejects.toMatchObject(usage);
  });
});

test.each([
  ['{"amount": 5, "items": null, "notify": null}', { amount: 5 }],
  ["```json\n{'Amount': '12.5', notify: 'true',}\n```", { amount: 12.5, notify: true }],
  [JSON.stringify('{"amount": 5}'), { amount: 5 }],
  [
    { amount: 5, on: '2027-03-04' },
    { amount: 5, on: new Date('2027-03-04T00:00:00Z') },
  ],
])('%j is read as what it plainly means', async (args, meant) => {
  expect((await callOnce('refund', args)).runs.map((run) => run.args)).toEqual([meant]);
});

test.each(['', ' ', '{}', undefined, null])('%j is a call without arguments', async (args) => {
  expect((await callOnce('list-users', args)).outcome.status).toBe('EXECUTED');
});

test.each([
  ['refund', '{"amount": "1,200"}', ['$.amount']],
  ['refund', '{"amount": "12 dollars"}', ['$.amount']],
  ['refund', '{"amount": 5, "amount": 500}', ['$.amount']],
  ['refund', '{"amount": 5, "items": 2.5}', ['$.items']],
  ['refund', '{"amount": 5, "items": 9007199254740993}', ['$.items']],
  ['refund', '{"amount": 5, "notify": "no"}', ['$.notify']],
  ['refund', '{"amount": 5, "on": "2027-02-30"}', ['$.on']],
  ['refund', '{"amount": 5, "dryRun": true}', ['$.dryRun']],
  ['refund', '{"amount": 5, "__proto__": {"notify": true}}', ['$.__proto__']],
  ['refund', '{"amount": 0, "receipt": "nobody"}', ['$.amount', '$.receipt']],
  ['refund', '{"amount": null}', ['$.amount']],
  ['list-users', '{"onlyAdmins": true}', ['$.onlyAdmins']],
  ['find-user', '{"name": "Ada\\u0000"}', ['$.name']],
  ['find-user', '{"name": ["Ada", "Bob"]}', ['$.name']],
  ['create-user', '{"role": "ADMINS"}', ['$.name', '$.role']],
  ['assign-roles', '{"roles": ["ADMIN", "KING"]}', ['$.roles[1]']],
  ['assign-roles', '{"roles": []}', ['$.roles']],
])('%s %s is refused at %j', async (name, args, paths) => {
  const { outcome, runs } = await callOnce(name, args);
  expect(outcome).toMatchObject({ status: 'REJECTED', message: expect.stringContaining('has not run') });
  expect(new Set(outcome.errors.map(({ path }: { path: string }) => path))).toEqual(new Set(paths));
  expect(runs).toEqual([]);
});

test('a write is held, says so, and runs when the person confirms it', async () => {
  const { dispatcher, runs } = await office();
  const tools = anthropicTools(dispatcher, { ...ann, agent: false });
  const { messages } = await tools.answer(message([['assign-roles', { roles: ['viewer', 'Admin'] }]]));
  const held = JSON.parse(messages[0].content[0].content);

  expect(held).toMatchObject({
    arguments: { roles: ['ADMIN', 'VIEWER'] },
    message: expect.stringContaining('has NOT run'),
  });
  expect(runs).toEqual([]);
  await dispatcher.confirm(held.pendingId, ann);
  expect(runs).toMatchObject([{ args: { roles: new Set(['ADMIN', 'VIEWER']) } }]);
});

test('the allowlist, narrowing and authorize hold for a tool that the model names anyway', async () => {
  const { dispatcher, runs } = await office({
    properties: { 'typesafe.routing.allowed-actions': 'find-user,refund,create-user' },
    authorize: ({ args }) => args?.name !== 'Root',
  });
  const tools = anthropicTools(dispatcher, { actions: ['list-users', 'find-user', 'create-user'] });
  const { calls } = await tools.answer(
    message([
      ['list-users', {}],
      ['refund', { amount: 5 }],
      ['find-user', { name: 'Root' }],
      ['create-user', { name: 'Ada', role: 'ADMIN' }],
    ]),
  );
  const codes = ['NO_MATCH', 'NO_MATCH', 'FORBIDDEN', 'CONFIRMATION_UNAVAILABLE'];
  expect(calls.map(({ outcome }) => outcome)).toMatchObject(codes.map((code) => ({ code })));
  expect(runs).toEqual([]);
});
