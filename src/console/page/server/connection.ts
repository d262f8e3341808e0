/** Requests to the server that served the page, with the person's token. */

/** The server's error codes, and `NO_ANSWER` where it is unknown whether the request arrived. */
export class Failure extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export function failureOf(error: unknown): Failure {
  if (error instanceof Failure) return error;
  throw error;
}

interface Envelope {
  readonly status?: unknown;
  readonly code?: string;
  readonly message?: string;
  readonly result?: Envelope;
}

/** Two consoles under different prefixes share an origin, and must not share a token. */
const TOKEN_KEY = `token ${location.pathname}`;
/** The `Date` header is whole seconds old by the time it is read. */
const TOLERATED_SKEW_MS = 3000;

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

  /** A refusal is an answer, whatever its HTTP status. Anything else that is not a success throws a `Failure`. */
  async request<Answer>(method: 'GET' | 'POST', path: string, body?: object): Promise<Answer> {
    const token = this.#token;
    const response = await fetch(path, {
      method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body && { 'content-type': 'application/json' }),
      },
      body: body && JSON.stringify(body),
      // Confirming and rejecting have no body, and must arrive even if the page is closing.
      keepalive: method === 'POST' && !body,
    }).catch(() => undefined);
    const answer = (await response?.json().catch(() => undefined)) as Envelope | null | undefined;
    // A proxy's error can be JSON too, and must not pass for a result.
    const isOurs =
      response?.ok === true ||
      answer?.status === 'ERROR' ||
      (answer?.result ?? answer)?.status === 'REJECTED';
    if (!response || !answer || !isOurs)
      throw new Failure('NO_ANSWER', 'The server did not answer. Check the connection, and try again.');

    const skewMs = Date.parse(response.headers.get('date') ?? '') - Date.now();
    this.#skewMs = Math.abs(skewMs) > TOLERATED_SKEW_MS ? skewMs : 0;
    if (answer.status !== 'ERROR') return answer as Answer;

    const { code = 'INTERNAL', message = '' } = answer;
    if (code === 'UNAUTHENTICATED' && token === this.#token) {
      this.useToken(undefined);
      this.onUnauthenticated?.(token && message);
    }
    throw new Failure(code, message);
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
