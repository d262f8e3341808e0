/** The argument types. To add one, write its file and give it a row in each of the lists here. */
import { boolean, type BooleanSpec } from './boolean';
import { date, type DateRules, type DateSpec } from './date';
import { type DateRange, dateRange, type DateRangeSpec } from './date-range';
import type { ListSpec, SchemaRules, TypeDefinition } from './definition';
import { type EnumRules, type EnumSpec, listOf, oneOf, setOf } from './enum';
import { json } from './json';
import { manyOf } from './many';
import { type Money, money, type MoneyRules, type MoneySpec } from './money';
import { integer, number, type NumberRules, type NumberSpec } from './number';
import { text, type TextRules, type TextSpec } from './text';

export const TYPES: Readonly<Record<ArgumentType, TypeDefinition>> = {
  string: text,
  number,
  integer,
  boolean,
  date,
  money,
  'date-range': dateRange,
  enum: oneOf,
  'enum-set': setOf,
  'enum-list': listOf,
  json,
};

/** What a method gets. `Member` is the value of one of the spec's constants. */
export interface ValueByType<Member = string | number> {
  string: string;
  number: number;
  integer: number;
  boolean: boolean;
  date: Date;
  money: Money;
  'date-range': DateRange;
  enum: Member;
  'enum-set': Set<Member>;
  'enum-list': Member[];
  json: readonly unknown[] | Readonly<Record<string, unknown>>;
}

export type ArgumentSpec =
  TextSpec | NumberSpec | BooleanSpec | DateSpec | MoneySpec | DateRangeSpec | EnumSpec;

/** An argument spec with its defaults filled in and its `values` looked up. */
export interface Parameter
  extends ListSpec, SchemaRules, TextRules, NumberRules, DateRules, MoneyRules, EnumRules {
  readonly key: string;
  readonly description: string;
  readonly type: ArgumentType;
  readonly optional: boolean;
}

export type ArgumentType = keyof ValueByType;

const LISTS = Object.fromEntries(
  Object.entries(TYPES).map(([type, item]) => [type, manyOf(item)]),
) as typeof TYPES;

export function typeOf({ type, many }: Pick<Parameter, 'type' | 'many'>): TypeDefinition {
  return (many ? LISTS : TYPES)[type];
}

/** Its value, or each of its items, is words of the input, which code then reads. */
export function takesSpan({ type }: Parameter): boolean {
  return TYPES[type].reading === 'span';
}

/** A sentence can state it. Engines are shown no other. */
export function isReadable(parameter: Parameter): boolean {
  return typeOf(parameter).reading !== 'none';
}

export function takesConstants(parameter: Pick<Parameter, 'type'>): boolean {
  return typeOf(parameter).fields.includes('values');
}

/** It holds several values. */
export function takesSeveral(parameter: Parameter): boolean {
  return typeOf(parameter).item !== undefined;
}

/** Its `values` function gave this caller nothing to choose from. */
export function lacksChoices(parameter: Parameter): boolean {
  return takesConstants(parameter) && parameter.constants.length === 0;
}
