import type { IncomingMessage, ServerResponse } from 'node:http';

import type { ServerContext } from '@modelcontextprotocol/server';

import type { Caller } from '../actions/caller';
import type { Dispatcher } from '../dispatch/dispatcher';
import type { McpOptions } from './options';
import { nodeSdk, serverSdk } from './sdk';
import { createServerFactory } from './server';
import { Sessions } from './sessions';

/** A request whose host, origin and credentials have been checked, and whose body has been parsed. */
export interface McpExchange {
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
  const sessions = new Sessions(factory);
  const { mcp, http } = dispatcher.settings;

  return ({ request, response, body, caller }) => {
    const { principal } = caller;
    // The SDK carries this to the handlers as it is.
    const authInfo = { token: '', clientId: principal ?? '', scopes: [], extra: { caller } };
    const given = { parsedBody: body, authInfo };
    const mayBeAsked = principal !== undefined && mcp.elicitation;
    const fetch = async (webRequest: Request): Promise<Response> =>
      (mayBeAsked ? await sessions.serve(webRequest, principal, given) : undefined) ??
      stateless.fetch(webRequest, given);
    return toNodeHandler({ fetch }, { maxRequestBodySize: http.maxBodyBytes })(request, response, body);
  };
}

function callerOf({ http }: ServerContext): Caller {
  return http?.authInfo?.extra?.caller as Caller;
}
