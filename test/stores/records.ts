import { randomUUID } from 'node:crypto';
import type { StoredRecord } from '../../src/stores/store';

export const ALICE = 'a'.repeat(32);
export const BOB = 'b'.repeat(32);
export const FAR_FUTURE = Date.UTC(2200, 0);

export function waiting(fields: Partial<StoredRecord> = {}): StoredRecord {
  const id = randomUUID();
  return { id, owner: ALICE, state: 'waiting', endsAt: FAR_FUTURE, body: `waiting ${id}`, ...fields };
}

export function moved(
  record: StoredRecord,
  state: StoredRecord['state'],
  fields: Partial<StoredRecord> = {},
) {
  return { ...record, state, body: `${state} ${randomUUID()}`, ...fields };
}

export function batchOf(counts: Record<string, number>, writer = randomUUID(), sequence = 1) {
  return { writer, sequence, counts: new Map(Object.entries(counts)) };
}

export function times<T>(count: number, make: (index: number) => T) {
  return Array.from({ length: count }, (_, index) => make(index));
}
