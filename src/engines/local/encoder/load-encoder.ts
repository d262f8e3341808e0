import { join } from 'node:path';
import { userCacheDirectory } from '../../../config/user-cache';
import { DispatcherError, isDispatcherError, messageOf } from '../../../errors';
import { createLogger, type Logger } from '../../../logger';
import { DescriptionCache } from './description-cache';
import type { EncodedText, Encoder } from './encoder';
import { DEFAULT_ENCODER, type Model, obtainModel } from './obtain-model';
import type { Runtime } from './runtime';
import { Session } from './session';
import { createSplitter, type Pieces } from './word-pieces';

export interface EncoderOptions {
  /** A name on the hub, or a folder. Default: Xenova/all-MiniLM-L6-v2. */
  readonly model?: string;
  /** Default: `tinystruct-typesafe` in the user's cache. */
  readonly cacheDirectory?: string;
  /** Default: `HF_ENDPOINT`, else Hugging Face. */
  readonly hubUrl?: string;
  /** Default: `web`. */
  readonly runtime?: Runtime;
  readonly logger?: Logger;
  /** Gives a model's files. Default: from its folder, the cache or the hub. */
  readonly obtain?: (model: string) => Promise<Model>;
  /** Gives the graph of a fine-tuned copy, if there is one for a model with this fingerprint. */
  readonly tunedFor?: (fingerprint: string) => Uint8Array | undefined;
}

/** Gives an encoder that has already made one pass, or fails with `ENCODER_UNAVAILABLE`. */
export async function loadEncoder({
  model = DEFAULT_ENCODER,
  cacheDirectory = userCacheDirectory(),
  hubUrl,
  runtime = 'web',
  logger = createLogger(),
  obtain = (name) => obtainModel(name, { cacheDirectory, hubUrl, logger }),
  tunedFor,
}: EncoderOptions = {}): Promise<Encoder> {
  // The runtime starts on its own thread while this one reads the model and its vocabulary.
  const session = new Session(runtime);
  const fail = (error: unknown): never => {
    const message = `The encoder ${model} cannot run: ${messageOf(error)}. Check typesafe.local.encoder, or use typesafe.provider=lexical.`;
    throw new DispatcherError('ENCODER_UNAVAILABLE', message, { cause: error });
  };

  try {
    const { id, fingerprint, graph, tokenizer } = await obtain(model);
    const tuned = tunedFor?.(fingerprint);
    session.load(graph, tuned);
    const split = createSplitter(new TextDecoder().decode(tokenizer));
    const { ids } = split('');
    const dimensions = (await session.run(ids)).length / ids.length;

    // Texts are never batched: an int8 graph scales its activations by the whole batch's range.
    const encode = async (text: string): Promise<EncodedText> => {
      const pieces = split(text);
      return assemble(pieces, await session.run(pieces.ids).catch(fail), dimensions);
    };
    // The two runtimes round differently, so each has vectors of its own.
    const folder = join(cacheDirectory, 'descriptions', `${fingerprint.slice(0, 32)}-${runtime}`);
    const descriptions = new DescriptionCache(folder, async (text) => (await encode(text)).sentence, logger);
    return {
      id,
      fingerprint,
      dimensions,
      encode,
      encodeDescriptions: (texts) => descriptions.get(texts),
      tuned: tuned && { split, run: (tensors) => session.runTuned(tensors).catch(fail) },
      close: () => session.close(),
    };
  } catch (error) {
    await session.close();
    if (isDispatcherError(error)) throw error;
    return fail(error);
  }
}

function assemble({ pieces, truncated }: Pieces, states: Float32Array, dimensions: number): EncodedText {
  const tokens = pieces.map(({ start, end, unknown }, index) => {
    // The first state belongs to the opening mark.
    const vector = states.subarray((index + 1) * dimensions, (index + 2) * dimensions);
    return { start, end, vector, unknown };
  });
  return { sentence: meanDirection(states, dimensions), tokens, truncated };
}

function meanDirection(states: Float32Array, dimensions: number): Float32Array {
  const sum = new Float32Array(dimensions);
  for (let offset = 0; offset < states.length; offset += dimensions) {
    for (let index = 0; index < dimensions; index++) sum[index]! += states[offset + index]!;
  }
  const length = Math.hypot(...sum) || 1;
  return sum.map((value) => value / length);
}
