import { randomUUID } from 'node:crypto';

import type {
  McpHandlerRequestOptions,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import type { LRUCache } from 'lru-cache';

import { showsForms } from './question';
import { serverSdk } from './sdk';
import type { ServerFactory } from './server';

type Transport = WebStandardStreamableHTTPServerTransport;

const MAX_SESSIONS = 1000;

/**
 * Before revision 2026-07-28, a question and its answer are separate HTTP requests that only a session joins.
 * So a client that can show a question gets one, and no other does. One whose session is not here, because it
 * was evicted or is another instance's, is served like the others, and its calls stay held.
 */
export class Sessions {
  readonly #open: LRUCache<string, Transport>;

  constructor(private readonly createServer: ServerFactory) {
    const { LRUCache: Cache } = require('lru-cache') as typeof import('lru-cache');
    this.#open = new Cache({ max: MAX_SESSIONS, disposeAfter: (transport) => void transport.close() });
  }

  /** Undefined where the request needs no session. */
  async serve(
    request: Request,
    principal: string,
    options: McpHandlerRequestOptions,
  ): Promise<Response | undefined> {
    const { isInitializeRequest, isLegacyRequest } = serverSdk();
    const { parsedBody } = options;
    // GET opens a stream for the server's own news, of which there is none.
    if (request.method === 'GET' || !(await isLegacyRequest(request, parsedBody))) return undefined;
    const transport =
      isInitializeRequest(parsedBody) && showsForms(parsedBody.params.capabilities)
        ? await this.#start(principal)
        : this.#open.get(keyOf(principal, request.headers.get('mcp-session-id')));
    return transport?.handleRequest(request, options);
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
function keyOf(principal: string, sessionId: string | null): string {
  return JSON.stringify([principal, sessionId]);
}
