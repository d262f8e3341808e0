/** Who is calling: the resolver's answer, else a token's subject, else the host's user, else an anonymous session. */
import type { IncomingMessage } from 'node:http';

import type { Caller } from '../../actions/caller';
import { isTextList } from '../../actions/types/definition';
import { ALLOW_ANONYMOUS, JWT_SECRET, RESOLVER } from '../../config/sections/http';
import { invalidSettings } from '../../config/settings';
import type { Dispatcher } from '../../dispatch/dispatcher';
import { DispatcherError } from '../../errors';
import { loadModule } from '../../modules/load-module';
import { HttpError } from '../failures';
import { isLocal } from '../guards';
import type { Arrival } from '../route';
import { challenge } from './oauth';
import { createSessions } from './sessions';
import { type Claims, createTokenVerifier, idOf, invalidToken, type VerifiedToken } from './tokens';

export type Identity = Pick<Caller, 'context' | 'agent' | 'groups' | 'tenant'> & {
  readonly principal: string;
};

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

export interface Visitor extends Partial<Identity> {
  readonly isAnonymous: boolean;
  readonly hasBearer: boolean;
}

export function createIdentifier(
  dispatcher: Dispatcher,
  resolver: PrincipalResolver<object> | undefined,
): (arrival: Arrival, isForAgents: boolean) => Promise<Visitor> {
  const { settings, logger } = dispatcher;
  const { tokens, allowAnonymous } = settings.http;
  const verify = tokens && createTokenVerifier(tokens, logger);
  const sessionOf = createSessions(dispatcher);
  const deployment = signOfDeployment(dispatcher);

  /** Undefined where an anonymous caller is let in. */
  const howToGetIn = (request: IncomingMessage): string | undefined => {
    if (allowAnonymous) return undefined;
    if (tokens) return 'This server needs a token. Send it as Authorization: Bearer TOKEN.';
    if (resolver || allowAnonymous === false) return 'Sign in first.';
    const where = deployment ?? (isLocal(request) ? undefined : 'Through a proxy or from another machine');
    return where && `Sign in first. ${where}, anonymous callers need ${ALLOW_ANONYMOUS}=true.`;
  };

  const resolve = async (given: ResolverRequest<object>): Promise<unknown> => {
    try {
      return await resolver?.(given);
    } catch {
      // Its message is left out, since it may quote a credential.
      logger.debug('The principal resolver threw, which refuses the request.');
      throw new HttpError('UNAUTHENTICATED', 'The credentials were not accepted.');
    }
  };

  const admitAnonymous = async ({ request, response }: Arrival, isForAgents: boolean): Promise<Visitor> => {
    const advice = howToGetIn(request);
    if (advice) throw new HttpError('UNAUTHENTICATED', advice);
    // With a cookie of its own an agent could confirm its calls on another route.
    if (isForAgents) return { agent: true, isAnonymous: true, hasBearer: false };
    const id = await sessionOf(request, response);
    return { principal: `session:${id}`, isAnonymous: true, hasBearer: false };
  };

  const identify = async (arrival: Arrival, isForAgents: boolean): Promise<Visitor> => {
    const { request, hostRequest } = arrival;
    const bearer = bearerIn(request);
    const token = bearer && verify ? await verify(bearer[1] ?? '') : undefined;
    const resolved = resolver && toIdentity(await resolve({ request: hostRequest, claims: token?.claims }));
    const identity = token ? withToken(resolved, token) : (resolved ?? hostUser(hostRequest));

    if (!identity && bearer)
      throw invalidToken(resolver ? 'was not accepted' : `cannot be checked: ${JWT_SECRET} is not set`);
    if (!identity) return admitAnonymous(arrival, isForAgents);
    // Or all such tokens would be one tenant.
    if (token && tokens?.tenantClaim && identity.tenant === undefined)
      throw invalidToken(`names no tenant (${tokens.tenantClaim})`);
    if (isForAgents && !identity.agent) throw notAnAgent(tokens?.agentScope);
    return { ...identity, isAnonymous: false, hasBearer: bearer !== null };
  };

  return (arrival, isForAgents) =>
    identify(arrival, isForAgents).catch((error: unknown) => {
      if (!(error instanceof HttpError) || error.status > 403) throw error;
      const problem = error.status === 403 ? 'insufficient_scope' : 'invalid_token';
      const header = challenge(
        bearerIn(arrival.request) ? problem : undefined,
        isForAgents ? tokens : undefined,
        arrival,
      );
      throw new HttpError(error.code, error.message, { 'www-authenticate': header });
    });
}

function bearerIn({ headers }: IncomingMessage): RegExpExecArray | null {
  return /^Bearer(?: +(.*))?$/i.exec(headers.authorization ?? '');
}

/** Unless it is asked for, anonymous access is for development. Gives the start of a sentence where this is not that. */
export function signOfDeployment({ settings, sharesStore }: Dispatcher): string | undefined {
  if (process.env.NODE_ENV === 'production') return 'Under NODE_ENV=production';
  const { storage, confirmation } = settings;
  const namesOne =
    ['redis', 'database'].includes(storage.repository) || confirmation.storeModule !== undefined;
  if (sharesStore || namesOne) return 'With a shared store';
  return settings.http.trustedProxies > 0 ? 'Behind a proxy' : undefined;
}

/** A resolver may rename a token's holder, but cannot make a person of an agent. */
function withToken(
  resolved: Identity | undefined,
  { subject, claims, agent, groups, tenant }: VerifiedToken,
): Identity {
  return {
    principal: resolved?.principal ?? `jwt:${subject}`,
    context: { claims, ...resolved?.context },
    agent: agent || resolved?.agent,
    groups: resolved?.groups ?? groups,
    tenant: resolved?.tenant ?? tenant,
  };
}

/** `session.userId` is the Java version's convention, and `user.id` is Passport's. */
function hostUser(hostRequest: object): Identity | undefined {
  const { session, user } = hostRequest as Record<string, Record<string, unknown> | null | undefined>;
  const id = idOf(session?.userId) ?? idOf(user?.id);
  return id === undefined ? undefined : { principal: `user:${id}`, context: { session, user } };
}

function notAnAgent(scope: string | undefined): HttpError {
  const reason =
    "This path takes only an agent's credentials, since a person's would let the agent confirm its own calls.";
  const advice = scope
    ? `Use a token with the scope "${scope}".`
    : 'A principal resolver marks them with { agent: true }.';
  return new HttpError('FORBIDDEN', `${reason} ${advice}`);
}

export async function loadResolver(path: string): Promise<PrincipalResolver<object>> {
  const exported = await loadModule(path);
  const resolver = exported.resolvePrincipal ?? exported.default;
  if (typeof resolver === 'function') return resolver as PrincipalResolver<object>;
  throw invalidSettings([`${RESOLVER} names ${path}, which must export the function resolvePrincipal.`]);
}

/** A resolver is users' code, so what it gives is checked. An empty answer names nobody. */
function toIdentity(answer: unknown): Identity | undefined {
  if (!answer) return undefined;
  const given: Partial<Identity> = typeof answer === 'string' ? { principal: answer } : answer;
  const { principal, context, agent, groups } = given;
  const tenant = idOf(given.tenant);
  const misfit = (rule: string): Error =>
    new DispatcherError('INVALID_SETTINGS', `The principal resolver ${rule}.`);
  if (typeof principal !== 'string' || /^\s*(?:cli)?\s*$/.test(principal))
    throw misfit('must give text, { principal } or undefined, and never "cli", which is the command line\'s');
  if (!isTextList(groups ?? []) || (tenant === undefined && given.tenant !== undefined))
    throw misfit('must give `groups` as an array of names, and `tenant` as a name');
  return { principal, context, agent, groups, tenant };
}
