/** The actions as an MCP server, on any transport. */
import type * as Mcp from '@modelcontextprotocol/server';

import type { Caller } from '../actions/caller';
import type { Dispatcher } from '../dispatch/dispatcher';
import { failureOf, isError, type ToolOutcome } from '../tools/outcome';
import { type Tool, Toolbox } from '../tools/toolbox';
import { MCP_NAMES } from '../tools/wire-name';
import type { McpOptions } from './options';
import { showsForms } from './question';
import { serverSdk } from './sdk';
import { ToolCalls } from './tool-calls';

export type ServerFactory = (serving: Pick<Mcp.McpRequestContext, 'era'>) => Mcp.McpServer;

const INSTRUCTIONS =
  'Each tool runs one action of this application. A call is done only if its status is EXECUTED. ' +
  'NEEDS_CONFIRMATION means that it has not run, and waits for the person to approve it.';

const OUTPUT_SCHEMA = {
  type: 'object',
  properties: {
    status: {
      type: 'string',
      enum: ['EXECUTED', 'NEEDS_CONFIRMATION', 'REJECTED', 'CANCELLED', 'ERROR'],
      description: 'Only EXECUTED means that the call is done.',
    },
    result: { description: 'What the action returned.' },
    message: { type: 'string' },
  },
  required: ['status'],
} satisfies Mcp.Tool['outputSchema'];

/** The SDK asks for a fresh server for each connection or request. */
export function createServerFactory(
  dispatcher: Dispatcher,
  callerOf: (context: Mcp.ServerContext) => Caller,
  options: McpOptions,
): ServerFactory {
  const { explainFailure = failureOf } = options;
  const sdk = serverSdk();
  const { name, version } = require('../../package.json') as { name: string; version: string };
  const calls = new ToolCalls(dispatcher, options);
  // In a session the SDK's own signal tells only of a cancellation, not of a connection that has closed.
  const callerIn = (context: Mcp.ServerContext): Caller => {
    const caller = callerOf(context);
    return { ...caller, signal: AbortSignal.any([context.mcpReq.signal, caller.signal ?? []].flat()) };
  };

  return ({ era }) => {
    const mcp = new sdk.McpServer({ name, version }, { instructions: INSTRUCTIONS });
    const { server } = mcp;
    const isModern = era === 'modern';
    const capabilitiesIn = ({ mcpReq }: Mcp.ServerContext): Mcp.ClientCapabilities | undefined => {
      const envelope = mcpReq.envelope as Record<string, Mcp.ClientCapabilities> | undefined;
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- the older revisions have no other place for them
      return isModern ? envelope?.[sdk.CLIENT_CAPABILITIES_META_KEY] : server.getClientCapabilities();
    };

    // Not `registerTool`: the offer and its choices can change from one request to the next.
    server.registerCapabilities({ tools: {} });
    server.setRequestHandler('tools/list', async (_request, context) => {
      try {
        const tools = await new Toolbox(dispatcher, callerIn(context), MCP_NAMES).list();
        return { tools: tools.map(toMcpTool) };
      } catch (error) {
        throw new sdk.ProtocolError(sdk.ProtocolErrorCode.InternalError, explainFailure(error).message);
      }
    });
    server.setRequestHandler('tools/call', async ({ params }, context) => {
      try {
        const canAsk = showsForms(capabilitiesIn(context));
        const answer = await calls.answer({ params, context, caller: callerIn(context), canAsk, isModern });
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

function toMcpTool({ name, description, schema, signature }: Tool): Mcp.Tool {
  const { name: title, effect } = signature;
  return {
    name,
    title,
    description,
    inputSchema: schema,
    outputSchema: OUTPUT_SCHEMA,
    // To a client, "not destructive" promises that a tool only adds, which `write` does not say.
    annotations: { readOnlyHint: effect === 'read', destructiveHint: effect !== 'read' },
  };
}

function toMcpResult(outcome: ToolOutcome): Mcp.CallToolResult {
  const text = JSON.stringify(outcome);
  return {
    content: [{ type: 'text', text }],
    structuredContent: JSON.parse(text) as Record<string, unknown>,
    isError: isError(outcome),
  };
}
