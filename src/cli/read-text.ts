import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';

import { codeOf, DispatcherError, messageOf } from '../errors';

const REASONS: Partial<Record<string, string>> = {
  ENOENT: 'there is no such file',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text. Save it as UTF-8',
};

/** All of a file or of the piped text, without a byte order mark. */
export async function readText(source: string | Readable, maxBytes: number): Promise<string> {
  const isFile = typeof source === 'string';
  try {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of (isFile ? createReadStream(source) : source) as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > maxBytes) throw new Error(`it exceeds the limit of ${maxBytes} bytes`);
      chunks.push(Buffer.from(chunk));
    }
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  } catch (error) {
    const reason = REASONS[String(codeOf(error))] ?? messageOf(error);
    const message = `Cannot read ${isFile ? source : 'the piped text'}: ${reason}.`;
    throw new DispatcherError('INVALID_INPUT', message, { cause: error });
  }
}
