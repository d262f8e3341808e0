import { randomBytes } from 'node:crypto';
import { join } from 'node:path';

import { type DocumentRange, type Documents, idAt, type StoredDocument } from '../documents';
import { unreadable } from '../envelope';
import type { Guard } from '../outage';
import { createCell, deleteCell, readCell, removeRemains, swapCell, unlessDamaged } from './cell';
import { addMarker, namesIn, removeMarker } from './private-files';

/** An index entry that has matched nothing for this long was left by a killed process. */
const ABANDONED_MS = 60 * 60 * 1000;
const ENTRY_NAME = /^([\da-z-]+)\.((\d+)-[\da-f]+)$/;

interface Revision {
  /** The time and a nonce. */
  readonly name: string;
  readonly document: StoredDocument;
}

/**
 * A cell for each document, and an empty file `<index>/<position>.<revision>` for each of its places. Those are
 * added before the revision is written and removed after it is replaced, so a crash never leaves one too few.
 */
export class FileDocuments implements Documents {
  constructor(
    private readonly directory: string,
    private readonly guard: Guard,
  ) {}

  read(id: string): Promise<StoredDocument | undefined> {
    return this.guard(async () => (await this.#load(id))?.document);
  }

  replace(id: string, previous?: StoredDocument, document?: StoredDocument): Promise<boolean> {
    return this.guard(async () => {
      for (;;) {
        const current = await this.#load(id);
        if (current?.document.body !== previous?.body) return false;
        const next = document && { name: `${Date.now()}-${randomBytes(6).toString('hex')}`, document };
        await Promise.all(this.#entriesOf(next).map(addMarker));
        const isWritten = await this.#write(id, current, next);
        await Promise.all(this.#entriesOf(isWritten ? current : next).map(removeMarker));
        if (isWritten) return true;
      }
    });
  }

  list(index: string, { above, below, isDescending, limit }: DocumentRange): Promise<StoredDocument[]> {
    return this.guard(async () => {
      const folder = join(this.directory, 'document-index', index);
      const names = (await namesIn(folder)).sort();
      const found = new Map<string, StoredDocument>();
      for (const name of isDescending ? names.reverse() : names) {
        if (found.size === limit) break;
        const [, position, revision = '', writtenAt] = ENTRY_NAME.exec(name) ?? [];
        if (!position || position <= above || position >= below) continue;
        const id = idAt(position);
        const document = (await this.#load(id).catch(unlessDamaged))?.document;
        if (document?.positions[index] === position) found.set(id, document);
        else if (Number(writtenAt) < Date.now() - ABANDONED_MS) {
          await removeRemains(this.#cellOf(id), revision);
          await removeMarker(join(folder, name));
        }
      }
      return [...found.values()];
    });
  }

  async #write(id: string, current: Revision | undefined, next: Revision | undefined): Promise<boolean> {
    const cell = this.#cellOf(id);
    if (!next) return !current || deleteCell(cell, current.name);
    const content = { revision: next.name, text: JSON.stringify(next.document) };
    if (current) return swapCell(cell, current.name, content);
    if (await createCell(cell, content)) return true;
    // Unless a rival was first, what is in the way is left from a delete.
    await removeRemains(cell, next.name);
    return false;
  }

  async #load(id: string): Promise<Revision | undefined> {
    const content = await readCell(this.#cellOf(id));
    try {
      return content && { name: content.revision, document: JSON.parse(content.text) as StoredDocument };
    } catch {
      throw unreadable({ kind: 'document', id });
    }
  }

  #entriesOf(revision: Revision | undefined): string[] {
    if (!revision) return [];
    return Object.entries(revision.document.positions).map(([index, position]) =>
      join(this.directory, 'document-index', index, `${position}.${revision.name}`),
    );
  }

  #cellOf(id: string): string {
    return join(this.directory, 'documents', id);
  }
}
