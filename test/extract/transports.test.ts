import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import * as lib from 'tinystruct-typesafe/extract';
import { type Answer, completion, useChatServer } from './chat-server';
import { all } from './outcomes';
import { booking, LOFT, loft } from './schemas';

const chat = useChatServer();
const endpoint = () => ({ model: 'm', apiKey: 'sk-secret', baseUrl: chat.url, retryMax: 0 });
const openAi = (options = {}) => lib.openAiTransport({ ...endpoint(), ...options });
const anthropic = (options = {}) => lib.anthropicTransport({ ...endpoint(), ...options });

const user = { role: 'user', content: 'u' } as const;
const request = {
  system: 's',
  messages: [user],
  format: { mode: 'native', schema: booking as never },
  maxTokens: 9,
} as const;
const delta = (part: object, finish_reason: string | null = null) => ({
  choices: [{ delta: part, finish_reason }],
});
const usage = { input_tokens: 2, cache_read_input_tokens: 5, cache_creation_input_tokens: null };
const message = (text: string, stop_reason = 'end_turn') => ({
  body: {
    model: 'served',
    content: [
      { type: 'thinking', thinking: '{"room": "Hall"}' },
      { type: 'text', text },
    ],
    stop_reason,
    usage: { ...usage, output_tokens: 3 },
  },
});
const textDelta = (text: string) => ({ type: 'content_block_delta', delta: { type: 'text_delta', text } });

/** One attempt, streamed if the answer is a stream. */
async function attempt(transport: lib.Transport, answer: Answer) {
  chat.answers.push(answer);
  if (!('events' in answer)) return lib.extractWithReport(booking, 'text', { transport, maxAttempts: 1 });
  const stream = lib.extractStream(booking, 'text', { transport, maxAttempts: 1 });
  await all(stream);
  return stream.result;
}

describe.each([false, true])("a request equals the official SDK's (streamed: %s)", (isStream) => {
  async function expectSame(transport: lib.Transport, answer: Answer, viaSdk: () => Promise<unknown>) {
    chat.answers.push(answer, answer);
    await (isStream ? all(transport.stream!(request)) : transport.send(request));
    await viaSdk();
    const [ours, theirs] = chat.requests.map(({ url, body, headers }) => [
      url,
      body,
      ...['authorization', 'content-type', 'anthropic-version'].map((name) => headers[name]),
    ]);
    expect(ours).toEqual(theirs);
  }

  test('OpenAI', () =>
    expectSame(openAi(), completion(LOFT), () =>
      new OpenAI({ apiKey: 'sk-secret', baseURL: `${chat.url}/v1` }).chat.completions.create({
        model: 'm',
        messages: [{ role: 'system', content: 's' }, user],
        max_completion_tokens: 9,
        response_format: {
          type: 'json_schema',
          json_schema: { name: 'result', strict: true, schema: booking },
        },
        ...(isStream && { stream: true, stream_options: { include_usage: true } }),
      }),
    ));

  test('Anthropic', () =>
    expectSame(anthropic(), message(LOFT), () =>
      new Anthropic({ apiKey: 'sk-secret', authToken: null, baseURL: chat.url }).messages.create({
        model: 'm',
        system: 's',
        messages: [user],
        max_tokens: 9,
        output_config: { format: { type: 'json_schema', schema: booking } },
        ...(isStream && { stream: true }),
      }),
    ));
});

test("a compatible server gets its own token cap, the schema in the prompt and the caller's fields", async () => {
  chat.answers.push(completion(LOFT));
  const transport = openAi({
    dialect: 'llama.cpp',
    baseUrl: `${chat.url}/api/v1/chat/completions/`,
    headers: { Authorization: 'Own key' },
    body: { temperature: 0 },
  });
  await lib.extract(booking, 'text', { transport, maxTokens: 9 });
  expect(chat.requests).toMatchObject([
    {
      url: '/api/v1/chat/completions',
      headers: { authorization: 'Own key' },
      body: { max_tokens: 9, temperature: 0, messages: [{ content: expect.stringContaining('seats') }, {}] },
    },
  ]);
});

test.each([
  ['json', { type: 'json_object' }],
  ['prompt', undefined],
])('the %s mode sets its response format', async (mode, format) => {
  await attempt(openAi({ mode }), completion(LOFT));
  expect(chat.requests[0].body.response_format).toEqual(format);
});

test.each([
  ['OpenAI', openAi, completion(LOFT)],
  ['Anthropic', anthropic, message(LOFT)],
  [
    'a stream of OpenAI',
    openAi,
    {
      events: [
        { model: 'served', choices: [] },
        delta({ content: LOFT.slice(0, 9) }),
        delta({ content: LOFT.slice(9) }, 'stop'),
        { choices: [], usage: { prompt_tokens: 7, completion_tokens: 3 } },
        '[DONE]',
      ],
    },
  ],
  [
    'a stream of Anthropic',
    anthropic,
    {
      events: [
        { type: 'message_start', message: { model: 'served', usage: { ...usage, output_tokens: 1 } } },
        { type: 'ping' },
        { type: 'content_block_delta', delta: { type: 'thinking_delta', thinking: '{"room": "Hall"}' } },
        textDelta(LOFT.slice(0, 9)),
        textDelta(LOFT.slice(9)),
        {
          type: 'message_delta',
          delta: { stop_reason: 'end_turn' },
          usage: { input_tokens: null, output_tokens: 3 },
        },
        { type: 'message_stop' },
      ],
    },
  ],
])('%s gives the text, the model and the usage', async (_, transport, answer) => {
  expect(await attempt(transport(), answer)).toMatchObject({
    value: loft,
    report: { attempts: [{ raw: LOFT, model: 'served' }], usage: { inputTokens: 7, outputTokens: 3 } },
  });
});

const failure = (status: number, error: object) => ({ status, body: { error } });

test.each([
  ['EXTRACTION_TRUNCATED', openAi, completion(LOFT, 'length')],
  ['EXTRACTION_TRUNCATED', openAi, { events: [delta({ content: LOFT })] }],
  ['EXTRACTION_TRUNCATED', anthropic, message(LOFT, 'max_tokens')],
  ['EXTRACTION_TRUNCATED', anthropic, { events: [textDelta(LOFT)] }],
  ['EXTRACTION_REFUSED', openAi, completion(null, 'stop', { refusal: 'No.' })],
  ['EXTRACTION_REFUSED', openAi, completion(LOFT, 'content_filter')],
  ['EXTRACTION_REFUSED', openAi, { events: [delta({ refusal: 'No.' }), delta({}, 'stop')] }],
  ['EXTRACTION_REFUSED', anthropic, message(LOFT, 'refusal')],
  ['EXTRACTION_INVALID', anthropic, message(LOFT, 'schema_enforcement_failed')],
  [
    'UPSTREAM_UNAVAILABLE',
    openAi,
    { events: [delta({ content: LOFT }), { error: { message: 'sk-secret' } }] },
  ],
  ['UPSTREAM_UNAVAILABLE', anthropic, { events: [textDelta(LOFT), { error: { type: 'overloaded_error' } }] }],
  ['UPSTREAM_UNAVAILABLE', anthropic, failure(529, { message: 'Overloaded' })],
  ['UPSTREAM_AUTHENTICATION', openAi, failure(401, { message: 'Bad key sk-secret' })],
  ['UPSTREAM_BILLING', openAi, failure(429, { code: 'insufficient_quota' })],
  ['UPSTREAM_INVALID_RESPONSE', openAi, { body: { models: [] } }],
  ['UPSTREAM_INVALID_RESPONSE', anthropic, completion(LOFT)],
  ['UPSTREAM_INVALID_RESPONSE', openAi, { events: ['<html>'] }],
  [
    'UPSTREAM_TIMEOUT',
    () => openAi({ timeoutMs: 100 }),
    { events: [delta({ content: LOFT })], staysOpen: true },
  ],
])('%s comes with a report, and without the key (%#)', (code, transport, answer) =>
  expect(attempt(transport(), answer)).rejects.toMatchObject({
    code,
    message: expect.not.stringContaining('sk-secret'),
    report: { attempts: { length: 1 } },
  }),
);

test('output that a server rejects but hands over is repaired', async () => {
  const answer = failure(400, {
    code: 'json_validate_failed',
    failed_generation: "{room: 'Loft', seats: 4}",
  });
  expect(await attempt(openAi(), answer)).toMatchObject({ value: loft });
});

test('a rate-limited call is repeated within one attempt', async () => {
  chat.answers.push(failure(429, {}));
  expect(await attempt(openAi({ retryMax: 1 }), completion(LOFT))).toMatchObject({ value: loft });
  expect(chat.requests).toHaveLength(2);
});

test('leaving a stream hangs up', async () => {
  chat.answers.push({ events: [delta({ content: '{"room": "Lo' })], staysOpen: true });
  for await (const preview of lib.extractStream(booking, 'text', { transport: openAi() })) {
    expect(preview).toEqual({ room: 'Lo' });
    break;
  }
  await chat.hungUp;
});

test('an abort in mid-stream hangs up, and keeps the text so far', async () => {
  chat.answers.push({ events: [delta({ content: '{"room": "Lo' })], staysOpen: true });
  const controller = new AbortController();
  const stream = lib.extractStream(booking, 'text', { transport: openAi(), signal: controller.signal });
  const previews = stream[Symbol.asyncIterator]();
  await previews.next();
  const next = previews.next();
  controller.abort();
  await expect(next).rejects.toMatchObject({
    code: 'ABORTED',
    report: { attempts: [{ raw: '{"room": "Lo' }] },
  });
  await chat.hungUp;
});

test.each([
  [{}, /typesafe\.llm\.provider/],
  [{ provider: 'openai' }, /typesafe\.llm\.model/],
  [{ provider: 'anthropic', model: 'm' }, /ANTHROPIC_API_KEY/],
  [{ provider: 'anthropic', model: 'm', apiKey: 'k', mode: 'json' }, /no JSON mode/],
] as const)('the settings %j say what they lack', (settings, problem) => {
  expect(() => lib.transportFromSettings(settings)).toThrow(problem);
});
