import { mkdir, open, readdir } from 'node:fs/promises';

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
