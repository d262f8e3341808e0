import type { LRUCache } from 'lru-cache';

import type { Cache } from './cache';

const MAX_ENTRIES = 1024;
const MAX_BYTES = 16 * 1024 * 1024;

export interface MemoryCacheOptions {
  /** Zero or less never expires. */
  readonly ttlSeconds: number;
}

/** A cache for one process. The least recently used answer leaves first. */
export function createMemoryCache({ ttlSeconds }: MemoryCacheOptions): Cache {
  let answers: LRUCache<string, string> | undefined;
  const create = (): LRUCache<string, string> =>
    new (require('lru-cache') as typeof import('lru-cache')).LRUCache({
      max: MAX_ENTRIES,
      maxSize: MAX_BYTES,
      // Strings take up to two bytes for each UTF-16 unit, and a size may not be zero.
      sizeCalculation: (value, key) => 2 * (key.length + value.length) + 1,
      ttl: Math.max(0, Math.ceil(ttlSeconds * 1000)),
    });

  return {
    get: (key) => Promise.resolve(answers?.get(key)),
    set(key, value) {
      (answers ??= create()).set(key, value);
      return Promise.resolve();
    },
    close() {
      answers = undefined;
      return Promise.resolve();
    },
  };
}
