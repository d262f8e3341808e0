/**
 *     route → Host → Origin → identity → rate → body → the route's own work
 *
 * Every request takes this one path, whichever server it came through.
 */
import type { IncomingMessage, ServerResponse } from 'node:http';

import type { Caller, Mode } from '../actions/caller';
import type { Dispatcher } from '../dispatch/dispatcher';
import { clientAddress } from './addresses';
import { readBody } from './body';
import { failureReply } from './failures';
import { parseForm } from './fields';
import { createRateLimit } from './guards/rate-limit';
import { applyCors, preflightReply, requireOwnHost, requireOwnOrigin } from './guards/site';
import { HttpError } from './http-error';
import { createIdentifier, type Visitor } from './identity/identify';
import type { PrincipalResolver } from './identity/resolver';
import { send } from './reply';
import type { Reply, Route } from './route';
import { createRouter, decodeRest, type Match, routeFor } from './router';
import { QUERY_FORM_PATH } from './routes/query-form';

/** A request, as the server that took it hands it over. */
export interface Arrival {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly hostRequest: object;
  readonly prefix: string;
  /** What follows the prefix, with the query. */
  readonly url: string;
}

export interface Service {
  /** Undefined where the path is none of ours. */
  match(method: string | undefined, url: string): Match | undefined;
  /** Answers the request. It never rejects. */
  serve(arrival: Arrival, match: Match | undefined): Promise<void>;
}

const NOBODY: Visitor = { isAnonymous: true, hasBearer: false };

export function createService(
  dispatcher: Dispatcher,
  routes: readonly Route[],
  resolver: PrincipalResolver<object> | undefined,
): Service {
  const settings = dispatcher.settings.http;
  const find = createRouter(routes);
  const identify = createIdentifier(dispatcher, resolver);
  const limitRate = createRateLimit(settings.requestsPerMinute);

  const admit = async ({ request, response, hostRequest }: Arrival, { access }: Route): Promise<Visitor> => {
    const visitor = await identify({ request, response, hostRequest, isForAgents: access === 'agent' });
    // An anonymous caller gets another principal just by dropping its cookie.
    limitRate(
      visitor.isAnonymous ? clientAddress(request, settings.trustedProxies) : `=${visitor.principal ?? ''}`,
    );
    return visitor;
  };

  const answer = async (arrival: Arrival, match: Match | undefined): Promise<Reply | undefined> => {
    const { request, response, prefix, url } = arrival;
    const { method = 'GET' } = request;
    requireOwnHost(request, settings);
    const isListedOrigin = applyCors(request, response, settings);
    if (!match)
      throw new HttpError('NOT_FOUND', `There is nothing at this path. See ${prefix}/openapi.json.`);
    const preflight = preflightReply(request);
    const isPublic = !preflight && match.routes.every(({ access }) => access === 'public');
    if (!isListedOrigin && !isPublic) requireOwnOrigin(request);
    if (preflight) return preflight;

    const route = routeFor(match, method);
    const { principal, context, agent, hasBearer } = isPublic ? NOBODY : await admit(arrival, route);
    const caller: Caller = {
      principal,
      context,
      agent,
      mode: `HTTP_${method}` as Mode,
      signal: hangUpSignal(response),
    };
    const body = await readBody(request, settings.maxBodyBytes);
    const query = url.includes('?') ? parseForm(url.slice(url.indexOf('?') + 1)) : {};
    return route.handle({
      request,
      response,
      prefix,
      rest: decodeRest(match.rest),
      query,
      body,
      caller,
      hasBearer,
    });
  };

  return {
    match(method, url) {
      const path = url.split('?', 1).join() || '/';
      const isQueryForm = path === '/' && (method === 'POST' || /[?&]q=[^&]/.test(url));
      return find(isQueryForm ? QUERY_FORM_PATH : path);
    },
    async serve(arrival, match) {
      const { response } = arrival;
      try {
        const reply = await answer(arrival, match);
        if (reply) send(response, reply);
      } catch (error) {
        const reply = failureReply(error, dispatcher);
        if (response.headersSent) response.end();
        else send(response, reply);
      }
    },
  };
}

/** Nothing is started for a caller who has gone. */
function hangUpSignal(response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  if (response.destroyed) controller.abort();
  response.on('close', () => response.writableEnded || controller.abort());
  return controller.signal;
}
