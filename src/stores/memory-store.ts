import { addTo } from './counts';
import { type CountBatch, latestFirst, type RecordState, type Store, type StoredRecord } from './store';

/** Beyond this many, the oldest finished calls are forgotten, so that a long-lived process stays flat. */
const MAX_FINISHED_RECORDS = 10_000;

/** A store for one process. Everything in it is lost when that process ends. */
export function createMemoryStore(): Store {
  return new MemoryStore();
}

class MemoryStore implements Store {
  readonly #records = new Map<string, StoredRecord>();
  readonly #byOwner: Record<RecordState, Map<string, Set<StoredRecord>>> = {
    waiting: new Map(),
    running: new Map(),
    finished: new Map(),
  };
  readonly #finished = new Set<StoredRecord>();
  readonly #counts = new Map<string, number>();

  insert(record: StoredRecord, maxWaiting: number): Promise<boolean> {
    const now = Date.now();
    const waiting = this.#byOwner.waiting.get(record.owner) ?? new Set();
    const mayBeFull = maxWaiting > 0 && waiting.size >= maxWaiting;
    const isFull = mayBeFull && [...waiting].filter(({ endsAt }) => endsAt >= now).length >= maxWaiting;
    if (isFull || this.#records.has(record.id)) return Promise.resolve(false);
    this.#add(record);
    return Promise.resolve(true);
  }

  read(id: string): Promise<StoredRecord | undefined> {
    return Promise.resolve(this.#records.get(id));
  }

  replace(previous: StoredRecord, next: StoredRecord | undefined): Promise<boolean> {
    const current = this.#records.get(previous.id);
    if (current?.body !== previous.body) return Promise.resolve(false);
    this.#remove(current);
    if (next) this.#add(next);
    return Promise.resolve(true);
  }

  list(owner: string, state: RecordState, limit: number): Promise<StoredRecord[]> {
    const owned = [...(this.#byOwner[state].get(owner) ?? [])];
    return Promise.resolve(owned.reverse().sort(latestFirst).slice(0, limit));
  }

  expired(before: number, limit: number): Promise<StoredRecord[]> {
    const waiting = [...this.#byOwner.waiting.values()].flatMap((records) => [...records]);
    const expired = waiting.filter(({ endsAt }) => endsAt < before);
    return Promise.resolve(expired.sort(latestFirst).slice(0, limit));
  }

  addCounts({ counts }: CountBatch): Promise<void> {
    addTo(this.#counts, counts);
    return Promise.resolve();
  }

  readCounts(): Promise<Map<string, number>> {
    return Promise.resolve(new Map(this.#counts));
  }

  ping(): Promise<void> {
    return Promise.resolve();
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  #add(record: StoredRecord): void {
    const owners = this.#byOwner[record.state];
    owners.set(record.owner, (owners.get(record.owner) ?? new Set<StoredRecord>()).add(record));
    this.#records.set(record.id, record);
    if (record.state !== 'finished') return;
    const [oldest] = this.#finished.add(record);
    if (oldest && this.#finished.size > MAX_FINISHED_RECORDS) this.#remove(oldest);
  }

  #remove(record: StoredRecord): void {
    const owners = this.#byOwner[record.state];
    const owned = owners.get(record.owner);
    owned?.delete(record);
    if (owned?.size === 0) owners.delete(record.owner);
    this.#records.delete(record.id);
    this.#finished.delete(record);
  }
}
