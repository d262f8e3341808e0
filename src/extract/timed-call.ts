import { messageOf, throwIfAborted } from '../errors';
import type { Extraction } from './core/report';
import type { Outcome, Step } from './core/session';
import type { ModelReply } from './core/transport';
import { errorFor } from './extraction-error';

/** What the runners add to the pure session: the clock, the abort signal and thrown errors. */
export class TimedCall {
  #startedAt = 0;
  #error: unknown;

  constructor(private readonly signal: AbortSignal | undefined) {}

  begin(): void {
    this.#startedAt = performance.now();
  }

  readonly succeeded = (reply: ModelReply): Outcome => ({
    ...reply,
    durationMs: performance.now() - this.#startedAt,
  });

  readonly failed = (error: unknown, text = ''): Outcome => {
    this.#error = error;
    return { error: messageOf(error), text, durationMs: performance.now() - this.#startedAt };
  };

  /** Stops waiting on abort even when the transport ignores the signal. */
  async unlessAborted<T>(work: () => Promise<T>): Promise<T> {
    const { signal } = this;
    throwIfAborted(signal);
    if (!signal) return work();
    let onAbort = (): void => undefined;
    const aborted = new Promise<never>((_, reject) => {
      onAbort = () => reject(new Error('aborted'));
    });
    signal.addEventListener('abort', onAbort);
    try {
      return await Promise.race([work(), aborted]);
    } finally {
      signal.removeEventListener('abort', onAbort);
      throwIfAborted(signal);
    }
  }

  conclude<T>(step: Exclude<Step<T>, { kind: 'request' }>): Extraction<T> {
    if (step.kind === 'failed') throw errorFor(step.failure, step.report, this.#error);
    return { value: step.value, report: step.report };
  }
}
