import { DispatcherError } from '../errors';
import { MAX_REPLY_LENGTH } from './core/limits';
import type { Extraction } from './core/report';
import type { Outcome } from './core/session';
import { PartialReader } from './core/stream/partial-reader';
import type { ModelReply, ModelRequest, Transport } from './core/transport';
import { type ExtractOptions, openSession, TimedCall } from './run';
import type { DeepPartial, Infer, Schema } from './schemas/infer';
import { targetOf } from './schemas/target';

export interface ExtractionStream<T> extends AsyncIterable<DeepPartial<T>> {
  /** The validated value and its report, once the stream has been read to its end. */
  readonly result: Extraction<T> | undefined;
}

/**
 * Yields the value as it grows, and last the very value that `extract` would return. Earlier elements are
 * unvalidated previews, and start again with each attempt. If no attempt is valid, the loop throws.
 */
export function extractStream<const S extends Schema>(
  schema: S,
  input: string,
  options: ExtractOptions<Infer<S>>,
): ExtractionStream<Infer<S>> {
  const { transport, signal } = options;
  let result: Extraction<Infer<S>> | undefined;

  async function* run(): AsyncGenerator {
    const session = openSession(schema, input, transport.capabilities, options);
    const call = new TimedCall(signal);
    let step = session.start();
    while (step.kind === 'request') {
      const reader = new PartialReader(targetOf(schema).model.root, session.envelope !== undefined);
      step = await session.feed(yield* receive(chunksOf(transport, step.request, signal), reader, call));
    }
    result = call.conclude(step);
    yield result.value;
  }

  const values = run() as AsyncGenerator<DeepPartial<Infer<S>>>;
  return {
    [Symbol.asyncIterator]: () => values,
    get result() {
      return result;
    },
  };
}

async function* chunksOf(
  transport: Transport,
  request: ModelRequest,
  signal: AbortSignal | undefined,
): AsyncGenerator<Partial<ModelReply>> {
  if (transport.stream) yield* transport.stream(request, signal);
  else yield await transport.send(request, signal);
}

async function* receive(
  chunks: AsyncGenerator<Partial<ModelReply>>,
  reader: PartialReader,
  call: TimedCall,
): AsyncGenerator<unknown, Outcome> {
  // A stream that ends without saying why has been cut off.
  let reply: ModelReply = { text: '', stop: 'truncated' };
  call.begin();
  try {
    for (;;) {
      const next = await call.unlessAborted(() => chunks.next());
      if (next.done) return call.succeeded(reply);
      const { text = '', stop = reply.stop, usage = reply.usage, model = reply.model } = next.value;
      reply = { text: reply.text + text, stop, usage, model };
      if (reply.text.length > MAX_REPLY_LENGTH) {
        throw new DispatcherError(
          'LIMIT_EXCEEDED',
          `The reply is longer than ${MAX_REPLY_LENGTH} characters. Set maxTokens.`,
        );
      }
      const partial = reader.push(text);
      if (partial !== undefined) yield partial;
    }
  } catch (error) {
    return call.failed(error, reply.text);
  } finally {
    // Hangs up. It is not awaited, because a transport that ignores the signal may never answer.
    chunks.return(undefined).catch(() => undefined);
  }
}
