import type { IncomingMessage, ServerResponse } from 'node:http';

import type { Dispatcher } from '../dispatch/dispatcher';
import { DispatcherError, messageOf } from '../errors';
import { didYouMean } from '../text/suggest';
import { type FastifyPlugin, toFastifyPlugin } from './fastify';
import { loadResolver, type PrincipalResolver } from './identity/resolver';
import { createRoutes } from './routes/table';
import { createService } from './service';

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
  readonly fastify: FastifyPlugin;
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
  const resolver =
    (options.resolvePrincipal as PrincipalResolver<object> | undefined) ?? resolverInSettings(dispatcher);
  const closing = new AbortController();
  const close = (): void => closing.abort();
  const service = createService(dispatcher, createRoutes({ dispatcher, closing: closing.signal }), resolver);

  const handler = (
    request: IncomingMessage & { baseUrl?: string },
    response: ServerResponse,
    next?: () => void,
  ): void => {
    const { url: whole = '', method, baseUrl = '' } = request;
    const url = whole.slice(ownPrefix.length);
    const match = whole.startsWith(ownPrefix) ? service.match(method, url) : undefined;
    if (!match && next) next();
    else
      void service.serve(
        { request, response, hostRequest: request, prefix: baseUrl + ownPrefix, url },
        match,
      );
  };
  return Object.assign(handler, { fastify: toFastifyPlugin(service, close), close });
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
