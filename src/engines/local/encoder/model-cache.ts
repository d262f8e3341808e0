import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type ModelFiles, readModelFolder, TOKENIZER_PATH } from './model-files';

const FINGERPRINT_PATH = 'fingerprint';
const PARTIAL = '.partial';
/** A write takes a moment, so a partial file of this age belongs to a process that died. */
const ABANDONED_AFTER_MS = 10 * 60_000;

/** Nothing, unless the files are all there and are the ones that were stored. */
export async function readCachedModel(folder: string): Promise<ModelFiles | undefined> {
  try {
    const stored = await readFile(join(folder, FINGERPRINT_PATH), 'utf8');
    const files = await readModelFolder(folder);
    return files.fingerprint === stored ? files : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Needs no lock: each file appears whole, by a rename, and the fingerprint comes last. Two processes
 * store the same bytes, and an interrupted one leaves a cache that reads as empty.
 */
export async function storeModel(folder: string, files: ModelFiles): Promise<void> {
  await mkdir(folder, { recursive: true });
  await removeAbandonedFiles(folder);
  await replaceFile(join(folder, TOKENIZER_PATH), files.tokenizer);
  await replaceFile(join(folder, 'model.onnx'), files.graph);
  await replaceFile(join(folder, FINGERPRINT_PATH), files.fingerprint);
}

async function replaceFile(path: string, content: Uint8Array | string): Promise<void> {
  const partial = `${path}.${randomUUID()}${PARTIAL}`;
  try {
    await writeFile(partial, content);
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

async function removeAbandonedFiles(folder: string): Promise<void> {
  for (const name of (await readdir(folder)).filter((name) => name.endsWith(PARTIAL))) {
    // Another process may have renamed it since the listing.
    const status = await stat(join(folder, name)).catch(() => undefined);
    if (status && Date.now() - status.mtimeMs > ABANDONED_AFTER_MS)
      await rm(join(folder, name), { force: true });
  }
}
