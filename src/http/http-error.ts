import type { OutgoingHttpHeaders } from 'node:http';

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
