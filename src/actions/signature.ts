import type { Taught } from './examples';
import type { Parameter } from './types';
import type { JsonArgument } from './types/definition';

export type { ArgumentType, Parameter } from './types';
export type { JsonArgument } from './types/definition';
export type { Constant } from './types/enum';

export const EFFECTS = ['read', 'write', 'destructive'] as const;
export type Effect = (typeof EFFECTS)[number];

/**
 * An action as it is offered to one caller. While nothing about it changes it stays the same object, and so
 * does the array of a whole offer, so whatever is derived from either can be kept in a `WeakMap`.
 */
export interface Signature {
  readonly name: string;
  readonly description: string;
  readonly examples: readonly string[];
  readonly taught?: Taught;
  readonly effect: Effect;
  readonly parameters: readonly Parameter[];
}

export type JsonArguments = Readonly<Record<string, JsonArgument>>;

/** Why an argument was refused. The message never quotes the value. */
export interface Problem {
  readonly key: string;
  readonly message: string;
  /** The item of a list whose words name no record, or several. */
  readonly index?: number;
}
