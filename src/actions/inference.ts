/** What the compiler knows about specs: the value that each one gives, and whether a parameter can take it. */
import type { ArgumentValue } from './spec';
import type { ArgumentSpec, ArgumentType, ValueByType } from './types';

type ChoiceValue<C> = C extends { value: infer V } ? V : C extends { name: infer N } ? N : C;

type MemberOf<Values> = Values extends (call: never) => infer Found
  ? MemberOf<Awaited<Found>>
  : Values extends readonly (infer C)[]
    ? ChoiceValue<C>
    : Values[keyof Values & string];

type ItemOf<S> = S extends { type: infer T extends ArgumentType }
  ? ValueByType<S extends { values: infer V } ? MemberOf<V> : never>[T]
  : string;

/** The type of a stated argument. */
export type ValueOf<S> = S extends { many: true } ? ItemOf<S>[] : ItemOf<S>;

type IsOptional<S> = 'optional' extends keyof S ? (true extends S['optional'] ? true : false) : false;

/** The object that a `define` handler receives. */
export type ArgumentsOf<A extends readonly ArgumentSpec[]> = string extends A[number]['key']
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

export type Misfits<A extends readonly ArgumentSpec[], P extends unknown[]> = number extends A['length']
  ? never
  : A['length'] extends P['length']
    ? { [I in keyof A]: Misfit<A[I], I extends keyof P ? P[I] : P[number]> }[number]
    : 'The method needs one parameter for each of its arguments';

/** Intersected with a decorator's parameter, this puts the misfit's text into the compiler's error. */
export type Reported<Problem> = [Problem] extends [never] ? unknown : { readonly problem: Problem };
