import type { Caller } from '../../actions/caller';
import type { Dispatcher } from '../../dispatch/dispatcher';
import { createToolset, type Provider, type Toolset } from '../toolset';
import { type OpenAiFunction, openAiFunction } from './openai-function';

interface Definition extends Required<OpenAiFunction> {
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

const RESPONSES: Provider<Definition, ModelResponse, CallOutput> = {
  reply: 'the whole response',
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
): Toolset<Definition, ModelResponse, CallOutput> {
  return createToolset(RESPONSES, dispatcher, caller);
}
