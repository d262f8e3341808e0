import { setTimeout as sleep } from 'node:timers/promises';

import { isDispatcherError, throwIfAborted } from '../errors';
import type { HttpCall, HttpReply } from './http-call';

const MAX_BACKOFF_MS = 30_000;
/** Nobody who has typed a sentence waits longer than this, whatever the server asks. */
const MAX_SERVER_DELAY_MS = 60_000;
/** Up to this share of a backoff is taken off at random, so that callers who failed together part ways. */
const JITTER = 0.25;

type Head = Pick<HttpReply, 'status' | 'headers'>;

/** Tries again after a lost connection, a timeout, 408, 429 or 5xx, and gives the last try's outcome. */
export async function withRetries<T extends Head>(call: HttpCall, attempt: () => Promise<T>): Promise<T> {
  const { retryMax, retryBackoffMs } = call.policy;
  for (let retries = 0; ; retries++) {
    let serverDelay: number | undefined;
    try {
      const reply = await attempt();
      if (retries >= retryMax || !isTransient(reply.status)) return reply;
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

function isTransient(status: number): boolean {
  return status === 408 || status === 429 || status >= 500;
}

/** `retry-after-ms`, or else `retry-after` in seconds or as a date. */
function delayAskedFor({ headers }: Head): number | undefined {
  const amount = (header: unknown): number => (/^\d+(?:\.\d+)?$/.test(String(header)) ? Number(header) : NaN);
  const retryAfter = String(headers['retry-after']);
  const untilDate = retryAfter.endsWith('GMT') ? Math.max(0, Date.parse(retryAfter) - Date.now()) : NaN;
  const delays = [amount(headers['retry-after-ms']), amount(retryAfter) * 1000, untilDate];
  return delays.find((delay) => delay <= MAX_SERVER_DELAY_MS);
}
