/** An action's arguments as JSON Schema. */
import { namesOf } from '../actions/nesting';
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
export function inputSchema(
  { parameters }: Pick<Signature, 'parameters'>,
  maxArgumentLength: number,
  nameOf = propertyName,
): InputSchema {
  return objectOf(parameters, nameOf, (parameter) => describedSchema(parameter, maxArgumentLength));
}

/** Just enough to align a call by. Whether its values are acceptable is for the dispatcher to say. */
export function shapeSchema({ parameters }: Signature): InputSchema {
  return objectOf(parameters, propertyName);
}

/** Where a call that follows these schemas has the argument. */
export function propertyPath(parameter: Pick<Parameter, 'key' | 'path'>): string[] {
  return namesOf(parameter).map(propertyName);
}

export function describedSchema(parameter: Parameter, maxArgumentLength: number): JsonSchema {
  const { shape, limits, notes = [] } = typeOf(parameter).schema(parameter, maxArgumentLength);
  const description = [parameter.description, ...notes].filter(Boolean).join('\n');
  return { ...shape, ...limits, ...(description && { description }) };
}

function shapeOf(parameter: Parameter): JsonSchema {
  const { shape } = typeOf(parameter).schema(parameter, Infinity);
  return parameter.nullable ? { anyOf: [shape, { type: 'null' }] } : shape;
}

/** Without `describe`, there are only shapes, and nothing is required. */
function objectOf(
  parameters: readonly Parameter[],
  nameOf: (name: string) => string,
  describe?: (parameter: Parameter) => JsonSchema,
): InputSchema {
  const newObject = (): InputSchema => ({
    type: 'object',
    properties: {},
    additionalProperties: false,
    ...(describe && { required: [] }),
  });
  const root = newObject();
  // An empty `enum` is not a valid schema. Only an optional argument is ever offered without choices.
  for (const parameter of parameters.filter((one) => !lacksChoices(one))) {
    const steps = parameter.path ?? [{ ...parameter, name: parameter.key }];
    steps.reduce((object, { name, optional, description }, depth) => {
      const property = nameOf(name);
      if (!Object.hasOwn(object.properties, property)) {
        const schema: JsonSchema =
          depth < steps.length - 1
            ? { ...newObject(), description }
            : (describe?.(parameter) ?? shapeOf(parameter));
        const { description: own, ...rest } = schema;
        const lines = describe
          ? [property !== name && `The argument "${name}".`, own as string].filter(Boolean)
          : [];
        object.properties[property] = { ...rest, ...(lines.length > 0 && { description: lines.join('\n') }) };
        if (!optional) object.required?.push(property);
      }
      return object.properties[property] as InputSchema;
    }, root);
  }
  return root;
}
