/** What runs on each of the engine's threads. */
import { parentPort } from 'node:worker_threads';
import { LRUCache } from 'lru-cache';
import type { Signature } from '../../../actions/signature';
import { DispatcherError } from '../../../errors';
import type { Logger } from '../../../logger';
import type { Engine } from '../../engine';
import { checkerGraphFor } from '../checker/weights';
import { createEmbeddedEngine } from '../embedded-engine';
import { loadEncoder } from '../encoder/load-encoder';
import { Channel } from './channel';
import type { EncoderSettings, HostMethods, SentOffer, ThreadMethods } from './protocol';

/** A few more than the dispatcher keeps. */
const REMEMBERED_OFFERS = 80;

interface ReceivedOffer {
  readonly actions: readonly Signature[];
  readonly byId: ReadonlyMap<number, Signature>;
}

const offers = new LRUCache<string, ReceivedOffer>({ max: REMEMBERED_OFFERS });
let engine: Promise<Engine>;

/** The engine indexes by identity, and each message holds new copies, so the first copy stands for the later ones. */
function receive({ key, signatures }: SentOffer): readonly Signature[] | undefined {
  const known = offers.get(key);
  if (known || !signatures) return known?.actions;
  const earlier = [...offers.values()];
  const firstCopy = (id: number): Signature | undefined =>
    earlier.find(({ byId }) => byId.has(id))?.byId.get(id);
  const byId = new Map(signatures.map(([id, signature]) => [id, firstCopy(id) ?? signature]));
  const actions = [...byId.values()];
  offers.set(key, { actions, byId });
  return actions;
}

const logAt = (level: keyof Logger) => (message: string) =>
  void host.call('log', level, message).catch(() => undefined);
const logger = { debug: logAt('debug'), info: logAt('info'), warn: logAt('warn'), error: logAt('error') };

async function start(encoder: EncoderSettings | undefined): Promise<Engine> {
  const obtain = (model: string): ReturnType<HostMethods['obtain']> => host.call('obtain', model);
  const tunedFor = (fingerprint: string): Uint8Array | undefined => {
    const graph = checkerGraphFor(fingerprint);
    if (graph ?? !encoder?.needsChecker) return graph;
    const advice = 'Unset typesafe.local.encoder, or name a folder that holds the default one.';
    throw new DispatcherError(
      'ENCODER_UNAVAILABLE',
      `typesafe.second-opinion needs the default encoder. ${advice}`,
    );
  };
  return createEmbeddedEngine({
    encoder: encoder && (await loadEncoder({ ...encoder, obtain, logger, tunedFor })),
  });
}

const host: Channel<HostMethods> = new Channel(parentPort!, {
  async start(encoder) {
    await (engine = start(encoder));
  },
  prepare: async (offer) => (await engine).prepare?.(receive(offer)!),
  async read(offer, sentence) {
    const actions = receive(offer);
    return actions && (await engine).read({ ...sentence, actions });
  },
  close: async () => (await engine).close?.(),
} satisfies ThreadMethods);
