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
  check(value, { schema }) {
    if (!isJson(value, MAX_DEPTH)) return invalid('must be plain JSON, without control characters');
    const text = JSON.stringify(value);
    if (text.length > MAX_LENGTH) return invalid(`exceeds the maximum length of ${MAX_LENGTH} as JSON`);
    const plain = JSON.parse(text) as JsonArgument;
    return hasUnknownKey(plain, new Place([schema]))
      ? invalid('has a key that its schema does not declare')
      : valid(plain);
  },
  toValue: (value, { schema }, { timeZone }) => withDates(value, new Place([schema]), timeZone),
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

/** What a schema allows at one place, with its unions opened. */
class Place {
  readonly branches: readonly Record<string, unknown>[];

  constructor(schemas: readonly unknown[]) {
    this.branches = schemas
      .filter(isRecord)
      .flatMap((one) => [one, ...new Place([one.anyOf, one.oneOf, one.allOf].flat()).branches]);
  }

  get items(): Place {
    return new Place(this.branches.map(({ items }) => items));
  }

  member(key: string): Place {
    return new Place(
      this.branches.map(
        ({ properties, additionalProperties }) => memberOf(properties, key) ?? additionalProperties,
      ),
    );
  }

  /** It lists its keys, this is none of them, and nothing lets others in. */
  lacks(key: string): boolean {
    const isOpen = this.branches.some((one) => one.additionalProperties ?? one.patternProperties ?? one.$ref);
    const lists = this.branches.filter(({ properties }) => isRecord(properties));
    return (
      !isOpen && lists.length > 0 && lists.every(({ properties }) => memberOf(properties, key) === undefined)
    );
  }
}

function memberOf(object: unknown, key: string): unknown {
  return isRecord(object) && Object.hasOwn(object, key) ? object[key] : undefined;
}

/** Validators drop such a key, or pass it on unchecked. */
function hasUnknownKey(value: unknown, place: Place): boolean {
  if (Array.isArray(value)) return value.some((item) => hasUnknownKey(item, place.items));
  return (
    isRecord(value) &&
    Object.entries(value).some(
      ([key, member]) => place.lacks(key) || hasUnknownKey(member, place.member(key)),
    )
  );
}

function withDates(value: unknown, place: Place, timeZone: string): unknown {
  if (typeof value === 'string')
    return (
      (place.branches.some((branch) => WANTS_DATE in branch) ? toDate(value, timeZone) : undefined) ?? value
    );
  if (Array.isArray(value)) return value.map((item) => withDates(item, place.items, timeZone));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [key, withDates(member, place.member(key), timeZone)]),
  );
}
