import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

import { closeAfterTest } from '../tools/office';

/** An answer as an object or as text, or a reply that ends otherwise. */
export type Turn = object | string;
export class Ending {
  constructor(readonly how: { status?: number; finish_reason?: string; text?: string }) {}
}

/** A stand-in for OpenAI's, Anthropic's and Ollama's APIs that plays its turns in order, and then repeats the last. */
export async function chatServer(turns: Turn[], provider = 'openai') {
  const requests: ReturnType<typeof JSON.parse>[] = [];
  const server = createServer(async (request, response) => {
    const turn = turns[Math.min(requests.push(await json(request)), turns.length) - 1];
    const written = { text: typeof turn === 'string' ? turn : JSON.stringify(turn) };
    const {
      status = 200,
      finish_reason = 'stop',
      text = '',
    }: Ending['how'] = turn instanceof Ending ? turn.how : written;
    const reply = request.url?.endsWith('/messages')
      ? {
          content: [{ type: 'text', text }],
          stop_reason: 'end_turn',
          usage: { input_tokens: 100, output_tokens: 10 },
        }
      : request.url === '/api/chat'
        ? {
            message: { content: text },
            done: true,
            done_reason: finish_reason,
            prompt_eval_count: 100,
            eval_count: 10,
          }
        : {
            choices: [{ finish_reason, message: { content: text } }],
            usage: { prompt_tokens: 100, completion_tokens: 10 },
          };
    response.writeHead(status, { 'content-type': 'application/json' });
    response.end(
      JSON.stringify(status === 200 ? { model: 'stand-in-1', ...reply } : { error: { message: 'No.' } }),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  closeAfterTest({ close: async () => server.close().closeAllConnections() });

  const properties = {
    'typesafe.provider': 'llm',
    'typesafe.llm.provider': provider,
    'typesafe.llm.model': 'stand-in',
    'typesafe.llm.api-key': 'test-key',
    'typesafe.llm.base-url': `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
  };
  return { requests, properties };
}

export function chooses(action: string, rest = {}) {
  return { action, asksNow: true, oneCall: true, confidence: 0.95, ...rest };
}

export function fills(args: object, confidence = 0.9) {
  return { arguments: args, confidence };
}
