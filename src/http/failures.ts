/** What a remote caller is told about a failure, and what goes only to the log. */
import { randomUUID } from 'node:crypto';
import type { OutgoingHttpHeaders } from 'node:http';

import type { Dispatcher } from '../dispatch/dispatcher';
import { type ErrorCode, explanationOf, isDispatcherError, messageOf } from '../errors';
import type { Reply } from './route';

const STATUSES = {
  INVALID_INPUT: 400,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  FOREIGN_HOST: 403,
  FOREIGN_ORIGIN: 403,
  NOT_FOUND: 404,
  METHOD_NOT_ALLOWED: 405,
  BODY_TOO_LARGE: 413,
  UNSUPPORTED_MEDIA_TYPE: 415,
  RATE_LIMITED: 429,
  KEYS_UNAVAILABLE: 503,
  SHUTTING_DOWN: 503,
} as const;

/** A request that is turned away before it reaches the dispatcher. Its message is meant for the caller. */
export class HttpError extends Error {
  override readonly name = 'HttpError';
  readonly status: number;

  constructor(
    readonly code: keyof typeof STATUSES,
    message: string,
    readonly headers?: OutgoingHttpHeaders,
  ) {
    super(message);
    this.status = STATUSES[code];
  }
}

export function invalidInput(message: string): HttpError {
  return new HttpError('INVALID_INPUT', message);
}

/** The caller can act on these, and their messages hold nothing of the server's. */
const EXPLAINED: Partial<Record<ErrorCode, number>> = {
  INVALID_INPUT: 400,
  INVALID_USAGE: 400,
  FORBIDDEN: 403,
  WRONG_PRINCIPAL: 403,
  UNKNOWN_ACTION: 404,
  PENDING_NOT_FOUND: 404,
  PENDING_CONFLICT: 409,
  NO_LONGER_ALLOWED: 409,
  IDEMPOTENCY_CONFLICT: 409,
  CONVERSATION_CONFLICT: 409,
  PENDING_EXPIRED: 410,
  IDEMPOTENCY_MISMATCH: 422,
  LIMIT_EXCEEDED: 429,
  ABORTED: 499,
  CONFIRMATION_UNAVAILABLE: 501,
  AUDIT_UNAVAILABLE: 501,
  OVERLOADED: 503,
};

const HEADERS: Partial<Record<string, OutgoingHttpHeaders>> = { OVERLOADED: { 'retry-after': '1' } };

const MODEL_FAILED = 'The model could not read the request, so nothing ran.';
const MODEL_AWAY = 'The model is not available, so nothing ran. Try again shortly.';

const WITHHELD: Partial<Record<ErrorCode, readonly [status: number, message: string]>> = {
  ACTION_FAILED: [500, 'The action failed, and may have taken effect in part.'],
  RECORD_UNREADABLE: [500, 'The held call cannot be read, so it did not run. Make the request again.'],
  UPSTREAM_AUTHENTICATION: [502, MODEL_FAILED],
  UPSTREAM_BILLING: [502, MODEL_FAILED],
  UPSTREAM_BAD_REQUEST: [502, MODEL_FAILED],
  UPSTREAM_INVALID_RESPONSE: [502, MODEL_FAILED],
  MISSING_API_KEY: [503, 'The server has no API key for its model, so nothing ran.'],
  UPSTREAM_RATE_LIMITED: [503, MODEL_AWAY],
  UPSTREAM_UNAVAILABLE: [503, MODEL_AWAY],
  ENCODER_UNAVAILABLE: [503, MODEL_AWAY],
  STORE_UNAVAILABLE: [503, 'The store is not available. Try again shortly.'],
  UPSTREAM_TIMEOUT: [504, MODEL_AWAY],
};

interface Failure {
  readonly status: number;
  readonly code: string;
  readonly message: string;
}

/** A failure as a remote caller may see it. What is withheld is logged, under a reference that both sides have. */
export function explainFailure(error: unknown, { settings, logger }: Dispatcher): Failure {
  if (error instanceof HttpError) return { status: error.status, code: error.code, message: error.message };
  const code = isDispatcherError(error) ? error.code : 'INTERNAL';
  const explained = EXPLAINED[code];
  if (explained) return { status: explained, code, message: messageOf(error) };

  const intended = explanationOf(error);
  if (intended) return { ...intended, code };

  const [status, summary] = WITHHELD[code] ?? [500, 'The server failed.'];
  const reference = randomUUID().slice(0, 8);
  // An action's message may quote its arguments.
  const isPrivate = code === 'ACTION_FAILED' && !settings.logArguments;
  const frames = code === 'INTERNAL' ? framesOf(error) : '';
  logger.error(
    `${code} (${reference}): ${isPrivate ? withoutMessage(error as Error) : messageOf(error) + frames}`,
  );
  const message = settings.http.exposeErrors
    ? messageOf(error)
    : `${summary} The server's log has the cause, under ${reference}.`;
  return { status, code, message };
}

export function failureReply(error: unknown, dispatcher: Dispatcher): Reply {
  const { status, code, message } = explainFailure(error, dispatcher);
  const headers = error instanceof HttpError ? error.headers : HEADERS[code];
  const { outcome, steps } = isDispatcherError(error) ? error : {};
  return { status, headers, json: { status: 'ERROR', code, message, outcome, steps } };
}

function withoutMessage({ message, cause: thrown }: Error): string {
  const action = message.split(' ', 1).join();
  const { name = 'a value' } = Object(thrown) as Partial<Error>;
  return `${action} threw ${name}${framesOf(thrown)}. typesafe.logging.log-arguments=true logs its message.`;
}

function framesOf(error: unknown): string {
  const { stack } = Object(error) as { stack?: unknown };
  const frames = String(stack)
    .replace(messageOf(error), '')
    .match(/(?<=^ {3}) at .+/gm);
  return frames?.slice(0, 3).join('') ?? '';
}
