/** Requests to the server that served the page, with the person's token. */
import type { KnownOutcome, Step } from './shapes.js';

/** The server's error, or `NO_ANSWER` where it is unknown whether the request arrived. */
export class Failure extends Error {
  constructor(
    readonly code: string,
    message = '',
    readonly facts: { httpStatus?: number; outcome?: KnownOutcome; steps?: readonly Step[] } = {},
  ) {
    super(message);
  }
}

export function failureOf(error: unknown): Failure {
  if (error instanceof Failure) return error;
  throw error;
}

type Envelope = Failure['facts'] & { status?: unknown; code?: string; message?: string };

/** Two consoles under different prefixes share an origin, and must not share a token. */
const TOKEN_KEY = `token ${location.pathname}`;
/** The `Date` header is whole seconds old by the time it is read. */
const TOLERATED_SKEW_MS = 3000;
const PATIENCE_MS = 20_000;

/** For a request that may run an action. Hanging up would abort the action, so the person is told instead. */
export function whenSlow<T>(request: Promise<T>, tell: () => unknown): Promise<T> {
  const timer = setTimeout(tell, PATIENCE_MS);
  return request.finally(() => clearTimeout(timer));
}

class Connection {
  /** Called when the server wants a token, or another one. `reason` is why it refused the one that was sent. */
  onUnauthenticated?: (reason: string | undefined) => void;
  #token = withStorage((storage) => storage.getItem(TOKEN_KEY)) ?? undefined;
  #skewMs = 0;

  get hasToken(): boolean {
    return this.#token !== undefined;
  }

  useToken(token: string | undefined): void {
    this.#token = token;
    withStorage((storage) => (token ? storage.setItem(TOKEN_KEY, token) : storage.removeItem(TOKEN_KEY)));
  }

  /** By the server's clock, which is the one that calls expire by. */
  now(): number {
    return Date.now() + this.#skewMs;
  }

  /**
   * A POST where there is a body. A refusal is an answer, whatever its HTTP status, and anything else that is not
   * a success throws a `Failure`. It gives up on a server that hangs, unless it `mayRun` an action.
   */
  async request<Answer>(path: string, body?: object, mayRun = false, key?: string): Promise<Answer> {
    const token = this.#token;
    const hangUp = new AbortController();
    const exchange = async (): Promise<[Response, Envelope | null]> => {
      const response = await fetch(path, {
        method: body ? 'POST' : 'GET',
        headers: {
          ...(token && { authorization: `Bearer ${token}` }),
          ...(key && { 'idempotency-key': key }),
          ...(body && { 'content-type': 'application/json' }),
        },
        body: body && JSON.stringify(body),
        signal: hangUp.signal,
      });
      return [response, (await response.json()) as Envelope | null];
    };
    const [response, answer] =
      (await whenSlow(exchange(), () => mayRun || hangUp.abort()).catch(() => undefined)) ?? [];
    // A proxy's error can be JSON too, and must not pass for a result.
    const isOurs = response?.ok === true || answer?.status === 'ERROR' || answer?.status === 'REJECTED';
    if (!response || !answer || !isOurs) throw new Failure('NO_ANSWER');

    const skewMs = Date.parse(response.headers.get('date') ?? '') - Date.now();
    this.#skewMs = Math.abs(skewMs) > TOLERATED_SKEW_MS ? skewMs : 0;
    if (answer.status !== 'ERROR') return answer as Answer;

    const { code = 'INTERNAL', message, outcome, steps } = answer;
    if (code === 'UNAUTHENTICATED' && token === this.#token) {
      this.useToken(undefined);
      this.onUnauthenticated?.(token && message);
    }
    throw new Failure(code, message, { httpStatus: response.status, outcome, steps });
  }
}

/** A browser that blocks storage throws. The token then lasts until the page is reloaded. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

export const connection = new Connection();
