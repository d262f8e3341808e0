import { decodeReply, type Schema } from 'tinystruct-typesafe/extract';

export async function all(stream: AsyncIterable<unknown>) {
  const seen = [];
  for await (const element of stream) seen.push(element);
  return seen;
}

/** The value that a reply gives, or else its errors as lines. */
export async function outcome(schema: Schema, raw: string) {
  const decoded = await decodeReply(schema, raw);
  return decoded.ok ? decoded.value : decoded.errors.map(({ path, message }) => `${path}: ${message}`);
}
