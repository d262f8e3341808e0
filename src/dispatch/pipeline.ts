/**
 *     input → offer → engine.read → score → prepare → authorize → decide
 *
 * Everything up to the decision. Nothing here runs an action or stores a call.
 */
import type { RegisteredAction } from '../actions/action';
import type { Caller } from '../actions/caller';
import type { Draft } from '../actions/from-text';
import type { Signature } from '../actions/signature';
import { toTyped } from '../actions/typed-arguments';
import type { RoutingSettings } from '../config/sections/routing';
import type { Engine } from '../engines/engine';
import { DispatcherError, throwIfAborted } from '../errors';
import type { Access } from './access';
import type { Locality } from './locality';
import type { Certainty, Policy } from './policy';
import { prepare, type Prepared, type Runnable } from './prepare';
import * as refusals from './refusals';
import type { Refusal } from './results';
import { score, type Scored } from './score';
import { requireWellFormed } from './well-formed';

export type Verdict = (
  | { readonly decision: 'EXECUTE' | 'CONFIRM'; readonly call: Runnable; readonly refusal?: undefined }
  | { readonly decision: 'REJECT'; readonly call?: Prepared; readonly refusal: Refusal }
) & { readonly scored?: Scored; readonly input?: string };

export interface PipelineParts {
  readonly access: Access;
  readonly policy: Policy;
  readonly locality: Locality;
  readonly routing: RoutingSettings;
  readonly engine: () => Promise<Engine>;
}

export class Pipeline {
  constructor(private readonly parts: PipelineParts) {}

  async judgeSentence(input: string, caller: Caller): Promise<Verdict> {
    const { access, locality, routing } = this.parts;
    if (typeof input !== 'string') throw new DispatcherError('INVALID_INPUT', 'The input must be text.');
    if (input.length > routing.maxInputLength) return rejected(refusals.inputTooLong(routing.maxInputLength));
    if (input.trim() === '')
      throw new DispatcherError('INVALID_INPUT', 'The input is blank. Say what should be done.');

    const { signatures, byName } = await access.offer(caller);
    if (signatures.length === 0) return rejected(access.whyNoOffer(caller));

    const engine = await this.parts.engine();
    const conventions = locality.conventionsAt(caller.now);
    const reading: unknown = await engine.read({
      input,
      actions: signatures,
      conventions,
      signal: caller.signal,
    });
    throwIfAborted(caller.signal);
    requireWellFormed(reading, engine.name);

    const scored = score(reading, (name) => byName.get(name), {
      input,
      conventions,
      setThreshold: routing.setThreshold,
    });
    const { signature, draft, confidence, veto } = scored;
    const action = signature && access.find(signature.name, caller);
    if (!action) return { ...rejected(veto ?? refusals.NOT_ALLOWLISTED), scored };

    const call = await prepare(action, signature, draft, locality);
    const certainty = { confidence, uncalibrated: engine.uncalibrated ?? false };
    return { ...(veto ? rejected(veto, call) : await this.#decide(call, caller, certainty)), scored, input };
  }

  /** A call by name. `draftFor` gives its values once the signature, with this caller's choices, is known. */
  async judgeCall(
    action: RegisteredAction | undefined,
    draftFor: (signature: Signature) => Draft,
    caller: Caller,
    certainty?: Certainty,
  ): Promise<Verdict> {
    const { access, locality } = this.parts;
    if (!action) return rejected(refusals.NOT_ALLOWLISTED);
    if (!(await access.permits(action, caller))) return rejected(refusals.FORBIDDEN);
    const signature = await action.signatureFor({ ...caller, action: action.name });
    return this.#decide(await prepare(action, signature, draftFor(signature), locality), caller, certainty);
  }

  async #decide(call: Prepared, caller: Caller, certainty: Certainty | undefined): Promise<Verdict> {
    const { access, policy, locality } = this.parts;
    const { signature, json } = call;
    if (call.refusal) return rejected(call.refusal, call);

    const { minimum } = policy.thresholdsFor(signature.name);
    if (certainty && certainty.confidence < minimum)
      return rejected(refusals.ambiguous(certainty.confidence, minimum), call);

    const isPermitted = await access.permits(signature, caller, toTyped(signature, json, locality));
    if (!isPermitted) return rejected(refusals.FORBIDDEN, call);
    return { decision: policy.mustHold(signature, caller, certainty) ? 'CONFIRM' : 'EXECUTE', call };
  }
}

function rejected(refusal: Refusal, call?: Prepared): Verdict {
  return { decision: 'REJECT', refusal, call };
}
