/** The three types whose values are declared constants: one of them, a set, or a list in order. */
import { isSet } from 'node:util/types';

import type { Call } from '../caller';
import {
  type BaseSpec,
  expect,
  invalid,
  isTextList,
  MAX_LIST_LENGTH,
  type SchemaRules,
  type TypeDefinition,
  valid,
} from './definition';

export interface EnumSpec extends BaseSpec {
  readonly type: 'enum' | 'enum-set' | 'enum-list';
  /** A function is asked on each call, for choices that live in a database. */
  readonly values: Choices | ((call: Call) => Choices | Promise<Choices>);
  readonly many?: never;
}

/** A TypeScript enum, or an array. */
export type Choices = Readonly<Record<string, string | number>> | readonly Choice[];

/** People and JSON use the `name`, and the method receives the `value`. Each defaults to the other. */
export type Choice =
  | string
  | number
  | (({ readonly name: string } | { readonly name?: string; readonly value: string | number }) & {
      readonly description?: string;
      readonly synonyms?: readonly string[];
    });

/** One constant of an enum argument. */
export interface Constant {
  /** What models, people and JSON call it. */
  readonly name: string;
  /** What the method receives. */
  readonly value: string | number;
  readonly description?: string;
  readonly synonyms: readonly string[];
}

export interface EnumRules {
  /** Empty unless the type is one of the three enum types. */
  readonly constants: readonly Constant[];
}

const MAX_CONSTANTS = 10_000;

export const oneOf: TypeDefinition<EnumRules, string> = {
  noun: 'choice',
  reading: 'constant',
  control: 'menu',
  takenAs: ['String', 'Number'],
  fields: ['values'],
  declare({ values }: EnumSpec) {
    if (typeof values === 'function') return { constants: [] };
    const constants = constantsOf(values);
    expect(constants.length > 0, 'needs at least one value in `values`');
    return { constants };
  },
  parse: (text, parameter) => valid(nameFor(parameter, text)),
  check(value, parameter) {
    const constant = constantFor(parameter, value);
    return constant ? valid(constant.name) : invalid(`must be one of ${listed(parameter)}`);
  },
  toValue: (name, parameter) => constantFor(parameter, name)?.value,
  schema: (parameter) => ({ shape: namesSchema(parameter), notes: describeValues(parameter) }),
};

export const setOf = several('set');
export const listOf = several('list');

function several(kind: 'set' | 'list'): TypeDefinition<EnumRules & SchemaRules, readonly string[]> {
  return {
    ...oneOf,
    noun: 'choices',
    item: oneOf,
    reading: 'members',
    control: kind === 'set' ? 'checkboxes' : 'list',
    takenAs: [kind === 'set' ? 'Set' : 'Array'],
    parse(text, parameter) {
      const isOneName = parameter.constants.some(({ name }) => name === text);
      const names = isOneName ? [text] : text.split(',').filter((name) => name.trim() !== '');
      return valid(names.map((name) => nameFor(parameter, name.trim())));
    },
    check(value, parameter) {
      if (!Array.isArray(value) && !isSet(value)) return invalid(`must be a list of ${listed(parameter)}`);
      const members = [...(value as Iterable<unknown>)];
      if (members.length === 0 && !parameter.schema)
        return parameter.optional ? valid(undefined) : invalid('needs at least one value');
      if (members.length > MAX_LIST_LENGTH) return invalid(`has more than ${MAX_LIST_LENGTH} values`);
      const names = members.map((member) => constantFor(parameter, member)?.name);
      if (!names.every((name) => name !== undefined)) return invalid(`may hold only ${listed(parameter)}`);
      if (kind === 'list') return valid(names);
      const included = new Set(names);
      return valid(parameter.constants.map(({ name }) => name).filter((name) => included.has(name)));
    },
    toValue(names, parameter) {
      const values = names.map((name) => constantFor(parameter, name)?.value);
      return kind === 'set' ? new Set(values) : values;
    },
    schema: (parameter) => ({
      shape: { type: 'array', items: namesSchema(parameter) },
      limits: { ...(!parameter.optional && !parameter.schema && { minItems: 1 }) },
      notes: [...(kind === 'list' ? ['The order matters.'] : []), ...describeValues(parameter)],
    }),
  };
}

/** Case is forgiven where only one constant is spelled that way. */
function nameFor({ constants }: EnumRules, text: string): string {
  const [only, rival] = constants.filter(({ name }) => name.toLowerCase() === text.toLowerCase());
  return only && !rival ? only.name : text;
}

/** A name wins over a value, so that stored JSON always reads back as it was shown. */
function constantFor({ constants }: EnumRules, given: unknown): Constant | undefined {
  return constants.find(({ name }) => name === given) ?? constants.find(({ value }) => value === given);
}

function listed({ constants }: EnumRules): string {
  const names = constants.slice(0, 20).map(({ name }) => name);
  return constants.length > names.length
    ? `${names.join(', ')}, …`
    : names.join(', ') || '(there are no values)';
}

function namesSchema({ constants }: EnumRules): { type: 'string'; enum: string[] } {
  return { type: 'string', enum: constants.map(({ name }) => name) };
}

/** For a chat model: what each constant means and what else it is called, which an `enum` keyword cannot say. */
export function describeValues({ constants }: EnumRules): string[] {
  return constants.flatMap(({ name, description, synonyms }) => {
    if (!description && synonyms.length === 0) return [];
    const aliases = synonyms.length > 0 ? ` (also called ${synonyms.join(', ')})` : '';
    return `${name}${aliases}${description ? `: ${description}` : ''}`;
  });
}

/** Reads an argument's `values`, or throws with what is wrong with them. */
export function constantsOf(choices: unknown): Constant[] {
  if (typeof choices !== 'object' || choices === null) {
    throw new Error('needs `values`: a TypeScript enum, an array or a function');
  }
  const constants =
    Symbol.iterator in choices ? Array.from(choices as Iterable<Choice>, constantOf) : membersOf(choices);
  if (constants.length > MAX_CONSTANTS) throw new Error(`has more than ${MAX_CONSTANTS} values`);
  return withDistinctNames(constants);
}

/** Two rows may share a name, and then their values tell them apart: `John Smith (7)`. */
function withDistinctNames(constants: readonly Constant[]): Constant[] {
  const counts = new Map<string, number>();
  const distinct = [
    ...new Map(constants.map((one) => [JSON.stringify([one.name, one.value]), one])).values(),
  ];
  for (const { name } of distinct) counts.set(name, (counts.get(name) ?? 0) + 1);
  return distinct.map((constant) => {
    const { name, value, synonyms } = constant;
    return counts.get(name) === 1
      ? constant
      : { ...constant, name: `${name} (${value})`, synonyms: [name, ...synonyms] };
  });
}

function membersOf(enumeration: object): Constant[] {
  const members = enumeration as Record<string, string | number>;
  // A numeric enum also maps each number back to its name.
  const isReverse = (key: string, value: string | number): boolean =>
    typeof members[value] === 'number' && typeof value === 'string' && String(members[value]) === key;
  return Object.entries(members)
    .filter(([key, value]) => !isReverse(key, value))
    .map(([name, value]) => constantOf({ name, value }));
}

function constantOf(choice: Choice): Constant {
  const fields = (typeof choice === 'object' ? { ...choice } : { value: choice }) as Partial<Constant>;
  const { name = String(fields.value), value = fields.name, description, synonyms = [] } = fields;
  if (typeof value !== 'string' && !(typeof value === 'number' && Number.isFinite(value))) {
    throw new Error('has a value that is neither text nor a number');
  }
  if (typeof name !== 'string' || /^\s*$|^__\w+__$/.test(name)) {
    throw new Error(`has a value named "${name}". Names cannot be blank or look like __none__`);
  }
  if (!isTextList(synonyms) || !isTextList([description ?? ''])) {
    throw new Error(`needs text as the description of "${name}", and an array of texts as its synonyms`);
  }
  return { name, value, ...(description && { description }), synonyms };
}
