import { DispatcherError } from '../errors';
import type {
  Capabilities,
  ModelReply,
  ModelRequest,
  SyncTransport,
  Transport,
} from '../extract/core/transport';

/** The text of a complete reply, a reply in full, or an error for the transport to throw. */
export type ScriptedReply = string | (Pick<ModelReply, 'text'> & Partial<ModelReply>) | Error;

export interface ScriptedTransport extends Required<Transport>, SyncTransport {
  /** Every request so far, in order. */
  readonly requests: readonly ModelRequest[];
}

/**
 * A stand-in for a chat model that plays its replies in order, for every runner.
 *
 * @example scriptedTransport(['{"seats": "many"}', { text: '{"seats": 1', stop: 'truncated' }, '{"seats": 12}'])
 */
export function scriptedTransport(
  replies: readonly ScriptedReply[],
  {
    chunkSize = 16,
    capabilities = { mode: 'prompt' },
  }: { chunkSize?: number; capabilities?: Capabilities } = {},
): ScriptedTransport {
  if (!(chunkSize >= 1)) throw new DispatcherError('INVALID_USAGE', 'chunkSize must be at least 1.');
  const requests: ModelRequest[] = [];
  const sendSync = (request: ModelRequest): ModelReply => {
    const reply = replies[requests.push(request) - 1];
    if (reply === undefined) {
      throw new DispatcherError(
        'INVALID_USAGE',
        `The script has no reply for request ${requests.length}. Add one, or lower maxAttempts.`,
      );
    }
    if (typeof reply === 'string') return { text: reply, stop: 'complete', model: 'scripted' };
    if ('text' in reply) return { stop: 'complete', model: 'scripted', ...reply };
    throw reply;
  };
  const send = (request: ModelRequest): Promise<ModelReply> => Promise.resolve(request).then(sendSync);
  return {
    capabilities,
    requests,
    sendSync,
    send,
    async *stream(request) {
      const { text, ...ending } = await send(request);
      for (let at = 0; at < text.length; at += chunkSize) yield { text: text.slice(at, at + chunkSize) };
      yield ending;
    },
  };
}
