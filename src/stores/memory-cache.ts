import { LRUCache } from 'lru-cache';

import type { Cache } from './cache';

const MAX_ENTRIES = 1024;
const MAX_BYTES = 16 * 1024 * 1024;

/** A cache for one process. The least recently used answer leaves first. A `ttlSeconds` of zero or less never expires. */
export function createMemoryCache({ ttlSeconds }: { readonly ttlSeconds: number }): Cache {
  const answers = new LRUCache<string, string>({
    max: MAX_ENTRIES,
    maxSize: MAX_BYTES,
    // Strings take up to two bytes for each UTF-16 unit, and a size may not be zero.
    sizeCalculation: (value, key) => 2 * (key.length + value.length) + 1,
    ttl: Math.max(0, Math.ceil(ttlSeconds * 1000)),
  });
  return {
    get: (key) => Promise.resolve(answers.get(key)),
    set: (key, value) => Promise.resolve(void answers.set(key, value)),
    close: () => Promise.resolve(answers.clear()),
  };
}
