import type { LRUCache } from 'lru-cache';

import type { Reading, ReadRequest } from '../engine';
import type { CacheEntry } from './upstream';

export interface Remembered {
  readonly reading: Reading;
  /** It stands only while the cache still holds all of these. */
  readonly sources: readonly CacheEntry[];
  readonly offer: ReadRequest['actions'];
}

const MAX_READINGS = 256;
const MINUTE_MS = 60_000;

/** Readings of sentences that keep coming, for which building the questions would be most of the work. */
export class ReadingMemo {
  #readings: LRUCache<string, Remembered> | undefined;

  find(request: ReadRequest): Remembered | undefined {
    const found = this.#readings?.get(keyOf(request));
    return found?.offer === request.actions ? found : undefined;
  }

  keep(request: ReadRequest, reading: Reading, sources: readonly CacheEntry[]): void {
    this.#readings ??= new (require('lru-cache') as typeof import('lru-cache')).LRUCache({
      max: MAX_READINGS,
    });
    this.#readings.set(keyOf(request), { reading, sources, offer: request.actions });
  }
}

/** A reading holds spans and not values, but the moment has a say in which spans are offered as dates. */
function keyOf({ input, conventions: { locale = '', now } }: ReadRequest): string {
  return `${locale} ${Math.floor(now.getTime() / MINUTE_MS)} ${input}`;
}
