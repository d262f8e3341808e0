import { DispatcherError } from '../errors';

/** Lets the work under way finish before anything that it uses is released. */
export class Lifetime {
  #busy = 0;
  #onIdle: (() => void) | undefined;
  #ended: Promise<void> | undefined;

  constructor(private readonly release: () => Promise<void>) {}

  async during<T>(work: () => Promise<T>): Promise<T> {
    if (this.#ended)
      throw new DispatcherError('INVALID_USAGE', 'The dispatcher has been closed. Create another.');
    this.#busy++;
    try {
      return await work();
    } finally {
      if (--this.#busy === 0) this.#onIdle?.();
    }
  }

  end(): Promise<void> {
    return (this.#ended ??= new Promise<void>((resolve) => {
      if (this.#busy === 0) resolve();
      else this.#onIdle = resolve;
    }).then(this.release));
  }
}
