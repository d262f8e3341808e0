import { isDate, isSet } from 'node:util/types';

import { toDate } from '../text/dates';
import { matchesFormat } from '../text/formats';
import { didYouMean } from '../text/suggest';
import type { Constant, JsonArgument, JsonArguments, Parameter, Problem, Signature } from './signature';

export interface ValueRules {
  readonly maxArgumentLength: number;
  readonly timeZone: string;
}

export interface Validation {
  /** The arguments that passed, in declared order. */
  readonly json: JsonArguments;
  readonly missing: readonly string[];
  readonly problems: readonly Problem[];
}

const MAX_LIST_LENGTH = 10_000;
const MAX_REPORTED_KEYS = 10;
const FORMAT_NAMES = { email: 'an e-mail address', url: 'an http or https URL', uuid: 'a UUID' };

/** What is wrong with a value, to follow "Parameter 'name'". */
class Fault {
  constructor(readonly text: string) {}
}

export function problemWith(key: string, fault: string): Problem {
  return { key, message: `Parameter '${key}' ${fault}.` };
}

/** Checks arguments in their JSON or their typed form. Nothing is coerced, and null means not stated. */
export function validateArguments(signature: Signature, args: object, rules: ValueRules): Validation {
  const given = new Map<string, unknown>(Object.entries(args).filter(([, value]) => value !== undefined));
  const json: Record<string, JsonArgument> = {};
  const missing: string[] = [];
  const problems: Problem[] = [];

  for (const parameter of signature.parameters) {
    const { key, optional } = parameter;
    const value = given.get(key) ?? undefined;
    given.delete(key);
    const checked = value === undefined ? undefined : check(parameter, value, rules);
    if (checked instanceof Fault) problems.push(problemWith(key, checked.text));
    else if (checked !== undefined) json[key] = checked;
    else if (!optional) missing.push(key);
  }
  for (const key of [...given.keys()].slice(0, MAX_REPORTED_KEYS).map((unknown) => unknown.slice(0, 100))) {
    const hint = didYouMean(
      key,
      signature.parameters.map((parameter) => parameter.key),
    );
    problems.push({ key, message: `${signature.name} has no parameter '${key}'.${hint}` });
  }
  return { json, missing, problems };
}

function check(parameter: Parameter, value: unknown, rules: ValueRules): JsonArgument | Fault | undefined {
  switch (parameter.type) {
    case 'string':
      return checkText(parameter, value, rules);
    case 'number':
    case 'integer':
      return checkNumber(parameter, value);
    case 'boolean':
      return typeof value === 'boolean' ? value : new Fault('must be true or false');
    case 'date':
      return checkDate(value, rules);
    case 'enum':
      return constantFor(parameter, value)?.name ?? new Fault(`must be one of ${listOf(parameter)}`);
    case 'enum-set':
    case 'enum-list':
      return checkMembers(parameter, value);
  }
}

function checkText(
  { format, pattern, maxLength }: Parameter,
  value: unknown,
  rules: ValueRules,
): string | Fault {
  const limit = maxLength ?? rules.maxArgumentLength;
  if (typeof value !== 'string') return new Fault('must be text');
  if (value.length > limit) return new Fault(`exceeds the maximum length of ${limit}`);
  if (!/[^\s\p{Default_Ignorable_Code_Point}]/u.test(value)) return new Fault('must not be blank');
  if (/[\p{Cc}\p{Cs}]/u.test(value)) return new Fault('contains control characters');
  if (format && !matchesFormat(value, format)) return new Fault(`is not ${FORMAT_NAMES[format]}`);
  if (pattern && !pattern.test(value)) return new Fault(`does not match ${String(pattern)}`);
  return value;
}

function checkNumber({ type, min, max }: Parameter, value: unknown): number | Fault {
  if (typeof value !== 'number' || !Number.isFinite(value)) return new Fault('is not a valid number');
  if (type === 'integer' && !Number.isInteger(value)) return new Fault('is not a whole number');
  if (type === 'integer' && !Number.isSafeInteger(value)) return new Fault('is too large to be exact');
  if (min !== undefined && value < min) return new Fault(`must be at least ${min}`);
  if (max !== undefined && value > max) return new Fault(`must be at most ${max}`);
  return value;
}

function checkDate(value: unknown, { timeZone }: ValueRules): string | Fault {
  const text = isDate(value) ? (value.toJSON() as string | null) : value;
  const date = typeof text === 'string' ? toDate(text, timeZone) : undefined;
  if (!date) return new Fault('is not a date as YYYY-MM-DD or a full ISO time');
  return (text as string).includes('T') ? date.toISOString() : (text as string);
}

function checkMembers(parameter: Parameter, value: unknown): string[] | Fault | undefined {
  if (!Array.isArray(value) && !isSet(value)) return new Fault(`must be a list of ${listOf(parameter)}`);
  const members = [...(value as Iterable<unknown>)];
  if (members.length === 0) return parameter.optional ? undefined : new Fault('needs at least one value');
  if (members.length > MAX_LIST_LENGTH) return new Fault(`has more than ${MAX_LIST_LENGTH} values`);
  const names = members.map((member) => constantFor(parameter, member)?.name);
  if (!names.every((name) => name !== undefined)) return new Fault(`may hold only ${listOf(parameter)}`);
  if (parameter.type === 'enum-list') return names;
  const included = new Set(names);
  return parameter.constants.map(({ name }) => name).filter((name) => included.has(name));
}

/** A name wins over a value, so that stored JSON always reads back as it was shown. */
function constantFor({ constants }: Parameter, given: unknown): Constant | undefined {
  return constants.find(({ name }) => name === given) ?? constants.find(({ value }) => value === given);
}

function listOf({ constants }: Parameter): string {
  const names = constants.slice(0, 20).map(({ name }) => name);
  return constants.length > names.length
    ? `${names.join(', ')}, …`
    : names.join(', ') || '(there are no values)';
}
