import { setTimeout as sleep } from 'node:timers/promises';

import { isDispatcherError, throwIfAborted } from '../errors';
import { isSpendLimit } from './failures';
import type { HttpCall, HttpPolicy, HttpReply } from './http-call';

const MAX_BACKOFF_MS = 30_000;
/** Nobody who has typed a sentence waits longer than this, whatever the server asks. */
const MAX_SERVER_DELAY_MS = 60_000;
/** Up to this share of a backoff is taken off at random, so that callers who failed together part ways. */
const JITTER = 0.25;

type Head = Pick<HttpReply, 'status' | 'headers'> & { readonly text?: string };
type Call = Pick<HttpCall, 'signal'> & { readonly policy: Pick<HttpPolicy, 'retryMax' | 'retryBackoffMs'> };

/** Tries again after a lost connection, a timeout or a passing failure, and gives the last try's outcome. */
export async function withRetries<T extends Head>(call: Call, attempt: () => Promise<T>): Promise<T> {
  const { retryMax, retryBackoffMs } = call.policy;
  for (let retries = 0; ; retries++) {
    let serverDelay: number | undefined;
    try {
      const reply = await attempt();
      if (retries >= retryMax || !isTransient(reply)) return reply;
      serverDelay = delayAskedFor(reply);
    } catch (error) {
      const mayPass =
        isDispatcherError(error, 'UPSTREAM_UNAVAILABLE') || isDispatcherError(error, 'UPSTREAM_TIMEOUT');
      if (retries >= retryMax || !mayPass) throw error;
    }
    const backoff = Math.min(retryBackoffMs * 2 ** retries, MAX_BACKOFF_MS) * (1 - JITTER * Math.random());
    await sleep(serverDelay ?? backoff, undefined, { signal: call.signal }).catch(() =>
      throwIfAborted(call.signal),
    );
  }
}

/** As the OpenAI and Anthropic SDKs have it, but that they also retry a spend limit, which never helps. */
function isTransient({ status, headers, text = '' }: Head): boolean {
  if (status < 400 || isSpendLimit(text)) return false;
  const advice = headers['x-should-retry'];
  if (advice === 'true' || advice === 'false') return advice === 'true';
  return status === 408 || status === 409 || status === 429 || status >= 500;
}

/** `retry-after-ms`, or `retry-after` in seconds or as a date, or the reset time of a spent `RateLimit`. */
function delayAskedFor({ status, headers }: Head): number | undefined {
  const reset = status === 429 && /;\s*t=(\d+)/.exec(String(headers.ratelimit))?.[1];
  const amount = (header: unknown): number => (/^\d+(?:\.\d+)?$/.test(String(header)) ? Number(header) : NaN);
  const retryAfter = String(headers['retry-after']);
  const untilDate = retryAfter.endsWith('GMT') ? Math.max(0, Date.parse(retryAfter) - Date.now()) : NaN;
  const delays = [
    amount(headers['retry-after-ms']),
    amount(retryAfter) * 1000,
    untilDate,
    amount(reset) * 1000,
  ];
  return delays.find((delay) => delay <= MAX_SERVER_DELAY_MS);
}
