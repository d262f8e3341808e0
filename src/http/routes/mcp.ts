import type { Caller } from '../../actions/caller';
import { isDispatcherError } from '../../errors';
import { createMcpEndpoint, type McpEndpoint } from '../../mcp/streamable-http';
import { explainFailure } from '../failures';
import { sessionSecrets } from '../identity/sessions';
import type { Route } from '../route';

/** Anonymous agents can share it, since an answer settles only the call that it was asked about. No cookie has it. */
const ANONYMOUS_AGENT = 'session:mcp';

export function mcpHandler(closing: AbortSignal): Route['handle'] {
  let endpoint: McpEndpoint | undefined;
  return async ({ dispatcher, caller, ...exchange }) => {
    try {
      endpoint ??= createMcpEndpoint(dispatcher, {
        closing,
        whereToApprove,
        explainFailure: (error) => explainFailure(error, dispatcher),
        secret: sessionSecrets(dispatcher.settings)[0],
      });
    } catch (error) {
      if (!isDispatcherError(error, 'MISSING_DEPENDENCY')) throw error;
      return { status: 501, json: { status: 'ERROR', code: error.code, message: error.message } };
    }
    await endpoint({ ...exchange, caller: { ...caller, principal: caller.principal ?? ANONYMOUS_AGENT } });
    return undefined;
  };
}

function whereToApprove(_pendingId: string, { principal }: Caller): string {
  return principal === ANONYMOUS_AGENT
    ? "This connection has no token, so only this client's own approval form can do that. Without one it expires."
    : "They can approve it among their held calls in this server's console.";
}
