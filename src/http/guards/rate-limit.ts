import { LRUCache } from 'lru-cache';

import { RATE_LIMIT } from '../../config/sections/http';
import { HttpError } from '../http-error';

const MINUTE_MS = 60_000;
/** Beyond this the quietest caller is forgotten, which only refills its allowance. */
const REMEMBERED_CALLERS = 20_000;

/** A token bucket for each caller, in this process: a minute's allowance at once, then evenly. */
export function createRateLimit(perMinute: number): (caller: string) => void {
  if (perMinute === 0) return () => undefined;
  const buckets = new LRUCache<string, { tokens: number; at: number }>({ max: REMEMBERED_CALLERS });

  return (caller) => {
    const now = Date.now();
    let bucket = buckets.get(caller);
    if (!bucket) buckets.set(caller, (bucket = { tokens: perMinute, at: now }));
    bucket.tokens = Math.min(
      perMinute,
      bucket.tokens + (Math.max(0, now - bucket.at) * perMinute) / MINUTE_MS,
    );
    bucket.at = now;
    if (bucket.tokens < 1) {
      const seconds = Math.ceil(((1 - bucket.tokens) * 60) / perMinute);
      const message = `The limit is ${perMinute} requests a minute (${RATE_LIMIT}). Try again in ${seconds} s.`;
      throw new HttpError('RATE_LIMITED', message, { 'retry-after': String(seconds) });
    }
    bucket.tokens--;
  };
}
