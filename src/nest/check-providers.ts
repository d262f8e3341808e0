/** What can be known only once the container is built, and must stop start-up. */
import type { ApplicationConfig, ModulesContainer } from '@nestjs/core';

import { actionMethodsOf } from '../actions/discover';
import { invalidDeclaration } from '../actions/spec';
import type { ListedProvider } from './providers';

/** Where `@UseGuards` keeps its guards, on a class or on a method's function. */
const GUARDS = '__guards__';

export function requireProvided(provider: ListedProvider, modules: ModulesContainer): void {
  if (instancesOf(provider, modules).length > 0) return;
  throw invalidDeclaration(
    provider.type.name,
    "it is listed for TypesafeModule, but no module provides it. Add it to a module's providers.",
  );
}

/** Nest runs guards only in its router, so a guarded action would be open to every caller. */
export function requireUnguarded(
  provider: ListedProvider,
  modules: ModulesContainer,
  config: ApplicationConfig,
): void {
  const prototype = provider.type.prototype as object;
  const hasGlobalGuards = config.getGlobalGuards().length + config.getGlobalRequestGuards().length > 0;
  // The token may stand for a subclass that has guards of its own.
  const holders = [
    prototype,
    ...instancesOf(provider, modules).map((instance) => Object(instance) as object),
  ];
  const guarded = actionMethodsOf(prototype).find(
    (name) =>
      hasGlobalGuards ||
      holders.some((holder) => hasGuards(holder.constructor) || hasGuards(Reflect.get(holder, name))),
  );
  if (guarded === undefined) return;
  const guards = hasGlobalGuards ? 'the application has global guards' : 'it has @UseGuards';
  throw invalidDeclaration(
    `${provider.type.name}.${String(guarded)}`,
    `${guards}, and Nest runs no guard when an action is called. Give TypesafeModule an authorize function that makes the same check.`,
  );
}

/** A request-scoped provider has an unconstructed shell here, or nothing if a factory makes it. */
function instancesOf({ token }: ListedProvider, modules: ModulesContainer): unknown[] {
  return [...modules.values()].flatMap(({ providers, controllers }) => {
    const wrapper = providers.get(token) ?? controllers.get(token);
    return wrapper ? [wrapper.instance] : [];
  });
}

function hasGuards(target: unknown): boolean {
  return (
    typeof target === 'function' && ((Reflect.getMetadata(GUARDS, target) ?? []) as unknown[]).length > 0
  );
}
