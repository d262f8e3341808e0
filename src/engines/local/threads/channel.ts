import type { MessagePort, Worker } from 'node:worker_threads';
import { DispatcherError, type ErrorCode, isDispatcherError, messageOf } from '../../../errors';

type Methods = Record<string, (...args: never[]) => unknown>;

type Message =
  | { readonly id: number; readonly method: string; readonly args: never[] }
  | { readonly id: number; readonly value: unknown }
  | { readonly id: number; readonly failure: string; readonly code?: ErrorCode; readonly stack?: string };

/** Calls between two threads. Each end serves its own methods, and calls those of the other, `Remote`. */
export class Channel<Remote extends Methods> {
  readonly #waiting = new Map<number, { resolve(value: never): void; reject(error: Error): void }>();
  #lastId = 0;
  #ended: Error | undefined;

  constructor(
    private readonly port: Worker | MessagePort,
    private readonly own: Methods,
  ) {
    port.on('message', (message: Message) => void this.#receive(message));
  }

  get isIdle(): boolean {
    return this.#waiting.size === 0;
  }

  call<Name extends keyof Remote>(
    method: Name,
    ...args: Parameters<Remote[Name]>
  ): Promise<Awaited<ReturnType<Remote[Name]>>> {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      this.port.postMessage({ id: ++this.#lastId, method, args });
      this.#waiting.set(this.#lastId, { resolve, reject });
    });
  }

  /** Fails the calls under way, and all later ones. */
  end(reason: Error): void {
    this.#ended ??= reason;
    for (const call of this.#waiting.values()) call.reject(reason);
    this.#waiting.clear();
  }

  async #receive(message: Message): Promise<void> {
    const { id } = message;
    if ('method' in message) {
      try {
        this.port.postMessage({ id, value: await this.own[message.method]!(...message.args) });
      } catch (error) {
        // A cloned error would lose its code.
        const code = isDispatcherError(error) ? error.code : undefined;
        this.port.postMessage({ id, failure: messageOf(error), code, stack: (error as Error).stack });
      }
      return;
    }
    const call = this.#waiting.get(id);
    this.#waiting.delete(id);
    if ('value' in message) return call?.resolve(message.value as never);
    const { failure, code, stack } = message;
    call?.reject(Object.assign(code ? new DispatcherError(code, failure) : new Error(failure), { stack }));
  }
}
