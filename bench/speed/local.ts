import { InferenceSession, env, Tensor } from 'onnxruntime-web';

import { userCacheDirectory } from '../../src/config/user-cache';
import { DEFAULT_ENCODER, obtainModel } from '../../src/engines/local/encoder/obtain-model';
import { createSplitter } from '../../src/engines/local/encoder/word-pieces';
import { createLogger } from '../../src/logger';
import { dispatcherOver, dispatchInFull, registryOf } from './dispatchers';
import { sentence } from './sentences';
import { type Figure, sideBySide } from './side-by-side';

const LOCAL = { properties: { 'typesafe.provider': 'local' } };
const PLAN = { rounds: 61, calls: 5 };

export async function* local(): AsyncGenerator<Figure> {
  const few = await dispatcherOver(registryOf(), LOCAL);
  const pass = await openBareEncoder();
  const dispatchToFew = (turn: number): Promise<void> => dispatchInFull(few, sentence(turn));
  yield {
    work: 'A warm `local` dispatch',
    beside: 'one bare encoder pass',
    ...(await sideBySide(dispatchToFew, (turn) => pass(sentence(turn)), PLAN)),
  };

  const many = await dispatcherOver(registryOf(1000), LOCAL);
  yield {
    work: 'A warm `local` dispatch, 1,000 actions',
    beside: "the demo's actions",
    ...(await sideBySide((turn) => dispatchInFull(many, sentence(turn)), dispatchToFew, PLAN)),
  };
  await Promise.all([few.close(), many.close()]);
}

/** The same graph and runtime, called directly on this thread, with no pooling. */
async function openBareEncoder(): Promise<(text: string) => Promise<unknown>> {
  const sources = { cacheDirectory: userCacheDirectory(), hubUrl: undefined, logger: createLogger() };
  const { graph, tokenizer } = await obtainModel(DEFAULT_ENCODER, sources);
  const split = createSplitter(new TextDecoder().decode(tokenizer));
  env.wasm.numThreads = 1;
  const session = await InferenceSession.create(graph);
  const row = (values: readonly number[]): Tensor => new Tensor('int64', values, [1, values.length]);
  return (text) => {
    const { ids } = split(text);
    return session.run({
      input_ids: row(ids),
      attention_mask: row(ids.map(() => 1)),
      token_type_ids: row(ids.map(() => 0)),
    });
  };
}
