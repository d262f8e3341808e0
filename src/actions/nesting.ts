/** An input's nested objects are declared as their leaves, with keys such as `address.city`. */
import { isRecord } from './schemas/json-schema';
import type { Parameter } from './types';

export function namesOf({ key, path }: Pick<Parameter, 'key' | 'path'>): string[] {
  return path?.map(({ name }) => name) ?? [key];
}

/** The entries of arguments, with each declared object as its members. */
export function flatEntries(
  parameters: readonly Parameter[],
  args: object,
  prefix = '',
): [string, unknown][] {
  return Object.entries(args).flatMap(([name, value]: [string, unknown]): [string, unknown][] => {
    const key = prefix + name;
    return isObjectKey(parameters, key) && isRecord(value)
      ? flatEntries(parameters, value, `${key}.`)
      : [[key, value]];
  });
}

export function isObjectKey(parameters: readonly Parameter[], key: string): boolean {
  return parameters.some((parameter) => parameter.path && parameter.key.startsWith(`${key}.`));
}

export function nested(
  parameters: readonly Parameter[],
  flat: Readonly<Record<string, unknown>>,
): Record<string, unknown> {
  const root = {};
  for (const parameter of parameters) {
    if (Object.hasOwn(flat, parameter.key)) setAt(root, namesOf(parameter), flat[parameter.key]);
  }
  return root;
}

export function valueAt(root: unknown, names: readonly string[]): unknown {
  return names.reduce(
    (value, name) => (isRecord(value) && Object.hasOwn(value, name) ? value[name] : undefined),
    root,
  );
}

/** Makes the objects on the way. The names are declared ones, and so never `__proto__`. */
export function setAt(
  root: Record<string, unknown>,
  [name = '', ...rest]: readonly string[],
  value: unknown,
): void {
  if (rest.length === 0) {
    root[name] = value;
    return;
  }
  const known = valueAt(root, [name]);
  setAt((root[name] = isRecord(known) ? known : {}), rest, value);
}
