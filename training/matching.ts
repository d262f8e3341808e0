import type { Signature } from '../src/actions/signature';
import { ActionIndex } from '../src/engines/local/analysis/action-index';
import { type Match, matchActions } from '../src/engines/local/analysis/match';
import { type Profile, profileAction } from '../src/engines/local/analysis/profile';
import { Sentence } from '../src/engines/local/analysis/sentence';
import type { Encoder } from '../src/engines/local/encoder/encoder';
import type { Sample } from './data/samples';
import { CONVENTIONS } from './data/suite';

export interface Matched {
  readonly sample: Sample;
  /** Its sentence beside each action that it may mean. */
  readonly matches: readonly Match[];
}

export async function* matchSamples(samples: readonly Sample[], encoder?: Encoder): AsyncGenerator<Matched> {
  const profiles = new Map<Signature, Profile>();
  const offers = new Map<readonly Signature[], ActionIndex>();
  for (const sample of samples) {
    const { actions, labelled } = sample;
    if (!offers.has(actions)) {
      for (const action of actions)
        if (!profiles.has(action)) profiles.set(action, await profileAction(action, encoder));
      offers.set(actions, new ActionIndex(actions.map((action) => profiles.get(action)!)));
    }
    const sentence = new Sentence(labelled.input, CONVENTIONS, await encoder?.encode(labelled.input));
    yield { sample, matches: matchActions(sentence, offers.get(actions)!) };
  }
}
