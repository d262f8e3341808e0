import type { RegisteredAction } from '../actions/action';
import { ActionRegistry } from '../actions/registry';
import type { Signature } from '../actions/signature';

/** The actions of another registry, as an engine would see them if they had no `examples`. */
export class ZeroShotRegistry extends ActionRegistry {
  /** Engines index a signature by its identity, so each has one copy. */
  readonly #copies = new WeakMap<Signature, Signature>();

  constructor(private readonly source: ActionRegistry) {
    super();
  }

  override list(): RegisteredAction[] {
    return this.source.list().map((action) => ({
      ...action,
      examples: [],
      fixedSignature: action.fixedSignature && this.#withoutExamples(action.fixedSignature),
      signatureFor: async (call) => this.#withoutExamples(await action.signatureFor(call)),
    }));
  }

  #withoutExamples(signature: Signature): Signature {
    const copy = this.#copies.get(signature) ?? { ...signature, examples: [] };
    this.#copies.set(signature, copy);
    return copy;
  }
}
