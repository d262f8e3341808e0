/** Each conversation's state, sealed and expiring, for every instance that shares the store. */
import { randomUUID } from 'node:crypto';

import type { Caller } from '../actions/caller';
import { DispatcherError } from '../errors';
import { Collection, type Storage } from '../stores/collection';
import type { Earlier, State } from './state';

const MAX_ID_LENGTH = 255;
/** Beyond this, a principal's oldest conversation is forgotten. */
const MAX_PER_PRINCIPAL = 100;
/** How long a turn may take to hold its call, before another message goes ahead without it. */
const HOLDING_MS = 10_000;

export interface Address {
  readonly key: string;
  readonly owner: string;
}

export interface Stored extends State, Address {
  /** It changes with every move, and is empty before the first. */
  readonly turn: string;
  readonly expiresAt: number;
  /** The turn is still putting its call on the table. */
  readonly busyUntil?: number;
}

/** The right to change a conversation. Until it ends, the table is empty and other messages wait. */
export interface Turn {
  /** What `end` will store. At first that is the table as it was. */
  leaves: Partial<State>;
  /** Only the first call counts. */
  end(): Promise<void>;
}

/** An agent does not share its principal's conversations, so it cannot change what that person's yes means. */
export function addressOf(id: unknown, { principal, tenant, agent }: Caller): Address {
  if (typeof id !== 'string' || id.trim() === '' || id.length > MAX_ID_LENGTH)
    throw new DispatcherError(
      'INVALID_INPUT',
      `A conversation's id must be 1 to ${MAX_ID_LENGTH} characters.`,
    );
  if (principal === undefined)
    throw new DispatcherError(
      'INVALID_USAGE',
      'A conversation belongs to a principal, and the caller has none. Pass { principal }.',
    );
  const owner = JSON.stringify([tenant, principal, !!agent]);
  return { owner, key: JSON.stringify([owner, id]) };
}

export class ConversationStore {
  readonly #states: Collection<Stored>;

  constructor(
    private readonly storage: Storage,
    private readonly lifetimeMs: number,
  ) {
    this.#states = new Collection(storage, {
      name: 'conversation',
      expiresAt: ({ expiresAt }) => expiresAt,
      indexes: ({ owner, expiresAt }) => ({ [owner]: expiresAt }),
    });
  }

  async get(address: Address): Promise<Stored> {
    return (await this.#states.get(address.key)) ?? { ...address, turn: '', expiresAt: 0, earlier: [] };
  }

  /** Undefined where another message has moved since `state` was read. */
  async begin(state: Stored): Promise<Turn | undefined> {
    const begun = await this.#advance(state, {
      table: undefined,
      // The state may know of a call that was confirmed elsewhere, which the store does not yet.
      ...(!state.table && { earlier: state.earlier }),
      busyUntil: Date.now() + HOLDING_MS,
    });
    if (!begun) return undefined;
    const end = async (): Promise<void> => {
      // If it took too long and was overtaken, nobody knows which of two replies was shown last.
      if (!(await this.#advance(begun, turn.leaves))) await this.clear(state);
    };
    let ending: Promise<void> | undefined;
    const turn: Turn = { leaves: { table: state.table }, end: () => (ending ??= end()) };
    return turn;
  }

  /** Notes calls that ran, and takes the held call `id` off the table. A store that is away must not hide that they ran. */
  async remember(
    { key }: Address,
    extend: (earlier: State['earlier']) => Earlier[],
    id?: string,
  ): Promise<void> {
    await this.#states
      .update(key, (found) => {
        const table = found?.table?.id === id ? undefined : found?.table;
        return found && { ...found, table, earlier: extend(found.earlier), expiresAt: this.#expiryOf(table) };
      })
      .catch(() => this.storage.logger.warn('A call has run, but its conversation could not be told so.'));
  }

  /** With an `id`, only if that is what is on the table. */
  async clear({ key }: Address, id?: string): Promise<void> {
    await this.#states.update(key, (found) =>
      found?.table && (id ?? found.table.id) === found.table.id ? { ...found, table: undefined } : found,
    );
  }

  async forgetOldest({ owner }: Address): Promise<void> {
    try {
      const { cursor } = await this.#states.page(owner, { limit: MAX_PER_PRINCIPAL });
      if (!cursor) return;
      const surplus = await this.#states.page(owner, { cursor, limit: MAX_PER_PRINCIPAL });
      for (const { key } of surplus.values) await this.#states.update(key, () => undefined);
    } catch {
      // The turn has had its effect, and the next new conversation tries again.
    }
  }

  #expiryOf(table: State['table']): number {
    return Math.max(Date.now() + this.lifetimeMs, table?.heldUntil ?? 0);
  }

  async #advance(state: Stored, changes: Partial<Stored>): Promise<Stored | undefined> {
    const turn = randomUUID();
    const expiresAt = this.#expiryOf(changes.table);
    const stored = await this.#states.update(state.key, (found) =>
      found && found.turn !== state.turn
        ? found
        : { ...(found ?? state), busyUntil: undefined, ...changes, turn, expiresAt },
    );
    return stored.turn === turn ? stored : undefined;
  }
}
