import type { Agent, Dispatcher } from 'undici';

import { type DispatcherError, isDispatcherError, throwIfAborted } from '../errors';
import { callError, connectionError } from './failures';
import type { HttpCall, HttpReply } from './http-call';

type Request = (this: Dispatcher, options: Dispatcher.RequestOptions) => Promise<Dispatcher.ResponseData>;

/** By connect timeout. Idle connections are kept for reuse, and do not keep the process alive. */
const agents = new Map<number, Agent>();
let request: Request | undefined;

/** Loads only the two parts of undici that it needs, in a quarter of the time that its index takes. */
function send(
  { url, headers, body, policy }: HttpCall,
  signal: AbortSignal,
): Promise<Dispatcher.ResponseData> {
  let agent = agents.get(policy.connectTimeoutMs);
  if (!agent) {
    const LoadedAgent = require('undici/lib/dispatcher/agent') as typeof Agent;
    // undici's read timeouts tick once a second and let a dripping reply run for ever, so `Attempt` has its own.
    agent = new LoadedAgent({ connectTimeout: policy.connectTimeoutMs, headersTimeout: 0, bodyTimeout: 0 });
    agents.set(policy.connectTimeoutMs, agent);
  }
  request ??= require('undici/lib/api/api-request') as Request;
  return request.call(agent, {
    method: 'POST',
    origin: url.origin,
    path: url.pathname + url.search,
    headers: { 'content-type': 'application/json', ...headers },
    body,
    signal,
  });
}

/** One try at a call, bounded in time and in size. Whoever starts one must `end` it. */
export class Attempt {
  readonly #call: HttpCall;
  readonly #connection = new AbortController();
  #timer: NodeJS.Timeout | undefined;
  #rejectStart: ((reason: unknown) => void) | undefined;
  #isComplete = false;

  constructor(call: HttpCall) {
    this.#call = call;
  }

  /** Resolves when the reply's status and headers have come. */
  async start(): Promise<Dispatcher.ResponseData> {
    throwIfAborted(this.#call.signal);
    try {
      return await new Promise((resolve, reject) => {
        // undici does not notice an abort until it has connected.
        this.#rejectStart = reject;
        send(this.#call, this.#connection.signal).then(resolve, reject);
        this.#call.signal?.addEventListener('abort', this.#stop);
        this.#startClock();
      });
    } catch (error) {
      throw this.#explain(error);
    }
  }

  async readWhole({ statusCode, headers, body }: Dispatcher.ResponseData): Promise<HttpReply> {
    const chunks: Buffer[] = [];
    for await (const chunk of this.#chunks(body)) chunks.push(chunk);
    return { status: statusCode, headers, text: new TextDecoder().decode(Buffer.concat(chunks)) };
  }

  /** The read timeout starts again for each piece, and the time that the reader takes does not count. */
  async *readPieces({ body }: Dispatcher.ResponseData): AsyncGenerator<Buffer> {
    for await (const chunk of this.#chunks(body)) {
      clearTimeout(this.#timer);
      yield chunk;
      this.#startClock();
    }
  }

  /** Hangs up, unless the whole reply has been read. */
  end(): void {
    clearTimeout(this.#timer);
    this.#call.signal?.removeEventListener('abort', this.#stop);
    if (!this.#isComplete) this.#stop();
  }

  async *#chunks(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    const { maxReplyBytes } = this.#call.policy;
    let size = 0;
    try {
      for await (const chunk of body) {
        size += chunk.length;
        if (size > maxReplyBytes) {
          const problem = `sent a reply of more than ${maxReplyBytes} bytes. Check the endpoint.`;
          throw callError('UPSTREAM_INVALID_RESPONSE', this.#call, problem);
        }
        yield chunk;
      }
      this.#isComplete = true;
    } catch (error) {
      throw this.#explain(error);
    }
  }

  #startClock(): void {
    this.#timer = setTimeout(this.#stop, this.#call.policy.readTimeoutMs);
  }

  readonly #stop = (): void => {
    this.#connection.abort();
    this.#rejectStart?.(this.#connection.signal.reason);
  };

  #explain(error: unknown): DispatcherError {
    throwIfAborted(this.#call.signal);
    if (isDispatcherError(error)) return error;
    if (!this.#connection.signal.aborted) return connectionError(this.#call, error);
    const problem = `did not answer within ${this.#call.policy.readTimeoutMs} ms. Try again, or raise the read timeout.`;
    return callError('UPSTREAM_TIMEOUT', this.#call, problem);
  }
}
