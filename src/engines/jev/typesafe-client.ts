import { jevEnvironment } from '../../config/sections/engines';
import { DispatcherError } from '../../errors';
import { isRecord } from '../../extract/core/json';
import { callError, quotable, statusError, type StatusExplanation } from '../../net/failures';
import {
  type HttpCall,
  httpPolicy,
  type HttpPolicyOptions,
  type HttpReply,
  httpUrl,
} from '../../net/http-call';
import { countAt, dig, parseOrNothing, textAt } from '../../net/json';
import { post } from '../../net/post';
import type { SystemOneClient, SystemOneReply, SystemOneRequest } from './system-one';

export const DEFAULT_ENDPOINT = 'https://api.typesafe.ai/v1/systemone';
export const DEFAULT_MODEL = 'jev-latest';

const ADVICE_BY_STATUS = new Map([
  [401, 'Check TYPESAFE_API_KEY or typesafe.api-key.'],
  [403, 'Check TYPESAFE_API_KEY or typesafe.api-key.'],
  [
    400,
    'Check typesafe.model, typesafe.limits.max-questions, typesafe.limits.max-options and typesafe.limits.max-request-bytes.',
  ],
  [
    404,
    'Check typesafe.endpoint: it is the whole URL, and usually ends in /v1/systemone. TYPESAFE_BASE_URL ends before that.',
  ],
  [413, 'Shorten the input or the descriptions, or lower typesafe.limits.max-request-bytes.'],
]);

export interface TypesafeClientOptions extends HttpPolicyOptions {
  /** Defaults to `TYPESAFE_API_KEY`. Only the hosted service insists on one. */
  readonly apiKey?: string | undefined;
  /** The whole URL, with its path. Defaults to `/v1/systemone` under `TYPESAFE_BASE_URL`, or else the hosted service. */
  readonly endpoint?: string | undefined;
  /** Defaults to `TYPESAFE_DEFAULT_MODEL`, or else `jev-latest`. */
  readonly model?: string | undefined;
}

/** Calls TypeSafe's Jev, or any other System One server. */
export class TypesafeClient implements SystemOneClient {
  readonly endpoint: string;
  readonly model: string;
  /** Private, so that logging or serialising the client shows no key. */
  readonly #call: Omit<HttpCall, 'body'>;

  constructor(options: TypesafeClientOptions = {}) {
    const environment = jevEnvironment();
    const apiKey = (options.apiKey ?? environment.apiKey)?.trim();
    const endpoint = options.endpoint ?? environment.endpoint ?? DEFAULT_ENDPOINT;
    const url = httpUrl(endpoint, 'typesafe.endpoint (or TYPESAFE_BASE_URL)');
    this.endpoint = url.origin + url.pathname + url.search;
    this.model = options.model ?? environment.model ?? DEFAULT_MODEL;
    this.#call = {
      service: 'Jev',
      url,
      headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {},
      policy: httpPolicy(options),
      secret: apiKey,
    };
  }

  async ask(request: SystemOneRequest, signal?: AbortSignal): Promise<SystemOneReply> {
    if (!this.#call.secret && this.endpoint === DEFAULT_ENDPOINT) {
      throw new DispatcherError(
        'MISSING_API_KEY',
        'Jev needs an API key. Set TYPESAFE_API_KEY or typesafe.api-key, or set typesafe.provider=local to run without one.',
      );
    }
    const call = { ...this.#call, body: JSON.stringify({ model: this.model, ...request }), signal };
    const reply = await post(call);
    const body = parseOrNothing(reply.text);
    if (reply.status !== 200) throw statusError(call, reply, explain(reply, body));
    // Cloudflare wraps the reply in `result`.
    const result = dig(body, 'result') ?? body;
    const answers = dig(result, 'answers');
    if (!isRecord(answers)) {
      const problem = 'sent a reply without answers. Check that typesafe.endpoint is a System One server.';
      throw callError('UPSTREAM_INVALID_RESPONSE', call, problem);
    }
    const tokens = (kind: string): number => {
      const count = countAt(result, 'usage', kind) ?? 0;
      return Number.isSafeInteger(count) && count > 0 ? count : 0;
    };
    return {
      model: quotable(textAt(result, 'model') ?? '', call.secret) || this.model,
      answers,
      usage: { inputTokens: tokens('input_tokens'), outputTokens: tokens('output_tokens') },
    };
  }
}

function explain({ status, text, headers }: HttpReply, body: unknown): StatusExplanation {
  if (status === 403 && text.trimStart().startsWith('<')) {
    const advice =
      'A firewall in front of it blocked the request, as it may for input that holds a shell command.';
    return { code: 'UPSTREAM_BAD_REQUEST', advice };
  }
  const reason = reasonIn(dig(body, 'detail') ?? dig(body, 'error'));
  const requestId = headers['x-typesafe-request-id'];
  return {
    detail: [requestId && `request ${String(requestId)}`, reason].filter(Boolean).join(': '),
    advice: ADVICE_BY_STATUS.get(reason === 'max_tokens_exceeded' ? 413 : status),
  };
}

/** Takes only the messages, because the rest of a validation error repeats the user's words. */
function reasonIn(detail: unknown): string {
  if (Array.isArray(detail)) return detail.map((entry) => reasonIn(dig(entry, 'msg'))).join('; ');
  return textAt(detail) ?? textAt(detail, 'message') ?? textAt(detail, 'error_type') ?? '';
}
