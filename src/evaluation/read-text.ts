import { readFile, stat } from 'node:fs/promises';

import { DispatcherError, messageOf } from '../errors';

const MAX_FILE_BYTES = 50_000_000;

export async function readText(file: string): Promise<string> {
  try {
    const { size } = await stat(file);
    if (size > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES / 1e6} MB`);
    const bytes = await readFile(file);
    // Excel's "Unicode Text" is UTF-16, whose byte-order mark begins with a byte that UTF-8 never has.
    return new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes);
  } catch (error) {
    throw new DispatcherError('INVALID_INPUT', `${file} cannot be read: ${messageOf(error)}.`, {
      cause: error,
    });
  }
}
