/** A result as JSON that gives the same result back: its arguments hold dates and sets, and have a JSON form of their own. */
import { isDate, isMap, isSet } from 'node:util/types';

/** Every object is tagged, so that nothing in an action's return value can be taken for a tag. */
export type Packed =
  | { readonly plain?: unknown }
  | { readonly date: number }
  | { readonly bigint: string }
  | { readonly map: readonly Packed[] }
  | { readonly set: readonly Packed[] }
  | { readonly array: readonly Packed[] }
  | { readonly object: Readonly<Record<string, Packed>>; readonly json?: unknown };

export function pack(value: unknown): Packed {
  if (typeof value === 'bigint') return { bigint: String(value) };
  if (typeof value !== 'object' || value === null) return { plain: value };
  if (isDate(value)) return { date: value.getTime() };
  if (isMap(value)) return { map: [...value].map(pack) };
  if (isSet(value)) return { set: [...value].map(pack) };
  if (Array.isArray(value)) return { array: value.map(pack) };
  const { toJSON } = value as { toJSON?: unknown };
  return {
    object: mapValues(value as Record<string, unknown>, pack),
    json: typeof toJSON === 'function' ? (toJSON.call(value) as unknown) : undefined,
  };
}

export function unpack(packed: Packed): unknown {
  if ('date' in packed) return new Date(packed.date);
  if ('bigint' in packed) return BigInt(packed.bigint);
  if ('map' in packed) return new Map(packed.map.map(unpack) as [unknown, unknown][]);
  if ('set' in packed) return new Set(packed.set.map(unpack));
  if ('array' in packed) return packed.array.map(unpack);
  if (!('object' in packed)) return packed.plain;
  const { object, json } = packed;
  const value = mapValues(object, unpack);
  return json === undefined ? value : Object.defineProperty(value, 'toJSON', { value: () => json });
}

function mapValues<From, To>(object: Record<string, From>, map: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value)]));
}
