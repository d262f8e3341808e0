import { codeOf, DispatcherError, type ErrorCode, messageOf } from '../errors';
import type { HttpCall, HttpReply } from './http-call';
import { dig, parseOrNothing, textAt } from './json';

const MAX_QUOTE_LENGTH = 200;
/** OpenAI's and Anthropic's codes for an account that may spend no more. */
const SPEND_LIMIT_CODE = /^insufficient_quota$|spend_limit|usage_limit|credit_balance|billing/;
/** A run of a key that is too long to be chance. */
const KEY_PIECE_LENGTH = 6;
const PROXY_ADVICE = 'Check the user and password in HTTPS_PROXY or HTTP_PROXY.';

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
  /** The server's own words. */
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
  const [usualCode, usualAdvice] = meaningOf(isSpendLimit(reply.text) ? 402 : reply.status);
  const { code = usualCode, advice = usualAdvice, detail = '' } = given;
  const reason = code === 'UPSTREAM_AUTHENTICATION' ? withoutKeys(detail, call) : detail;
  const quote = reason && ` (${quotable(reason, call.secret)})`;
  return callError(code, call, `answered HTTP ${reply.status}${quote}. ${advice}`);
}

/** Providers answer it with 429, as if it were a rate limit. */
export function isSpendLimit(body: string): boolean {
  const error = dig(parseOrNothing(body), 'error');
  const codes = [textAt(error, 'code'), textAt(error, 'type'), textAt(error, 'details', 'error_code')];
  return codes.some((code) => SPEND_LIMIT_CODE.test(code ?? ''));
}

/** Servers quote a refused key whole, masked or by its ends, so each word with a piece of one goes. */
function withoutKeys(text: string, { secret, headers, url }: HttpCall): string {
  const named = [...Object.entries(headers), ...url.searchParams];
  const sent = named.filter(([name]) => /key|auth|token|secret/i.test(name)).map(([, value]) => value);
  const keys = [secret ?? '', ...sent].map((key) => key.replace(/^\w+ /, '')).filter(Boolean);
  const pieces = keys.flatMap((key) => [
    key.slice(-4),
    ...Array.from({ length: key.length - KEY_PIECE_LENGTH }, (_, at) => key.slice(at, at + KEY_PIECE_LENGTH)),
  ]);
  return text
    .slice(0, 10 * MAX_QUOTE_LENGTH)
    .replace(/\S+/g, (word) =>
      ['**', ...pieces].some((piece) => word.includes(piece)) ? '[redacted]' : word,
    );
}

function meaningOf(status: number): [code: ErrorCode, advice: string] {
  if (status === 401 || status === 403) return ['UPSTREAM_AUTHENTICATION', 'Check the API key.'];
  if (status === 402) return ['UPSTREAM_BILLING', "Check the account's credit and its spend limits."];
  if (status === 408 || status === 504) return ['UPSTREAM_TIMEOUT', 'Try again later.'];
  if (status === 429) return ['UPSTREAM_RATE_LIMITED', 'Send fewer requests, or try again later.'];
  if (status === 407) return ['INVALID_SETTINGS', PROXY_ADVICE];
  if (status === 409 || status >= 500) return ['UPSTREAM_UNAVAILABLE', 'Try again later.'];
  if (status < 400) return ['UPSTREAM_BAD_REQUEST', 'Redirects are not followed: use the final address.'];
  return ['UPSTREAM_BAD_REQUEST', "Check the endpoint, the model's name and the size of the request."];
}

/** The error for a call that got no whole reply. It has no `cause`, which could carry the request's headers. */
export function connectionError(call: HttpCall, error: unknown): DispatcherError {
  const code = codeOf(error);
  if (code === 'UND_ERR_CONNECT_TIMEOUT') {
    const problem = `accepted no connection within ${call.policy.connectTimeoutMs} ms. Check the endpoint, the network and any proxy.`;
    return callError('UPSTREAM_TIMEOUT', call, problem);
  }
  if (/^Proxy .*\(407\)/.test(messageOf(error)))
    return callError(
      'INVALID_SETTINGS',
      call,
      `was not called: the proxy answered HTTP 407. ${PROXY_ADVICE}`,
    );
  if (code === 'UND_ERR_INVALID_ARG') {
    const problem = 'was not called: the API key or another header holds a character that HTTP cannot carry.';
    return callError('INVALID_SETTINGS', call, problem);
  }
  const reason = quotable(messageOf(error) || String(code), call.secret);
  const problem = `could not be reached, or broke off (${reason}). Check the endpoint, the network and any proxy.`;
  return callError('UPSTREAM_UNAVAILABLE', call, problem);
}
