import type { Class } from '../../actions/declarations';
import type { StandardSchema } from '../../actions/schemas/standard';

/** A JSON Schema, a Standard Schema such as Zod's, or a class with class-validator decorators. */
export type Schema = StandardSchema | Class | object | boolean;

/** The type that a schema yields. A JSON Schema needs to be a literal; references are `unknown`. */
export type Infer<S> =
  S extends StandardSchema<infer Output>
    ? Output
    : S extends Class<infer Instance>
      ? Instance
      : FromJsonSchema<S>;

type FromJsonSchema<S> = S extends { const: infer Value }
  ? Value
  : S extends { enum: readonly (infer Value)[] }
    ? Value
    : S extends { type: infer Type }
      ? | OfType<S, Type extends readonly (infer Each)[] ? Each : Type>
        | (S extends { nullable: true } ? null : never)
      : S extends { anyOf: readonly (infer Branch)[] } | { oneOf: readonly (infer Branch)[] }
        ? FromJsonSchema<Branch>
        : unknown;

interface Scalars {
  string: string;
  number: number;
  integer: number;
  boolean: boolean;
  null: null;
}

type OfType<S, Type> = Type extends keyof Scalars
  ? Scalars[Type]
  : Type extends 'array'
    ? (S extends { prefixItems: unknown }
        ? unknown
        : S extends { items: infer Item }
          ? FromJsonSchema<Item>
          : unknown)[]
    : Type extends 'object'
      ? S extends { properties: infer Properties }
        ? Members<Properties, S extends { required: readonly (infer Key)[] } ? Key : never>
        : Record<string, S extends { additionalProperties: infer Value } ? FromJsonSchema<Value> : unknown>
      : unknown;

type Members<Properties, Needed> = Flat<
  { -readonly [Key in keyof Properties & Needed]: FromJsonSchema<Properties[Key]> } & {
    -readonly [Key in Exclude<keyof Properties, Needed>]?: FromJsonSchema<Properties[Key]>;
  }
>;

type Flat<T> = { [Key in keyof T]: T[Key] };

/** A value that is still arriving: any member may be absent, and a date is still its text. */
export type DeepPartial<T> = T extends Date
  ? T | string
  : T extends readonly (infer Item)[]
    ? DeepPartial<Item>[]
    : T extends object
      ? { [Key in keyof T]?: DeepPartial<T[Key]> }
      : T;
