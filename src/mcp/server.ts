import type {
  ClientCapabilities,
  McpRequestContext,
  McpServer,
  ServerContext,
} from '@modelcontextprotocol/server';

import type { Caller } from '../actions/caller';
import type { Dispatcher } from '../dispatch/dispatcher';
import { failureOf } from '../tools/outcome';
import { Toolbox } from '../tools/toolbox';
import { MCP_NAMES } from '../tools/wire-name';
import type { McpOptions } from './options';
import { serverSdk } from './sdk';
import { toMcpResult, toMcpTool } from './shapes';
import { Tickets } from './tickets';
import { ToolCalls } from './tool-calls';

export type ServerFactory = (serving: Pick<McpRequestContext, 'era'>) => McpServer;

const INSTRUCTIONS =
  'Each tool runs one action of this application. A call is done only if its status is EXECUTED. ' +
  'NEEDS_CONFIRMATION means that it has not run, and waits for the person to approve it.';

/** The SDK asks for a fresh server for each connection or request. */
export function createServerFactory(
  dispatcher: Dispatcher,
  callerOf: (context: ServerContext) => Caller,
  { whereToApprove = byId, explainFailure = failureOf, secret, closing }: McpOptions,
): ServerFactory {
  const sdk = serverSdk();
  const { name, version } = require('../../package.json') as { name: string; version: string };
  const { routing, confirmation } = dispatcher.settings;
  const tickets = new Tickets(confirmation.timeoutSeconds, secret);
  const calls = new ToolCalls({ dispatcher, tickets, whereToApprove, closing });
  const callerIn = (context: ServerContext): Caller => ({
    ...callerOf(context),
    signal: context.mcpReq.signal,
  });

  return ({ era }) => {
    const mcp = new sdk.McpServer({ name, version }, { instructions: INSTRUCTIONS });
    const { server } = mcp;
    const isModern = era === 'modern';
    const capabilitiesIn = ({ mcpReq }: ServerContext): ClientCapabilities | undefined =>
      isModern
        ? (mcpReq.envelope as Record<string, ClientCapabilities> | undefined)?.[
            sdk.CLIENT_CAPABILITIES_META_KEY
          ]
        : // eslint-disable-next-line @typescript-eslint/no-deprecated -- the older revisions have no other place for them
          server.getClientCapabilities();

    // Not `registerTool`: the offer and its choices can change from one request to the next.
    server.registerCapabilities({ tools: {} });
    server.setRequestHandler('tools/list', async (_request, context) => {
      try {
        const tools = await new Toolbox(dispatcher, callerIn(context), MCP_NAMES).list();
        return { tools: tools.map((tool) => toMcpTool(tool, routing.confirmActions)) };
      } catch (error) {
        throw new sdk.ProtocolError(sdk.ProtocolErrorCode.InternalError, explainFailure(error).message);
      }
    });
    server.setRequestHandler('tools/call', async ({ params }, context) => {
      try {
        const capabilities = capabilitiesIn(context);
        const answer = await calls.answer({
          params,
          context,
          caller: callerIn(context),
          capabilities,
          isModern,
        });
        return sdk.isInputRequiredResult(answer) ? answer : toMcpResult(answer);
      } catch (error) {
        if (error instanceof sdk.ProtocolError) throw error;
        const { code, message } = explainFailure(error);
        return toMcpResult({ status: 'ERROR', code, message });
      }
    });
    return mcp;
  };
}

function byId(pendingId: string): string {
  return `Its id among their held calls is ${pendingId}.`;
}
