import { statusError } from '../../net/failures';
import type { HttpCall, HttpReply } from '../../net/http-call';
import { countAt, dig, parseOrNothing, textAt } from '../../net/json';
import { post, postForEvents } from '../../net/post';
import type { TokenUsage } from '../core/report';
import type { ModelReply, ModelRequest, Transport } from '../core/transport';
import {
  endpoint,
  type EndpointOptions,
  readPayload,
  stopReason,
  textOfContent,
  unexpectedReply,
} from './endpoint';

export interface AnthropicOptions extends EndpointOptions {
  /** The default is `native`. Anthropic has no JSON mode. */
  readonly mode?: 'native' | 'prompt' | undefined;
}

/** The API requires a cap, and thinking counts against it. */
const DEFAULT_MAX_TOKENS = 8192;

/** Anthropic's Messages API. `baseUrl` ends before `/v1/messages`. */
export function anthropicTransport(options: AnthropicOptions): Transport {
  const makeCall = endpoint(
    {
      service: 'Anthropic',
      baseUrl: 'https://api.anthropic.com',
      path: (base) => `${base.replace(/\/v1(?:\/messages)?$/, '')}/v1/messages`,
      headers: { 'anthropic-version': '2026-10-21' },
    },
    options,
  );
  const bodyOf = ({ system, messages, format, maxTokens = DEFAULT_MAX_TOKENS }: ModelRequest): object => ({
    max_tokens: maxTokens,
    system,
    messages,
    ...(format.mode === 'native' && {
      output_config: { format: { type: 'json_schema', schema: format.schema } },
    }),
  });

  return {
    capabilities: options.mode === 'prompt' ? { mode: 'prompt' } : { mode: 'native', dialect: 'anthropic' },

    async send(request, signal) {
      const call = makeCall(bodyOf(request), signal);
      return readWhole(call, await post(call));
    },

    async *stream(request, signal) {
      const call = makeCall({ ...bodyOf(request), stream: true }, signal);
      const reply = await postForEvents(call);
      if (!('events' in reply)) {
        yield readWhole(call, reply);
        return;
      }
      // Counts are cumulative, and each event gives only some of them.
      const counts: Record<string, unknown> = {};
      for await (const { data } of reply.events) {
        const event = readPayload(call, data);
        const given = Object.entries(dig(event, 'message', 'usage') ?? event.usage ?? {});
        Object.assign(counts, Object.fromEntries(given.filter(([, count]) => count !== null)));
        const [model, stop] = [textAt(event, 'message', 'model'), textAt(event, 'delta', 'stop_reason')];
        yield {
          text: textAt(event, 'delta', 'text') ?? textAt(event, 'content_block', 'text') ?? '',
          usage: usageOf(counts),
          ...(model && { model }),
          ...(stop && { stop: stopReason(stop) }),
        };
      }
    },
  };
}

function readWhole(call: HttpCall, reply: HttpReply): ModelReply {
  if (reply.status !== 200)
    throw statusError(call, reply, { detail: textAt(parseOrNothing(reply.text), 'error', 'message') });
  const message = readPayload(call, reply.text);
  if (!Array.isArray(message.content)) throw unexpectedReply(call);
  const model = textAt(message, 'model');
  return {
    text: textOfContent(message.content) || (textAt(message, 'stop_details', 'explanation') ?? ''),
    stop: stopReason(textAt(message, 'stop_reason') ?? ''),
    usage: usageOf(message.usage),
    ...(model && { model }),
  };
}

function usageOf(usage: unknown): TokenUsage {
  const count = (name: string): number => countAt(usage, name) ?? 0;
  return {
    inputTokens:
      count('input_tokens') + count('cache_creation_input_tokens') + count('cache_read_input_tokens'),
    outputTokens: count('output_tokens'),
  };
}
