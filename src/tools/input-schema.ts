/** An action's arguments as JSON Schema. */
import { describeValues } from '../actions/describe-values';
import type { Parameter, Signature } from '../actions/signature';
import { PROVIDER_NAMES, wireName } from './wire-name';

export type JsonSchema = Record<
  string,
  string | number | boolean | string[] | Record<string, string | string[]>
>;

// A type, unlike an interface, fits the index signatures in the providers' SDKs.
export type InputSchema = {
  type: 'object';
  properties: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties: false;
};

const FORMATS = { email: 'email', url: 'uri', uuid: 'uuid' } as const;
const DATE_FORM = 'Give YYYY-MM-DD or, if the time matters, an ISO 8601 time such as 2027-03-04T09:30:00Z.';

/** MCP clients hand a schema on to a provider, so keys follow the providers' rule everywhere. */
export function propertyName(key: string): string {
  return wireName(key, PROVIDER_NAMES);
}

/** Everything that a model should know about the arguments. */
export function inputSchema(signature: Signature, maxArgumentLength: number): InputSchema {
  return {
    ...objectOf(signature, (parameter) => ({
      ...typeOf(parameter),
      ...constraintsOf(parameter, maxArgumentLength),
      ...descriptionOf(parameter),
    })),
    required: signature.parameters.filter(({ optional }) => !optional).map(({ key }) => propertyName(key)),
  };
}

/** Just enough to align a call by. Whether its values are acceptable is for the dispatcher to say. */
export function shapeSchema(signature: Signature): InputSchema {
  return objectOf(signature, typeOf);
}

function objectOf({ parameters }: Signature, schemaOf: (parameter: Parameter) => JsonSchema): InputSchema {
  // An empty `enum` is not a valid schema. Only an optional argument is ever offered without choices.
  const usable = parameters.filter(({ type, constants }) => !type.startsWith('enum') || constants.length > 0);
  const properties = usable.map((parameter) => [propertyName(parameter.key), schemaOf(parameter)] as const);
  return { type: 'object', properties: Object.fromEntries(properties), additionalProperties: false };
}

function typeOf({ type, constants }: Parameter): JsonSchema {
  if (!type.startsWith('enum')) return { type: type === 'date' ? 'string' : type };
  const constant = { type: 'string', enum: constants.map(({ name }) => name) };
  return type === 'enum' ? constant : { type: 'array', items: constant };
}

function constraintsOf(parameter: Parameter, maxArgumentLength: number): JsonSchema {
  const { type, optional, format, pattern, maxLength = maxArgumentLength, min, max } = parameter;
  return {
    ...(type === 'string' && { maxLength }),
    ...(format && { format: FORMATS[format] }),
    ...(pattern && isPortable(pattern) && { pattern: pattern.source }),
    ...(min !== undefined && { minimum: min }),
    ...(max !== undefined && { maximum: max }),
    ...(type.startsWith('enum-') && !optional && { minItems: 1 }),
  };
}

function descriptionOf(parameter: Parameter): JsonSchema {
  const { key, type, pattern } = parameter;
  const lines = [
    propertyName(key) !== key && `The argument "${key}".`,
    parameter.description,
    type === 'date' && DATE_FORM,
    type === 'enum-list' && 'The order matters.',
    pattern && !isPortable(pattern) && `It must match ${String(pattern)}.`,
    ...describeValues(parameter),
  ].filter(Boolean);
  return lines.length > 0 ? { description: lines.join('\n') } : {};
}

/** JSON Schema reads a pattern with the `u` flag and no other. */
function isPortable({ source, flags }: RegExp): boolean {
  try {
    return new RegExp(source, 'u').unicode && !/[^du]/.test(flags);
  } catch {
    return false;
  }
}
