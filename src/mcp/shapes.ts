/** Tools and their outcomes as MCP writes them. */
import type { CallToolResult, Tool as McpTool } from '@modelcontextprotocol/server';

import { isError, type ToolOutcome } from '../tools/outcome';
import type { Tool } from '../tools/toolbox';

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
} satisfies McpTool['outputSchema'];

/** An action that the settings hold for everyone counts as destructive, unless it only reads. */
export function toMcpTool(
  { name, description, schema, signature }: Tool,
  confirmActions: readonly string[],
): McpTool {
  const { name: title, effect } = signature;
  return {
    name,
    title,
    description,
    inputSchema: schema,
    outputSchema: OUTPUT_SCHEMA,
    annotations: {
      readOnlyHint: effect === 'read',
      destructiveHint: effect === 'destructive' || (effect === 'write' && confirmActions.includes(title)),
    },
  };
}

export function toMcpResult(outcome: ToolOutcome): CallToolResult {
  const text = JSON.stringify(outcome);
  return {
    content: [{ type: 'text', text }],
    structuredContent: JSON.parse(text) as Record<string, unknown>,
    isError: isError(outcome),
  };
}
