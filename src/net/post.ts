import { Attempt } from './attempt';
import type { HttpCall, HttpReply } from './http-call';
import { withRetries } from './retry';

export interface ServerEvent {
  readonly event?: string | undefined;
  readonly data: string;
}

export interface EventReply extends Omit<HttpReply, 'text'> {
  /** Must be iterated. Leaving the loop early hangs up. */
  readonly events: AsyncIterable<ServerEvent>;
}

/** The last attempt's reply, whatever its status. It throws only where no whole reply came. */
export function post(call: HttpCall): Promise<HttpReply> {
  return withRetries(call, async () => {
    const attempt = new Attempt(call);
    try {
      return await attempt.readWhole(await attempt.start());
    } finally {
      attempt.end();
    }
  });
}

/**
 * Like `post`, but a success that is an event stream comes as its events. Once they have begun nothing is
 * retried, because the reader has seen them.
 */
export function postForEvents(call: HttpCall): Promise<EventReply | HttpReply> {
  return withRetries(call, async () => {
    const attempt = new Attempt(call);
    let isStream = false;
    try {
      const response = await attempt.start();
      const { statusCode: status, headers } = response;
      isStream = status === 200 && /^text\/event-stream/i.test(String(headers['content-type']));
      if (!isStream) return await attempt.readWhole(response);
      return { status, headers, events: eventsOf(attempt, attempt.readPieces(response)) };
    } finally {
      if (!isStream) attempt.end();
    }
  });
}

async function* eventsOf(attempt: Attempt, pieces: AsyncIterable<Buffer>): AsyncGenerator<ServerEvent> {
  const { createParser } = require('eventsource-parser') as typeof import('eventsource-parser');
  const parsed: ServerEvent[] = [];
  const parser = createParser({ onEvent: (event) => parsed.push(event) });
  const decoder = new TextDecoder();
  try {
    for await (const piece of pieces) {
      parser.feed(decoder.decode(piece, { stream: true }));
      yield* parsed.splice(0);
    }
  } finally {
    attempt.end();
  }
}
