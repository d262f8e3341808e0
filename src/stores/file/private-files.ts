import { mkdir, open, readdir, rmdir, unlink, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';

import { codeOf } from '../../errors';

export const FILE_MODE = 0o600;
const DIRECTORY_MODE = 0o700;

export async function makeDirectory(path: string): Promise<void> {
  await mkdir(path, { recursive: true, mode: DIRECTORY_MODE });
}

/** Whether the operation happened. It is false after one of the `expected` codes, which mean a lost race. */
export async function succeeds(operation: Promise<unknown>, ...expected: string[]): Promise<boolean> {
  try {
    await operation;
    return true;
  } catch (error) {
    if (expected.some((code) => code === codeOf(error))) return false;
    throw error;
  }
}

export async function unlessMissing<T>(operation: Promise<T>): Promise<T | undefined> {
  return (await succeeds(operation, 'ENOENT')) ? operation : undefined;
}

export async function namesIn(directory: string): Promise<string[]> {
  return (await unlessMissing(readdir(directory))) ?? [];
}

/** Makes a rename in the directory outlast a power cut. Windows cannot sync a directory. */
export async function syncDirectory(directory: string): Promise<void> {
  if (process.platform === 'win32') return;
  const handle = await unlessMissing(open(directory, 'r'));
  try {
    await handle?.sync();
  } finally {
    await handle?.close();
  }
}

/** Creates an empty file, whose name is all that it says. */
export async function addMarker(path: string): Promise<void> {
  // Another process removes the folder whenever it empties it.
  while (!(await succeeds(writeFile(path, '', { mode: FILE_MODE }), 'ENOENT'))) {
    await makeDirectory(dirname(dirname(path)));
    await succeeds(makeDirectory(dirname(path)), 'ENOENT');
  }
}

export async function removeMarker(path: string): Promise<void> {
  await unlessMissing(unlink(path));
  await removeIfEmpty(dirname(path));
}

export async function removeIfEmpty(directory: string): Promise<void> {
  await succeeds(rmdir(directory), 'ENOTEMPTY', 'EEXIST', 'ENOENT');
}
