/**
 *     route → Host → Origin → identity → rate → body → its turn → the route's own work
 *
 * Every request takes this one path, whichever server it came through.
 */
import type { Caller, Mode } from '../actions/caller';
import type { Dispatcher } from '../dispatch/dispatcher';
import { failureReply, HttpError } from './failures';
import * as guards from './guards';
import { createTurns, hangUpSignal } from './hang-up';
import { createIdentifier, type PrincipalResolver, type Visitor } from './identity/identify';
import { decodeRest, idempotencyKeyOf, parseForm, readBody } from './input';
import { type Arrival, findRoute, type Match, type Reply, type Route, send } from './route';
import { createRoutes, QUERY_FORM_PATH } from './routes/table';

const NOBODY: Visitor = { isAnonymous: true, hasBearer: false };

export class Service {
  readonly #closing = new AbortController();
  readonly #nextTurn = createTurns();
  readonly #routes;
  readonly #identify;
  readonly #limitRate;

  constructor(
    private readonly dispatcher: Dispatcher,
    resolver: PrincipalResolver<object> | undefined,
  ) {
    this.#routes = createRoutes(this.#closing.signal);
    this.#identify = createIdentifier(dispatcher, resolver);
    this.#limitRate = guards.createRateLimit(dispatcher.settings.http.requestsPerMinute);
  }

  /** Undefined where the path is none of ours. */
  match({ request, url }: Arrival): Match | undefined {
    const path = url.split('?', 1).join() || '/';
    const isQueryForm = path === '/' && (request.method === 'POST' || /[?&]q=[^&]/.test(url));
    return findRoute(this.#routes, isQueryForm ? QUERY_FORM_PATH : path);
  }

  /** Answers the request. It never rejects. */
  async serve(arrival: Arrival, match: Match | undefined): Promise<void> {
    const { response } = arrival;
    try {
      const reply = await this.#answer(arrival, match);
      if (reply) send(response, reply);
    } catch (error) {
      const reply = failureReply(error, this.dispatcher);
      if (response.headersSent) response.end();
      else send(response, reply);
    }
  }

  close(): void {
    this.#closing.abort();
  }

  async #answer(arrival: Arrival, match: Match | undefined): Promise<Reply | undefined> {
    const { dispatcher } = this;
    const { http } = dispatcher.settings;
    const { request, response, prefix, url } = arrival;
    const { method = 'GET' } = request;
    const signal = hangUpSignal(request, response);
    guards.requireOwnHost(request, http);
    const isListedOrigin = guards.applyCors(request, response, http);
    if (!match)
      throw new HttpError('NOT_FOUND', `There is nothing at this path. See ${prefix}/openapi.json.`);
    const { route } = match;
    const preflight = guards.preflightReply(request);
    const isPublic = !preflight && route.access === 'public';
    if (!isListedOrigin && !isPublic) guards.requireOwnOrigin(request);
    if (preflight) return preflight;
    requireMethod(route, method);

    const { isAnonymous, hasBearer, ...identity } = isPublic ? NOBODY : await this.#admit(arrival, route);
    // One MCP request can make several calls, which one key cannot name.
    const idempotencyKey = route.access === 'agent' ? undefined : idempotencyKeyOf(request);
    const caller = { ...identity, idempotencyKey, mode: `HTTP_${method}` as Mode, signal };
    const body = await readBody(request, http.maxBodyBytes);
    const query = url.includes('?') ? parseForm(url.slice(url.indexOf('?') + 1)) : {};
    const rest = decodeRest(match.rest);
    if (!isPublic) await this.#nextTurn();
    return route.handle({ ...arrival, dispatcher, rest, query, body, caller, hasBearer });
  }

  async #admit(arrival: Arrival, { access }: Route): Promise<Visitor & Pick<Caller, 'queueKey'>> {
    const visitor = await this.#identify(arrival, access === 'agent');
    const address = guards.clientAddress(arrival.request, this.dispatcher.settings.http.trustedProxies);
    // An anonymous caller gets another principal just by dropping its cookie.
    this.#limitRate(visitor.isAnonymous ? address : JSON.stringify([visitor.tenant, visitor.principal]));
    return visitor.isAnonymous ? { ...visitor, queueKey: `address:${address}` } : visitor;
  }
}

function requireMethod({ methods }: Route, method: string): void {
  if (methods.some((taken) => taken === (method === 'HEAD' ? 'GET' : method))) return;
  const allow = methods.join(', ');
  throw new HttpError('METHOD_NOT_ALLOWED', `This path takes ${allow}.`, { allow });
}
