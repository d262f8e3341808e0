import { type Documents, EXPIRY_INDEX, idAt, placesOnlyIn, type StoredDocument } from './documents';

/**
 * Beyond this many, the oldest that expire leave early, so that a long-lived process stays flat. By age and not
 * by expiry, or a full audit would push out each new idempotency key.
 */
const MAX_DOCUMENTS = 100_000;

export function createMemoryDocuments(): Documents {
  const byId = new Map<string, StoredDocument>();
  /** Each index's positions, in order. */
  const indexes = new Map<string, string[]>();

  function write(id: string, next: StoredDocument | undefined): void {
    const previous = byId.get(id);
    for (const [index, position] of placesOnlyIn(previous, next)) {
      const positions = indexes.get(index) ?? [];
      positions.splice(countBelow(positions, position), 1);
      if (positions.length === 0) indexes.delete(index);
    }
    for (const [index, position] of placesOnlyIn(next, previous)) {
      const positions = indexes.get(index) ?? [];
      positions.splice(countBelow(positions, position), 0, position);
      indexes.set(index, positions);
    }
    if (next) byId.set(id, next);
    else byId.delete(id);
  }

  function dropOldest(): void {
    for (const { id, positions } of byId.values()) if (positions[EXPIRY_INDEX]) return write(id, undefined);
  }

  return {
    read: (id) => Promise.resolve(byId.get(id)),
    replace(id, previous, next) {
      if (byId.get(id)?.body !== previous?.body) return Promise.resolve(false);
      write(id, next);
      if (byId.size > MAX_DOCUMENTS) dropOldest();
      return Promise.resolve(true);
    },
    list(index, { above, below, isDescending, limit }) {
      const positions = indexes.get(index) ?? [];
      const [start, end] = [countBelow(positions, `${above}\0`), countBelow(positions, below)];
      const page = isDescending
        ? positions.slice(Math.max(start, end - limit), end).reverse()
        : positions.slice(start, Math.min(end, start + limit));
      return Promise.resolve(page.flatMap((position) => byId.get(idAt(position)) ?? []));
    },
  };
}

function countBelow(sorted: readonly string[], bound: string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] as string) < bound) low = middle + 1;
    else high = middle;
  }
  return low;
}
