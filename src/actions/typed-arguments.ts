import { toDate } from '../text/dates';
import type { JsonArgument, JsonArguments, Parameter, Signature } from './signature';
import type { Arguments, ArgumentValue } from './spec';
import type { ValueRules } from './validate';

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

function typed({ type, constants }: Parameter, value: JsonArgument, rules: ValueRules): ArgumentValue {
  const valueOf = (name: unknown): string | number =>
    constants.find((constant) => constant.name === name)?.value as string | number;
  if (typeof value === 'object')
    return type === 'enum-set' ? new Set(value.map(valueOf)) : value.map(valueOf);
  if (type === 'date') return toDate(value as string, rules.timeZone) as Date;
  return type === 'enum' ? valueOf(value) : value;
}

/**
 * A digest of typed arguments. A constant's name can come to stand for another row, and a day for another
 * moment, so equal JSON does not make two calls the same. Held calls store it: it must never change.
 */
export function meaningOf(args: Arguments): string {
  const entries = Object.keys(args)
    .sort()
    .map((key) => [key, args[key] instanceof Set ? [...args[key]].sort() : args[key]]);
  const { createHash } = require('node:crypto') as typeof import('node:crypto');
  return createHash('sha256').update(JSON.stringify(entries)).digest('base64url');
}
