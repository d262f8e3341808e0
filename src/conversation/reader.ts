/** The dispatcher, for one caller and one message, as far as it runs and stores nothing. */
import type { Caller } from '../actions/caller';
import type { Signature } from '../actions/signature';
import { type Settings, valueContext } from '../config/settings';
import { type Access, toOffer } from '../dispatch/access';
import type { Assessment, Heard, Pipeline } from '../dispatch/pipeline';
import type { Policy } from '../dispatch/policy';
import { remembered } from '../remembered';
import type { Reader } from './state';

export interface ReaderParts {
  readonly settings: Settings;
  readonly access: Access;
  readonly policy: Policy;
  readonly pipeline: Pipeline;
  readonly canHold: boolean;
}

interface RecordingReader extends Reader {
  /** The last sentence that was assessed as a new request. */
  sentence?: Assessment;
}

/** Engines index an offer by its identity, so each action has one of its own. */
const offerOf = remembered((signature: Signature) => toOffer([signature]));

export async function readerFor(
  caller: Caller,
  { settings, access, policy, pipeline, canHold }: ReaderParts,
): Promise<RecordingReader> {
  const offer = await access.offer(caller);
  const heard = new Map<string, Promise<Heard>>();
  const reader: RecordingReader = {
    actions: offer.signatures,
    context: valueContext(settings, caller.now),
    canHold,
    wantsHold: caller.hold === true,
    mustAsk: caller.hold === true && !canHold,
    minimumFor: (action) => policy.thresholdsFor(action).minimum,
    assess: async (text) => (reader.sentence = await pipeline.sentence(text, caller)),
    read(text, only) {
      if (only) return pipeline.read(text, offerOf(only), caller);
      const reading = heard.get(text) ?? pipeline.read(text, offer, caller);
      heard.set(text, reading);
      return reading;
    },
    check: ({ action = '', values, problems, certainty }, isShown) =>
      pipeline.call(
        access.find(action, caller),
        () => ({ values, problems }),
        isShown ? { ...caller, hold: false } : caller,
        { certainty },
      ),
  };
  return reader;
}
