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
