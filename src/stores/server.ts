/** What Redis and PostgreSQL have in common: a URL, and a connection that may fall silent. */
import { DispatcherError } from '../errors';

export interface ServerUrl {
  readonly url: URL;
  /** Decoded, and empty where the URL has none. */
  readonly user: string;
  readonly password: string;
}

/** Undefined unless `text` is a URL with one of `protocols` whose parts cannot have run into each other. */
export function parseServerUrl(text: string, protocols: readonly string[]): ServerUrl | undefined {
  try {
    const url = new URL(text.trim());
    // A bare `/`, `?` or `#` in a password ends the host early, and would put part of the password in its place.
    const isCutShort = url.hash !== '' || [url.pathname, ...url.searchParams.keys()].join().includes('@');
    if (isCutShort || !protocols.includes(url.protocol)) return undefined;
    return { url, user: decodeURIComponent(url.username), password: decodeURIComponent(url.password) };
  } catch {
    return undefined;
  }
}

/** The value is left out, since it may hold a password. */
export function invalidUrl(setting: string, form: string): DispatcherError {
  return new DispatcherError(
    'INVALID_SETTINGS',
    `${setting} must have the form ${form}. Percent-encode any of @ / ? # % in a password.`,
  );
}

/** How long a server may stay silent while it owes an answer. */
export const STORE_TIMEOUT_MS = 3000;
/** Silence is counted in ticks, so that time for which this process was blocked is not held against the server. */
const TICK_MS = 100;

export interface Connection {
  /** False once it has ended for good. */
  isUsable(): boolean;
  /** Ends it at once, without waiting for the server. */
  destroy(): void;
}

/**
 * A connection that is opened on first use and again after a failure. Work may queue for as long as the server
 * keeps answering; when it falls silent, all of it fails together. Only work in progress holds the process open.
 */
export class ServerLink<C extends Connection> {
  readonly #outstanding = new Map<Promise<unknown>, (error: Error) => void>();
  #connection: C | undefined;
  #watchdog: NodeJS.Timeout | undefined;
  #silentMs = 0;

  constructor(
    private readonly connect: () => C,
    private readonly timeoutMs: number,
  ) {}

  async use<T>(operation: (connection: C) => Promise<T>): Promise<T> {
    if (!this.#connection?.isUsable()) this.#disconnect();
    const work = operation((this.#connection ??= this.connect()));
    let abandon!: (error: Error) => void;
    const outcome = new Promise<T>((resolve, reject) => {
      abandon = reject;
      work.then(resolve, reject);
    });
    this.#outstanding.set(outcome, abandon);
    this.#watchdog ??= setInterval(() => this.#tick(), TICK_MS);
    try {
      return await outcome;
    } finally {
      this.#settle(outcome);
    }
  }

  /** Lets the work in progress end first. */
  async close(): Promise<void> {
    await Promise.allSettled(this.#outstanding.keys());
    this.#disconnect();
  }

  #settle(outcome: Promise<unknown>): void {
    this.#silentMs = 0;
    this.#outstanding.delete(outcome);
    if (this.#outstanding.size > 0) return;
    clearInterval(this.#watchdog);
    this.#watchdog = undefined;
  }

  #tick(): void {
    this.#silentMs += TICK_MS;
    if (this.#silentMs < this.timeoutMs) return;
    const silence = new Error(`it did not answer within ${this.timeoutMs / 1000} s`);
    for (const abandon of this.#outstanding.values()) abandon(silence);
    this.#disconnect();
  }

  #disconnect(): void {
    this.#connection?.destroy();
    this.#connection = undefined;
  }
}
