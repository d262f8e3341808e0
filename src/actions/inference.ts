/** What the compiler knows about specs: the value that each one gives, and whether a parameter can take it. */
import type { Class } from './declarations';
import type { StandardSchema } from './schemas/standard';
import type { ArgumentValue } from './spec';
import type { ArgumentSpec, ArgumentType, ValueByType } from './types';

type ChoiceValue<C> = C extends { value: infer V } ? V : C extends { name: infer N } ? N : C;

type MemberOf<Values> = Values extends (...args: never[]) => infer Found
  ? MemberOf<Awaited<Found>>
  : Values extends readonly (infer C)[]
    ? ChoiceValue<C>
    : Values[keyof Values & string];

type ItemOf<S> = S extends { type: infer T extends ArgumentType }
  ? ValueByType<S extends { values: infer V } ? MemberOf<V> : never>[T]
  : string;

type FoundOrItemOf<S> = S extends { lookup: infer Lookup } ? MemberOf<Lookup> : ItemOf<S>;

/** The type of a stated argument. */
export type ValueOf<S> = S extends { many: true } ? FoundOrItemOf<S>[] : FoundOrItemOf<S>;

type IsOptional<S> = 'optional' extends keyof S ? (true extends S['optional'] ? true : false) : false;

type OutputOf<Input> =
  Input extends StandardSchema<infer Output>
    ? Output
    : Input extends Class<infer Instance>
      ? Instance
      : unknown;

/** Not plain `[]`, which would leave a `values` or `lookup` function's parameters without types. */
export type NoArguments = readonly ArgumentSpec[] & { readonly none?: true };

/** The object that a `define` handler receives. */
export type HandlerArguments<A extends readonly ArgumentSpec[], Input> = ArgumentsOf<
  'none' extends keyof A ? [] : A
> &
  OutputOf<Input>;

type ArgumentsOf<A extends readonly ArgumentSpec[]> = string extends A[number]['key']
  ? Record<string, ArgumentValue>
  : { [S in A[number] as IsOptional<S> extends true ? never : S['key']]: ValueOf<S> } & {
      [S in A[number] as IsOptional<S> extends true ? S['key'] : never]?: ValueOf<S>;
    };

/** The compiler lets any number pass as a numeric enum, so this compares their spellings. */
type TakesAnyNumber<P> = unknown extends P
  ? true
  : `${number}` extends `${Extract<P, number>}`
    ? true
    : false;

/** Why a parameter of type `P` cannot take the argument, or `never` if it can. */
export type Misfit<S extends ArgumentSpec, P> = [ValueOf<S>] extends [P]
  ? [IsOptional<S>, undefined extends P ? true : false] extends [true, false]
    ? `The argument ${S['key']} is optional, so its parameter must be optional too`
    : [S, TakesAnyNumber<P extends readonly (infer Item)[] ? Item : P>] extends [
          { type: 'number' | 'integer' },
          false,
        ]
      ? `The argument ${S['key']} needs type: 'enum' and its values`
      : never
  : `The type and values of the argument ${S['key']} do not fit its parameter`;

export type Misfits<
  A extends readonly ArgumentSpec[],
  Input,
  P extends unknown[],
> = number extends A['length']
  ? InputMisfit<Input, P[number]>
  : [...A, ...(undefined extends Input ? [] : [Input])]['length'] extends P['length']
    ? | { [I in keyof A]: Misfit<A[I], I extends keyof P ? P[I] : P[number]> }[number]
      | InputMisfit<Input, P[A['length']]>
    : 'The method needs one parameter for each of its arguments, and then one for its input';

type InputMisfit<Input, P> = undefined extends Input
  ? never
  : [OutputOf<Input>] extends [P]
    ? never
    : 'The input does not fit its parameter';

/** Intersected with a decorator's parameter, this puts the misfit's text into the compiler's error. */
export type Reported<Problem> = [Problem] extends [never] ? unknown : { readonly problem: Problem };
