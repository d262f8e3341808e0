import * as lib from 'tinystruct-typesafe/extract';
import { completion, useChatServer } from './chat-server';
import { all } from './outcomes';
import { booking, LOFT, loft } from './schemas';

const chat = useChatServer();
const last = (content: string, more = {}) => ({
  model: 'served',
  message: { role: 'assistant', content },
  done: true,
  done_reason: 'stop',
  prompt_eval_count: 7,
  eval_count: 3,
  ...more,
});
const fromSettings = () =>
  lib.transportFromSettings({ provider: 'ollama', model: 'm', baseUrl: `${chat.url}/v1` });

test('Ollama is told to fail rather than drop part of the request', async () => {
  chat.answers.push({ body: last(LOFT) });
  const transport = lib.ollamaTransport({
    model: 'm',
    baseUrl: chat.url,
    body: { options: { num_ctx: 9000 } },
  });
  expect(await lib.extractWithReport(booking, 'text', { transport, maxTokens: 50 })).toMatchObject({
    value: loft,
    report: { usage: { inputTokens: 7, outputTokens: 3 }, attempts: [{ model: 'served' }] },
  });
  expect(chat.requests[0]).toMatchObject({
    url: '/api/chat',
    body: {
      truncate: false,
      shift: false,
      stream: false,
      format: booking,
      options: { num_ctx: 9000, num_predict: 50 },
    },
  });
});

test.each([
  [{ status: 400, body: { error: 'the input length exceeds the context length' } }, 'LIMIT_EXCEEDED'],
  [{ body: last(LOFT, { prompt_eval_count: 2048 }) }, 'LIMIT_EXCEEDED'],
  [{ body: last(LOFT, { done_reason: 'length' }) }, 'EXTRACTION_TRUNCATED'],
  [completion(LOFT), 'UPSTREAM_INVALID_RESPONSE'],
])('a long document that was not read whole gives no value (%#)', async (answer, code) => {
  chat.answers.push(answer);
  const options = { transport: fromSettings(), maxAttempts: 1 };
  await expect(lib.extract(booking, 'word '.repeat(5000), options)).rejects.toMatchObject({ code });
  expect(chat.requests).toMatchObject([{ url: '/api/chat' }]);
});

test('a stream is read however its lines are split, and one without its end is cut off', async () => {
  const first = `${JSON.stringify({ message: { content: LOFT.slice(0, 12) }, done: false })}\n`;
  const rest = `${JSON.stringify(last(LOFT.slice(12)))}\n`;
  chat.answers.push(
    { lines: [first.slice(0, 9), first.slice(9) + rest.slice(0, 5), rest.slice(5)] },
    { lines: [first] },
  );
  const read = () => all(lib.extractStream(booking, 'text', { transport: fromSettings(), maxAttempts: 1 }));
  expect(await read()).toEqual([{ room: 'Lof' }, loft, loft]);
  await expect(read()).rejects.toMatchObject({ code: 'EXTRACTION_TRUNCATED' });
});

test("Ollama's OpenAI-compatible API is trusted only with what surely fits", async () => {
  const counted = (prompt_tokens: number) => ({
    body: { ...completion(LOFT).body, system_fingerprint: 'fp_ollama', usage: { prompt_tokens } },
  });
  chat.answers.push(counted(900), counted(2050));
  const transport = lib.openAiTransport({ model: 'm', baseUrl: chat.url, dialect: 'llama.cpp' });
  expect(await lib.extract(booking, 'text', { transport })).toEqual(loft);
  await expect(lib.extract(booking, 'text', { transport })).rejects.toThrow(/Use ollamaTransport/);
});
