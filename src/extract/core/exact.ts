import { isRecord, type Json } from './json';
import { MAX_DEPTH } from './limits';
import type { Document } from './parse/reply';
import type { Model } from './schema/model';
import type { Slot } from './schema/shape';
import { Validator } from './schema/validate';

/** A number that `JSON.parse` may round, overflow or flush to zero. */
const DOUBTFUL_NUMBER = /\d[\d.]{15}|\d[eE][+-]?\d+\s*[,}\]]/;

/**
 * The short way for a reply that needs no mending, as most do under constrained decoding: strict JSON, bare
 * or fenced, that is valid as it stands. It gives nothing wherever the full pipeline might answer otherwise.
 */
export function exactDocument(text: string, model: Model): (Document & { readonly value: Json }) | undefined {
  const start = /^\s*(?:```\w*\s*)?(?=[[{])/.exec(text)?.[0].length;
  const end = Math.max(text.lastIndexOf('}'), text.lastIndexOf(']')) + 1;
  if (start === undefined || !/^(?:```)?$/.test(text.slice(end).trim())) return undefined;
  let value: Json;
  try {
    value = JSON.parse(text.slice(start, end)) as Json;
  } catch {
    return undefined;
  }
  // The counts differ if a key was repeated, which JSON.parse hides.
  const isExact =
    countDeclaredKeys(value, model.root, 0) === countKeyEnds(text) &&
    !DOUBTFUL_NUMBER.test(text) &&
    new Validator().accepts(value, model.rule);
  return isExact ? { value, start, end, repairs: [], unclosed: new Set() } : undefined;
}

/** At least the number of keys in the text: the colons that a key could stand before. */
function countKeyEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf(':'); at >= 0; at = text.indexOf(':', at + 1)) {
    if (text.charAt(at - 1) <= '"') count++;
  }
  return count;
}

/** `NaN` where alignment has a say: at an undeclared key, a union of containers or an untyped value. */
function countDeclaredKeys(value: Json, slot: Slot | undefined, depth: number): number {
  const [shape, another] = [slot?.shapes[0], slot?.shapes[1]];
  if (!shape) return NaN;
  const isContainer = shape.type === 'array' || shape.type === 'object';
  if (typeof value !== 'object' || value === null) return isContainer && !another ? NaN : 0;
  if (depth >= MAX_DEPTH || (another && (another.type !== 'null' || slot?.shapes[2]))) return NaN;
  let count = 0;
  if (Array.isArray(value) && shape.type === 'array') {
    for (let index = 0; index < value.length; index++)
      count += countDeclaredKeys(value[index] as Json, shape.slotAt(index), depth + 1);
  } else if (isRecord(value) && shape.type === 'object') {
    for (const key in value)
      count += 1 + countDeclaredKeys(value[key] as Json, shape.properties.get(key), depth + 1);
  } else return NaN;
  return count;
}
