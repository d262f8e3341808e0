import type { RegisteredAction } from '../../actions/action';
import type { Call } from '../../actions/caller';
import { Interner } from '../../actions/interner';
import { ActionRegistry } from '../../actions/registry';
import type { Signature } from '../../actions/signature';
import type { Dialogue } from './cases';

/** The key, in a caller's `context`, of the dialogue that is being played. */
export const PLAYING = 'typesafe.eval.playing';
const REMEMBERED_VARIANTS = 64;

export interface Playing {
  readonly dialogue: Dialogue;
  /** How many stand-ins have run in it. */
  runs: number;
}

/** The actions of another registry with their methods taken out, since a dialogue says yes to calls. */
export class StandInRegistry extends ActionRegistry {
  /** Engines index a signature by its identity, so each variant has one copy. */
  readonly #variants = new WeakMap<Signature, Interner<Signature>>();

  /** A catalog's actions are stand-ins already, and keep what they return. */
  constructor(
    private readonly source: ActionRegistry,
    private readonly isCatalog: boolean,
  ) {
    super();
  }

  override list(): RegisteredAction[] {
    return this.source.list().map((action) => ({
      ...action,
      fixedSignature: undefined,
      signatureFor: async (call) =>
        this.#requiring(await action.signatureFor(call), playingIn(call)?.dialogue.required),
      bind: async (signature, values) => {
        const bound = await action.bind(signature, values);
        if ('problems' in bound) return bound;
        const run = (call: Call): unknown => {
          const playing = playingIn(call);
          if (playing) playing.runs++;
          return playing?.dialogue.returns[action.name] ?? (this.isCatalog ? bound.run(call) : undefined);
        };
        return { ...bound, run };
      },
    }));
  }

  #requiring(signature: Signature, keys: readonly string[] = []): Signature {
    const variants = this.#variants.get(signature) ?? new Interner<Signature>(REMEMBERED_VARIANTS);
    this.#variants.set(signature, variants);
    const parameters = signature.parameters.map((one) =>
      keys.includes(one.key) ? { ...one, optional: false } : one,
    );
    return variants.intern(parameters.map(({ optional }) => optional).join(), () => ({
      ...signature,
      parameters,
    }));
  }
}

function playingIn({ context }: Call): Playing | undefined {
  return context?.[PLAYING] as Playing | undefined;
}
