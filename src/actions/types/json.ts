/** What an input schema asks for and no sentence can state, such as a list of objects. The schema checks it. */
import { isDate } from 'node:util/types';

import { toDate } from '../../text/dates';
import { isRecord, type JsonSchema } from '../schemas/json-schema';
import { invalid, type JsonArgument, type SchemaRules, type TypeDefinition, valid } from './definition';

/** Marks the places in a schema where its validator wants a `Date`, which JSON has as text. */
export const WANTS_DATE = 'x-date';

const MAX_DEPTH = 32;
const MAX_LENGTH = 100_000;

export const json: TypeDefinition<SchemaRules> = {
  noun: 'JSON',
  reading: 'none',
  control: 'json',
  takenAs: [],
  fields: [],
  parse(text) {
    try {
      return valid(JSON.parse(text));
    } catch {
      return invalid('is not JSON');
    }
  },
  check(value) {
    if (!isJson(value, MAX_DEPTH)) return invalid('must be plain JSON, without control characters');
    const text = JSON.stringify(value);
    return text.length > MAX_LENGTH
      ? invalid(`exceeds the maximum length of ${MAX_LENGTH} as JSON`)
      : valid(JSON.parse(text) as JsonArgument);
  },
  toValue: (value, { schema }, { timeZone }) => withDates(value, schema, timeZone),
  schema: ({ schema }) => ({
    shape: JSON.parse(
      JSON.stringify(schema, (key, part: unknown) => (key === WANTS_DATE ? undefined : part)),
    ) as JsonSchema,
  }),
};

function isJson(value: unknown, depth: number): boolean {
  if (typeof value === 'string') return !/[\p{Cc}\p{Cs}]/u.test(value.replace(/\r?\n|\t/g, ''));
  if (isDate(value)) return !Number.isNaN(value.getTime());
  if (Array.isArray(value)) return depth > 0 && Array.from(value).every((item) => isJson(item, depth - 1));
  if (!isRecord(value)) return value === null || typeof value === 'boolean' || Number.isFinite(value);
  const isMember = ([key, member]: [string, unknown]): boolean =>
    key !== '__proto__' && isJson(key, 0) && (member === undefined || isJson(member, depth - 1));
  return depth > 0 && Object.entries(value).every(isMember);
}

function withDates(value: unknown, schema: unknown, timeZone: string): unknown {
  const whole = isRecord(schema) ? schema : {};
  const branches = [whole, whole.anyOf, whole.oneOf, whole.allOf].flat().filter(isRecord);
  const schemasAt = (pick: (branch: Record<string, unknown>) => unknown): unknown => ({
    anyOf: branches.map(pick).flatMap((one) => (isRecord(one) ? [one, one.anyOf, one.oneOf].flat() : [])),
  });
  if (typeof value === 'string')
    return (branches.some((branch) => WANTS_DATE in branch) ? toDate(value, timeZone) : undefined) ?? value;
  if (Array.isArray(value)) {
    const items = schemasAt((branch) => branch.items);
    return value.map((item) => withDates(item, items, timeZone));
  }
  if (!isRecord(value)) return value;
  const members = Object.entries(value).map(([key, member]) => {
    const own = schemasAt(({ properties, additionalProperties }) =>
      isRecord(properties) ? properties[key] : additionalProperties,
    );
    return [key, withDates(member, own, timeZone)];
  });
  return Object.fromEntries(members);
}
