/**
 *     calls/ID/STATE.ENDS_AT.OWNER.NONCE.json, .head   a held call's body, and which revision counts
 *     index/STATE/OWNER/ENDS_AT.ID.NONCE               empty: it finds an owner's calls
 *     documents/ID/REVISION.json, .head                a document's id, body and positions
 *     document-index/INDEX/POSITION.REVISION           empty
 *     counters/REVISION.json, .head                    the totals
 */
import { randomBytes } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';

import { createCell, deleteCell, readCell, removeRemains, swapCell, unlessDamaged } from './file/cell';
import { addToCounterFile, readCounterFile } from './file/counter-file';
import { FileDocuments } from './file/file-documents';
import { FILE_MODE, makeDirectory } from './file/private-files';
import { type Entry, RecordIndex } from './file/record-index';
import { type Guard, guardFor } from './outage';
import { type CountBatch, latestFirst, type RecordState, type Store, type StoredRecord } from './store';

/** A store for the processes of one user on one machine, in a folder on a local file system that it creates. */
export function createFileStore({ directory }: { readonly directory: string }): Store {
  return new FileStore(resolve(directory));
}

/** How many records are open at once while listing. */
const READ_BATCH = 32;
/** A block of its own, since a full disk may still have room for a tiny file. */
const PROBE_BYTES = 4096;

class FileStore implements Store {
  readonly isLocal = true;
  readonly documents: FileDocuments;
  readonly #index: RecordIndex;
  readonly #guard: Guard;
  #lastAdmission: Promise<unknown> = Promise.resolve();

  constructor(private readonly directory: string) {
    this.#index = new RecordIndex(join(directory, 'index'));
    this.#guard = guardFor(
      `The folder ${directory}`,
      'Check typesafe.workflow.snapshot-dir, its permissions and the free space.',
    );
    this.documents = new FileDocuments(this.directory, this.#guard);
  }

  insert(record: StoredRecord, maxWaiting: number): Promise<boolean> {
    return this.#guard(async () => {
      const entry = newEntry(record);
      // One at a time, or a burst of calls would all count each other and all be refused.
      const admission = this.#lastAdmission.then(() => this.#admit(entry, maxWaiting));
      this.#lastAdmission = admission.catch(() => undefined);
      const content = { revision: revisionOf(entry), text: record.body };
      let isCreated = false;
      try {
        isCreated = (await admission) && (await createCell(this.#cellOf(record.id), content));
        return isCreated;
      } finally {
        // Left behind, it would count against its owner's limit.
        if (!isCreated) await this.#index.remove(entry);
      }
    });
  }

  read(id: string): Promise<StoredRecord | undefined> {
    return this.#guard(async () => (await this.#load(id))?.record);
  }

  replace(previous: StoredRecord, next: StoredRecord | undefined): Promise<boolean> {
    return this.#guard(async () => {
      // A renewed lease is a new revision with the same body, so a lost swap is not yet a lost race.
      for (;;) {
        const current = await this.#load(previous.id);
        if (current?.record.body !== previous.body) return false;
        if (await this.#swap(current.entry, next)) return true;
      }
    });
  }

  list(owner: string, state: RecordState, limit: number): Promise<StoredRecord[]> {
    return this.#guard(async () => {
      const entries = (await this.#index.ownedBy(owner, state)).sort(latestFirst);
      const ids = [...new Set(entries.map(({ id }) => id))];
      const records: StoredRecord[] = [];
      for (let start = 0; start < ids.length && records.length < limit; start += READ_BATCH) {
        const batch = ids.slice(start, start + READ_BATCH).map((id) => this.#load(id).catch(unlessDamaged));
        for (const loaded of await Promise.all(batch)) {
          if (loaded?.record.state === state) records.push(loaded.record);
        }
      }
      return records.slice(0, limit);
    });
  }

  /** Also clears away what killed processes left, since it is walking the index anyway. */
  expired(before: number, limit: number): Promise<StoredRecord[]> {
    return this.#guard(async () => {
      const records: StoredRecord[] = [];
      for (const state of ['running', 'waiting'] as const) {
        for (const entry of (await this.#index.endedBefore(before, state)).sort(latestFirst)) {
          if (records.length === limit) break;
          const current = await this.#load(entry.id).catch(unlessDamaged);
          if (!current) await removeRemains(this.#cellOf(entry.id), revisionOf(entry));
          if (current?.entry.nonce !== entry.nonce) await this.#index.remove(entry);
          else if (state === 'waiting') records.push(current.record);
        }
      }
      return records;
    });
  }

  addCounts({ counts }: CountBatch): Promise<void> {
    return this.#guard(() => addToCounterFile(join(this.directory, 'counters'), counts));
  }

  readCounts(): Promise<Map<string, number>> {
    return this.#guard(() => readCounterFile(join(this.directory, 'counters')));
  }

  ping(): Promise<void> {
    return this.#guard(async () => {
      const probe = this.#cellOf(`${randomBytes(6).toString('hex')}.probe`);
      await makeDirectory(dirname(probe));
      await writeFile(probe, randomBytes(PROBE_BYTES), { mode: FILE_MODE, flush: true }).finally(() =>
        rm(probe, { force: true }),
      );
    });
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  /** Adds first and counts afterwards, so that racing processes cannot pass the limit together. */
  async #admit(entry: Entry, maxWaiting: number): Promise<boolean> {
    await this.#index.add(entry);
    if (maxWaiting <= 0) return true;
    const now = Date.now();
    const waiting = await this.#index.ownedBy(entry.owner, 'waiting');
    if (waiting.filter(({ id, endsAt }) => id !== entry.id && endsAt >= now).length < maxWaiting) return true;
    // Before the next admission counts it.
    await this.#index.remove(entry);
    return false;
  }

  async #swap(current: Entry, next: StoredRecord | undefined): Promise<boolean> {
    const cell = this.#cellOf(current.id);
    if (!next) {
      const isDeleted = await deleteCell(cell, revisionOf(current));
      if (isDeleted) await this.#index.remove(current);
      return isDeleted;
    }
    const entry = newEntry(next);
    await this.#index.add(entry);
    const isSwapped = await swapCell(cell, revisionOf(current), {
      revision: revisionOf(entry),
      text: next.body,
    });
    await this.#index.remove(isSwapped ? current : entry);
    return isSwapped;
  }

  async #load(id: string): Promise<Loaded | undefined> {
    const content = await readCell(this.#cellOf(id));
    if (!content) return undefined;
    const [state, endsAt, owner = '', nonce = ''] = content.revision.split('.');
    const fields = { id, owner, state: state as RecordState, endsAt: Number(endsAt) };
    return { entry: { ...fields, nonce }, record: { ...fields, body: content.text } };
  }

  #cellOf(id: string): string {
    return join(this.directory, 'calls', id);
  }
}

interface Loaded {
  readonly entry: Entry;
  readonly record: StoredRecord;
}

function newEntry({ body, ...fields }: StoredRecord): Entry {
  return { ...fields, nonce: randomBytes(6).toString('hex') };
}

/** The revision's name carries the record's other fields, which leaves the file to the body alone. */
function revisionOf({ state, endsAt, owner, nonce }: Entry): string {
  return `${state}.${endsAt}.${owner}.${nonce}`;
}
