import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

import type { SystemOneRequest } from '../../src/engines/jev/system-one';
import { type MockReading, scriptedAnswers } from '../../src/testing/scripted-answers';

const MODELS = ['jev-latest', 'jev-preview', 'jev-1.14.0', 'jev-1.13.0'];
/** Jev has no public tokenizer. This is the rate that has been measured for question-heavy JSON. */
const BYTES_PER_TOKEN = 2.3;

export interface CannedReply {
  status: number;
  /** Text is sent as it is, and anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

export interface JevServerOptions {
  /** What the model makes of each sentence. By default no action fits. */
  read?: (input: string, request: SystemOneRequest) => MockReading | Promise<MockReading>;
  /** Without one, any caller is let in. */
  apiKey?: string;
  maxQuestions?: number;
  maxOptions?: number;
  maxRequestBytes?: number;
}

type Body = SystemOneRequest & { model: string };

/** A loopback stand-in for the System One API that enforces its documented limits. */
export async function startJevServer(options: JevServerOptions = {}) {
  const requests: { headers: IncomingHttpHeaders; body: Body; bytes: number }[] = [];
  /** Replies to send, in order, before it answers by itself again. */
  const queued: CannedReply[] = [];

  async function replyTo(headers: IncomingHttpHeaders, raw: string): Promise<CannedReply> {
    const body = JSON.parse(raw) as Body;
    requests.push({ headers, body, bytes: Buffer.byteLength(raw) });
    if (Buffer.byteLength(raw) > (options.maxRequestBytes ?? Infinity)) return { status: 413 };
    const refusal = queued.shift() ?? checkKey(headers, options.apiKey) ?? checkLimits(body, options);
    if (refusal) return refusal;
    const answers = scriptedAnswers(body, (await options.read?.(body.state, body)) ?? { action: null });
    const usage = { input_tokens: tokensIn(body), output_tokens: Object.keys(answers).length };
    return { status: 200, body: { model: 'jev-1.14.0', answers, usage } };
  }

  const server = createServer(async (request, response) => {
    const raw = await text(request).catch(() => undefined);
    if (raw === undefined) return;
    const { status, body, headers } =
      request.url === '/v1/systemone'
        ? await replyTo(request.headers, raw)
        : ({ status: 404, body: { detail: 'Not Found' } } as CannedReply);
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));

  return {
    endpoint: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1/systemone`,
    requests,
    queued,
    close: () =>
      new Promise<void>((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

export type JevServer = Awaited<ReturnType<typeof startJevServer>>;

function tokensIn(value: unknown): number {
  return Math.ceil(Buffer.byteLength(JSON.stringify(value)) / BYTES_PER_TOKEN);
}

function checkKey({ authorization }: IncomingHttpHeaders, apiKey?: string): CannedReply | undefined {
  if (!apiKey || authorization === `Bearer ${apiKey}`) return undefined;
  const message = authorization ? 'Cannot authenticate with the server.' : 'Must supply an API key!';
  return {
    status: authorization ? 401 : 403,
    body: { detail: { error_type: 'authentication_error', message } },
  };
}

function checkLimits(body: Body, { maxQuestions = Infinity, maxOptions = 255 }: JevServerOptions) {
  const refuse = (detail: unknown): CannedReply => ({ status: 400, body: { detail } });
  const misuse = (message: string) => refuse({ error_type: 'api_usage_error', message });
  const { model, state, questions, ...extra } = body;
  const asked = Object.values(questions ?? {});
  if (typeof state !== 'string' || asked.length === 0) {
    return { status: 422, body: { detail: [{ loc: ['body'], msg: 'Field required', input: body }] } };
  }
  if (Object.keys(extra).length > 0) return misuse('Invalid request.');
  if (!MODELS.includes(model)) return misuse(`Unknown model: ${model}`);
  if (asked.length > maxQuestions) return refuse(`Too many questions. Must have at most ${maxQuestions}.`);
  for (const question of asked) {
    if (!question.instructions) return refuse('A question needs instructions.');
    if (tokensIn([state, question]) > 32_000) return refuse({ error_type: 'max_tokens_exceeded' });
    if (question.type === 'noul') continue;
    const count = Object.keys(question.criteria).length;
    // Jev takes a single option, but Ollama and Clef do not.
    if (count < 2) return refuse('Too few choices.');
    if (count > maxOptions) return refuse(`Too many choices. Must have at most ${maxOptions} choices.`);
  }
  return tokensIn(body) > 64_000 ? refuse({ error_type: 'max_tokens_exceeded' }) : undefined;
}
