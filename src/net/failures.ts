import { codeOf, DispatcherError, type ErrorCode, messageOf } from '../errors';
import type { HttpCall, HttpReply } from './http-call';

const MAX_QUOTE_LENGTH = 200;

/** An error about a call, which says who was called and where, without the URL's credentials or query. */
export function callError(code: ErrorCode, { service, url }: HttpCall, problem: string): DispatcherError {
  return new DispatcherError(code, `${service} at ${url.origin}${url.pathname} ${problem}`);
}

/** Someone else's text, made fit for a message: no secret, no control characters, and short. */
export function quotable(text: string, secret: string | undefined): string {
  const plain = (secret ? text.replaceAll(secret, '[redacted]') : text).replace(/[\s\p{C}]+/gu, ' ').trim();
  return plain.length > MAX_QUOTE_LENGTH ? `${plain.slice(0, MAX_QUOTE_LENGTH)}…` : plain;
}

export interface StatusExplanation {
  /** The server's own words. They are never shown for a refused key, part of which servers quote. */
  readonly detail?: string | undefined;
  /** Replaces the usual next step for this status. */
  readonly advice?: string | undefined;
  /** Replaces the usual code for this status. */
  readonly code?: ErrorCode | undefined;
}

/** The error for a reply that is not a success. */
export function statusError(
  call: HttpCall,
  reply: HttpReply,
  given: StatusExplanation = {},
): DispatcherError {
  const [usualCode, usualAdvice] = meaningOf(reply.status);
  const { code = usualCode, advice = usualAdvice, detail } = given;
  const quote = detail && code !== 'UPSTREAM_AUTHENTICATION' ? ` (${quotable(detail, call.secret)})` : '';
  return callError(code, call, `answered HTTP ${reply.status}${quote}. ${advice}`);
}

function meaningOf(status: number): [code: ErrorCode, advice: string] {
  if (status === 401 || status === 403) return ['UPSTREAM_AUTHENTICATION', 'Check the API key.'];
  if (status === 402) return ['UPSTREAM_BILLING', "Check the account's credit."];
  if (status === 408 || status === 504) return ['UPSTREAM_TIMEOUT', 'Try again later.'];
  if (status === 429) return ['UPSTREAM_RATE_LIMITED', 'Send fewer requests, or try again later.'];
  if (status >= 500) return ['UPSTREAM_UNAVAILABLE', 'Try again later.'];
  if (status < 400) return ['UPSTREAM_BAD_REQUEST', 'Redirects are not followed: use the final address.'];
  return ['UPSTREAM_BAD_REQUEST', "Check the endpoint, the model's name and the size of the request."];
}

/** The error for a call that got no whole reply. It has no `cause`, which could carry the request's headers. */
export function connectionError(call: HttpCall, error: unknown): DispatcherError {
  const code = codeOf(error);
  if (code === 'UND_ERR_CONNECT_TIMEOUT') {
    const problem = `accepted no connection within ${call.policy.connectTimeoutMs} ms. Check the endpoint and the network.`;
    return callError('UPSTREAM_TIMEOUT', call, problem);
  }
  if (code === 'UND_ERR_INVALID_ARG') {
    const problem = 'was not called: the API key or another header holds a character that HTTP cannot carry.';
    return callError('INVALID_SETTINGS', call, problem);
  }
  const reason = quotable(messageOf(error) || String(code), call.secret);
  const problem = `could not be reached, or broke off (${reason}). Check the endpoint and the network.`;
  return callError('UPSTREAM_UNAVAILABLE', call, problem);
}
