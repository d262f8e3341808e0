import type { Authorize, AuthorizeRequest, RegisteredAction } from '../actions/action';
import type { Caller, Mode } from '../actions/caller';
import { Interner } from '../actions/interner';
import { actionsInMode } from '../actions/registry';
import { NotANumberError } from '../actions/shown';
import type { Signature } from '../actions/signature';
import type { Arguments } from '../actions/spec';
import { isReadable, lacksChoices } from '../actions/types';
import type { Logger } from '../logger';
import { remembered } from '../remembered';
import type { Policy } from './policy';
import * as refusals from './refusals';
import type { Refusal } from './results';

/** The actions that one caller's sentence may be read as. */
export interface Offer {
  readonly signatures: readonly Signature[];
  /** The same as engines see them, without the arguments that no sentence can state. */
  readonly readable: readonly Signature[];
  readonly byName: ReadonlyMap<string, Signature>;
}

interface Reach {
  readonly actions: ReadonlyMap<string, RegisteredAction>;
  readonly allowlisted: readonly RegisteredAction[];
  /** The offer, where it is the same for every caller in this mode. */
  readonly fixedOffer: Offer | undefined;
}

const REMEMBERED_OFFERS = 64;

/** Who may reach which action: the allowlist, then the mode, the caller's own narrowing, and `authorize`. */
export class Access {
  readonly #reaches = new Map<Mode, Reach>();
  readonly #offers = new Interner<Offer>(REMEMBERED_OFFERS);
  readonly #ids = new WeakMap<Signature, number>();
  readonly #warnings = new Set<string>();
  #lastId = 0;

  constructor(
    private readonly actions: readonly RegisteredAction[],
    private readonly policy: Policy,
    private readonly authorizers: readonly Authorize[],
    private readonly logger: Logger,
  ) {}

  async offer(caller: Caller): Promise<Offer> {
    const { allowlisted, fixedOffer } = this.#reach(caller.mode);
    if (fixedOffer && !caller.actions) return fixedOffer;

    const wanted = caller.actions && new Set(caller.actions);
    const candidates = allowlisted.filter(({ name }) => wanted?.has(name) ?? true);
    const signatures = await this.signaturesOf(candidates, caller);
    // Engines index an offer by its identity, so the same signatures must give the same object.
    return this.#offers.intern(signatures.map((signature) => this.#idOf(signature)).join(), () =>
      toOffer(signatures),
    );
  }

  /** What engines may be offered in each mode, before `authorize` and `values` functions have had their say. */
  declaredOffers(): (readonly Signature[])[] {
    const modes = new Set<Mode>(['DEFAULT', ...this.actions.map(({ mode }) => mode)]);
    return [...modes]
      .map((mode) => this.#reach(mode).allowlisted.map(({ declared }) => readableOf(declared)))
      .filter((offer) => offer.length > 0);
  }

  /** Those of the actions that `authorize` allows and that can be called, with this caller's choices. */
  async signaturesOf(actions: readonly RegisteredAction[], caller: Caller): Promise<Signature[]> {
    const found = await Promise.all(actions.map((action) => this.#offered(action, caller)));
    return found.filter((signature) => signature !== undefined);
  }

  whyNoOffer({ mode }: Caller): Refusal {
    if (this.policy.allowsNothing) return refusals.NOTHING_ALLOWLISTED;
    return this.#reach(mode).allowlisted.length === 0
      ? refusals.NOTHING_IN_MODE
      : refusals.NOTHING_FOR_CALLER;
  }

  /** With `byRoute`, also an action that is declared for the caller's HTTP mode, which makes it a route. */
  find(name: string, caller: Caller, byRoute = false): RegisteredAction | undefined {
    const action = this.#reach(caller.mode).actions.get(name);
    if (!action || caller.actions?.includes(name) === false) return undefined;
    const isRoute = byRoute && !caller.agent && action.mode.startsWith('HTTP_');
    return isRoute || this.policy.isAllowlisted(name) ? action : undefined;
  }

  routes(caller: Caller): RegisteredAction[] {
    return [...this.#reach(caller.mode).actions.keys()].flatMap(
      (name) => this.find(name, caller, true) ?? [],
    );
  }

  /** With `requestedBy`, the question is whether the caller may approve that principal's call. */
  async permits(
    { name, effect }: Signature,
    caller: Caller,
    args?: Arguments,
    requestedBy?: string,
  ): Promise<boolean> {
    const stage =
      requestedBy === undefined ? { stage: 'request' as const } : { stage: 'approval' as const, requestedBy };
    const request: AuthorizeRequest = { action: name, effect, caller, ...(args && { args }), ...stage };
    try {
      for (const authorize of this.authorizers) {
        const answer: unknown = await authorize(request);
        if (typeof answer !== 'boolean')
          this.#warnOnce(`authorize gave ${typeof answer}, which denies. Only true allows.`);
        if (answer !== true) return false;
      }
      return true;
    } catch (error) {
      // Its message is left out, since it may quote an argument.
      const cause = error instanceof NotANumberError ? error.message : 'It may have a bug.';
      if (error instanceof TypeError) this.#warnOnce(`authorize threw a TypeError, which denies. ${cause}`);
      this.logger.debug(`authorize threw, which denies ${name}.`);
      return false;
    }
  }

  #warnOnce(warning: string): void {
    if (!this.#warnings.has(warning)) this.logger.warn(warning);
    this.#warnings.add(warning);
  }

  async #offered(action: RegisteredAction, caller: Caller): Promise<Signature | undefined> {
    if (!(await this.permits(action, caller))) return undefined;
    const signature =
      action.fixedSignature ?? (await action.signatureFor({ ...caller, action: action.name }));
    const hasNoChoices = signature.parameters.some((one) => !one.optional && lacksChoices(one));
    return hasNoChoices ? undefined : signature;
  }

  #reach(mode: Mode = 'DEFAULT'): Reach {
    let reach = this.#reaches.get(mode);
    if (!reach) {
      const actions = actionsInMode(this.actions, mode);
      const allowlisted = [...actions.values()].filter(({ name }) => this.policy.isAllowlisted(name));
      const fixed = allowlisted.flatMap(({ fixedSignature }) => fixedSignature ?? []);
      const isFixed = this.authorizers.length === 0 && fixed.length === allowlisted.length;
      reach = { actions, allowlisted, fixedOffer: isFixed ? toOffer(fixed) : undefined };
      this.#reaches.set(mode, reach);
    }
    return reach;
  }

  #idOf(signature: Signature): number {
    const id = this.#ids.get(signature) ?? ++this.#lastId;
    this.#ids.set(signature, id);
    return id;
  }
}

export function toOffer(signatures: readonly Signature[]): Offer {
  const byName = new Map(signatures.map((signature) => [signature.name, signature]));
  return { signatures, readable: signatures.map(readableOf), byName };
}

/** Engines index a signature by its identity, so each has one copy. */
const readableOf = remembered((signature: Signature): Signature =>
  signature.parameters.every(isReadable)
    ? signature
    : { ...signature, parameters: signature.parameters.filter(isReadable) },
);
