/** What decorators record. It is kept on the class under a shared symbol, so every installed copy can read it. */
import type { ActionSpec } from './spec';
import type { ArgumentSpec } from './types';

export type Class<T extends object = object> = abstract new (...args: never[]) => T;

/** The decorators on one method or property, in one class of a hierarchy. */
export interface Member {
  readonly actions: ActionSpec[];
  readonly parameters: [position: number, spec: ArgumentSpec][];
  readonly properties: ArgumentSpec[];
  /** The method's `length` before any wrapper hid it. */
  arity?: number;
  /** Where a decorator stands that cannot work there. */
  misplaced?: 'static' | 'private' | 'not a method';
}

export type MemberName = string | symbol;
type Members = Map<MemberName, Member>;

const MEMBERS = Symbol.for('tinystruct-typesafe.members');

// Standard decorators get no `context.metadata` until this exists, and Node 20 lacks it.
const METADATA = ((Symbol as { metadata?: symbol }).metadata ??= Symbol.for('Symbol.metadata'));

function own(holder: unknown, key: symbol): unknown {
  return holder ? Object.getOwnPropertyDescriptor(holder, key)?.value : undefined;
}

/** `holder` is the prototype for legacy decorators, and the class's metadata object for standard ones. */
export function memberOf(holder: object, name: MemberName): Member {
  if (!own(holder, MEMBERS)) Object.defineProperty(holder, MEMBERS, { value: new Map() });
  const members = own(holder, MEMBERS) as Members;
  const member = members.get(name) ?? { actions: [], parameters: [], properties: [] };
  members.set(name, member);
  return member;
}

/** A class's decorated members, inherited ones first. Decorating an override replaces what it inherits. */
export function decoratedMembers(prototype: object | null): Map<MemberName, Member & { owner: object }> {
  if (prototype === null) return new Map();
  const members = decoratedMembers(Object.getPrototypeOf(prototype) as object | null);
  const holders = [
    prototype,
    own(Object.getOwnPropertyDescriptor(prototype, 'constructor')?.value, METADATA),
  ];
  for (const holder of holders) {
    for (const [name, member] of (own(holder, MEMBERS) as Members | undefined) ?? []) {
      members.set(name, { ...member, owner: prototype });
    }
  }
  return members;
}
