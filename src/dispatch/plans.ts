/** Several calls that are held as one, and run in order. */
import { combine } from '../actions/approval';
import { meaningOf, toShown } from '../actions/shown';
import type { JsonArguments } from '../actions/signature';
import type { Arguments } from '../actions/spec';
import type { HeldStep } from '../confirmation/held-call';
import type { Accepted } from './pipeline';
import { valuesOf } from './prepare';
import type { PlanStep } from './results';

export const MAX_STEPS = 20;
/** No action can be routed to under this name, so a version that knows nothing of plans refuses to run one. */
export const PLAN = 'semantic/plan';

/** The steps are its arguments too, so whatever shows a held call shows all that a plan will do. */
export function planOf(steps: readonly Accepted[], input?: string): Accepted {
  const listing = <T>(valuesIn: (step: Accepted) => T): { steps: { action: string; arguments: T }[] } => ({
    steps: steps.map((step) => ({ action: step.call.signature.name, arguments: valuesIn(step) })),
  });
  const json: JsonArguments = listing(({ call }) => call.json);
  const call = {
    signature: { name: PLAN, description: '', examples: [], effect: 'write', parameters: [] } as const,
    shown: toShown(listing(({ call }) => call.shown) as Arguments, json),
    json,
    run: () => undefined,
  };
  return {
    decision: 'CONFIRM',
    call,
    steps,
    input,
    approvers: combine(...steps.map((step) => step.approvers)),
  };
}

export function shownStep({ call }: Accepted): PlanStep {
  return { action: call.signature.name, ...valuesOf(call) };
}

export function heldStep({ call }: Accepted): HeldStep {
  const { signature, json, stated, shown } = call;
  return {
    action: signature.name,
    arguments: json,
    ...(stated && { stated }),
    meaning: meaningOf(shown),
    status: 'NOT_RUN',
  };
}
