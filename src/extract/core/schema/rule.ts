import type { Json } from '../json';

export type JsonType = 'null' | 'boolean' | 'integer' | 'number' | 'string' | 'array' | 'object';

/** A condition on one value that needs no other rule to check, such as `minimum: 0`. */
export interface Constraint {
  readonly keyword: string;
  readonly argument: Json;
  readonly appliesTo: 'number' | 'string' | 'array' | 'object';
  /** Completes "must …". */
  readonly demand: string;
  readonly holds: (value: never) => boolean;
}

/**
 * The constraint model that every front end compiles to. It keeps JSON Schema's exact meaning, and may be
 * cyclic. Every rule has every field, so that the validator sees objects of one layout.
 */
export class Rule {
  description: string | undefined;
  /** `[]` admits nothing, as the schema `false` does. */
  types: JsonType[] | undefined;
  values: Json[] | undefined;
  constraints: Constraint[] = [];

  properties: Map<string, Rule> | undefined;
  required: string[] = [];
  patternProperties: [RegExp, Rule][] = [];
  additionalProperties: Rule | undefined;
  propertyNames: Rule | undefined;

  prefixItems: Rule[] = [];
  items: Rule | undefined;
  contains: { rule: Rule; min: number; max: number } | undefined;

  /** From `allOf` and `$ref`. */
  all: Rule[] = [];
  /** From `anyOf` and `oneOf`. */
  choices: { branches: Rule[]; exclusive: boolean }[] = [];
  /** From `if`, `not` and the `dependent*` keywords. */
  conditions: { keyword: string; when: Rule; then?: Rule; otherwise?: Rule }[] = [];

  constructor(
    readonly id: number,
    /** Where the rule stands in its schema, as a JSON Pointer. */
    readonly pointer: string,
  ) {}
}

export function hasType(value: Json, type: JsonType): boolean {
  switch (type) {
    case 'string':
      return typeof value === 'string';
    case 'number':
      return typeof value === 'number';
    case 'boolean':
      return typeof value === 'boolean';
    case 'integer':
      return Number.isInteger(value);
    case 'null':
      return value === null;
    case 'array':
      return Array.isArray(value);
    case 'object':
      return typeof value === 'object' && value !== null && !Array.isArray(value);
  }
}

export function typeOf(value: Json): JsonType {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  return Number.isInteger(value) ? 'integer' : (typeof value as JsonType);
}
