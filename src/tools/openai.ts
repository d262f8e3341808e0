import type { Caller } from '../actions/caller';
import type { Dispatcher } from '../dispatch/dispatcher';
import { lowerSchema } from '../extract';
import { isOpenAiPattern } from '../extract/core/lower/dialects';
import type { Tool } from './toolbox';
import { createToolset, type Provider, type Toolset } from './toolset';

interface OpenAiFunction {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
  strict?: boolean;
}

/** A schema that is past the limits of strict mode is sent whole, without it. */
function openAiFunction({ name, description, schema }: Tool, isStrict: boolean): OpenAiFunction {
  const lowered = isStrict ? lowerSchema(schema, 'openai') : undefined;
  if (!lowered || lowered.recommendPromptFallback)
    return { name, description, parameters: withoutBadPatterns(schema) };
  return { name, description, parameters: lowered.schema, strict: true };
}

/** OpenAI compiles patterns even where a tool is not strict. The dispatcher enforces those that are left out. */
function withoutBadPatterns(schema: Tool['schema']): Record<string, unknown> {
  const lower = (_: string, part: unknown): unknown => {
    const { pattern, ...rest } = Object(part) as { pattern?: unknown; description?: string };
    if (typeof pattern !== 'string' || isOpenAiPattern(pattern)) return part;
    return { ...rest, description: `${rest.description ?? ''} Must match /${pattern}/.`.trim() };
  };
  return JSON.parse(JSON.stringify(schema, lower)) as Record<string, unknown>;
}

interface ChatTool {
  type: 'function';
  function: OpenAiFunction;
}

interface Call {
  readonly id: string;
  readonly function?: { readonly name: string; readonly arguments: unknown };
}

interface Choice {
  readonly finish_reason?: string | null;
  readonly message?: { readonly tool_calls?: readonly Call[] | null; readonly refusal?: string | null };
}

interface Completion {
  readonly choices: readonly Choice[];
}

interface ToolMessage {
  role: 'tool';
  tool_call_id: string;
  content: string;
}

const CHAT_COMPLETIONS: Provider<ChatTool, Completion, ToolMessage> = {
  reply: 'the whole chat completion',
  nullIsUnstated: true,
  define: (tools, isStrict) =>
    tools.map((tool) => ({ type: 'function', function: openAiFunction(tool, isStrict) })),
  read({ choices }) {
    const { message, finish_reason: reason } = choices?.[0] ?? {};
    return (
      message && {
        calls: (message.tool_calls ?? []).map(({ id, function: called }) => ({
          id,
          name: called?.name ?? '',
          input: called?.arguments,
        })),
        // A forced tool choice ends with `stop`.
        isComplete: (reason === 'tool_calls' || reason === 'stop') && !message.refusal,
      }
    );
  },
  write: (calls) =>
    calls.map(({ id, outcome }) => ({ role: 'tool', tool_call_id: id, content: JSON.stringify(outcome) })),
};

/**
 * The caller's actions as tools for OpenAI's Chat Completions API, and servers compatible with it.
 *
 * @example
 * const tools = openAiTools(dispatcher, { principal: 'ann' });
 * const reply = await openai.chat.completions.create({ model, messages, tools: await tools.definitions() });
 * messages.push(reply.choices[0].message, ...(await tools.answer(reply)).messages);
 */
export function openAiTools(
  dispatcher: Dispatcher,
  caller?: Caller,
): Toolset<ChatTool, Completion, ToolMessage> {
  return createToolset(CHAT_COMPLETIONS, dispatcher, caller);
}

interface ResponsesTool extends Required<OpenAiFunction> {
  type: 'function';
}

interface Item {
  readonly type: string;
}

interface FunctionCall extends Item {
  readonly call_id: string;
  readonly name: string;
  readonly arguments: string;
}

interface ModelResponse {
  readonly status?: string;
  readonly output: readonly Item[];
}

interface CallOutput {
  type: 'function_call_output';
  call_id: string;
  output: string;
}

const RESPONSES: Provider<ResponsesTool, ModelResponse, CallOutput> = {
  reply: 'the whole response',
  nullIsUnstated: true,
  // This API requires the flag either way.
  define: (tools, isStrict) =>
    tools.map((tool) => ({ type: 'function', strict: false, ...openAiFunction(tool, isStrict) })),
  read: ({ output, status }) =>
    output && {
      calls: output
        .filter((item): item is FunctionCall => item.type === 'function_call')
        .map((call) => ({ id: call.call_id, name: call.name, input: call.arguments })),
      isComplete: status === 'completed',
    },
  write: (calls) =>
    calls.map(({ id, outcome }) => ({
      type: 'function_call_output',
      call_id: id,
      output: JSON.stringify(outcome),
    })),
};

/** The caller's actions as tools for OpenAI's Responses API. */
export function openAiResponsesTools(
  dispatcher: Dispatcher,
  caller?: Caller,
): Toolset<ResponsesTool, ModelResponse, CallOutput> {
  return createToolset(RESPONSES, dispatcher, caller);
}
