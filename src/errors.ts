/** Stable names for failures. A refusal is not a failure: it is a `REJECTED` result. */
export type ErrorCode =
  // The program, its settings or its command line are wrong.
  | 'INVALID_DECLARATION'
  | 'INVALID_SCHEMA'
  | 'INVALID_SETTINGS'
  | 'INVALID_USAGE'
  | 'INVALID_INPUT'
  | 'MISSING_API_KEY'
  | 'MISSING_DEPENDENCY'
  | 'MODULE_LOAD_FAILED'
  | 'UNKNOWN_ACTION'
  // A model could not answer.
  | 'UPSTREAM_AUTHENTICATION'
  | 'UPSTREAM_BILLING'
  | 'UPSTREAM_BAD_REQUEST'
  | 'UPSTREAM_RATE_LIMITED'
  | 'UPSTREAM_UNAVAILABLE'
  | 'UPSTREAM_TIMEOUT'
  | 'UPSTREAM_INVALID_RESPONSE'
  | 'ENCODER_UNAVAILABLE'
  // A chat model answered, but no value could be extracted.
  | 'EXTRACTION_INVALID'
  | 'EXTRACTION_TRUNCATED'
  | 'EXTRACTION_REFUSED'
  | 'EXTRACTION_BUDGET'
  // A held call could not be confirmed or rejected.
  | 'CONFIRMATION_UNAVAILABLE'
  | 'PENDING_NOT_FOUND'
  | 'PENDING_EXPIRED'
  | 'PENDING_CONFLICT'
  | 'WRONG_PRINCIPAL'
  | 'NO_LONGER_ALLOWED'
  | 'FORBIDDEN'
  // An idempotency key was used for another request, or its first request has no answer to give.
  | 'IDEMPOTENCY_MISMATCH'
  | 'IDEMPOTENCY_CONFLICT'
  // A message answers a question that its conversation has left behind.
  | 'CONVERSATION_CONFLICT'
  // Storage.
  | 'STORE_UNAVAILABLE'
  | 'RECORD_UNREADABLE'
  | 'AUDIT_UNAVAILABLE'
  // Anything else.
  | 'LIMIT_EXCEEDED'
  | 'OVERLOADED'
  | 'ACTION_FAILED'
  | 'CHOICES_FAILED'
  | 'ABORTED'
  | 'INTERNAL';

/** What became of the call, for a request that came too late to decide it. */
export type KnownOutcome =
  'RUNNING' | 'COMPLETED' | 'FAILED' | 'CANCELLED' | 'AMENDED' | 'EXPIRED' | 'INTERRUPTED';

/** How far a step of a plan has come. An `INTERRUPTED` one may have taken effect, in whole or in part. */
export type StepStatus = 'NOT_RUN' | 'RUNNING' | 'COMPLETED' | 'FAILED' | 'INTERRUPTED';

export interface StepOutcome {
  readonly action: string;
  readonly status: StepStatus;
}

const BRAND = Symbol.for('tinystruct-typesafe.error');

/** A failure with a stable `code`, and a message that names the cause and the next step. */
export class DispatcherError extends Error {
  override readonly name: string = 'DispatcherError';
  declare readonly outcome?: KnownOutcome;
  /** For a plan: which steps ran. */
  declare readonly steps?: readonly StepOutcome[];

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions & { readonly outcome?: KnownOutcome; readonly steps?: readonly StepOutcome[] },
  ) {
    super(message, options);
    if (options?.outcome) this.outcome = options.outcome;
    if (options?.steps) this.steps = options.steps;
    Object.defineProperty(this, BRAND, { value: true });
  }
}

/** Unlike `instanceof`, also recognises errors from a second installed copy of this package. */
export function isDispatcherError(error: unknown, code?: ErrorCode): error is DispatcherError {
  const branded = typeof error === 'object' && error !== null && BRAND in error;
  return branded && (code === undefined || (error as unknown as DispatcherError).code === code);
}

/** The message of anything that can be thrown. */
export function messageOf(error: unknown): string {
  const message = (error as { message?: unknown } | null | undefined)?.message;
  return typeof message === 'string' ? message : String(error);
}

/** An action speaks to its caller as in Express (`expose`, from http-errors) or in Nest (`HttpException`). */
export function explanationOf(error: unknown): { status: number; message: string } | undefined {
  const thrown = isDispatcherError(error, 'ACTION_FAILED') ? error.cause : undefined;
  const { status, expose, getStatus } = Object(thrown) as Partial<Record<string, unknown>>;
  const isIntended = expose === true || typeof getStatus === 'function';
  const isClientError =
    typeof status === 'number' && Number.isInteger(status) && status >= 400 && status < 500;
  return isIntended && isClientError ? { status, message: messageOf(thrown) } : undefined;
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): unknown {
  return (error as { code?: unknown } | null | undefined)?.code;
}

export function abortedBy(signal: AbortSignal): DispatcherError {
  return new DispatcherError('ABORTED', 'The caller aborted the call.', { cause: signal.reason });
}

export function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw abortedBy(signal);
}
