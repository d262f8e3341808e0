import { toDate } from '../text/dates';
import type { JsonArgument, JsonArguments, Parameter, Signature } from './signature';
import type { Arguments, ArgumentValue } from './spec';

/** Validated arguments as a method takes them. Each call makes fresh objects, so no reader can alter another's. */
export function toTyped({ parameters }: Signature, json: JsonArguments, timeZone: string): Arguments {
  const stated = parameters.filter(({ key }) => Object.hasOwn(json, key));
  return Object.fromEntries(
    stated.map((parameter) => [
      parameter.key,
      typed(parameter, json[parameter.key] as JsonArgument, timeZone),
    ]),
  );
}

/** The same for a result, where `JSON.stringify` has to give arrays, constant names and days. */
export function toShown(signature: Signature, json: JsonArguments, timeZone: string): Arguments {
  return Object.defineProperty(toTyped(signature, json, timeZone), 'toJSON', { value: () => json });
}

function typed({ type, constants }: Parameter, value: JsonArgument, timeZone: string): ArgumentValue {
  const valueOf = (name: unknown): string | number =>
    constants.find((constant) => constant.name === name)?.value as string | number;
  if (typeof value === 'object')
    return type === 'enum-set' ? new Set(value.map(valueOf)) : value.map(valueOf);
  if (type === 'date') return toDate(value as string, timeZone) as Date;
  return type === 'enum' ? valueOf(value) : value;
}
