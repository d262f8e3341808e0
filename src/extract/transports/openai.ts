import { callError, statusError } from '../../net/failures';
import type { HttpCall, HttpReply } from '../../net/http-call';
import { countAt, dig, parseOrNothing, textAt } from '../../net/json';
import { post, postForEvents } from '../../net/post';
import type { Capabilities, ModelReply, ModelRequest, Transport } from '../core/transport';
import {
  endpoint,
  type EndpointOptions,
  readPayload,
  stopReason,
  textOfContent,
  unexpectedReply,
} from './endpoint';

export interface OpenAiOptions extends EndpointOptions {
  /** The default is `native`. */
  readonly mode?: Capabilities['mode'] | undefined;
  /** `llama.cpp` for that server, which takes other schemas and another name for the token cap. */
  readonly dialect?: 'openai' | 'llama.cpp' | undefined;
}

const OPENAI = 'https://api.openai.com/v1';
/** Here Ollama shortens a prompt without a sign, to as few tokens as half of its default context. */
const OLLAMA_MAY_HAVE_CUT = 2048;

/** Chat Completions, at OpenAI or at any compatible server. `baseUrl` ends before `/chat/completions`. */
export function openAiTransport(options: OpenAiOptions): Transport {
  const { mode = 'native', dialect = 'openai', baseUrl = OPENAI } = options;
  const path = (base: string): string =>
    `${base.replace(/\/chat\/completions$/, '') || '/v1'}/chat/completions`;
  const makeCall = endpoint({ service: 'The chat model', baseUrl, path, headers: {} }, options);
  const bodyOf = ({ system, messages, format, maxTokens }: ModelRequest): object => ({
    messages: [{ role: 'system', content: system }, ...messages],
    response_format: responseFormat(format),
    [dialect === 'openai' ? 'max_completion_tokens' : 'max_tokens']: maxTokens,
  });

  return {
    // Compatible servers constrain the output without showing the schema to the model.
    capabilities:
      mode === 'native' ? { mode, dialect, schemaInPrompt: !baseUrl.startsWith(OPENAI) } : { mode },

    async send(request, signal) {
      const call = makeCall(bodyOf(request), signal);
      return readWhole(call, await post(call));
    },

    async *stream(request, signal) {
      const call = makeCall(
        { ...bodyOf(request), stream: true, stream_options: { include_usage: true } },
        signal,
      );
      const reply = await postForEvents(call);
      if (!('events' in reply)) {
        yield readWhole(call, reply);
        return;
      }
      let isRefused = false;
      for await (const { data } of reply.events) {
        if (data.trim() === '[DONE]') return;
        const chunk = readChoice(call, readPayload(call, data), 'delta');
        // A refusal ends with an ordinary "stop".
        isRefused ||= chunk.stop === 'refused';
        yield isRefused ? { ...chunk, stop: 'refused' } : chunk;
      }
    },
  };
}

function responseFormat(format: ModelRequest['format']): object | undefined {
  if (format.mode === 'native')
    return { type: 'json_schema', json_schema: { name: 'result', strict: true, schema: format.schema } };
  return format.mode === 'json' ? { type: 'json_object' } : undefined;
}

function readWhole(call: HttpCall, reply: HttpReply): ModelReply {
  if (reply.status !== 200) {
    const error = dig(parseOrNothing(reply.text), 'error');
    // Groq answers bad output with HTTP 400, and hands over the text, which may still be repaired.
    const text = textAt(error, 'failed_generation');
    if (text !== undefined) return { text, stop: 'complete' };
    throw statusError(call, reply, { detail: textAt(error, 'message') ?? textAt(error) });
  }
  const payload = readPayload(call, reply.text);
  if (!dig(payload, 'choices', 0, 'message')) throw unexpectedReply(call);
  return { text: '', stop: 'complete', ...readChoice(call, payload, 'message') };
}

function readChoice(
  call: HttpCall,
  payload: Record<string, unknown>,
  part: 'message' | 'delta',
): Partial<ModelReply> {
  const choice = dig(payload, 'choices', 0);
  const [refusal, finish, model] = [
    textAt(choice, part, 'refusal'),
    textAt(choice, 'finish_reason'),
    textAt(payload, 'model'),
  ];
  const usage = payload.usage ?? dig(payload, 'x_groq', 'usage');
  const [inputTokens, outputTokens = 0] = [
    countAt(usage, 'prompt_tokens'),
    countAt(usage, 'completion_tokens'),
  ];
  if (
    payload.system_fingerprint === 'fp_ollama' &&
    (inputTokens ?? 0) + outputTokens >= OLLAMA_MAY_HAVE_CUT
  ) {
    const problem =
      'is Ollama, which may have dropped part of so long a request. Use ollamaTransport, or typesafe.llm.provider=ollama.';
    throw callError('LIMIT_EXCEEDED', call, problem);
  }
  return {
    text: textOfContent(dig(choice, part, 'content')),
    ...(finish && { stop: stopReason(finish) }),
    ...(refusal && { text: refusal, stop: 'refused' }),
    ...(inputTokens !== undefined && { usage: { inputTokens, outputTokens } }),
    ...(model && { model }),
  };
}
