/** A request's named values, from its query and its body. */
import { parse } from 'node:querystring';

import { nearest } from '../text/suggest';
import { HttpError } from './http-error';
import type { Exchange, Fields } from './route';

const MAX_FIELDS = 1000;

/** A name that is repeated gives an array. */
export function parseForm(text: string): Fields {
  if (text.split('&', MAX_FIELDS + 1).length > MAX_FIELDS)
    throw invalid(`A form holds at most ${MAX_FIELDS} fields.`);
  const fields = parse(text);
  // The parser puts this character in the place of bytes that it cannot read.
  if (Object.values(fields).some((value) => String(value).includes('\uFFFD')))
    throw invalid('A parameter is not percent-encoded UTF-8.');
  return fields;
}

/** The Java version's parameters begin with two dashes, so `--input` is `input`. */
export function fieldsOf({ query, body = {} }: Pick<Exchange, 'query' | 'body'>): Fields {
  if (!isRecord(body)) throw invalid('The body must be a JSON object.');
  const entries = [...Object.entries(query), ...Object.entries(body)];
  return uniquely(entries.map(([name, value]) => [name.startsWith('--') ? name.slice(2) : name, value]));
}

/**
 * The fields with these names, spelt in any case and with or without dashes. Others are ignored, but a near
 * miss is refused: `dryRn` must not run the action.
 */
export function pick<Name extends string>(
  fields: Fields,
  names: readonly Name[],
): Partial<Record<Name, unknown>> {
  const picked = Object.entries(fields).flatMap(([given, value]): [string, unknown][] => {
    if (names.includes(given as Name)) return [[given, value]];
    const bare = given.replace(/[-_]/g, '').toLowerCase();
    const name = names.find((candidate) => candidate.toLowerCase() === bare);
    const meant = name ? undefined : nearest(bare, names, 1);
    if (meant) throw invalid(`There is no field "${given}". Did you mean ${meant}?`);
    return name ? [[name, value]] : [];
  });
  return uniquely(picked) as Partial<Record<Name, unknown>>;
}

export function textIn(value: unknown, name: string): string {
  if (typeof value === 'string') return value;
  throw invalid(
    value === undefined ? `The field "${name}" is missing.` : `The field "${name}" must be one text.`,
  );
}

/** As on a command line, a flag with no value is on. */
export function flagIn(value: unknown, name: string): boolean {
  if (value === undefined || value === null || value === false || value === 'false') return false;
  if (value === true || value === 'true' || value === '') return true;
  throw invalid(`The field "${name}" must be true or false.`);
}

export function isRecord(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function uniquely(entries: readonly (readonly [string, unknown])[]): Fields {
  const fields = Object.fromEntries(entries);
  if (Object.keys(fields).length < entries.length) throw invalid('A field is given twice. Give each once.');
  return fields;
}

function invalid(message: string): HttpError {
  return new HttpError('INVALID_INPUT', message);
}
