/** Turns a class's decorators into actions, and refuses the declarations that cannot work. */
import { createAction, type RegisteredAction } from './action';
import type { Call } from './caller';
import { type Class, decoratedMembers, type Member, type MemberName } from './declarations';
import { fieldsOf } from './input/class';
import { type ActionSpec, invalidDeclaration } from './spec';
import { type ArgumentSpec, typeOf, TYPES } from './types';

/** Gives the instance that serves one call. */
export type Resolver<T extends object = object> = (call: Call) => T | Promise<T>;

interface Method extends Member {
  readonly origin: string;
  /** `design:paramtypes`, where the compiler emitted them. */
  readonly types: readonly unknown[] | undefined;
  invoke(args: unknown[], call: Call): Promise<unknown>;
}

const MISPLACED = {
  static: 'a static member cannot be an action. Make it an instance method.',
  private: 'a #private member cannot be an action. Drop the #.',
  'not a method':
    '@Action and @Argument go on a method and its parameters, not on a constructor, an accessor or an arrow function.',
};

/** The methods of a class that carry `@Action`, inherited ones included. */
export function actionMethodsOf(prototype: object): MemberName[] {
  return [...decoratedMembers(prototype)]
    .filter(([, { actions }]) => actions.length > 0)
    .map(([name]) => name);
}

export function discoverActions(prototype: object, className: string, resolve: Resolver): RegisteredAction[] {
  return [...decoratedMembers(prototype)].flatMap(([name, member]) => {
    const origin = `${className}.${String(name)}`;
    if (member.misplaced) throw invalidDeclaration(origin, MISPLACED[member.misplaced]);
    if (member.actions.length === 0 && member.parameters.length > 0) {
      throw invalidDeclaration(origin, 'its parameters have @Argument, but it has no @Action. Add one.');
    }
    const types = Reflect.getOwnMetadata('design:paramtypes', member.owner, name) as unknown[] | undefined;
    const invoke = async (args: unknown[], call: Call): Promise<unknown> => {
      // Looked up now, so that overrides, and wrappers such as a transaction, apply.
      const service = (await resolve(call)) as Partial<Record<MemberName, unknown>> | undefined;
      const method = service?.[name];
      if (typeof method !== 'function') throw new Error(`its resolver gave no instance of ${className}`);
      return Reflect.apply(method, service, args) as unknown;
    };
    return member.actions.map((spec) => toAction(spec, { ...member, origin, types, invoke }));
  });
}

function toAction(spec: ActionSpec, method: Method): RegisteredAction {
  const { origin, types, arity = 0 } = method;
  if (spec.arguments && method.parameters.length > 0)
    throw invalidDeclaration(
      origin,
      'its arguments are declared twice. Keep one of @Argument and `arguments`.',
    );
  const declared = spec.arguments
    ? positionsOf(spec.arguments)
    : method.parameters.toSorted(([a], [b]) => a - b);
  const positions = declared.map(([position]) => position);
  const twice = positions.find((position, index) => positions.indexOf(position) !== index);
  if (twice !== undefined)
    throw invalidDeclaration(origin, `parameter ${twice + 1} has two @Argument. Remove one.`);

  // The input is the first parameter that no argument has.
  const gap = positions.findIndex((position, index) => position !== index);
  const free = gap < 0 ? positions.length : gap;
  const input = spec.input ?? (fieldsOf(types?.[free]).length > 0 ? (types?.[free] as Class) : undefined);
  const specs = spec.arguments ?? declared.map(([, argument]) => argument);
  const action = createAction({ ...spec, arguments: specs, input }, origin, (args, built, call) => {
    const values = specs.map(({ key }): unknown => (Object.hasOwn(args, key) ? args[key] : undefined));
    return method.invoke(input ? values.toSpliced(free, 0, built) : values, call);
  });

  const taken = input ? [...positions, free].sort((a, b) => a - b) : positions;
  const hole = taken.findIndex((position, index) => position !== index);
  if (hole >= 0 || arity > taken.length) throw undeclared(origin, hole < 0 ? taken.length : hole);
  if (types && taken.length > types.length) {
    const problem = `it declares ${taken.length} arguments but takes ${types.length}. Add the parameters.`;
    throw invalidDeclaration(origin, problem);
  }
  for (const [position, argument] of declared) crossCheck(argument, types?.[position], origin);
  for (const { property, spec: field } of fieldsOf(input)) {
    const { prototype, name } = input as Class;
    const reflected: unknown = Reflect.getMetadata('design:type', prototype as object, property);
    crossCheck(field, reflected, `${origin} (${name}.${property})`);
  }
  return action;
}

/** Anything but an array is left for the spec's own check to refuse. */
function positionsOf(specs: readonly ArgumentSpec[]): Member['parameters'] {
  return Array.isArray(specs) ? specs.map((spec: ArgumentSpec, position) => [position, spec]) : [];
}

function undeclared(origin: string, position: number): Error {
  return invalidDeclaration(
    origin,
    `parameter ${position + 1} is not declared. Give it an @Argument, or a default value if it comes last. ` +
      'For an input class, turn on emitDecoratorMetadata or name it in @Action({ input }), as you would a schema.',
  );
}

/** Compilers disagree about enums and unions, so only a definite other type counts as a mismatch. */
function crossCheck(spec: ArgumentSpec, reflected: unknown, origin: string): void {
  const { key, type = 'string' } = spec;
  // A record's value may be text or a number, as a constant's may.
  const { takenAs } = typeOf({ ...spec, type: 'lookup' in spec ? 'enum' : type });
  if (typeof reflected !== 'function' || ['Object', ...takenAs].includes(reflected.name)) return;
  const fitting = Object.entries(TYPES).find(([, { takenAs }]) => takenAs.includes(reflected.name))?.[0];
  const orMany = reflected === Array ? ', or many: true' : '';
  const fix = fitting
    ? `Declare type: '${fitting}'${orMany}.`
    : 'Take text, a number, a boolean, a Date or an enum.';
  throw invalidDeclaration(
    origin,
    `the argument "${key}" has the type ${type}, but is taken as ${reflected.name}. ${fix}`,
  );
}
