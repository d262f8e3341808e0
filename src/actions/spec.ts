import type { Call, Mode } from './caller';
import type { Effect, TextFormat } from './signature';

export interface ActionSpec<Arguments extends readonly ArgumentSpec[] = readonly ArgumentSpec[]> {
  readonly name: string;
  /** The model reads this: say what the action does and, where a neighbour is close, what it does not. */
  readonly description: string;
  readonly arguments?: Arguments;
  /** Sentences that ask for this action. */
  readonly examples?: readonly string[];
  /** Default: `DEFAULT`, which serves every caller. */
  readonly mode?: Mode;
  /** Default: `write`. A `destructive` action always waits for confirmation. */
  readonly effect?: Effect;
}

interface Described {
  readonly key: string;
  readonly description: string;
  readonly optional?: boolean;
}

export interface TextSpec extends Described {
  readonly type?: 'string';
  readonly format?: TextFormat;
  /** Must match the whole value. */
  readonly pattern?: RegExp | string;
  /** Default: `typesafe.validation.max-argument-length`. */
  readonly maxLength?: number;
  readonly values?: never;
}

export interface NumberSpec extends Described {
  readonly type: 'number' | 'integer';
  /** Inclusive, like `max`. */
  readonly min?: number;
  readonly max?: number;
  readonly values?: never;
}

export interface PlainSpec extends Described {
  readonly type: 'boolean' | 'date';
  readonly values?: never;
}

export interface EnumSpec extends Described {
  readonly type: 'enum' | 'enum-set' | 'enum-list';
  /** A function is asked on each call, for choices that live in a database. */
  readonly values: Choices | ((call: Call) => Choices | Promise<Choices>);
}

export type ArgumentSpec = TextSpec | NumberSpec | PlainSpec | EnumSpec;

/** A TypeScript enum, or an array. */
export type Choices = Readonly<Record<string, string | number>> | readonly Choice[];

/** People and JSON use the `name`, and the method receives the `value`. Each defaults to the other. */
export type Choice =
  | string
  | number
  | (({ readonly name: string } | { readonly name?: string; readonly value: string | number }) & {
      readonly description?: string;
      readonly synonyms?: readonly string[];
    });

/** An argument as a method receives it. */
export type ArgumentValue = string | number | boolean | Date | Set<string | number> | (string | number)[];
export type Arguments = Readonly<Record<string, ArgumentValue>>;

export function isEnumSpec(spec: ArgumentSpec): spec is EnumSpec {
  return spec.type?.startsWith('enum') ?? false;
}
