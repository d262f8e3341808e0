import { messageOf } from '../../errors';
import { matchesFormat, TEXT_FORMATS, type TextFormat } from '../../text/formats';
import type { Call } from '../caller';
import {
  type BaseSpec,
  expect,
  expectFlag,
  expectOneOf,
  invalid,
  type ListSpec,
  type SchemaRules,
  type TypeDefinition,
  valid,
} from './definition';

export interface TextRules {
  readonly format?: TextFormat;
  /** Anchored: it matches a whole value. */
  readonly pattern?: RegExp;
  /** Default: `typesafe.validation.max-argument-length`. */
  readonly maxLength?: number;
  /** It may hold line breaks and tabs. */
  readonly multiline?: boolean;
  /** The words name a record, and the method gets that record's value. */
  readonly lookup?: true;
}

export interface TextSpec extends BaseSpec, ListSpec, Omit<TextRules, 'pattern' | 'lookup'> {
  readonly type?: 'string';
  /** Must match the whole value. */
  readonly pattern?: RegExp | string;
  /** Gives the records that the words name. It is asked after `authorize`, and again at confirm. */
  readonly lookup?: Lookup;
  readonly values?: never;
}

export type Lookup = (text: string, call: Call) => readonly LookupChoice[] | Promise<readonly LookupChoice[]>;

export interface LookupChoice<Value extends string | number = string | number> {
  /** What people are shown. */
  readonly name: string;
  /** What the method gets. */
  readonly value: Value;
  /** What tells it from a namesake. */
  readonly description?: string;
}

const FORMAT_NAMES = { email: 'an e-mail address', url: 'an http or https URL', uuid: 'a UUID' };

export const text: TypeDefinition<TextRules & SchemaRules, string> = {
  noun: 'text',
  reading: 'span',
  readsLike: 'text',
  control: 'text',
  takenAs: ['String'],
  fields: ['format', 'pattern', 'maxLength', 'multiline', 'lookup', 'many'],
  declare({ format, pattern, maxLength, multiline, lookup }: TextSpec) {
    expectOneOf(format, TEXT_FORMATS, 'has a `format` that');
    const isLength = maxLength === undefined || (Number.isInteger(maxLength) && maxLength > 0);
    expect(isLength, 'needs a positive whole `maxLength`');
    expect(lookup === undefined || typeof lookup === 'function', 'needs a function as `lookup`');
    expectFlag(multiline, 'multiline');
    return {
      format,
      pattern: pattern ? anchored(pattern) : undefined,
      maxLength,
      multiline,
      lookup: lookup && true,
    };
  },
  leansOn: (text, other, _parameter, isBefore) =>
    !isBefore && /^\d+$/.test(text) && /^\p{L}+-?(\d+)$/u.exec(other)?.[1]?.length === text.length,
  parse: valid,
  check(value, { format, pattern, maxLength, multiline, schema }, rules) {
    const limit = maxLength ?? rules.maxArgumentLength;
    if (typeof value !== 'string') return invalid('must be text');
    if (value.length > limit) return invalid(`exceeds the maximum length of ${limit}`);
    if (!/[^\s\p{Default_Ignorable_Code_Point}]/u.test(value)) return invalid('must not be blank');
    const inLines = multiline ? value.replace(/\r?\n|\t/g, '') : value;
    if (/[\p{Cc}\p{Cs}]/u.test(inLines)) return invalid('contains control characters');
    if (schema) return valid(value);
    if (format && !matchesFormat(value, format)) return invalid(`is not ${FORMAT_NAMES[format]}`);
    if (pattern && !pattern.test(value)) return invalid(`does not match ${String(pattern)}`);
    return valid(value);
  },
  schema({ format, pattern, maxLength, lookup, schema }, maxArgumentLength) {
    const isKeyword = pattern && (schema !== undefined || isPortable(pattern));
    return {
      shape: { type: 'string' },
      limits: {
        maxLength: maxLength ?? maxArgumentLength,
        ...(format && { format: format === 'url' ? 'uri' : format }),
        ...(isKeyword && { pattern: pattern.source }),
      },
      notes: [
        ...(pattern && !isKeyword ? [`It must match ${String(pattern)}.`] : []),
        ...(lookup ? ['Give the words that name the record. It is looked up.'] : []),
      ],
    };
  },
};

function anchored(pattern: RegExp | string): RegExp {
  try {
    const { source, flags } = new RegExp(pattern);
    // With `g` or `y`, each test would start where the last one ended.
    return new RegExp(`^(?:${source})$`, flags.replace(/[gym]/g, ''));
  } catch (error) {
    throw new Error(`has a bad \`pattern\`: ${messageOf(error)}`, { cause: error });
  }
}

/** JSON Schema reads a pattern with the `u` flag and no other. */
function isPortable({ source, flags }: RegExp): boolean {
  try {
    return new RegExp(source, 'u').unicode && !/[^du]/.test(flags);
  } catch {
    return false;
  }
}
