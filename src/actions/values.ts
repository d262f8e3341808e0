/** The way of a call's values: from text, through their checks to JSON, and from there to what a method takes. */
import { createHash } from 'node:crypto';

import type { Conventions, Parsed } from '../text/conventions';
import { didYouMean } from '../text/suggest';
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
  const problems: Problem[] = [];
  const values = Object.entries(given).flatMap(([key, value]: [string, unknown]): [string, unknown][] => {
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
    const checked = value === undefined ? undefined : typeOf(parameter).check(value, parameter, rules);
    if (checked?.ok === false) problems.push(problemWith(key, checked.problem));
    else if (checked?.value !== undefined) json[key] = checked.value;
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

/** Validated arguments as a method takes them. Each call makes fresh objects, so no reader can alter another's. */
export function toTyped({ parameters }: Signature, json: JsonArguments, rules: ValueRules): Arguments {
  const stated = parameters.filter(({ key }) => Object.hasOwn(json, key));
  return Object.fromEntries(
    stated.map((parameter) => [parameter.key, typed(parameter, json[parameter.key] as JsonArgument, rules)]),
  );
}

/** The same for a result, where `JSON.stringify` has to give arrays, constant names and days. */
export function toShown(signature: Signature, json: JsonArguments, rules: ValueRules): Arguments {
  return Object.defineProperty(toTyped(signature, json, rules), 'toJSON', { value: () => json });
}

function typed(parameter: Parameter, json: JsonArgument, rules: ValueRules): ArgumentValue {
  return (typeOf(parameter).toValue?.(json, parameter, rules) ?? json) as ArgumentValue;
}

/**
 * A digest of typed arguments. A constant's name can come to stand for another row, and a day for another
 * moment, so equal JSON does not make two calls the same. Held calls store it: it must never change.
 */
export function meaningOf(args: Arguments): string {
  const entries = Object.keys(args)
    .sort()
    .map((key) => [key, args[key] instanceof Set ? [...args[key]].sort() : args[key]]);
  return createHash('sha256').update(JSON.stringify(entries)).digest('base64url');
}
