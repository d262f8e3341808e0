import { DispatcherError } from '../errors';
import type { Terminal } from './terminal';

/** All of the piped text, without a byte order mark. */
export async function readStdin({ stdin }: Terminal, maxBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes)
      throw new DispatcherError('INVALID_INPUT', `The piped text exceeds the limit of ${maxBytes} bytes.`);
    chunks.push(Buffer.from(chunk));
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  } catch (error) {
    throw new DispatcherError('INVALID_INPUT', 'The piped text is not UTF-8. Save it as UTF-8.', {
      cause: error,
    });
  }
}
