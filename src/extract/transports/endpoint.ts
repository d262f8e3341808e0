import { callError, quotable } from '../../net/failures';
import { type HttpCall, httpPolicy, httpUrl } from '../../net/http-call';
import { dig, parseOrNothing, textAt } from '../../net/json';
import { isRecord } from '../core/json';
import type { StopReason } from '../core/report';

export interface EndpointOptions {
  readonly model: string;
  readonly apiKey?: string | undefined;
  readonly baseUrl?: string | undefined;
  /** Sent with every request, after the transport's own. */
  readonly headers?: Readonly<Record<string, string>> | undefined;
  /** Further fields of every request, such as `temperature`. */
  readonly body?: Readonly<Record<string, unknown>> | undefined;
  /** For a whole reply or, in a stream, for each piece of it. The default is two minutes. */
  readonly timeoutMs?: number | undefined;
  /** Repeats of a call that was rate limited or met an outage. The default is 2. They are not attempts. */
  readonly retryMax?: number | undefined;
}

export type CallMaker = (body: object, signal: AbortSignal | undefined) => HttpCall;

/** Checks the options now, and gives a function that builds each call. */
export function endpoint(
  {
    service,
    baseUrl,
    path,
    headers,
  }: { service: string; baseUrl: string; path: (base: string) => string; headers: Record<string, string> },
  options: EndpointOptions,
): CallMaker {
  const url = httpUrl(options.baseUrl ?? baseUrl, 'The base URL');
  url.pathname = path(url.pathname.replace(/\/+$/, ''));
  const policy = httpPolicy({
    readTimeoutMs: options.timeoutMs ?? 120_000,
    retryMax: options.retryMax ?? 2,
    retryBackoffMs: 500,
  });
  const own = Object.entries(options.headers ?? {}).map(
    ([name, value]) => [name.toLowerCase(), value] as const,
  );
  const authorization: Record<string, string> = options.apiKey
    ? { authorization: `Bearer ${options.apiKey}` }
    : {};
  return (body, signal) => ({
    service,
    url,
    headers: { 'content-type': 'application/json', ...authorization, ...headers, ...Object.fromEntries(own) },
    body: JSON.stringify({ model: options.model, ...body, ...options.body }),
    policy,
    secret: options.apiKey,
    signal,
  });
}

/** The body of a success, or of one event. Both can still carry an error, after HTTP 200. */
export function readPayload(call: HttpCall, text: string): Record<string, unknown> {
  const payload = parseOrNothing(text);
  if (!isRecord(payload)) throw unexpectedReply(call);
  const error = payload.error ?? dig(payload, 'x_groq', 'error');
  if (error === undefined || error === null) return payload;
  const reason = quotable(textAt(error, 'message') ?? JSON.stringify(error), call.secret);
  throw callError('UPSTREAM_UNAVAILABLE', call, `failed during its reply (${reason}). Try again later.`);
}

export function unexpectedReply(call: HttpCall): Error {
  return callError(
    'UPSTREAM_INVALID_RESPONSE',
    call,
    'sent something that is not a chat reply. Check the base URL.',
  );
}

/** The text of content that is a string, or a list of blocks among which thinking may come first. */
export function textOfContent(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === 'string' ? content : '';
  return content
    .map((block) => (textAt(block, 'type') === 'text' ? (textAt(block, 'text') ?? '') : ''))
    .join('');
}

const STOP_REASONS: Record<Exclude<StopReason, 'failed'>, string[]> = {
  complete: ['stop', 'end_turn', 'stop_sequence', 'eos', 'eos_token', 'completed', 'complete'],
  truncated: [
    'length',
    'max_tokens',
    'model_length',
    'model_context_window_exceeded',
    'pause_turn',
    'incomplete',
  ],
  refused: ['refusal', 'content_filter', 'content_filtered', 'safety'],
};

/** Providers add reasons over time, and a reply that ended for an unknown one is not trusted. */
export function stopReason(name: string): StopReason {
  const known = Object.entries(STOP_REASONS).find(([, names]) => names.includes(name.toLowerCase()));
  return (known?.[0] ?? 'failed') as StopReason;
}
