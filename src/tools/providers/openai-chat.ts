import type { Caller } from '../../actions/caller';
import type { Dispatcher } from '../../dispatch/dispatcher';
import { createToolset, type Provider, type Toolset } from '../toolset';
import { type OpenAiFunction, openAiFunction } from './openai-function';

interface Definition {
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

const CHAT_COMPLETIONS: Provider<Definition, Completion, ToolMessage> = {
  reply: 'the whole chat completion',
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
): Toolset<Definition, Completion, ToolMessage> {
  return createToolset(CHAT_COMPLETIONS, dispatcher, caller);
}
