export const ARGUMENT_TYPES = [
  'string',
  'number',
  'integer',
  'boolean',
  'date',
  'enum',
  'enum-set',
  'enum-list',
] as const;
export type ArgumentType = (typeof ARGUMENT_TYPES)[number];

export const EFFECTS = ['read', 'write', 'destructive'] as const;
export type Effect = (typeof EFFECTS)[number];

export const TEXT_FORMATS = ['email', 'url', 'uuid'] as const;
export type TextFormat = (typeof TEXT_FORMATS)[number];

/** One constant of an enum argument. */
export interface Constant {
  /** What models, people and JSON call it. */
  readonly name: string;
  /** What the method receives. */
  readonly value: string | number;
  readonly description?: string;
  readonly synonyms: readonly string[];
}

/** An argument spec with its defaults filled in and its `values` looked up. */
export interface Parameter {
  readonly key: string;
  readonly description: string;
  readonly type: ArgumentType;
  readonly optional: boolean;
  /** Empty unless the type is one of the three enum types. */
  readonly constants: readonly Constant[];
  readonly format?: TextFormat;
  /** Anchored: it matches a whole value. */
  readonly pattern?: RegExp;
  readonly maxLength?: number;
  readonly min?: number;
  readonly max?: number;
}

/**
 * An action as it is offered to one caller. While nothing about it changes it stays the same object, and so
 * does the array of a whole offer, so whatever is derived from either can be kept in a `WeakMap`.
 */
export interface Signature {
  readonly name: string;
  readonly description: string;
  readonly examples: readonly string[];
  readonly effect: Effect;
  readonly parameters: readonly Parameter[];
}

/** An argument as JSON has it: a constant by name, a set or list as an array, a date as ISO text. */
export type JsonArgument = string | number | boolean | readonly string[];
export type JsonArguments = Readonly<Record<string, JsonArgument>>;

/** Why an argument was refused. The message never quotes the value. */
export interface Problem {
  readonly key: string;
  readonly message: string;
}
