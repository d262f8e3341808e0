/** An action's arguments as JSON Schema. */
import type { JsonSchema } from '../actions/schemas/json-schema';
import type { Parameter, Signature } from '../actions/signature';
import { lacksChoices, typeOf } from '../actions/types';
import { PROVIDER_NAMES, wireName } from './wire-name';

// A type, unlike an interface, fits the index signatures in the providers' SDKs.
export type InputSchema = {
  type: 'object';
  properties: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties: false;
};

/** MCP clients hand a schema on to a provider, so keys follow the providers' rule everywhere. */
export function propertyName(key: string): string {
  return wireName(key, PROVIDER_NAMES);
}

/** Everything that a model should know about the arguments. */
export function inputSchema(signature: Signature, maxArgumentLength: number): InputSchema {
  return {
    ...objectOf(signature, (parameter) => describedSchema(parameter, maxArgumentLength)),
    required: signature.parameters.filter(({ optional }) => !optional).map(({ key }) => propertyName(key)),
  };
}

/** Just enough to align a call by. Whether its values are acceptable is for the dispatcher to say. */
export function shapeSchema(signature: Signature): InputSchema {
  return objectOf(signature, (parameter) => typeOf(parameter).schema(parameter, Infinity).shape);
}

function objectOf({ parameters }: Signature, schemaOf: (parameter: Parameter) => JsonSchema): InputSchema {
  // An empty `enum` is not a valid schema. Only an optional argument is ever offered without choices.
  const usable = parameters.filter((parameter) => !lacksChoices(parameter));
  const properties = usable.map((parameter) => [propertyName(parameter.key), schemaOf(parameter)] as const);
  return { type: 'object', properties: Object.fromEntries(properties), additionalProperties: false };
}

function describedSchema(parameter: Parameter, maxArgumentLength: number): JsonSchema {
  const { key } = parameter;
  const { shape, limits, notes = [] } = typeOf(parameter).schema(parameter, maxArgumentLength);
  const lines = [propertyName(key) !== key && `The argument "${key}".`, parameter.description, ...notes];
  const description = lines.filter(Boolean).join('\n');
  return { ...shape, ...limits, ...(description && { description }) };
}
