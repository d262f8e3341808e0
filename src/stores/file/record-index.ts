import { join } from 'node:path';

import type { RecordState, StoredRecord } from '../store';
import { addMarker, namesIn, removeMarker } from './private-files';

/** One revision of a record. `nonce` tells it from a rival's that was written in the same millisecond. */
export interface Entry extends Omit<StoredRecord, 'body'> {
  readonly nonce: string;
}

const ENTRY_NAME = /^(\d+)\.([\da-f-]{36})\.([\da-f]+)$/;
const OWNER_NAME = /^[\da-f]+$/;

/**
 * Empty files named `<state>/<owner>/<endsAt>.<id>.<nonce>`, which find an owner's records without opening
 * anyone else's. An entry is added before its revision is written and removed after that is replaced, so a
 * crash can leave one too many but never one too few.
 */
export class RecordIndex {
  constructor(private readonly directory: string) {}

  add(entry: Entry): Promise<void> {
    return addMarker(this.#pathOf(entry));
  }

  remove(entry: Entry): Promise<void> {
    return removeMarker(this.#pathOf(entry));
  }

  async ownedBy(owner: string, state: RecordState): Promise<Entry[]> {
    return (await namesIn(join(this.directory, state, owner))).flatMap((name) => {
      const [, endsAt, id, nonce] = ENTRY_NAME.exec(name) ?? [];
      return id && nonce ? { id, owner, state, endsAt: Number(endsAt), nonce } : [];
    });
  }

  async endedBefore(before: number, state: RecordState): Promise<Entry[]> {
    const owners = (await namesIn(join(this.directory, state))).filter((name) => OWNER_NAME.test(name));
    const entries = await Promise.all(owners.map((owner) => this.ownedBy(owner, state)));
    return entries.flat().filter(({ endsAt }) => endsAt < before);
  }

  #pathOf({ state, owner, endsAt, id, nonce }: Entry): string {
    return join(this.directory, state, owner, `${endsAt}.${id}.${nonce}`);
  }
}
