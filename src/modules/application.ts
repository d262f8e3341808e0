import type { Authorize } from '../actions/action';
import { decoratedMembers } from '../actions/declarations';
import { actionMethodsOf } from '../actions/discover';
import { ActionRegistry } from '../actions/registry';
import { DispatcherError, isDispatcherError, messageOf } from '../errors';
import { loadModule, type ModuleExports } from './load-module';
import type { Settings } from '../config/settings';

export interface SetupContext {
  readonly registry: ActionRegistry;
  readonly settings: Settings;
}

/** What a module's `setup` may return. */
export interface SetupResult {
  readonly authorize?: Authorize;
  readonly close?: () => unknown;
}

/** The user's modules, loaded. */
export interface Application {
  readonly registry: ActionRegistry;
  /** One from each module that has one. All must agree. */
  readonly authorizers: readonly Authorize[];
  close(): Promise<void>;
}

export async function loadApplication(modules: readonly string[], settings: Settings): Promise<Application> {
  const registry = new ActionRegistry();
  const results: SetupResult[] = [];
  const services = new Set<object>();
  const close = async (): Promise<void> => {
    for (const result of results.splice(0).reverse()) await result.close?.();
  };

  try {
    for (const path of new Set(modules)) {
      const exported = await loadModule(path);
      const setup = exported.setup ?? (exported.default as ModuleExports | undefined)?.setup;
      if (typeof setup === 'function')
        results.push(await runSetup(path, setup as Setup, { registry, settings }));
      else for (const service of servicesIn(path, exported)) services.add(service);
    }
    for (const service of withoutCoveredClasses([...services])) registry.register(service);
  } catch (error) {
    await close();
    throw error;
  }
  return { registry, authorizers: results.flatMap(({ authorize }) => authorize ?? []), close };
}

type Setup = (context: SetupContext) => unknown;

async function runSetup(path: string, setup: Setup, context: SetupContext): Promise<SetupResult> {
  try {
    const returned = await setup(context);
    // `({ registry }) => registry.register(…)` returns the registry.
    const result = returned === context.registry ? {} : { ...(returned as object) };
    const [stray] =
      Object.entries(result).find(
        ([key, value]) => !/^(authorize|close)$/.test(key) || !/function|undefined/.test(typeof value),
      ) ?? [];
    if (stray)
      throw new Error(`it returned \`${stray}\`, but may return only the functions authorize and close`);
    return result;
  } catch (error) {
    if (isDispatcherError(error)) throw error;
    throw new DispatcherError('MODULE_LOAD_FAILED', `The setup() of ${path} failed: ${messageOf(error)}`, {
      cause: error,
    });
  }
}

function servicesIn(path: string, exported: ModuleExports): object[] {
  const isService = (value: unknown): value is object => {
    const prototype: unknown = typeof value === 'function' ? value.prototype : value;
    if (typeof prototype !== 'object' || prototype === null) return false;
    // Registration explains an @Argument that has lost its @Action.
    const hasParameters = [...decoratedMembers(prototype).values()].some(
      ({ parameters }) => parameters.length > 0,
    );
    return hasParameters || actionMethodsOf(prototype).length > 0;
  };
  const services = [exported, ...Object.values(exported)].filter(isService);
  if (services.length > 0) return services;
  const message = `${path} exports no actions. Export a class with @Action methods, an instance of one, or setup({ registry }).`;
  throw new DispatcherError('MODULE_LOAD_FAILED', message);
}

/** An instance stands for its class, and a subclass for its parent. */
function withoutCoveredClasses(services: readonly object[]): object[] {
  const covers = (other: object, type: { prototype: object }): boolean =>
    Object.prototype.isPrototypeOf.call(
      type.prototype,
      typeof other === 'function' ? (other.prototype as object) : other,
    );
  return services.filter(
    (service) => typeof service !== 'function' || !services.some((other) => covers(other, service)),
  );
}
