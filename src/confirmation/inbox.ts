import { messageOf } from '../errors';
import { Collection, type Page, type Storage } from '../stores/collection';
import type { HeldCall } from './held-call';
import type { Person } from './standing';

/** No hold takes this long, so a pointer that is older and has no call never will. */
const ORPHANED_MS = 5 * 60 * 1000;

export interface Pointer extends Pick<HeldCall, 'id' | 'tenant' | 'createdAt' | 'expiresAt'> {
  readonly groups: readonly string[];
  readonly writtenAt: number;
}

/**
 * Finds waiting calls by tenant and group. A pointer is written before its call and removed after it, so a crash
 * never leaves one too few. It proves nothing: the call's own record says who may decide it.
 */
export class Inbox {
  readonly #pointers: Collection<Pointer>;
  readonly #removals = new Set<Promise<unknown>>();

  constructor(private readonly storage: Storage) {
    this.#pointers = new Collection(storage, {
      name: 'inbox',
      expiresAt: ({ expiresAt }) => expiresAt,
      indexes: ({ tenant, groups, createdAt }) =>
        Object.fromEntries(groups.map((group) => [indexOf(tenant, group), createdAt])),
    });
  }

  async add({ id, tenant, createdAt, expiresAt, approvers }: HeldCall): Promise<void> {
    if (!approvers) return;
    await this.#pointers.update(id, (earlier) => {
      const groups = [...new Set([...(earlier?.groups ?? []), ...approvers.map(({ by }) => by)])];
      return { id, tenant, createdAt, expiresAt, groups, writtenAt: Date.now() };
    });
  }

  /** It never fails, since a later listing can do it. */
  async remove(id: string): Promise<void> {
    await this.#pointers
      .update(id, () => undefined)
      .catch((error: unknown) =>
        this.storage.logger.debug(`A pointer to ${id} is left. ${messageOf(error)}`),
      );
  }

  removeSoon(id: string): void {
    const removal: Promise<unknown> = this.remove(id).then(() => this.#removals.delete(removal));
    this.#removals.add(removal);
  }

  async close(): Promise<void> {
    await Promise.all(this.#removals);
  }

  /** Newest first. */
  page({ tenant, groups = [] }: Person, limit: number, cursor: string | undefined): Promise<Page<Pointer>> {
    const indexes = groups.map((group) => indexOf(tenant, group));
    return this.#pointers.page(indexes, { limit, cursor });
  }
}

export function isOrphaned({ writtenAt }: Pointer): boolean {
  return Date.now() > writtenAt + ORPHANED_MS;
}

function indexOf(tenant: string | undefined, group: string): string {
  return JSON.stringify([tenant, group]);
}
