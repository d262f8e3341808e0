/** Actions whose instances come from Nest's container, and what is checked once that is built. */
import { AsyncLocalStorage } from 'node:async_hooks';

import type * as Common from '@nestjs/common';
import type * as Core from '@nestjs/core';

import type { Call } from '../actions/caller';
import type { Class } from '../actions/declarations';
import { actionMethodsOf } from '../actions/discover';
import { ActionRegistry } from '../actions/registry';
import { invalidDeclaration } from '../actions/spec';
import { DispatcherError } from '../errors';
import { optional } from '../lazy';

const PEERS = { install: '@nestjs/common @nestjs/core', neededBy: 'TypesafeModule' };
export const nestCommon = optional<typeof Common>('@nestjs/common', PEERS);
export const nestCore = optional<typeof Core>('@nestjs/core', PEERS);

/** A class with `@Action` methods that is its own token, or one that is provided under another. */
export type ActionProvider = Class | ListedProvider;

export interface ListedProvider {
  readonly token: string | symbol | Class;
  readonly type: Class;
}

/** The HTTP request that the module's own routes are serving. */
export const servedRequest = new AsyncLocalStorage<object>();

export function listProviders(providers: unknown): ListedProvider[] {
  const listed = (Array.isArray(providers) ? (providers as unknown[]) : [undefined]).map(
    (provider) =>
      (typeof provider === 'function' ? { token: provider, type: provider } : provider) as
        Partial<ListedProvider> | undefined,
  );
  if (listed.every((provider) => provider?.token && typeof provider.type === 'function'))
    return listed as ListedProvider[];
  const message =
    'TypesafeModule needs `providers`: an array of classes, or of { token, type }. A circular import leaves one undefined.';
  throw new DispatcherError('INVALID_USAGE', message);
}

/** Nothing is resolved before a call, so a listed provider may itself inject the dispatcher. */
export function registryOf(providers: readonly ListedProvider[], moduleRef: Core.ModuleRef): ActionRegistry {
  const registry = new ActionRegistry();
  for (const { token, type } of providers)
    registry.register(type, (call) => instanceFor(call, token as Common.Type<object>, moduleRef));
  return registry;
}

function instanceFor(
  call: Call,
  token: Common.Type<object>,
  moduleRef: Core.ModuleRef,
): object | Promise<object> {
  const { ContextIdFactory } = nestCore();
  // Unlike its own declaration, this also knows of a request scope that it has from a dependency.
  if (moduleRef.introspect(token).scope === nestCommon().Scope.DEFAULT)
    return moduleRef.get(token, { strict: false });

  const request = (call.context?.request as object | undefined) ?? servedRequest.getStore() ?? call;
  const contextId = ContextIdFactory.getByRequest(request);
  moduleRef.registerRequestByContextId(request, contextId);
  return moduleRef.resolve(token, contextId, { strict: false });
}

/** Where `@UseGuards` keeps its guards, on a class or on a method's function. */
const GUARDS = '__guards__';

export function requireProvided(provider: ListedProvider, modules: Core.ModulesContainer): void {
  if (instancesOf(provider, modules).length > 0) return;
  throw invalidDeclaration(
    provider.type.name,
    "it is listed for TypesafeModule, but no module provides it. Add it to a module's providers.",
  );
}

/** Nest runs guards only in its router, so a guarded action would be open to every caller. */
export function requireUnguarded(
  provider: ListedProvider,
  modules: Core.ModulesContainer,
  config: Core.ApplicationConfig,
): void {
  const prototype = provider.type.prototype as object;
  const hasGlobalGuards = config.getGlobalGuards().length + config.getGlobalRequestGuards().length > 0;
  // The token may stand for a subclass that has guards of its own.
  const holders = [prototype, ...instancesOf(provider, modules)].map((holder) => Object(holder) as object);
  const isGuarded = (name: string | symbol): boolean =>
    holders.some((holder) => hasGuards(holder.constructor) || hasGuards(Reflect.get(holder, name)));
  const guarded = actionMethodsOf(prototype).find((name) => hasGlobalGuards || isGuarded(name));
  if (guarded === undefined) return;
  const guards = hasGlobalGuards ? 'the application has global guards' : 'it has @UseGuards';
  throw invalidDeclaration(
    `${provider.type.name}.${String(guarded)}`,
    `${guards}, and Nest runs no guard when an action is called. Give TypesafeModule an authorize function that makes the same check.`,
  );
}

/** A request-scoped provider has an unconstructed shell here, or nothing if a factory makes it. */
function instancesOf({ token }: ListedProvider, modules: Core.ModulesContainer): unknown[] {
  return [...modules.values()].flatMap(({ providers, controllers }) => {
    const wrapper = providers.get(token) ?? controllers.get(token);
    return wrapper ? [wrapper.instance] : [];
  });
}

function hasGuards(target: unknown): boolean {
  const guards: unknown = typeof target === 'function' && Reflect.getMetadata(GUARDS, target);
  return Array.isArray(guards) && guards.length > 0;
}
