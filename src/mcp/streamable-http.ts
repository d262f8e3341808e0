import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';

import type * as Mcp from '@modelcontextprotocol/server';
import { LRUCache } from 'lru-cache';

import type { Caller } from '../actions/caller';
import type { Dispatcher } from '../dispatch/dispatcher';
import { showsForms } from './question';
import type { McpOptions } from './options';
import { nodeSdk, serverSdk } from './sdk';
import { createServerFactory, type ServerFactory } from './server';

/** A request whose host, origin and credentials have been checked, and whose body has been parsed. */
interface McpExchange {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly body: unknown;
  readonly caller: Caller;
}

export type McpEndpoint = (exchange: McpExchange) => Promise<void>;

/** MCP over streamable HTTP, for every protocol revision. It checks no credentials itself. */
export function createMcpEndpoint(dispatcher: Dispatcher, options: McpOptions): McpEndpoint {
  const { toNodeHandler } = nodeSdk();
  const factory = createServerFactory(dispatcher, callerOf, options);
  // There is no news to subscribe to, and an idle stream would hold up a shutdown.
  const stateless = serverSdk().createMcpHandler(factory, { maxSubscriptions: 0 });
  const { mcp, http } = dispatcher.settings;
  const sessions = new McpSessions(factory, mcp.elicitation);

  return ({ request, response, body, caller }) => {
    const { principal = '' } = caller;
    // The SDK carries this to the handlers as it is.
    const authInfo = { token: '', clientId: principal, scopes: [], extra: { caller } };
    const given = { parsedBody: body, authInfo };
    const fetch = async (webRequest: Request): Promise<Response> =>
      (await sessions.serve(webRequest, principal, given)) ?? stateless.fetch(webRequest, given);
    return toNodeHandler({ fetch }, { maxRequestBodySize: http.maxBodyBytes })(request, response, body);
  };
}

function callerOf({ http }: Mcp.ServerContext): Caller {
  return http?.authInfo?.extra?.caller as Caller;
}

type Transport = Mcp.WebStandardStreamableHTTPServerTransport;

const MAX_SESSIONS = 1000;
const NO_SESSION = { code: -32001, message: 'Session not found. Initialize again, without its id.' };

/**
 * Before revision 2026-07-28, a question and its answer are separate HTTP requests that only a session joins.
 * So a client that can show a question gets one, and no other does.
 */
class McpSessions {
  readonly #open = new LRUCache<string, Transport>({
    max: MAX_SESSIONS,
    disposeAfter: (transport) => void transport.close(),
  });

  constructor(
    private readonly createServer: ServerFactory,
    private readonly mayAsk: boolean,
  ) {}

  /** Undefined where the request needs no session. */
  async serve(
    request: Request,
    principal: string,
    options: Mcp.McpHandlerRequestOptions,
  ): Promise<Response | undefined> {
    const { isInitializeRequest, isLegacyRequest } = serverSdk();
    const { parsedBody } = options;
    if (!(await isLegacyRequest(request, parsedBody))) return undefined;
    if (isInitializeRequest(parsedBody)) {
      const needsSession = this.mayAsk && showsForms(parsedBody.params.capabilities);
      return needsSession ? (await this.#start(principal)).handleRequest(request, options) : undefined;
    }
    const id = request.headers.get('mcp-session-id');
    if (id === null) return undefined;
    const transport = this.#open.get(keyOf(principal, id));
    if (!transport) return Response.json({ jsonrpc: '2.0', id: null, error: NO_SESSION }, { status: 404 });
    // GET opens a stream for the server's own news, of which there is none.
    return request.method === 'GET' ? undefined : transport.handleRequest(request, options);
  }

  async #start(principal: string): Promise<Transport> {
    const transport: Transport = new (serverSdk().WebStandardStreamableHTTPServerTransport)({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void this.#open.set(keyOf(principal, id), transport),
      onsessionclosed: (id) => void this.#open.delete(keyOf(principal, id)),
    });
    await this.createServer({ era: 'legacy' }).connect(transport);
    return transport;
  }
}

/** With the principal in the key, nobody can answer in another's session. */
function keyOf(principal: string, sessionId: string): string {
  return JSON.stringify([principal, sessionId]);
}
