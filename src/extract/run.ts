import { DispatcherError, messageOf, throwIfAborted } from '../errors';
import { untilAborted } from '../net/post';
import { isPromise } from './core/checks';
import { MAX_INPUT_LENGTH } from './core/limits';
import type { Extraction } from './core/report';
import { ExtractionSession, type Outcome, type SessionOptions, type Step } from './core/session';
import type { Capabilities, ModelReply, SyncTransport, Transport } from './core/transport';
import { errorFor } from './extraction-error';
import type { Infer, Schema } from './schemas/infer';
import { targetOf } from './schemas/target';

export interface ExtractOptions<T> extends SessionOptions<T> {
  readonly transport: Transport;
  readonly signal?: AbortSignal | undefined;
}

/** The state machine under every runner, for callers who carry the requests themselves. */
export function createSession<const S extends Schema>(
  schema: S,
  input: string,
  options: SessionOptions<Infer<S>> & { readonly capabilities: Capabilities },
): Pick<ExtractionSession<Infer<S>>, 'start' | 'feed'> {
  return openSession(schema, input, options.capabilities, options);
}

export function openSession<S extends Schema>(
  schema: S,
  input: string,
  capabilities: Capabilities,
  options: SessionOptions<Infer<S>>,
): ExtractionSession<Infer<S>> {
  const target = targetOf(schema);
  if (target.model.source === true && schema !== true) {
    throw new DispatcherError(
      'INVALID_SCHEMA',
      'The schema cannot be described to a model. Use one that implements Standard JSON Schema.',
    );
  }
  if (typeof input !== 'string' || input.trim() === '')
    throw new DispatcherError('INVALID_INPUT', 'There is no text to extract from.');
  if (input.length > MAX_INPUT_LENGTH) {
    throw new DispatcherError(
      'LIMIT_EXCEEDED',
      `The text is longer than ${MAX_INPUT_LENGTH} characters. Split it.`,
    );
  }
  for (const name of ['maxAttempts', 'maxTokens', 'tokenBudget'] as const) {
    const limit = options[name] ?? 1;
    if (!Number.isInteger(limit) || limit < 1)
      throw new DispatcherError('INVALID_USAGE', `${name} must be a whole number of at least 1.`);
  }
  return new ExtractionSession(target, input, capabilities, options);
}

/** Asks a model for a value, reprompting until it is valid. It throws an `ExtractionError` otherwise. */
export async function extract<const S extends Schema>(
  schema: S,
  input: string,
  options: ExtractOptions<Infer<S>>,
): Promise<Infer<S>> {
  return (await extractWithReport(schema, input, options)).value;
}

export async function extractWithReport<const S extends Schema>(
  schema: S,
  input: string,
  options: ExtractOptions<Infer<S>>,
): Promise<Extraction<Infer<S>>> {
  const { transport, signal } = options;
  const session = openSession(schema, input, transport.capabilities, options);
  const call = new TimedCall(signal);
  let step = session.start();
  while (step.kind === 'request') {
    const { request } = step;
    call.begin();
    const outcome = await call
      .unlessAborted(() => transport.send(request, signal))
      .then(call.succeeded, call.failed);
    step = await session.feed(outcome);
  }
  return call.conclude(step);
}

/** `extractWithReport` for a model that answers synchronously. Every validator must be synchronous too. */
export function extractSync<const S extends Schema>(
  schema: S,
  input: string,
  options: SessionOptions<Infer<S>> & { readonly transport: SyncTransport },
): Extraction<Infer<S>> {
  const { transport } = options;
  const session = openSession(schema, input, transport.capabilities, options);
  const call = new TimedCall(undefined);
  let step = session.start();
  while (step.kind === 'request') {
    let outcome: Outcome;
    call.begin();
    try {
      outcome = call.succeeded(transport.sendSync(step.request));
    } catch (error) {
      outcome = call.failed(error);
    }
    const next = session.feed(outcome);
    if (isPromise(next)) {
      next.catch(() => undefined);
      throw new DispatcherError(
        'INVALID_USAGE',
        'extractSync cannot wait for an asynchronous validator. Use extract.',
      );
    }
    step = next;
  }
  return call.conclude(step);
}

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
    throwIfAborted(this.signal);
    return untilAborted(work(), this.signal);
  }

  conclude<T>(step: Exclude<Step<T>, { kind: 'request' }>): Extraction<T> {
    if (step.kind === 'failed') throw errorFor(step.failure, step.report, this.#error);
    return { value: step.value, report: step.report };
  }
}
