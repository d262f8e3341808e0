/** From an accepted call to the record that holds it, and from that record to an event. */
import type { Caller } from '../actions/caller';
import { meaningOf } from '../actions/shown';
import type { HeldCall, HoldRequest } from '../confirmation/held-calls';
import type { Person } from '../confirmation/standing';
import type { CallFacts } from '../events/events';
import { type Accepted, provenanceOf } from './pipeline';
import { heldStep, shownStep } from './plans';
import { valuesOf } from './prepare';
import type { NeedsConfirmation } from './results';

/** A call that is about to be stored, and what its caller will be shown. */
export interface Hold {
  /** Chosen beforehand where the hold may be retried. */
  readonly id?: string;
  readonly request: HoldRequest;
  readonly shown: Omit<NeedsConfirmation, 'status' | 'pendingId' | 'expiresAt'>;
}

export function holdOf(
  { call, input, reading, approvers, steps }: Accepted,
  requester: Person & Pick<Caller, 'mode'>,
): Hold {
  const { principal, tenant, groups, mode, agent } = requester;
  const shown = {
    action: call.signature.name,
    ...valuesOf(call),
    ...provenanceOf(reading),
    ...(approvers && { approvers }),
  };
  const request = {
    ...shown,
    arguments: call.json,
    ...(call.stated && { stated: call.stated }),
    meaning: meaningOf(call.shown),
    ...(steps && { steps: steps.map(heldStep) }),
    principal,
    ...(tenant && { tenant }),
    ...(groups && { groups }),
    ...(mode && { mode }),
    ...(agent && { agent: true }),
    ...(input && { input }),
  };
  return { request, shown: { ...shown, ...(steps && { steps: steps.map(shownStep) }) } };
}

/** What an event says about a held call. */
export function factsOf(held: HeldCall): CallFacts {
  const { id: pendingId, action, principal, tenant, input, approvers, approvals, replaces, amendedBy } = held;
  return {
    stage: 'decision',
    pendingId,
    action,
    arguments: held.arguments,
    principal,
    agent: held.agent,
    ...provenanceOf(held),
    ...{ tenant, input, approvers, approvals, replaces, amendedBy },
  };
}
