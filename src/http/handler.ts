/** The service, mounted in node:http, Express or Fastify. */
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';

import type { Dispatcher } from '../dispatch/dispatcher';
import { DispatcherError, messageOf } from '../errors';
import { didYouMean } from '../text/suggest';
import { loadResolver, type PrincipalResolver } from './identity/identify';
import { Service } from './service';

export interface HttpHandlerOptions<Request = IncomingMessage> {
  /** For node:http, as in `/ops`. Express and Fastify say themselves where they have mounted the handler. */
  readonly prefix?: string;
  /** In place of `typesafe.principal.resolver`. */
  readonly resolvePrincipal?: PrincipalResolver<Request>;
}

export interface HttpHandler {
  /** A listener for node:http, and a middleware for Express. A path that is not its own goes to `next`. */
  (request: IncomingMessage, response: ServerResponse, next?: () => void): void;
  /** For `app.register(handler.fastify, { prefix })`. */
  readonly fastify: (instance: object, options: unknown, done: () => void) => void;
  /** Makes `/health` fail and ends open streams. Requests are still answered, and the dispatcher stays open. */
  close(): void;
}

const OPTIONS = ['prefix', 'resolvePrincipal'];

export function createHttpHandler<Request = IncomingMessage>(
  dispatcher: Dispatcher,
  options: HttpHandlerOptions<Request> = {},
): HttpHandler {
  checkUsage(dispatcher, options);
  const ownPrefix = `/${options.prefix ?? ''}`.replace(/^\/+/, '/').replace(/\/$/, '');
  const resolver = options.resolvePrincipal as PrincipalResolver<object> | undefined;
  const service = new Service(dispatcher, resolver ?? resolverInSettings(dispatcher));

  const handler = (request: IncomingMessage, response: ServerResponse, next?: () => void): void => {
    const { url: whole = '', baseUrl = '' } = request as { url?: string; baseUrl?: string };
    const url = whole.slice(ownPrefix.length);
    const arrival = { request, response, hostRequest: request, prefix: baseUrl + ownPrefix, url };
    const match = whole.startsWith(ownPrefix) ? service.match(arrival) : undefined;
    if (!match && next) next();
    else void service.serve(arrival, match);
  };
  const fastify: HttpHandler['fastify'] = (instance, _options, done) => {
    mountInFastify(service, instance as FastifyInstance);
    done();
  };
  return Object.assign(handler, { fastify, close: () => service.close() });
}

/** A misspelt `resolvePrincipal` would leave callers anonymous. */
function checkUsage(dispatcher: Partial<Dispatcher>, options: object): void {
  const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key));
  const problem = dispatcher.settings
    ? unknown && `has no option ${unknown}.${didYouMean(unknown, OPTIONS)}`
    : 'takes a dispatcher first: createHttpHandler(await createDispatcher(…)).';
  if (problem) throw new DispatcherError('INVALID_USAGE', `createHttpHandler ${problem}`);
}

/** A module that cannot be loaded lets nobody in. */
function resolverInSettings({ settings, logger }: Dispatcher): PrincipalResolver<object> | undefined {
  const { resolverModule } = settings.http;
  if (!resolverModule) return undefined;
  const loading = loadResolver(resolverModule);
  loading.catch((error: unknown) => logger.error(messageOf(error)));
  return async (given) => (await loading)(given);
}

/** Only the parts of Fastify that are used are named here, so that the package does not depend on it. */
interface FastifyInstance {
  readonly prefix: string;
  removeAllContentTypeParsers(): unknown;
  addContentTypeParser(type: string, parser: () => Promise<undefined>): unknown;
  addHook(name: 'preClose', hook: () => Promise<void>): unknown;
  all(path: string, handler: (request: { raw: IncomingMessage }, reply: FastifyReply) => void): unknown;
}

interface FastifyReply {
  readonly raw: ServerResponse;
  getHeaders(): OutgoingHttpHeaders;
  hijack(): unknown;
  callNotFound(): unknown;
}

function mountInFastify(service: Service, app: FastifyInstance): void {
  const prefix = app.prefix.replace(/\/$/, '');
  const handle = (hostRequest: { raw: IncomingMessage }, reply: FastifyReply): void => {
    const url = (hostRequest.raw.url ?? '').slice(prefix.length);
    const arrival = { request: hostRequest.raw, response: reply.raw, hostRequest, prefix, url };
    const match = service.match(arrival);
    if (!match) return void reply.callNotFound();
    // What the host's hooks have set so far, such as security headers, would be lost by taking over.
    for (const [name, value] of Object.entries(reply.getHeaders())) reply.raw.setHeader(name, value ?? '');
    reply.hijack();
    void service.serve(arrival, match);
  };

  // The body is left unread until the caller is known. A plugin's parsers apply only to its own routes.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', () => Promise.resolve(undefined));
  app.addHook('preClose', () => Promise.resolve(service.close()));
  if (prefix) app.all('/', handle);
  app.all('/*', handle);
}
