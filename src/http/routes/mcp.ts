import type { Caller } from '../../actions/caller';
import type { Dispatcher } from '../../dispatch/dispatcher';
import { isDispatcherError } from '../../errors';
import type { McpEndpoint } from '../../mcp/streamable-http';
import { explainFailure } from '../failures';
import { sessionSecrets } from '../identity/sessions';
import type { Route, RouteContext } from '../route';

/** Anonymous agents can share it, since an answer settles only the call that it was asked about. No cookie has it. */
const ANONYMOUS_AGENT = 'session:mcp';

export function mcpRoute({ dispatcher, closing }: RouteContext): Route {
  let endpoint: McpEndpoint | undefined;
  return {
    path: '/mcp',
    methods: ['POST', 'GET', 'DELETE'],
    access: 'agent',
    async handle({ caller, ...exchange }) {
      try {
        endpoint ??= openEndpoint(dispatcher, closing);
      } catch (error) {
        if (!isDispatcherError(error, 'MISSING_DEPENDENCY')) throw error;
        return { status: 501, json: { status: 'ERROR', code: error.code, message: error.message } };
      }
      await endpoint({ ...exchange, caller: { ...caller, principal: caller.principal ?? ANONYMOUS_AGENT } });
      return undefined;
    },
  };
}

function openEndpoint(dispatcher: Dispatcher, closing: AbortSignal): McpEndpoint {
  const { createMcpEndpoint } =
    require('../../mcp/streamable-http') as typeof import('../../mcp/streamable-http');
  return createMcpEndpoint(dispatcher, {
    closing,
    whereToApprove,
    explainFailure: (error) => explainFailure(error, dispatcher),
    secret: sessionSecrets(dispatcher.settings)[0],
  });
}

function whereToApprove(_pendingId: string, { principal }: Caller): string {
  return principal === ANONYMOUS_AGENT
    ? "This connection has no token, so only this client's own approval form can do that. Without one it expires."
    : "They can approve it among their held calls in this server's console.";
}
