/**
 * A cell is a text on disk that several processes can compare and swap without a lock, so that a killed
 * process blocks nobody. It is a folder with the text in `<revision>.json` and one empty `<revision>.head`.
 * A writer saves its text under a new revision and then renames the head. Only one rename of a given head
 * can succeed, and revisions are never reused.
 */
import { readFile, rename, rm, unlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

import { DispatcherError, isDispatcherError } from '../../errors';
import {
  FILE_MODE,
  makeDirectory,
  namesIn,
  removeIfEmpty,
  succeeds,
  syncDirectory,
  unlessMissing,
} from './private-files';

export interface Content {
  readonly revision: string;
  readonly text: string;
}

const HEAD = '.head';
const headOf = (cell: string, revision: string): string => join(cell, revision + HEAD);
const textOf = (cell: string, revision: string): string => join(cell, `${revision}.json`);
const draftOf = (cell: string, revision: string): string => `${cell}.${revision.slice(-8)}.draft`;

export async function readCell(cell: string): Promise<Content | undefined> {
  for (let vanished: string | undefined; ;) {
    const revision = (await namesIn(cell)).find((name) => name.endsWith(HEAD))?.slice(0, -HEAD.length);
    if (revision === undefined) return undefined;
    const text = await unlessMissing(readFile(textOf(cell, revision), 'utf8'));
    if (text !== undefined) return { revision, text };
    // A writer removes a text only after moving the head, so a head that stays has lost its text.
    if (revision === vanished) {
      const message = `${textOf(cell, revision)} is missing. Restore it, or delete its folder.`;
      throw new DispatcherError('RECORD_UNREADABLE', message);
    }
    vanished = revision;
  }
}

/** For a list, in which a damaged cell must not hide the others. */
export function unlessDamaged(error: unknown): undefined {
  if (!isDispatcherError(error, 'RECORD_UNREADABLE')) throw error;
}

/** False if the cell already exists. */
export async function createCell(cell: string, content: Content): Promise<boolean> {
  const draft = draftOf(cell, content.revision);
  let isCreated = false;
  try {
    await makeDirectory(draft);
    await writeText(draft, content);
    await writeFile(headOf(draft, content.revision), '', { mode: FILE_MODE });
    isCreated = await succeeds(rename(draft, cell), 'ENOTEMPTY', 'EEXIST');
    if (isCreated) await syncDirectory(dirname(cell));
    return isCreated;
  } finally {
    if (!isCreated) await rm(draft, { recursive: true, force: true });
  }
}

/** False if the cell is no longer at `revision`. */
export async function swapCell(cell: string, revision: string, next: Content): Promise<boolean> {
  let isSwapped = false;
  try {
    isSwapped =
      (await succeeds(writeText(cell, next), 'ENOENT')) &&
      (await succeeds(rename(headOf(cell, revision), headOf(cell, next.revision)), 'ENOENT'));
    if (isSwapped) await syncDirectory(cell);
    return isSwapped;
  } finally {
    await unlessMissing(unlink(textOf(cell, isSwapped ? revision : next.revision)));
    // This text may have kept a rival's delete from removing the folder.
    if (!isSwapped) await removeIfEmpty(cell);
  }
}

/** False if the cell is no longer at `revision`. */
export async function deleteCell(cell: string, revision: string): Promise<boolean> {
  if (!(await succeeds(unlink(headOf(cell, revision)), 'ENOENT'))) return false;
  await syncDirectory(cell);
  await removeIfHeadless(cell);
  return true;
}

/** Removes what a process left when it was killed while creating a cell at `revision`, or deleting it. */
export async function removeRemains(cell: string, revision: string): Promise<void> {
  await rm(draftOf(cell, revision), { recursive: true, force: true });
  await removeIfHeadless(cell);
}

function writeText(cell: string, { revision, text }: Content): Promise<void> {
  return writeFile(textOf(cell, revision), text, { mode: FILE_MODE, flush: true });
}

/** File by file, since a rival may create the cell anew at any moment, and its files have other names. */
async function removeIfHeadless(cell: string): Promise<void> {
  const names = await namesIn(cell);
  if (names.some((name) => name.endsWith(HEAD))) return;
  await Promise.all(names.map((name) => unlessMissing(unlink(join(cell, name)))));
  await removeIfEmpty(cell);
}
