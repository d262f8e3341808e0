// It has to be loaded before users' classes are defined, or the compiler's metadata is dropped.
import 'reflect-metadata';

import { type Member, type MemberName, memberOf } from './declarations';
import type { Misfit, Misfits, Reported } from './inference';
import type { InputSource } from './input';
import type { ActionSpec } from './spec';
import type { ArgumentSpec } from './types';

type Method = (...args: never[]) => unknown;
type ParametersOf<M> = M extends (...args: infer P) => unknown ? P : never;

/** Works as a legacy (`experimentalDecorators`) and as a standard decorator. */
export interface ActionDecorator<A extends readonly ArgumentSpec[], Input> {
  <M extends Method>(
    method: M & Reported<Misfits<A, Input, ParametersOf<M>>>,
    context: Pick<ClassMethodDecoratorContext, 'kind' | 'name'>,
  ): void;
  <M extends Method>(
    target: object,
    name: MemberName,
    descriptor: TypedPropertyDescriptor<M> & Reported<Misfits<A, Input, ParametersOf<M>>>,
  ): void;
}

/** A private member is not among a type's keys, so only registration can check it. */
type MisfitAt<S extends ArgumentSpec, T, K, I> = K extends keyof T
  ? Misfit<S, I extends number ? ParametersOf<T[K]>[I] : T[K]>
  : never;

export interface ArgumentDecorator<S extends ArgumentSpec> {
  <V>(field: undefined, context: ClassFieldDecoratorContext<unknown, V> & Reported<Misfit<S, V>>): void;
  <T extends object, K extends MemberName, I extends number | undefined = undefined>(
    target: T & Reported<MisfitAt<S, T, K, I>>,
    name: K,
    position?: I,
  ): void;
}

/**
 * Declares a method as an action. It only records: the method stays as it is, and nothing can reach it until
 * its class is registered and its name is allowlisted.
 */
export function Action<
  const A extends readonly ArgumentSpec[] = readonly ArgumentSpec[],
  Input extends InputSource | undefined = undefined,
>(spec: ActionSpec<A, Input>): ActionDecorator<A, Input>;
export function Action(spec: ActionSpec): unknown {
  return (target: object, where: Where) => {
    const member = locate(target, where);
    member.actions.unshift(spec);
    // A legacy wrapper replaces the prototype's method only after all of its decorators have run.
    const method: unknown = isStandard(where)
      ? target
      : Object.getOwnPropertyDescriptor(target, where)?.value;
    if (typeof method === 'function' && (!isStandard(where) || where.kind === 'method')) {
      member.arity = method.length;
    } else {
      member.misplaced = 'not a method';
    }
  };
}

/** Declares an argument, on a method's parameter or on a property of the one class that the method takes. */
export function Argument<const S extends ArgumentSpec>(spec: S): ArgumentDecorator<S>;
export function Argument(spec: ArgumentSpec): unknown {
  return (target: object, where: Where | undefined, position?: unknown) => {
    const member = locate(target, where ?? 'constructor');
    if (typeof position === 'number') member.parameters.push([position, spec]);
    else member.properties.push(spec);
  };
}

type Where = MemberName | ClassMemberDecoratorContext;

function isStandard(where: Where): where is ClassMemberDecoratorContext {
  return typeof where === 'object';
}

function locate(target: object, where: Where): Member {
  if (isStandard(where)) {
    const member = memberOf(where.metadata as object, where.name);
    if (where.static || where.private) member.misplaced = where.static ? 'static' : 'private';
    return member;
  }
  if (typeof target !== 'function') return memberOf(target, where);
  const misplaced = where === 'constructor' ? 'not a method' : 'static';
  return Object.assign(memberOf(target.prototype as object, where), { misplaced } as const);
}
