import { once } from 'node:events';
import { createServer, type Server, type ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';

import { ALLOW_ANONYMOUS, JWKS_URL, JWT_SECRET, RESOLVER } from '../config/sections/http';
import { invalidSettings } from '../config/settings';
import type { Dispatcher } from '../dispatch/dispatcher';
import { codeOf, DispatcherError, messageOf } from '../errors';
import { isLoopback } from './guards';
import { createHttpHandler, type HttpHandlerOptions } from './handler';
import { loadResolver, signOfDeployment } from './identity/identify';

export interface ServerOptions extends HttpHandlerOptions {
  /** In place of `typesafe.http.host` and `typesafe.http.port`. Port 0 is any free one. */
  readonly host?: string;
  readonly port?: number;
}

export interface RunningServer {
  readonly url: string;
  /**
   * Takes no more connections, and waits `typesafe.http.shutdown-seconds` for the requests under way.
   * Gives false if some had to be cut off. The dispatcher stays open.
   */
  close(): Promise<boolean>;
}

const TIMEOUTS = {
  headersTimeout: 10_000,
  requestTimeout: 30_000,
  connectionsCheckingInterval: 5000,
  // Longer than the usual load balancer's 60 s, or it would reuse a connection just as this side closes it.
  keepAliveTimeout: 65_000,
};

export async function startServer(
  dispatcher: Dispatcher,
  options: ServerOptions = {},
): Promise<RunningServer> {
  const { http } = dispatcher.settings;
  const { host = http.host, port = http.port, ...forHandler } = options;
  const resolvePrincipal =
    options.resolvePrincipal ?? (http.resolverModule ? await loadResolver(http.resolverModule) : undefined);
  checkExposure(dispatcher, host, Boolean(http.tokens ?? resolvePrincipal));

  const handler = createHttpHandler(dispatcher, { ...forHandler, resolvePrincipal });
  const server = createServer(TIMEOUTS, handler);
  const drain = drainable(server);
  await listen(server, host, port);

  const { address, port: boundPort } = server.address() as AddressInfo;
  let closed: Promise<boolean> | undefined;
  return {
    url: `http://${isIPv6(address) ? `[${address}]` : address}:${boundPort}`,
    close() {
      handler.close();
      return (closed ??= drain(http.shutdownSeconds * 1000));
    },
  };
}

function checkExposure(dispatcher: Dispatcher, host: string, hasAuthentication: boolean): void {
  const { settings, logger } = dispatcher;
  const { allowAnonymous } = settings.http;
  const advice = `Set ${JWT_SECRET}, ${JWKS_URL} or ${RESOLVER}, or waive it with ${ALLOW_ANONYMOUS}=true.`;
  if (!hasAuthentication && !allowAnonymous) {
    if (!isLoopback(host))
      throw invalidSettings([`Other machines can reach ${host}, and there is no authentication.`, advice]);
    const deployment = signOfDeployment(dispatcher);
    if (deployment) logger.warn(`${deployment}, nobody gets in without authentication. ${advice}`);
  }
  if (allowAnonymous && !isLoopback(host))
    logger.warn(`Anyone who can reach ${host} can run the allowlisted actions.`);
}

async function listen(server: Server, host: string, port: number): Promise<void> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const cause = codeOf(error) === 'EADDRINUSE' ? 'the port is in use' : messageOf(error);
    const message = `Cannot listen on port ${port} of ${host}: ${cause}. Choose another with --server-port or --host.`;
    throw new DispatcherError('INVALID_SETTINGS', message, { cause: error });
  }
}

/** Node's own `close` waits for a kept-alive connection until it times out, long after its last answer. */
function drainable(server: Server): (graceMs: number) => Promise<boolean> {
  const underWay = new Set<ServerResponse>();
  const cutIfIdle = (): void => {
    if (!server.listening && underWay.size === 0) server.closeAllConnections();
  };
  server.prependListener('request', (_request, response) => {
    underWay.add(response);
    response.on('close', () => (underWay.delete(response), cutIfIdle()));
  });

  return async (graceMs) => {
    let isComplete = true;
    const deadline = setTimeout(() => {
      isComplete = underWay.size === 0;
      server.closeAllConnections();
    }, graceMs);
    const closed = once(server.close(), 'close');
    for (const response of underWay) if (!response.headersSent) response.setHeader('connection', 'close');
    cutIfIdle();
    await closed;
    clearTimeout(deadline);
    return isComplete;
  };
}
