/** What a method gets, as everyone else sees it: the result, `authorize`, the approver and a held call's digest. */
import { createHash } from 'node:crypto';
import { isDate, isMap, isSet } from 'node:util/types';

import { isRecord } from './schemas/json-schema';
import type { JsonArgument, JsonArguments } from './signature';
import type { Arguments } from './spec';

/** A copy, so that no reader can alter what runs. An instance becomes a plain object unless it has a `toJSON`. */
export function copyOf<T>(value: T): T;
export function copyOf(value: unknown): unknown {
  if (isDate(value)) return new Date(value);
  if (Array.isArray(value)) return value.map((item: unknown) => copyOf(item));
  if (isSet(value)) return new Set(copyOf([...value]));
  if (isMap(value)) return new Map(copyOf([...value]));
  if (!isRecord(value) || typeof value.toJSON === 'function') return value;
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return Object.fromEntries(copyOf(members));
}

/**
 * For a rule. `args.amount > 100` is never true of money, so such a rule would let everything through. It throws instead,
 * which refuses the call.
 */
export function copyToJudge(args: Arguments): Arguments {
  const copy = copyOf({ ...args });
  const protect = (value: unknown): void => {
    if (!isRecord(value) || Object.getPrototypeOf(value) !== Object.prototype || 'toJSON' in value) return;
    Object.defineProperty(value, Symbol.toPrimitive, { value: primitiveOfAnObject });
    Object.values(value).forEach(protect);
  };
  Object.values(copy).forEach(protect);
  return copy;
}

export class NotANumberError extends TypeError {
  override readonly message =
    'It uses an object as a number. Money is { amount, currency }, so compare its amount.';
}

function primitiveOfAnObject(hint: string): string {
  if (hint === 'number') throw new NotANumberError();
  return '[object Object]';
}

/** For a result, where `JSON.stringify` has to give arrays, constant names and days. */
export function toShown(args: Arguments, json: JsonArguments): Arguments {
  return Object.defineProperty(copyOf(args), 'toJSON', { value: () => json });
}

export function toJson(value: unknown): JsonArgument {
  return JSON.parse(JSON.stringify(value ?? null, writable)) as JsonArgument;
}

function writable(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value)))
    return String(value);
  if (isSet(value)) return [...value];
  return isMap(value) ? Object.fromEntries(value as Map<string, unknown>) : value;
}

/**
 * A digest of typed arguments. A constant's name can come to stand for another row, and a day for another
 * moment, so equal JSON does not make two calls the same. Held calls store it: it must never change.
 */
export function meaningOf(args: Arguments): string {
  const entries = Object.keys(args)
    .sort()
    .map((key) => [key, args[key] instanceof Set ? [...args[key]].sort() : args[key]]);
  return createHash('sha256').update(JSON.stringify(entries, writable)).digest('base64url');
}
