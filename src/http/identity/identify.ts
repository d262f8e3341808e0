/** Who is calling: the resolver's answer, else a token's subject, else the host's user, else an anonymous session. */
import type { IncomingMessage, ServerResponse } from 'node:http';

import { ALLOW_ANONYMOUS, JWT_SECRET } from '../../config/sections/http';
import type { Dispatcher } from '../../dispatch/dispatcher';
import { isLocal } from '../addresses';
import { HttpError } from '../http-error';
import { type Identity, type PrincipalResolver, type ResolverRequest, toIdentity } from './resolver';
import { createSessions } from './sessions';
import { createTokenVerifier, idOf, invalidToken, type VerifiedToken } from './tokens';

export interface Visitor extends Partial<Identity> {
  readonly isAnonymous: boolean;
  readonly hasBearer: boolean;
}

export interface Visit {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  /** Where the host's middleware has put its session or user. Only in Fastify is it another object. */
  readonly hostRequest: object;
  readonly isForAgents: boolean;
}

export function createIdentifier(
  { settings, logger }: Dispatcher,
  resolver: PrincipalResolver<object> | undefined,
): (visit: Visit) => Promise<Visitor> {
  const { tokens, allowAnonymous } = settings.http;
  const verify = tokens && createTokenVerifier(tokens, logger);
  const sessions = createSessions(settings);
  const waiver = resolver ? '' : ` Anonymous callers need ${ALLOW_ANONYMOUS}=true.`;
  const howToGetIn = tokens
    ? 'This server needs a token. Send it as Authorization: Bearer TOKEN.'
    : `Sign in first.${waiver}`;

  const resolve = async (given: ResolverRequest<object>): Promise<unknown> => {
    try {
      return await resolver?.(given);
    } catch {
      // Its message is left out, since it may quote a credential.
      logger.debug('The principal resolver threw, which refuses the request.');
      throw unauthenticated('The credentials were not accepted.');
    }
  };

  const admitAnonymous = ({ request, response, isForAgents }: Visit): Visitor => {
    if (!(allowAnonymous ?? (!tokens && !resolver && isLocal(request)))) throw unauthenticated(howToGetIn);
    // With a cookie of its own an agent could confirm its calls on another route.
    if (isForAgents) return { agent: true, isAnonymous: true, hasBearer: false };
    const id = sessions.find(request) ?? sessions.open(request, response);
    return { principal: `session:${id}`, isAnonymous: true, hasBearer: false };
  };

  return async (visit) => {
    const { request, hostRequest, isForAgents } = visit;
    const bearer = /^Bearer(?: +(.*))?$/i.exec(request.headers.authorization ?? '');
    const token = bearer && verify ? await verify(bearer[1] ?? '') : undefined;
    const resolved = resolver && toIdentity(await resolve({ request: hostRequest, claims: token?.claims }));
    const identity = token ? withToken(resolved, token) : (resolved ?? hostUser(hostRequest));

    if (!identity && bearer)
      throw invalidToken(resolver ? 'was not accepted' : `cannot be checked: ${JWT_SECRET} is not set`);
    if (!identity) return admitAnonymous(visit);
    if (isForAgents && !identity.agent) throw notAnAgent(tokens?.agentScope);
    return { ...identity, isAnonymous: false, hasBearer: bearer !== null };
  };
}

/** A resolver may rename a token's holder, but cannot make a person of an agent. */
function withToken(resolved: Identity | undefined, { subject, claims, agent }: VerifiedToken): Identity {
  return {
    principal: resolved?.principal ?? `jwt:${subject}`,
    context: { claims, ...resolved?.context },
    agent: agent || resolved?.agent,
  };
}

/** `session.userId` is the Java version's convention, and `user.id` is Passport's. */
function hostUser(hostRequest: object): Identity | undefined {
  const { session, user } = hostRequest as {
    session?: { userId?: unknown } | null;
    user?: { id?: unknown } | null;
  };
  const id = idOf(session?.userId) ?? idOf(user?.id);
  return id === undefined ? undefined : { principal: `user:${id}`, context: { session, user } };
}

function unauthenticated(message: string): HttpError {
  return new HttpError('UNAUTHENTICATED', message, { 'www-authenticate': 'Bearer' });
}

function notAnAgent(scope: string | undefined): HttpError {
  const reason =
    "This path takes only an agent's credentials, since a person's would let the agent confirm its own calls.";
  if (scope === undefined)
    return new HttpError('FORBIDDEN', `${reason} A principal resolver marks them with { agent: true }.`);
  const challenge = { 'www-authenticate': `Bearer error="insufficient_scope", scope="${encodeURI(scope)}"` };
  return new HttpError('FORBIDDEN', `${reason} Use a token with the scope "${scope}".`, challenge);
}
