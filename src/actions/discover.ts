/** Turns a class's decorators into actions, and refuses the declarations that cannot work. */
import { createAction, type RegisteredAction } from './action';
import type { Call } from './caller';
import { type Class, decoratedMembers, type Member, type MemberName, type MethodSpec } from './declarations';
import { buildInput, fieldsOf } from './input-class';
import { invalidDeclaration } from './spec';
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

function toAction({ input, ...spec }: MethodSpec, method: Method): RegisteredAction {
  const forms = [input, spec.arguments, method.parameters[0]].filter(Boolean).length;
  if (forms > 1) {
    throw invalidDeclaration(
      method.origin,
      'its arguments are declared twice. Keep one of @Argument, `arguments` and `input`.',
    );
  }
  const inputClass =
    input ?? (forms === 0 && fieldsOf(method.types?.[0]).length > 0 ? method.types?.[0] : undefined);
  return inputClass ? takingClass(spec, inputClass as Class, method) : takingParameters(spec, method);
}

function takingParameters(spec: MethodSpec, method: Method): RegisteredAction {
  const { origin, types } = method;
  const specs = spec.arguments ?? parameterSpecs(method);
  const action = createAction({ ...spec, arguments: specs }, origin, (args) => {
    const values = specs.map(({ key }) => (Object.hasOwn(args, key) ? args[key] : undefined));
    return { run: (call) => method.invoke(values, call) };
  });
  requireDeclared(specs.length, method);
  if (types && specs.length > types.length) {
    throw invalidDeclaration(
      origin,
      `it declares ${specs.length} arguments but takes ${types.length}. Add the parameters.`,
    );
  }
  specs.forEach((argument, position) => crossCheck(argument, types?.[position], origin));
  return action;
}

function takingClass(spec: MethodSpec, type: Class, method: Method): RegisteredAction {
  const fields = fieldsOf(type);
  if (fields.length === 0) {
    throw invalidDeclaration(
      method.origin,
      `its input class ${type.name} has no property with @Argument. Add one.`,
    );
  }
  const specs = fields.map((field) => field.spec);
  const action = createAction({ ...spec, arguments: specs }, method.origin, async (args) => {
    const { input, problems } = await buildInput(type, fields, args);
    return problems.length > 0 ? { problems } : { run: (call) => method.invoke([input], call) };
  });
  requireDeclared(1, method);
  for (const field of fields) {
    const reflected: unknown = Reflect.getMetadata('design:type', type.prototype as object, field.property);
    crossCheck(field.spec, reflected, `${method.origin} (${type.name}.${field.property})`);
  }
  return action;
}

function parameterSpecs({ parameters, origin }: Method): ArgumentSpec[] {
  return parameters
    .toSorted(([a], [b]) => a - b)
    .map(([position, spec], index) => {
      if (position > index) throw undeclared(origin, index);
      if (position < index)
        throw invalidDeclaration(origin, `parameter ${index} has two @Argument. Remove one.`);
      return spec;
    });
}

function requireDeclared(count: number, { arity = 0, origin }: Method): void {
  if (arity > count) throw undeclared(origin, count);
}

function undeclared(origin: string, position: number): Error {
  return invalidDeclaration(
    origin,
    `parameter ${position + 1} is not declared. Give it an @Argument, or a default value if it comes last. ` +
      'For an input class, turn on emitDecoratorMetadata or name the class in @Action({ input }).',
  );
}

/** Compilers disagree about enums and unions, so only a definite other type counts as a mismatch. */
function crossCheck(spec: ArgumentSpec, reflected: unknown, origin: string): void {
  const { key, type = 'string' } = spec;
  const { takenAs } = typeOf({ ...spec, type });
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
