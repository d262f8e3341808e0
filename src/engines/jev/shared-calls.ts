import { throwIfAborted } from '../../errors';

interface Flight<T> {
  readonly outcome: Promise<T>;
  /** Absent where the first caller cannot abort, and so will always be waiting. */
  readonly controller: AbortController | undefined;
  waiting: number;
}

/** Lets concurrent callers with the same key share one call, which is aborted only when all of them have left. */
export class SharedCalls<T> {
  readonly #flights = new Map<string, Flight<T>>();

  async join(key: string, call: (signal?: AbortSignal) => Promise<T>, signal?: AbortSignal): Promise<T> {
    throwIfAborted(signal);
    const flight = this.#flights.get(key) ?? this.#start(key, call, signal && new AbortController());
    flight.waiting++;
    if (!signal) return flight.outcome;
    await settledOrAborted(flight.outcome, signal);
    if (signal.aborted && --flight.waiting === 0) {
      this.#forget(key, flight);
      flight.controller?.abort();
    }
    throwIfAborted(signal);
    return flight.outcome;
  }

  #start(key: string, call: (signal?: AbortSignal) => Promise<T>, controller?: AbortController): Flight<T> {
    const outcome = call(controller?.signal).finally(() => this.#forget(key, flight));
    const flight: Flight<T> = { outcome, controller, waiting: 0 };
    this.#flights.set(key, flight);
    return flight;
  }

  #forget(key: string, flight: Flight<T>): void {
    if (this.#flights.get(key) === flight) this.#flights.delete(key);
  }
}

function settledOrAborted(outcome: Promise<unknown>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      signal.removeEventListener('abort', finish);
      resolve();
    };
    signal.addEventListener('abort', finish);
    outcome.then(finish, finish);
    if (signal.aborted) finish();
  });
}
