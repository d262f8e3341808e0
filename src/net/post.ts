import { text } from 'node:stream/consumers';

import { createParser } from 'eventsource-parser';
import type * as Undici from 'undici';

import { type DispatcherError, isDispatcherError, throwIfAborted } from '../errors';
import { agentFor, USER_AGENT } from './agent';
import { callError, connectionError } from './failures';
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
    return attempt.readWhole(await attempt.start());
  });
}

/**
 * Like `post`, but a success that is an event stream, or JSON lines, comes as its events. Once they have begun nothing is
 * retried, because the reader has seen them.
 */
export function postForEvents(call: HttpCall): Promise<EventReply | HttpReply> {
  return withRetries(call, async () => {
    const attempt = new Attempt(call);
    const response = await attempt.start();
    const { statusCode: status, headers, body } = response;
    const type = String(headers['content-type']).toLowerCase();
    const parse = type.startsWith('application/x-ndjson') ? createLineParser : createParser;
    const isStream = status === 200 && /^(?:text\/event-stream|application\/x-ndjson)/.test(type);
    return isStream
      ? { status, headers, events: attempt.readEvents(body, parse) }
      : attempt.readWhole(response);
  });
}

/** Makes an event of each line. */
function createLineParser({ onEvent }: { onEvent: (event: ServerEvent) => void }): {
  feed(chunk: string): void;
} {
  let unfinished = '';
  return {
    feed(chunk) {
      const [first = '', ...others] = chunk.split('\n');
      const lines = [unfinished + first, ...others];
      unfinished = lines.pop() ?? '';
      for (const data of lines) if (data.trim() !== '') onEvent({ data });
    },
  };
}

/** Stops waiting at an abort, whether or not the work stops. */
export async function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  await new Promise<void>((resolve) => {
    const finish = (): void => {
      signal?.removeEventListener('abort', finish);
      resolve();
    };
    signal?.addEventListener('abort', finish);
    work.then(finish, finish);
    if (signal?.aborted) finish();
  });
  throwIfAborted(signal);
  return work;
}

/** One try at a call, bounded in time and size. undici's own timeouts let a dripping reply run for ever. */
class Attempt {
  readonly #connection = new AbortController();
  readonly #hangUp = (): void => this.#connection.abort();
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly call: HttpCall) {}

  /** Resolves when the status and headers have come. The body must then be read. */
  async start(): Promise<Undici.Dispatcher.ResponseData> {
    const { url, headers, body, policy, signal } = this.call;
    throwIfAborted(signal);
    const response = agentFor(policy.connectTimeoutMs).request({
      method: 'POST',
      origin: url.origin,
      path: url.pathname + url.search,
      headers: { 'content-type': 'application/json', 'user-agent': USER_AGENT, ...headers },
      body,
      headersTimeout: 0,
      bodyTimeout: 0,
      signal: this.#connection.signal,
    });
    signal?.addEventListener('abort', this.#hangUp);
    this.#startClock();
    // undici does not notice an abort until it has connected.
    return untilAborted(response, this.#connection.signal).catch((error: unknown) => {
      this.#end();
      throw this.#explain(error);
    });
  }

  async readWhole({ statusCode, headers, body }: Undici.Dispatcher.ResponseData): Promise<HttpReply> {
    return { status: statusCode, headers, text: await text(this.#chunks(body)) };
  }

  /** The read timeout starts again for each piece, and the time that the reader takes does not count. */
  async *readEvents(
    body: AsyncIterable<Buffer>,
    parse: typeof createLineParser,
  ): AsyncGenerator<ServerEvent> {
    const events: ServerEvent[] = [];
    const parser = parse({ onEvent: (event) => events.push(event) });
    const decoder = new TextDecoder();
    for await (const chunk of this.#chunks(body)) {
      clearTimeout(this.#timer);
      parser.feed(decoder.decode(chunk, { stream: true }));
      yield* events.splice(0);
      this.#startClock();
    }
  }

  /** Leaving the loop over a body hangs up. */
  async *#chunks(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    const { maxReplyBytes } = this.call.policy;
    let size = 0;
    try {
      for await (const chunk of body) {
        size += chunk.length;
        if (size > maxReplyBytes) {
          const problem = `sent a reply of more than ${maxReplyBytes} bytes. Check the endpoint.`;
          throw callError('UPSTREAM_INVALID_RESPONSE', this.call, problem);
        }
        yield chunk;
      }
    } catch (error) {
      throw this.#explain(error);
    } finally {
      this.#end();
    }
  }

  #startClock(): void {
    this.#timer = setTimeout(this.#hangUp, this.call.policy.readTimeoutMs);
  }

  #end(): void {
    clearTimeout(this.#timer);
    this.call.signal?.removeEventListener('abort', this.#hangUp);
  }

  #explain(error: unknown): DispatcherError {
    throwIfAborted(this.call.signal);
    if (!this.#connection.signal.aborted)
      return isDispatcherError(error) ? error : connectionError(this.call, error);
    const problem = `did not answer within ${this.call.policy.readTimeoutMs} ms. Try again, or raise the read timeout.`;
    return callError('UPSTREAM_TIMEOUT', this.call, problem);
  }
}
