/** The way of a call's values: from text, through their checks to JSON, and from there to what a method takes. */
import type { Conventions, Parsed } from '../text/conventions';
import { didYouMean } from '../text/suggest';
import { flatEntries, isObjectKey } from './nesting';
import type { JsonArgument, JsonArguments, Parameter, Problem, Signature } from './signature';
import type { Arguments, ArgumentValue } from './spec';
import { typeOf } from './types';
import { valid, type ValueRules } from './types/definition';
import { parseItems } from './types/many';

/** Values that are still to be validated, and the arguments that gave none. */
export interface Unchecked {
  readonly values: Readonly<Record<string, unknown>>;
  readonly problems: readonly Problem[];
}

export interface Validation {
  /** The arguments that passed, in declared order. */
  readonly json: JsonArguments;
  readonly missing: readonly string[];
  readonly problems: readonly Problem[];
}

const MAX_REPORTED_KEYS = 10;

export function problemWith(key: string, fault: string): Problem {
  return { key, message: `Parameter '${key}' ${fault}.` };
}

/** Reads what a person typed for one argument: a span of a sentence, a path segment, a form field. */
export function parseValue(parameter: Parameter, typed: string, conventions: Conventions): Parsed<unknown> {
  return typeOf(parameter).parse(typed.trim(), parameter, conventions);
}

/** Reads every value that is text, and passes the others on as they are. */
export function parseValues({ parameters }: Signature, given: object, conventions: Conventions): Unchecked {
  const entries = flatEntries(parameters, given);
  const problems = repeatsIn(entries);
  const values = entries.flatMap(([key, value]): [string, unknown][] => {
    const parameter = parameters.find((candidate) => candidate.key === key);
    const parsed = parameter ? parseGiven(parameter, value, conventions) : valid(value);
    if (!parsed.ok) problems.push(problemWith(key, parsed.problem));
    return parsed.ok ? [[key, parsed.value]] : [];
  });
  return { values: Object.fromEntries(values), problems };
}

function parseGiven(parameter: Parameter, value: unknown, conventions: Conventions): Parsed<unknown> {
  const { item } = typeOf(parameter);
  if (item && Array.isArray(value)) return parseItems(value, item, parameter, conventions);
  return typeof value === 'string' ? parseValue(parameter, value, conventions) : valid(value);
}

/** Checks arguments in their JSON or their typed form. Nothing is coerced, and null means not stated unless a schema allows it. */
export function validateArguments(signature: Signature, args: object, rules: ValueRules): Validation {
  const entries = flatEntries(signature.parameters, args).filter(([, value]) => value !== undefined);
  const given = new Map(entries);
  const json: Record<string, JsonArgument> = {};
  const missing: string[] = [];
  const problems = repeatsIn(entries);

  for (const parameter of signature.parameters) {
    const { key, optional } = parameter;
    const value = given.get(key);
    given.delete(key);
    const checked =
      value === undefined || value === null
        ? valid(parameter.nullable ? value : undefined)
        : typeOf(parameter).check(value, parameter, rules);
    if (!checked.ok) problems.push(problemWith(key, checked.problem));
    else if (checked.value !== undefined) json[key] = checked.value;
    else if (!optional) missing.push(key);
  }
  for (const key of [...given.keys()].slice(0, MAX_REPORTED_KEYS).map((unknown) => unknown.slice(0, 100))) {
    const hint = didYouMean(
      key,
      signature.parameters.map((parameter) => parameter.key),
    );
    const unknown = { key, message: `${signature.name} has no parameter '${key}'.${hint}` };
    problems.push(isObjectKey(signature.parameters, key) ? problemWith(key, 'must be an object') : unknown);
  }
  return { json, missing, problems };
}

/** As in `{ address: { city }, 'address.city': … }`. */
function repeatsIn(entries: readonly [string, unknown][]): Problem[] {
  const seen = new Set<string>();
  const [repeat] = entries.find(([key]) => seen.size === seen.add(key).size) ?? [];
  return repeat === undefined ? [] : [problemWith(repeat.slice(0, 100), 'is given twice')];
}

/** Validated arguments in their typed form, by key. */
export function toTyped({ parameters }: Signature, json: JsonArguments, rules: ValueRules): Arguments {
  const stated = parameters.filter(({ key }) => Object.hasOwn(json, key));
  return Object.fromEntries(
    stated.map((parameter) => [parameter.key, typed(parameter, json[parameter.key] as JsonArgument, rules)]),
  );
}

function typed(parameter: Parameter, json: JsonArgument, rules: ValueRules): ArgumentValue {
  return ((json === null ? null : typeOf(parameter).toValue?.(json, parameter, rules)) ??
    json) as ArgumentValue;
}
