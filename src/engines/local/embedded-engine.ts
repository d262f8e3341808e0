import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Signature } from '../../actions/signature';
import type { Engine, Reading, ReadRequest } from '../engine';
import { matchActions } from './analysis/match';
import { ActionIndex } from './analysis/action-index';
import type { Profile } from './analysis/profile';
import { Sentence } from './analysis/sentence';
import { createChecker } from './checker/checker';
import { checkOthers, checkOwn } from './checker/checked-reading';
import { readCheckerFacts } from './checker/weights';
import { proposeCall } from './proposed-call';
import type { Encoder } from './encoder/encoder';
import { Network } from './network/network';
import { decodeWeights, type Weights } from './network/weights-file';
import { judge, toReading } from './reading';
import { rankActions } from './scorers/action-scorer';
import { withLongValues } from './shortening';
import { teachingProfiler } from './teaching';

export interface EmbeddedEngineOptions {
  /** With one the engine is `local`, and without one `lexical`. The engine closes it. */
  readonly encoder?: Encoder | undefined;
}

export interface EmbeddedRequest extends ReadRequest {
  /** Another engine's reading, to be judged in place of reading afresh. Only for an engine with the checker. */
  readonly toCheck?: Reading | undefined;
}

export type Variant = 'lexical' | 'local';

export function weightsPath(variant: Variant): string {
  return join(__dirname, 'weights', `${variant}.bin`);
}

/** What a cosine of an encoder that no weights were fitted for adds to an action's score. */
const UNFITTED_CLOSENESS_WEIGHT = 10;

export function readWeights(variant: Variant): Weights {
  return decodeWeights(readFileSync(weightsPath(variant)));
}

/** The engine that reads sentences in this process, from the actions' descriptions and examples. */
export function createEmbeddedEngine({ encoder }: EmbeddedEngineOptions = {}): Engine {
  // Another encoder's vectors would mean nothing to the `local` weights.
  const variant = encoder && readWeights('local').encoder === encoder.fingerprint ? 'local' : 'lexical';
  const network = new Network(readWeights(variant).layers);
  const model = encoder ? `${variant}+${encoder.id}` : variant;
  const closenessWeight = variant === 'lexical' ? UNFITTED_CLOSENESS_WEIGHT : 0;
  const judges = encoder?.tuned && {
    checker: createChecker(encoder.tuned),
    calibration: readCheckerFacts().calibration,
  };
  const profileOf = remembering(teachingProfiler(network, encoder));
  const offerOf = remembering(async (actions: readonly Signature[]) => {
    const profiles: Profile[] = [];
    for (const signature of actions) profiles.push(await profileOf(signature));
    return new ActionIndex(profiles);
  });

  const read = withLongValues(async ({ input, actions, conventions }: ReadRequest): Promise<Reading> => {
    const [encoded, offered] = await Promise.all([encoder?.encode(input), offerOf(actions)]);
    const matches = matchActions(new Sentence(input, conventions, encoded), offered);
    const call = proposeCall(network, rankActions(network, matches, closenessWeight));
    if (!judges) return toReading(model, call, judge(network, call));
    const checked = await checkOwn(network, call, actions, judges);
    return toReading(model, checked.call, checked.doubts, checked.confidence);
  });

  return {
    name: encoder ? 'local' : 'lexical',
    async prepare(actions) {
      await offerOf(actions);
    },
    read: ({ toCheck, ...request }: EmbeddedRequest) =>
      toCheck ? checkOthers(toCheck, request, judges!) : read(request),
    close: async () => encoder?.close(),
  };
}

/** Computes once for each key, unless that fails. */
function remembering<Key extends object, Value>(
  compute: (key: Key) => Promise<Value>,
): (key: Key) => Promise<Value> {
  const results = new WeakMap<Key, Promise<Value>>();
  return (key) => {
    let result = results.get(key);
    if (!result) {
      results.set(key, (result = compute(key)));
      result.catch(() => results.delete(key));
    }
    return result;
  };
}
