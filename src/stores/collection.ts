import { DispatcherError } from '../errors';
import type { Logger } from '../logger';
import { type Documents, EXPIRY_INDEX, positionOf, removeExpired, type StoredDocument } from './documents';
import { decodeReadable, digestOf, unreadable, unwrap, wrap } from './envelope';
import type { Sealer } from './sealer';
import type { Store } from './store';

/** Writers clear away a few expired documents as they go, so that none pile up where no timer runs. */
const TIDY_BATCH = 20;
const TIDY_INTERVAL_MS = 60_000;

export interface Storage {
  readonly store: Store;
  readonly sealer?: Sealer | undefined;
  readonly logger: Logger;
}

export interface Layout<Value> {
  /** Lower-case letters and hyphens. It is part of the stored format. */
  readonly name: string;
  /** Epoch ms, after which the value counts as absent. Default: never. */
  readonly expiresAt?: (value: Value) => number;
  /** The indexes that list the value, each with a whole number to order by, such as a time. Their names are stored as digests. */
  readonly indexes?: (value: Value) => Readonly<Record<string, number>>;
}

export interface PageQuery {
  /** The least and the greatest rank, both included. */
  readonly min?: number;
  readonly max?: number;
  /** Default: the greatest rank comes first. */
  readonly isAscending?: boolean;
  readonly cursor?: string;
  readonly limit: number;
}

export interface Page<Value> {
  /** Fewer than the limit, where some have expired or cannot be read. */
  readonly values: Value[];
  /** Absent on the last page. */
  readonly cursor?: string;
}

/** JSON values by key, for every instance that shares the store: sealed, expiring, indexed, and changed atomically. */
export class Collection<Value> {
  #tidyAt = 0;

  constructor(
    private readonly storage: Storage,
    private readonly layout: Layout<Value>,
  ) {}

  async get(key: string): Promise<Value | undefined> {
    return this.#decode(await this.#documents.read(this.#nameOf(key)));
  }

  /**
   * Stores what `change` makes of the present value, and resolves with that. Undefined deletes, and the same
   * value writes nothing. After a lost race `change` is asked again, so it should have no other effect.
   */
  async update<Next extends Value | undefined>(
    key: string,
    change: (value: Value | undefined) => Next,
  ): Promise<Next> {
    await this.#tidy();
    const id = this.#nameOf(key);
    for (;;) {
      const stored = await this.#documents.read(id);
      const value = this.#decode(stored);
      const next = change(value);
      if (next === value) return next;
      if (await this.#documents.replace(id, stored, next === undefined ? undefined : this.#encode(id, next)))
        return next;
    }
  }

  /**
   * Its cost depends on the limit, and on a server not on how many values there are. Several indexes are read as
   * one, so they must give a value the same rank.
   */
  async page(indexes: string | readonly string[], query: PageQuery): Promise<Page<Value>> {
    const { min = 0, max = Infinity, isAscending = false, cursor, limit } = query;
    if (cursor !== undefined && !/^\d+-[\da-z-]+$/.test(cursor))
      throw new DispatcherError('INVALID_INPUT', 'The cursor is not one that an earlier page gave.');
    let [above, below] = [positionOf(min), positionOf(max + 1)];
    if (cursor && isAscending && cursor > above) above = cursor;
    if (cursor && !isAscending && cursor < below) below = cursor;

    const range = { above, below, isDescending: !isAscending, limit: limit + 1 };
    const byPosition = new Map<string, StoredDocument>();
    const names = [indexes].flat().map((index) => this.#nameOf(index));
    await Promise.all(
      names.map(async (name) => {
        for (const stored of await this.#documents.list(name, range))
          byPosition.set(stored.positions[name] ?? '', stored);
      }),
    );
    const found = [...byPosition].sort(([a], [b]) => (a < b === isAscending ? -1 : 1));
    const values = decodeReadable(
      found.slice(0, limit),
      ([, stored]) => this.#decode(stored),
      this.storage.logger,
    );
    return {
      values: values.filter((value) => value !== undefined),
      ...(found.length > limit && { cursor: found[limit - 1]?.[0] }),
    };
  }

  get #documents(): Documents {
    const { documents } = this.storage.store;
    if (documents) return documents;
    const message = `This needs a store with \`documents\`, to keep its ${this.layout.name} records. See docs/stores.md.`;
    throw new DispatcherError('INVALID_SETTINGS', message);
  }

  async #tidy(): Promise<void> {
    if (Date.now() < this.#tidyAt) return;
    this.#tidyAt = Date.now() + TIDY_INTERVAL_MS;
    if (await removeExpired(this.#documents, TIDY_BATCH)) this.#tidyAt = 0;
  }

  #nameOf(key: string): string {
    return `${this.layout.name}-${digestOf(key)}`;
  }

  #encode(id: string, value: Value): StoredDocument {
    const { expiresAt, indexes } = this.layout;
    const positions: Record<string, string> = expiresAt
      ? { [EXPIRY_INDEX]: positionOf(expiresAt(value), id) }
      : {};
    for (const [index, rank] of Object.entries(indexes?.(value) ?? {}))
      positions[this.#nameOf(index)] = positionOf(rank, id);
    return { id, positions, body: wrap({ value }, { kind: 'document', id }, this.storage.sealer) };
  }

  #decode(stored: StoredDocument | undefined): Value | undefined {
    if (!stored) return undefined;
    const subject = { kind: 'document', id: stored.id } as const;
    const { value } = unwrap(stored.body, subject, this.storage.sealer) as { value?: Value };
    if (value === undefined) throw unreadable(subject);
    return Date.now() < (this.layout.expiresAt?.(value) ?? Infinity) ? value : undefined;
  }
}
