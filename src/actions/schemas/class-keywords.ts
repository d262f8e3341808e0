import type { Json, JsonSchema } from './json-schema';

type Translation = (...args: Json[]) => JsonSchema;

const text =
  (keywords: JsonSchema = {}): Translation =>
  () => ({ type: 'string', ...keywords });

/**
 * class-validator's constraints, by name, as JSON Schema. These guide the model and alignment; a constraint
 * that is missing here is still enforced, because class-validator checks every instance.
 */
export const KEYWORDS: Partial<Record<string, Translation>> = {
  isString: text(),
  isBoolean: () => ({ type: 'boolean' }),
  isNumber: () => ({ type: 'number' }),
  isInt: () => ({ type: 'integer' }),
  isObject: () => ({ type: 'object' }),
  isArray: () => ({ type: 'array' }),

  equals: (value = null) => ({ const: value }),
  isIn: (values = []) => ({ enum: values }),
  isEnum: (members) => ({ enum: enumValues(members as Record<string, string | number>) }),

  min: (minimum = 0) => ({ type: 'number', minimum }),
  max: (maximum = 0) => ({ type: 'number', maximum }),
  isPositive: () => ({ type: 'number', exclusiveMinimum: 0 }),
  isNegative: () => ({ type: 'number', exclusiveMaximum: 0 }),
  isDivisibleBy: (multipleOf = 1) => ({ type: 'number', multipleOf }),

  minLength: (minLength = 0) => ({ type: 'string', minLength }),
  maxLength: (maxLength = 0) => ({ type: 'string', maxLength }),
  isLength: (minLength = 0, maxLength?: Json) => ({
    type: 'string',
    minLength,
    ...(maxLength !== undefined && { maxLength }),
  }),
  matches: (pattern: unknown, flags) => {
    const expression = new RegExp(pattern as RegExp | string, flags as string | undefined);
    // A JSON Schema pattern has no flags.
    return { type: 'string', ...(!/[ims]/.test(expression.flags) && { pattern: expression.source }) };
  },
  isEmail: text({ format: 'email' }),
  isUrl: text({ format: 'uri' }),
  isUuid: text({ format: 'uuid' }),
  isFqdn: text({ format: 'hostname' }),
  isDateString: text({ description: 'An ISO 8601 date.' }),
  isIso8601: text({ description: 'An ISO 8601 date.' }),
  isNumberString: text(),

  arrayNotEmpty: () => ({ type: 'array', minItems: 1 }),
  arrayMinSize: (minItems = 0) => ({ type: 'array', minItems }),
  arrayMaxSize: (maxItems = 0) => ({ type: 'array', maxItems }),
  arrayUnique: () => ({ type: 'array' }),
  arrayContains: () => ({ type: 'array' }),
  arrayNotContains: () => ({ type: 'array' }),
};

/** A numeric enum also maps its numbers back to their names, and those are not values. */
function enumValues(members: Record<string, string | number>): Json[] {
  return Object.entries(members)
    .filter(([name, value]) => typeof value === 'number' || members[value] !== Number(name))
    .map(([, value]) => value);
}
