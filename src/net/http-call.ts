import { DispatcherError } from '../errors';

/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** How patient a call is. */
export interface HttpPolicy {
  readonly connectTimeoutMs: number;
  /** For one attempt's whole reply or, in a stream, for each next piece of it. */
  readonly readTimeoutMs: number;
  /** Attempts after the first. */
  readonly retryMax: number;
  /** The first wait between attempts. It doubles each time. */
  readonly retryBackoffMs: number;
  readonly maxReplyBytes: number;
}

const DEFAULT_POLICY: HttpPolicy = {
  connectTimeoutMs: 5000,
  readTimeoutMs: 30_000,
  retryMax: 3,
  retryBackoffMs: 1000,
  maxReplyBytes: 16 * 1024 * 1024,
};

export type HttpPolicyOptions = { readonly [Key in keyof HttpPolicy]?: number | undefined };

/** A POST of JSON. */
export interface HttpCall {
  /** Who answers, as the subject of a sentence: `Jev`, `The OpenAI server`. */
  readonly service: string;
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
  readonly policy: HttpPolicy;
  /** Removed from whatever a server or a socket says, before that reaches an error. */
  readonly secret?: string | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface HttpReply {
  readonly status: number;
  /** Names are in lower case. */
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly text: string;
}

/** Fills in the defaults. */
export function httpPolicy(options: HttpPolicyOptions): HttpPolicy {
  const setting = (key: keyof HttpPolicy, least: number): number => {
    const value = options[key] ?? DEFAULT_POLICY[key];
    if (value >= least) return value;
    throw new DispatcherError('INVALID_SETTINGS', `${key} must be a number of at least ${least}.`);
  };
  return {
    connectTimeoutMs: Math.min(setting('connectTimeoutMs', 1), LONGEST_TIMER_MS),
    readTimeoutMs: Math.min(setting('readTimeoutMs', 1), LONGEST_TIMER_MS),
    retryMax: setting('retryMax', 0),
    retryBackoffMs: setting('retryBackoffMs', 0),
    maxReplyBytes: setting('maxReplyBytes', 1),
  };
}

/** The message never quotes the address, which may hold a key. */
export function httpUrl(address: string, settingName: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new DispatcherError(
    'INVALID_SETTINGS',
    `${settingName} must be a URL that begins with http:// or https://.`,
  );
}
