import { createHash } from 'node:crypto';

import { DispatcherError } from '../errors';
import type { Sealer } from '../stores/sealer';
import type { StoredRecord } from '../stores/store';
import type { Progress } from './held-call';

const FORMAT_VERSION = 1;

/** A principal as a store's keys have it: of fixed length, safe in a path, and not a name. */
export function ownerOf(principal: string): string {
  return createHash('sha256').update(principal).digest('hex').slice(0, 32);
}

export function encodeBody(progress: Progress, sealer: Sealer | undefined): string {
  const content = sealer
    ? { sealed: sealer.seal(JSON.stringify(progress), contextOf(progress.call.id)) }
    : progress;
  return JSON.stringify({ version: FORMAT_VERSION, ...content });
}

/** Throws `RECORD_UNREADABLE` unless the body is whole, and agrees with the fields that the store keeps beside it. */
export function decodeBody(record: StoredRecord, sealer: Sealer | undefined): Progress {
  const refuse = (problem: string): never => {
    throw new DispatcherError('RECORD_UNREADABLE', `The record of held call ${record.id} ${problem}`);
  };
  const { version, sealed, ...plain } = parseObject(record.body);
  if (typeof version === 'number' && version > FORMAT_VERSION) {
    refuse(
      `has format version ${version}, and this release reads ${FORMAT_VERSION}. Upgrade tinystruct-typesafe.`,
    );
  }
  if (version !== FORMAT_VERSION) refuse(DAMAGED);

  let content = plain;
  if (typeof sealed === 'string') {
    if (!sealer) return refuse(`is sealed. Set ${KEY_SETTING} to the key that sealed it.`);
    const text = sealer.open(sealed, contextOf(record.id));
    content = parseObject(text ?? refuse(`was altered, or sealed with a key that is not in ${KEY_SETTING}.`));
  } else if (sealer) {
    refuse(`is not sealed, although ${KEY_SETTING} is set, so it is not trusted. Make the request again.`);
  }

  if (!isProgress(content)) return refuse(DAMAGED);
  const { state, call } = content;
  const agrees = state === record.state && call.id === record.id && ownerOf(call.principal) === record.owner;
  return agrees ? content : refuse(DAMAGED);
}

const KEY_SETTING = 'typesafe.workflow.encryption-key';
const DAMAGED = 'is damaged or was altered. Make the request again.';

function contextOf(id: string): string {
  return `held-call:${FORMAT_VERSION}:${id}`;
}

type Fields = Record<string, unknown>;

function parseObject(text: string): Fields {
  try {
    return Object(JSON.parse(text)) as Fields;
  } catch {
    // The parser's message would quote the record.
    return {};
  }
}

function isProgress(content: Fields): content is Fields & Progress {
  const { state, call, decision, runner, ending } = content;
  const isCall =
    has(call, {
      id: 'string',
      action: 'string',
      principal: 'string',
      createdAt: 'number',
      expiresAt: 'number',
    }) && has(call.arguments, {});
  if (!isCall) return false;
  if (state === 'running')
    return has(decision, { decidedBy: 'string' }) && has(runner, { host: 'string', pid: 'number' });
  if (state === 'finished') return has(ending, { outcome: 'string', finishedAt: 'number' });
  return state === 'waiting';
}

function has(value: unknown, types: Record<string, 'string' | 'number'>): value is Fields {
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(types).every(([key, type]) => typeof (value as Fields)[key] === type);
}
