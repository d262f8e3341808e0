import { callError, statusError } from '../../net/failures';
import type { HttpCall, HttpReply } from '../../net/http-call';
import { countAt, parseOrNothing, textAt } from '../../net/json';
import { post, postForEvents } from '../../net/post';
import type { Capabilities, ModelReply, ModelRequest, Transport } from '../core/transport';
import { endpoint, type EndpointOptions, readPayload, stopReason, unexpectedReply } from './endpoint';

export interface OllamaOptions extends EndpointOptions {
  /** The default is `native`. */
  readonly mode?: Capabilities['mode'] | undefined;
}

const MORE_CONTEXT = 'Split the text, or raise OLLAMA_CONTEXT_LENGTH on the server.';
/** A prompt that was shortened still fills half of the context, and no default context is below 2,048 tokens. */
const LEAST_KEPT = 1024;

/**
 * Ollama's own chat API. By default Ollama drops what does not fit its context and answers anyway; only
 * this API, unlike its OpenAI-compatible one, can be told to fail instead.
 */
export function ollamaTransport({ mode = 'native', body: given = {}, ...options }: OllamaOptions): Transport {
  const { options: modelOptions, ...body } = given;
  const path = (base: string): string =>
    `${base.replace(/\/(?:v1(?:\/chat\/completions)?|api(?:\/chat)?)$/, '')}/api/chat`;
  const makeCall = endpoint(
    { service: 'Ollama', baseUrl: 'http://127.0.0.1:11434', path, headers: {} },
    { ...options, body },
  );
  const bodyOf = ({ system, messages, format, maxTokens }: ModelRequest, stream: boolean): object => ({
    messages: [{ role: 'system', content: system }, ...messages],
    format: format.mode === 'native' ? format.schema : format.mode === 'json' ? 'json' : undefined,
    options: { num_predict: maxTokens, ...(modelOptions as object | undefined) },
    truncate: false,
    shift: false,
    stream,
  });

  return {
    capabilities: mode === 'native' ? { mode, dialect: 'llama.cpp', schemaInPrompt: true } : { mode },

    async send(request, signal) {
      const call = makeCall(bodyOf(request, false), signal);
      return readWhole(call, request, await post(call));
    },

    async *stream(request, signal) {
      const call = makeCall(bodyOf(request, true), signal);
      const reply = await postForEvents(call);
      if ('events' in reply) for await (const { data } of reply.events) yield readPiece(call, request, data);
      else yield readWhole(call, request, reply);
    },
  };
}

function readWhole(call: HttpCall, request: ModelRequest, reply: HttpReply): ModelReply {
  if (reply.status === 200) return { text: '', stop: 'truncated', ...readPiece(call, request, reply.text) };
  const detail = textAt(parseOrNothing(reply.text), 'error');
  const isTooLong = /context (?:length|size|window)/i.test(detail ?? '');
  throw statusError(call, reply, {
    detail,
    ...(isTooLong && { code: 'LIMIT_EXCEEDED', advice: MORE_CONTEXT }),
  });
}

function readPiece(call: HttpCall, request: ModelRequest, json: string): Partial<ModelReply> {
  const piece = readPayload(call, json);
  if (typeof piece.done !== 'boolean') throw unexpectedReply(call);
  const text = textAt(piece, 'message', 'content') ?? '';
  if (!piece.done) return { text };

  const count = (name: string): number => countAt(piece, name) ?? 0;
  const usage = { inputTokens: count('prompt_eval_count'), outputTokens: count('eval_count') };
  // An older server ignores `truncate`. Every word takes at least one token.
  if (usage.inputTokens >= LEAST_KEPT && usage.inputTokens < countWords(request))
    throw callError(
      'LIMIT_EXCEEDED',
      call,
      `read only ${usage.inputTokens} tokens of the request. ${MORE_CONTEXT}`,
    );
  return {
    text,
    stop: stopReason(textAt(piece, 'done_reason') ?? 'stop'),
    usage,
    model: textAt(piece, 'model'),
  };
}

function countWords({ system, messages }: ModelRequest): number {
  const texts = [system, ...messages.map(({ content }) => content)];
  return texts.join(' ').match(/[\p{L}\p{N}]\S*/gu)?.length ?? 0;
}
