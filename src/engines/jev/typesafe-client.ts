import { DispatcherError } from '../../errors';
import { type HttpCall, httpPolicy, type HttpPolicyOptions, httpUrl } from '../../net/http-call';
import type { SystemOneClient, SystemOneReply, SystemOneRequest } from './system-one';

export const DEFAULT_ENDPOINT = 'https://api.typesafe.ai/v1/systemone';
export const DEFAULT_MODEL = 'jev-latest';

export interface TypesafeClientOptions extends HttpPolicyOptions {
  /** Defaults to `TYPESAFE_API_KEY`. Only the hosted service insists on one. */
  readonly apiKey?: string | undefined;
  /** The whole URL, with its path. */
  readonly endpoint?: string | undefined;
  readonly model?: string | undefined;
}

/** Calls TypeSafe's Jev, or any other System One server. */
export class TypesafeClient implements SystemOneClient {
  readonly endpoint: string;
  readonly model: string;
  /** Private, so that logging or serialising the client shows no key. */
  readonly #call: Omit<HttpCall, 'body'>;
  #send: typeof import('./send').send | undefined;

  constructor(options: TypesafeClientOptions = {}) {
    const apiKey = (options.apiKey ?? process.env.TYPESAFE_API_KEY)?.trim();
    const url = httpUrl(options.endpoint ?? DEFAULT_ENDPOINT, 'typesafe.endpoint');
    this.endpoint = url.origin + url.pathname + url.search;
    this.model = options.model ?? DEFAULT_MODEL;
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
    // Every user of the package loads this class, but only some ever ask.
    this.#send ??= (require('./send') as typeof import('./send')).send;
    return this.#send({ ...this.#call, signal }, this.model, request);
  }
}
