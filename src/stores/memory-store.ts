import { createMemoryDocuments } from './memory-documents';
import { addTo, latestFirst, type RecordState, type Store, type StoredRecord } from './store';

/** Beyond this many, the oldest finished calls are forgotten, so that a long-lived process stays flat. */
const MAX_FINISHED_RECORDS = 10_000;

/** A store for one process. Everything in it is lost when that process ends. */
export function createMemoryStore(): Store {
  const byId = new Map<string, StoredRecord>();
  const byOwner: Record<RecordState, Map<string, Set<StoredRecord>>> = {
    waiting: new Map(),
    running: new Map(),
    finished: new Map(),
  };
  const finished = new Set<StoredRecord>();
  const totals = new Map<string, number>();
  const ownedBy = (owner: string, state: RecordState): Set<StoredRecord> =>
    byOwner[state].get(owner) ?? new Set();

  function add(record: StoredRecord): void {
    byOwner[record.state].set(record.owner, ownedBy(record.owner, record.state).add(record));
    byId.set(record.id, record);
    if (record.state !== 'finished') return;
    const [oldest] = finished.add(record);
    if (oldest && finished.size > MAX_FINISHED_RECORDS) remove(oldest);
  }

  function remove(record: StoredRecord): void {
    const owned = ownedBy(record.owner, record.state);
    owned.delete(record);
    if (owned.size === 0) byOwner[record.state].delete(record.owner);
    byId.delete(record.id);
    finished.delete(record);
  }

  return {
    isLocal: true,
    documents: createMemoryDocuments(),
    insert(record, maxWaiting) {
      const now = Date.now();
      const waiting = ownedBy(record.owner, 'waiting');
      const mayBeFull = maxWaiting > 0 && waiting.size >= maxWaiting;
      const isFull = mayBeFull && [...waiting].filter(({ endsAt }) => endsAt >= now).length >= maxWaiting;
      if (isFull || byId.has(record.id)) return Promise.resolve(false);
      add(record);
      return Promise.resolve(true);
    },
    read: (id) => Promise.resolve(byId.get(id)),
    replace(previous, next) {
      const current = byId.get(previous.id);
      if (current?.body !== previous.body) return Promise.resolve(false);
      remove(current);
      if (next) add(next);
      return Promise.resolve(true);
    },
    list: (owner, state, limit) =>
      Promise.resolve([...ownedBy(owner, state)].reverse().sort(latestFirst).slice(0, limit)),
    expired(before, limit) {
      const waiting = [...byOwner.waiting.values()].flatMap((records) => [...records]);
      const expired = waiting.filter(({ endsAt }) => endsAt < before);
      return Promise.resolve(expired.sort(latestFirst).slice(0, limit));
    },
    addCounts: ({ counts }) => Promise.resolve(addTo(totals, counts)),
    readCounts: () => Promise.resolve(new Map(totals)),
    ping: () => Promise.resolve(),
    close: () => Promise.resolve(),
  };
}
