/** Actions whose instances come from Nest's container. */
import { AsyncLocalStorage } from 'node:async_hooks';

import type { Type } from '@nestjs/common';
import type { ModuleRef } from '@nestjs/core';

import type { Call } from '../actions/caller';
import type { Class } from '../actions/declarations';
import { ActionRegistry } from '../actions/registry';
import { DispatcherError } from '../errors';
import { nest } from './peers';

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
export function registryOf(providers: readonly ListedProvider[], moduleRef: ModuleRef): ActionRegistry {
  const registry = new ActionRegistry();
  for (const { token, type } of providers)
    registry.register(type, (call) => instanceFor(call, token as Type<object>, moduleRef));
  return registry;
}

function instanceFor(call: Call, token: Type<object>, moduleRef: ModuleRef): object | Promise<object> {
  const { ContextIdFactory, Scope } = nest();
  // Unlike its own declaration, this also knows of a request scope that it has from a dependency.
  if (moduleRef.introspect(token).scope === Scope.DEFAULT) return moduleRef.get(token, { strict: false });

  const request = (call.context?.request as object | undefined) ?? servedRequest.getStore() ?? call;
  const contextId = ContextIdFactory.getByRequest(request);
  moduleRef.registerRequestByContextId(request, contextId);
  return moduleRef.resolve(token, contextId, { strict: false });
}
