import type { Conventions, Parsed } from '../../text/conventions';
import type { Span } from '../../text/span';
import type { JsonSchema } from '../schemas/json-schema';

/** What every argument's spec has. */
export interface BaseSpec {
  readonly key: string;
  readonly description: string;
  readonly optional?: boolean;
}

export interface ListSpec {
  /** The method gets an array. The spec's other rules hold for each item. */
  readonly many?: boolean;
}

/** What an argument has that is a leaf of an `input`. */
export interface SchemaRules {
  /** The way to it, itself included, where it lies in a nested object. Its key is these names, with dots. */
  readonly path?: readonly Step[];
  /** Its part of the input's schema, whose validator then has the last word on formats, patterns and empty lists. */
  readonly schema?: JsonSchema;
  /** Null is a value, and does not mean "not stated". */
  readonly nullable?: boolean;
}

export interface Step {
  readonly name: string;
  readonly description: string;
  /** Within its own object. */
  readonly optional: boolean;
}

/** An argument as JSON has it: a constant by name, a set or list as an array, a date as ISO text. */
export type JsonArgument =
  string | number | boolean | null | readonly JsonArgument[] | { readonly [key: string]: JsonArgument };

export const CONTROLS = [
  'text',
  'date',
  'money',
  'period',
  'yes-no',
  'menu',
  'checkboxes',
  'list',
  'json',
] as const;
export type ControlKind = (typeof CONTROLS)[number];

/** The settings that values are checked by. */
export interface ValueRules {
  readonly maxArgumentLength: number;
  readonly timeZone: string;
}

/**
 * One type of argument. A value goes from words (`parse`) to JSON (`check`), which is what is shown and stored,
 * and from there to what the method takes (`toValue`). `Declared` is what `declare` keeps of a spec.
 */
export interface TypeDefinition<Declared = unknown, Checked extends JsonArgument = JsonArgument> {
  /** What to call a value of it, to a person or a model. */
  readonly noun: string;
  /** The kind of reading in which an engine states it. */
  readonly reading: 'span' | 'spans' | 'flag' | 'constant' | 'members' | 'none';
  /** What its span looks like in a sentence: money like a number, a period like a date. */
  readonly readsLike?: 'text' | 'number' | 'date';
  /** The type of each value, where it holds several. */
  readonly item?: TypeDefinition;
  /** Its field in a form. */
  readonly control: ControlKind;
  /** The types that the compiler may have emitted for a parameter that takes it. */
  readonly takenAs: readonly string[];
  /** The fields that its spec may have, beside those of every spec. */
  readonly fields: readonly string[];
  /** Checks those fields. What it throws completes 'the argument "key" …'. */
  declare?(spec: BaseSpec): Declared;
  /** Every mention of such a value in a sentence, readable or not. Absent where any words could be one. */
  readonly find?: (input: string, conventions: Conventions) => Span[];
  /** The whole of what a span is part of: an engine may point at the `2` of `2h`, or the `Friday` of `next Friday`. */
  widen?(span: Span, input: string, parameter: Declared & BaseSpec, conventions: Conventions): Span;
  /** Whether an item leaves out what another in its list states, and may mean it too: the `1` of `1 and 2 hours`. */
  leansOn?(text: string, other: string, parameter: Declared & BaseSpec, isBefore: boolean): boolean;
  /** Reads what a person typed: a span of a sentence, a path segment, a form field. */
  parse(text: string, parameter: Declared & BaseSpec, conventions: Conventions): Parsed<unknown>;
  /** Takes the JSON or the typed form, and coerces nothing. Undefined counts as not stated. */
  check(value: unknown, parameter: Declared & BaseSpec, rules: ValueRules): Parsed<Checked | undefined>;
  /** Makes fresh objects. Absent where the method takes the JSON as it is. */
  toValue?(json: Checked, parameter: Declared & BaseSpec, rules: ValueRules): unknown;
  schema(parameter: Declared & BaseSpec, maxArgumentLength: number): TypeSchema;
}

/** A type as JSON Schema. */
export interface TypeSchema {
  /** Just enough to align a value by. */
  readonly shape: JsonSchema;
  readonly limits?: JsonSchema;
  /** What keywords cannot say, for the description. */
  readonly notes?: readonly string[];
}

export const MAX_LIST_LENGTH = 10_000;

export function valid<T>(value: T): Parsed<T> {
  return { ok: true, value };
}

/** `problem` completes "Parameter 'name' …", and never quotes the value. */
export function invalid(problem: string): Parsed<never> {
  return { ok: false, problem };
}

export function expect(condition: boolean, problem: string): void {
  if (!condition) throw new Error(problem);
}

export function expectFlag(value: unknown, field: string): void {
  expect(value === undefined || typeof value === 'boolean', `needs true or false as \`${field}\``);
}

export function expectOneOf(value: unknown, allowed: readonly string[], subject: string): void {
  const isAllowed = value === undefined || allowed.includes(value as string);
  expect(isAllowed, `${subject} must be one of ${allowed.join(', ')}, not ${JSON.stringify(value)}`);
}

export function isTextList(value: unknown): boolean {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

/** An object's fields, if it has no others than these. Null counts as not stated. */
export function fieldsOf<Name extends string>(
  value: unknown,
  names: readonly Name[],
): Partial<Record<Name, unknown>> | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  const fields = Object.entries(value).filter(([, field]) => field !== null);
  return fields.every(([name]) => names.includes(name as Name))
    ? (Object.fromEntries(fields) as Record<Name, unknown>)
    : undefined;
}
