import { countAt, dig, textAt } from '../../net/json';
import type { ModelReply, ModelRequest, Transport } from '../core/transport';
import { stopReason, textOfContent } from './endpoint';

type Turns = [role: string, text: string][];

/** The part of a LangChain.js chat model that is used, so that LangChain itself is never loaded. */
export interface LangChainModel {
  invoke(input: Turns, options: { signal?: AbortSignal }): Promise<unknown>;
  stream(input: Turns, options: { signal?: AbortSignal }): Promise<AsyncIterable<unknown>>;
}

/** A LangChain.js chat model, in prompt mode. Its token cap and its retries are the model's own. */
export function langChainTransport(model: LangChainModel): Transport {
  const turnsOf = ({ system, messages }: ModelRequest): Turns => [
    ['system', system],
    ...messages.map(({ role, content }): Turns[number] => [role, content]),
  ];
  return {
    capabilities: { mode: 'prompt' },

    async send(request, signal) {
      return { text: '', stop: 'complete', ...readMessage(await model.invoke(turnsOf(request), { signal })) };
    },

    async *stream(request, signal) {
      const usage = { inputTokens: 0, outputTokens: 0 };
      let isRefused = false;
      // Many models give no stop reason, and LangChain throws if a stream breaks.
      yield { stop: 'complete' };
      for await (const message of await model.stream(turnsOf(request), { signal })) {
        const chunk = readMessage(message);
        // LangChain's chunks carry increments.
        usage.inputTokens += chunk.usage?.inputTokens ?? 0;
        usage.outputTokens += chunk.usage?.outputTokens ?? 0;
        // A refusal ends with an ordinary "stop".
        isRefused ||= chunk.stop === 'refused';
        yield { ...chunk, usage: { ...usage }, ...(isRefused && { stop: 'refused' }) };
      }
    },
  };
}

function readMessage(message: unknown): Partial<ModelReply> {
  const metadata = (...names: string[]): string | undefined =>
    names
      .map((name) => textAt(message, 'response_metadata', name) ?? textAt(message, 'additional_kwargs', name))
      .find(Boolean);
  const stop = metadata(
    'finish_reason',
    'stop_reason',
    'finishReason',
    'stopReason',
    'done_reason',
    'status',
  );
  const [refusal, model] = [metadata('refusal'), metadata('model_name', 'model')];
  const count = (name: string): number => countAt(message, 'usage_metadata', name) ?? 0;
  return {
    text: textOfContent(dig(message, 'content')),
    usage: { inputTokens: count('input_tokens'), outputTokens: count('output_tokens') },
    ...(stop && { stop: stopReason(stop) }),
    ...(refusal && { text: refusal, stop: 'refused' }),
    ...(model && { model }),
  };
}
