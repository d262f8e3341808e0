/** How a value is written as a body: with the format's version, and sealed where there is a key. */
import { createHash } from 'node:crypto';

import { DispatcherError, messageOf } from '../errors';
import type { Logger } from '../logger';
import type { Sealer } from './sealer';

/** Format 2 has fields that a reader of format 1 would pass over, and so run a call that it must not. */
const FORMAT_VERSION = 2;
const KEY_SETTING = 'typesafe.workflow.encryption-key';

export type Fields = Record<string, unknown>;

/** What a body belongs to. A sealed one opens nowhere else. */
export interface Subject {
  readonly kind: 'held-call' | 'document';
  readonly id: string;
}

/** A name as a store's keys have it: of fixed length, safe in a path, and not to be read. */
export function digestOf(name: string): string {
  return createHash('sha256').update(name).digest('hex').slice(0, 32);
}

export function wrap(content: object, subject: Subject, sealer: Sealer | undefined): string {
  const sealed = sealer?.seal(JSON.stringify(content), contextOf(subject, FORMAT_VERSION));
  return JSON.stringify({ version: FORMAT_VERSION, ...(sealed ? { sealed } : content) });
}

/** Throws `RECORD_UNREADABLE` unless the body is whole and, where there is a key, sealed with it. */
export function unwrap(body: string, subject: Subject, sealer: Sealer | undefined): Fields {
  const refuse = (problem?: string): never => {
    throw unreadable(subject, problem);
  };
  const { version, sealed, ...plain } = parseObject(body);
  if (typeof version !== 'number' || version < 1) return refuse();
  if (version > FORMAT_VERSION)
    refuse(
      `has format version ${version}, and this release reads ${FORMAT_VERSION}. Upgrade tinystruct-typesafe.`,
    );

  if (typeof sealed !== 'string') {
    if (!sealer) return plain;
    return refuse(
      `is not sealed, although ${KEY_SETTING} is set, so it is not trusted. Make the request again.`,
    );
  }
  if (!sealer) return refuse(`is sealed. Set ${KEY_SETTING} to the key that sealed it.`);
  const text = sealer.open(sealed, contextOf(subject, version));
  return parseObject(text ?? refuse(`was altered, or sealed with a key that is not in ${KEY_SETTING}.`));
}

export function unreadable(
  { kind, id }: Subject,
  problem = 'is damaged or was altered. Make the request again.',
): DispatcherError {
  const name = kind === 'held-call' ? `record of held call ${id}` : `record ${id}`;
  return new DispatcherError('RECORD_UNREADABLE', `The ${name} ${problem}`);
}

function contextOf({ kind, id }: Subject, version: number): string {
  return `${kind}:${version}:${id}`;
}

function parseObject(text: string): Fields {
  try {
    return Object(JSON.parse(text)) as Fields;
  } catch {
    // The parser's message would quote the record.
    return {};
  }
}

/** An unreadable record hides no other, and stays for the release or the key that can read it. */
export function decodeReadable<Stored, Value>(
  records: readonly Stored[],
  decode: (record: Stored) => Value,
  logger: Logger,
): Value[] {
  const problems: string[] = [];
  const values = records.flatMap((record) => {
    try {
      return [decode(record)];
    } catch (error) {
      problems.push(messageOf(error));
      return [];
    }
  });
  const [first] = problems;
  if (first) logger.warn(`Skipped ${problems.length} unreadable record(s). ${first}`);
  return values;
}
