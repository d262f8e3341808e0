import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/** A JSON body, a status with one, a stream of events that may be left open, or pieces of JSON lines. */
export type Answer =
  { status?: number; body: unknown } | { events: unknown[]; staysOpen?: boolean } | { lines: string[] };

/** A stand-in for a provider on a loopback port, for the length of a suite. It gives its answers in order. */
export function useChatServer() {
  const chat = {
    url: '',
    answers: [] as Answer[],
    requests: [] as { url?: string; headers: Record<string, unknown>; body: Record<string, unknown> }[],
    hungUp: Promise.resolve<unknown>(undefined),
  };
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    chat.requests.push({ url: request.url, headers: request.headers, body });
    chat.hungUp = once(response, 'close');
    const answer = chat.answers.shift() ?? { status: 400, body: 'No answer is left.' };
    if ('lines' in answer) {
      response.writeHead(200, { 'content-type': 'application/x-ndjson', connection: 'close' });
      for (const piece of answer.lines) response.write(piece);
      return void response.end();
    }
    const isStream = 'events' in answer;
    response.writeHead(isStream ? 200 : (answer.status ?? 200), {
      'content-type': isStream ? 'text/event-stream' : 'application/json',
      'retry-after-ms': '1',
      connection: 'close',
    });
    if (!isStream) return void response.end(JSON.stringify(answer.body));
    for (const event of answer.events)
      response.write(`data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`);
    if (!answer.staysOpen) response.end();
  });
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    chat.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  });
  beforeEach(() => {
    chat.answers.length = chat.requests.length = 0;
  });
  afterAll(() => server.close().closeAllConnections());
  return chat;
}

export const completion = (content: string | null, finish_reason = 'stop', more = {}) => ({
  body: {
    model: 'served',
    choices: [{ message: { content, ...more }, finish_reason }],
    usage: { prompt_tokens: 7, completion_tokens: 3 },
  },
});
