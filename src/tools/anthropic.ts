import type { Caller } from '../actions/caller';
import type { Dispatcher } from '../dispatch/dispatcher';
import { lowerSchema } from '../extract';
import type { InputSchema } from './input-schema';
import { isError } from './outcome';
import type { Tool } from './toolbox';
import { createToolset, type Provider, type Toolset } from './toolset';

interface Definition {
  name: string;
  description: string;
  input_schema: InputSchema;
  strict?: boolean;
}

interface Block {
  readonly type: string;
}

interface ToolUse extends Block {
  readonly id: string;
  readonly name: string;
  readonly input: unknown;
}

interface Reply {
  readonly stop_reason: string | null;
  readonly content: readonly Block[];
}

interface ResultsMessage {
  role: 'user';
  content: { type: 'tool_result'; tool_use_id: string; content: string; is_error: boolean }[];
}

/** Anthropic counts these over all the strict tools of a request. */
const MAX_STRICT_TOOLS = 20;
const MAX_OPTIONAL_PROPERTIES = 24;

const MESSAGES: Provider<Definition, Reply, ResultsMessage> = {
  reply: 'the whole message, with its stop_reason',
  define,
  read({ content, stop_reason: reason }) {
    if (!content || reason === undefined) return undefined;
    const uses = content.filter((block): block is ToolUse => block.type === 'tool_use');
    return {
      calls: uses.map(({ id, name, input }) => ({ id, name, input })),
      isComplete: reason === 'tool_use' || reason === 'end_turn',
    };
  },
  write: (calls) => [
    {
      role: 'user',
      content: calls.map(({ id, outcome }) => ({
        type: 'tool_result',
        tool_use_id: id,
        content: JSON.stringify(outcome),
        is_error: isError(outcome),
      })),
    },
  ],
};

/** The caller's actions as tools for Anthropic's Messages API. */
export function anthropicTools(
  dispatcher: Dispatcher,
  caller?: Caller,
): Toolset<Definition, Reply, ResultsMessage> {
  return createToolset(MESSAGES, dispatcher, caller);
}

/** Tools are strict for as long as the request's allowance lasts. The rest are sent whole, as are those it cannot hold. */
function define(tools: readonly Tool[], isStrict: boolean): Definition[] {
  const left = { tools: isStrict ? MAX_STRICT_TOOLS : 0, optionals: MAX_OPTIONAL_PROPERTIES };
  return tools.map(({ name, description, schema }) => {
    const optionals = optionalsIn(schema);
    const lowered = left.tools > 0 && optionals <= left.optionals && lowerSchema(schema, 'anthropic');
    if (!lowered || lowered.recommendPromptFallback) return { name, description, input_schema: schema };
    left.tools -= 1;
    left.optionals -= optionals;
    return { name, description, input_schema: lowered.schema as InputSchema, strict: true };
  });
}

/** At every depth, as the allowance counts them. */
function optionalsIn(schema: unknown): number {
  if (typeof schema !== 'object' || schema === null) return 0;
  const {
    properties = {},
    required = [],
    items,
    anyOf = [],
    oneOf = [],
  } = schema as Partial<Record<string, object>>;
  const own = Object.keys(properties).length - Object.keys(required).length;
  const parts: unknown[] = [
    items,
    ...[properties, anyOf, oneOf].flatMap((part): unknown[] => Object.values(part)),
  ];
  return parts.reduce((sum: number, part) => sum + optionalsIn(part), own);
}
