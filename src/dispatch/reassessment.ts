import type { RegisteredAction } from '../actions/action';
import { combine } from '../actions/approval';
import type { Caller } from '../actions/caller';
import { meaningOf } from '../actions/shown';
import { parseValues } from '../actions/values';
import { type Settings, valueContext } from '../config/settings';
import type { HeldCall } from '../confirmation/held-calls';
import { DispatcherError } from '../errors';
import type { Access } from './access';
import type { Accepted, Assessment, Pipeline } from './pipeline';
import { planOf } from './plans';
import type { Policy } from './policy';
import type { Runnable } from './prepare';
import * as refusals from './refusals';
import type { Refusal } from './results';

export interface ReassessmentParts {
  readonly settings: Settings;
  readonly policy: Policy;
  readonly pipeline: Pipeline;
  readonly access: Access;
}

/** Puts a held call through the pipeline once more: as it is, to run it, or with changes, to amend it. */
export class Reassessment {
  constructor(private readonly parts: ReassessmentParts) {}

  /** The settings, the code and the person's rights may all have changed since the call was held. */
  async checkAgain(held: HeldCall, caller: Caller): Promise<Accepted> {
    const { confidence, steps, ...plan } = held;
    if (steps) {
      // With an `input`, each step has to be on the allowlist, and cannot pass as an HTTP route.
      const checked: Accepted[] = [];
      for (const step of steps) checked.push(await this.checkAgain({ input: '', ...plan, ...step }, caller));
      return planOf(checked);
    }
    const again = await this.parts.pipeline.call(
      this.#actionOf(held, caller),
      () => ({ values: held.stated ?? held.arguments, problems: [] }),
      caller,
      {
        certainty: confidence === undefined ? undefined : { confidence, uncalibrated: false },
        requester: held.approvers && requesterOf(held),
      },
    );
    if (again.decision === 'REJECT') throw noLongerAllowed(held, again.refusal);
    if (!meansTheSame(held, again.call)) throw noLongerAllowed(held, refusals.CHANGED_MEANING);
    if (again.approvers && !held.approvers) throw noLongerAllowed(held, refusals.NEEDS_APPROVERS);
    return again;
  }

  /** Whoever writes a value asks for it, so an amendment is judged as the amender's request and the requester's. */
  async assessChanges(held: HeldCall, changes: object, caller: Caller): Promise<Assessment> {
    if (held.steps)
      throw new DispatcherError('INVALID_INPUT', 'A plan cannot be amended. Reject it, and ask again.');
    const { settings, pipeline, policy } = this.parts;
    const action = this.#actionOf(held, caller);
    const amended = await pipeline.call(
      action,
      (signature) => {
        const { values, problems } = parseValues(signature, changes, valueContext(settings, caller.now));
        const changed = Object.entries(values).filter(([, value]) => value !== undefined);
        return { values: { ...(held.stated ?? held.arguments), ...Object.fromEntries(changed) }, problems };
      },
      caller,
    );
    if (!action || amended.decision === 'REJECT' || caller.principal === held.principal) return amended;

    const ruling = await policy.rule(action, amended.call.shown, requesterOf(held));
    if (!ruling) return { decision: 'REJECT', call: amended.call, refusal: refusals.RULE_FAILED };
    // Without the requester's context a rule may ask for too little, so nobody else's change lowers the demand.
    // Where it asks for nobody, the requester confirms, and the rule then sees that context.
    const approvers = combine(amended.approvers, ruling.approvers);
    return { ...amended, approvers: approvers && combine(held.approvers, approvers) };
  }

  /** It may be decided through another door than it came in by, and is still the same method. */
  #actionOf({ action, mode, agent, input }: HeldCall, caller: Caller): RegisteredAction | undefined {
    const reach = { actions: caller.actions, mode, agent: agent ?? caller.agent };
    return this.parts.access.find(action, reach, input === undefined);
  }
}

function requesterOf({ principal, tenant, groups, mode, agent }: HeldCall): Caller {
  return { principal, tenant, groups, mode, agent, context: {} };
}

function meansTheSame({ meaning, stated, arguments: shown }: HeldCall, call: Runnable): boolean {
  // Format 1 has no `stated`, and did not show an input class's defaults.
  const compared = Object.entries(call.shown).filter(
    ([key]) => stated !== undefined || Object.hasOwn(shown, key),
  );
  return meaning === undefined || meaning === meaningOf(Object.fromEntries(compared));
}

function noLongerAllowed({ id, approvers }: HeldCall, { code, reason }: Refusal): DispatcherError {
  const message =
    approvers && code === 'FORBIDDEN'
      ? `Held call ${id} was not approved. ${reason}`
      : `Held call ${id} can no longer run. ${reason} Reject it, and make the request again.`;
  return new DispatcherError(code === 'FORBIDDEN' ? code : 'NO_LONGER_ALLOWED', message);
}
