import type { Reading } from '../../engines/engine';
import { DispatcherError } from '../../errors';

type Fields = Partial<Record<string, unknown>>;

/** An engine may be anyone's code, and a NaN would pass every "is it too low?" that follows. */
export function requireWellFormed(reading: unknown, engine: string): asserts reading is Reading {
  const isWellFormed =
    isObject(reading) &&
    typeof reading.model === 'string' &&
    (reading.action === null || typeof reading.action === 'string') &&
    everyObject(
      reading.ranking,
      (entry) => typeof entry.action === 'string' && isProbability(entry.probability),
    ) &&
    isObject(reading.gates) &&
    Object.values(reading.gates).every((gate) => gate === undefined || isProbability(gate)) &&
    isObject(reading.arguments) &&
    everyObject(Object.values(reading.arguments), isArgumentReading) &&
    everyObject(reading.unhonoured ?? [], isSpan);
  if (isWellFormed) return;
  throw new DispatcherError(
    'UPSTREAM_INVALID_RESPONSE',
    `The ${engine} engine gave a malformed reading, so nothing was run.`,
  );
}

function isArgumentReading(reading: Fields): boolean {
  switch (reading.kind) {
    case 'absent':
      return isJudged(reading);
    case 'span':
      return isPlaced(reading);
    case 'spans':
      return everyObject(reading.items, isPlaced);
    case 'constant':
      return isNamed(reading);
    case 'flag':
      return isJudged(reading) && typeof reading.value === 'boolean';
    default:
      return reading.kind === 'members' && everyObject(reading.members, isNamed);
  }
}

function isPlaced(fields: Fields): boolean {
  return isJudged(fields) && fields.span !== undefined;
}

function isNamed(fields: Fields): boolean {
  return isJudged(fields) && typeof fields.name === 'string';
}

function isJudged({ probability, span }: Fields): boolean {
  return isProbability(probability) && (span === undefined || (isObject(span) && isSpan(span)));
}

function isSpan({ text, start, end }: Fields): boolean {
  return typeof text === 'string' && [start, end].every(Number.isInteger);
}

function isProbability(value: unknown): boolean {
  return typeof value === 'number' && value >= 0 && value <= 1 + 1e-7;
}

function everyObject(list: unknown, holds: (fields: Fields) => boolean): boolean {
  return Array.isArray(list) && Array.from(list).every((item) => isObject(item) && holds(item));
}

function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null;
}
