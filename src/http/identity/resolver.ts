import type { IncomingMessage } from 'node:http';

import type { Caller } from '../../actions/caller';
import { loadModule } from '../../modules/load-module';
import { RESOLVER } from '../../config/sections/http';
import { invalidSettings } from '../../config/settings';
import { DispatcherError } from '../../errors';
import type { Claims } from './tokens';

export type Identity = Pick<Caller, 'context' | 'agent'> & { readonly principal: string };

export interface ResolverRequest<Request = IncomingMessage> {
  /** The host's own request object: Node's, Express's or Fastify's. */
  readonly request: Request;
  /** Those of a bearer token that has been verified. */
  readonly claims?: Claims;
}

/** Says who is calling. Undefined leaves that to the token or the host's session, and throwing refuses the request. */
export type PrincipalResolver<Request = IncomingMessage> = (
  given: ResolverRequest<Request>,
) => string | Identity | undefined | Promise<string | Identity | undefined>;

export async function loadResolver(path: string): Promise<PrincipalResolver<object>> {
  const exported = await loadModule(path);
  const resolver = exported.resolvePrincipal ?? exported.default;
  if (typeof resolver === 'function') return resolver as PrincipalResolver<object>;
  throw invalidSettings([`${RESOLVER} names ${path}, which must export the function resolvePrincipal.`]);
}

/** A resolver is users' code, so what it gives is checked. An empty answer names nobody. */
export function toIdentity(answer: unknown): Identity | undefined {
  if (!answer) return undefined;
  const { principal, context, agent } = (
    typeof answer === 'string' ? { principal: answer } : answer
  ) as Partial<Identity>;
  if (typeof principal === 'string' && !/^\s*(?:cli)?\s*$/.test(principal))
    return { principal, context, agent };
  const rule = 'must give text, { principal } or undefined, and never "cli", which is the command line\'s';
  throw new DispatcherError('INVALID_SETTINGS', `The principal resolver ${rule}.`);
}
