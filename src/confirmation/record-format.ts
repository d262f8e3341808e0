import { digestOf, type Fields, unreadable, unwrap, wrap } from '../stores/envelope';
import type { Sealer } from '../stores/sealer';
import type { StoredRecord } from '../stores/store';
import type { Progress } from './held-call';
import { ownerOf } from './standing';

export function toRecord(progress: Progress, endsAt: number, sealer: Sealer | undefined): StoredRecord {
  const { id } = progress.call;
  const body = wrap(progress, { kind: 'held-call', id }, sealer);
  return { id, owner: digestOf(ownerOf(progress.call)), state: progress.state, endsAt, body };
}

/** Throws `RECORD_UNREADABLE` unless the body is whole, and agrees with the fields that the store keeps beside it. */
export function fromRecord({ id, owner, state, body }: StoredRecord, sealer: Sealer | undefined): Progress {
  const subject = { kind: 'held-call', id } as const;
  const content = unwrap(body, subject, sealer);
  const agrees =
    isProgress(content) &&
    content.state === state &&
    content.call.id === id &&
    digestOf(ownerOf(content.call)) === owner;
  if (!agrees) throw unreadable(subject);
  return content;
}

function isProgress(content: Fields): content is Fields & Progress {
  const { state, call, runner, ending } = content;
  const isCall =
    has(call, {
      id: 'string',
      action: 'string',
      principal: 'string',
      createdAt: 'number',
      expiresAt: 'number',
    }) && has(call.arguments, {});
  if (!isCall) return false;
  if (state === 'running') return runner === undefined || has(runner, { host: 'string', pid: 'number' });
  if (state === 'finished') return has(ending, { outcome: 'string', finishedAt: 'number' });
  return state === 'waiting';
}

function has(value: unknown, types: Record<string, 'string' | 'number'>): value is Fields {
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(types).every(([key, type]) => typeof (value as Fields)[key] === type);
}
