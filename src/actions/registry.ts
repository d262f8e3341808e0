import { createAction, type RegisteredAction } from './action';
import type { Call, Mode } from './caller';
import type { Class } from './declarations';
import { discoverActions, type Resolver } from './discover';
import type { HandlerArguments, NoArguments } from './inference';
import type { InputSource } from './input';
import { type ActionSpec, invalidDeclaration } from './spec';
import type { ArgumentSpec } from './types';

export const MAX_ACTIONS = 10_000;

/** The actions that a program has. Registering one does not make it routable: the allowlist does. */
export class ActionRegistry {
  readonly #actions = new Map<string, RegisteredAction>();

  /** Adds all of a service's decorated methods, or none. With a class, `resolve` gives each call's instance. */
  register<T extends object>(type: Class<T>, resolve?: Resolver<T>): this;
  register(instance: object): this;
  register(service: unknown, resolve?: Resolver): this {
    const isClass = typeof service === 'function' && 'prototype' in service;
    if (!isClass && (typeof service !== 'object' || service === null)) {
      throw invalidDeclaration(
        'register()',
        'pass an instance of a class with @Action methods, or the class.',
      );
    }
    const type = (isClass ? service : service.constructor) as Class | undefined;
    const name = type?.name ?? 'Object';
    const actions = isClass
      ? discoverActions(service.prototype as object, name, resolve ?? constructed(service as Class))
      : discoverActions(service, name, () => service);
    if (actions.length === 0) throw invalidDeclaration(name, 'it has no method with @Action. Decorate one.');
    return this.#add(actions);
  }

  /** Adds an action without decorators. The handler's `args` is keyed by argument, and has the input's fields. */
  define<
    const A extends readonly ArgumentSpec[] = NoArguments,
    Input extends InputSource | undefined = undefined,
  >(spec: ActionSpec<A, Input>, handler: (args: HandlerArguments<A, Input>, call: Call) => unknown): this {
    const origin = `The action ${JSON.stringify({ ...spec }.name)}`;
    if (typeof handler !== 'function') throw invalidDeclaration(origin, 'pass define() a function to run.');
    const action = createAction(spec, origin, (args, input, call) =>
      handler((spec.input ? joined(input, args) : args) as HandlerArguments<A, Input>, call),
    );
    return this.#add([action]);
  }

  /** In the order of registration. A name appears once for each mode that it is declared for. */
  list(): RegisteredAction[] {
    return [...this.#actions.values()];
  }

  #add(actions: readonly RegisteredAction[]): this {
    const added = new Map<string, RegisteredAction>();
    for (const action of actions) {
      const key = `${action.mode} ${action.name}`;
      const rival = this.#actions.get(key) ?? added.get(key);
      if (rival) {
        const problem = `the name "${action.name}" is taken (${rival.origin}). Rename one, or register it only once.`;
        throw invalidDeclaration(action.origin, problem);
      }
      if (this.#actions.size + added.size >= MAX_ACTIONS) {
        throw invalidDeclaration(action.origin, `a registry holds at most ${MAX_ACTIONS} actions.`);
      }
      added.set(key, action);
    }
    for (const [key, action] of added) this.#actions.set(key, action);
    return this;
  }
}

/** What a caller in this mode can reach, by name. An action declared for the mode wins over a default one. */
export function actionsInMode(
  actions: readonly RegisteredAction[],
  mode: Mode,
): Map<string, RegisteredAction> {
  const reachable = new Map<string, RegisteredAction>();
  for (const action of actions) {
    const fits = action.mode === mode || (action.mode === 'DEFAULT' && !reachable.has(action.name));
    if (fits) reachable.set(action.name, action);
  }
  return reachable;
}

/** An instance keeps its class, and a frozen object is copied. */
function joined(input: unknown, args: object): unknown {
  if (Object.keys(args).length === 0) return input;
  return Object.assign(Object.isExtensible(input) ? (input as object) : { ...(input as object) }, args);
}

function constructed(type: Class): Resolver {
  if (needsArguments(type)) {
    const fix = `Register an instance, or the class with a resolver. A module can do either in an exported setup({ registry }).`;
    throw invalidDeclaration(type.name, `its constructor needs arguments. ${fix}`);
  }
  const instance = new (type as new () => object)();
  return () => instance;
}

function needsArguments(type: Class): boolean {
  if (type.length > 0) return true;
  const parent = Object.getPrototypeOf(type) as Class;
  // Only its source tells whether a subclass hands its parent's parameters through.
  const source = Function.prototype.toString.call(type);
  const inherits = !/\bconstructor\s*\(/.test(source) || /\bsuper\(\.\.\.arg/.test(source);
  return 'prototype' in parent && inherits && needsArguments(parent);
}
