/** The events that a change of a held call will give, and how to tell after a crash whether it was made. */
import type { CallStore, Change } from '../confirmation/call-store';
import { type HeldCall, stageOf } from '../confirmation/held-call';
import type { CallFacts, Outcome } from '../events/events';
import { factsOf } from './holds';

export function eventsOf({ call, stage, decision, successor }: Change): (CallFacts & Outcome)[] {
  const facts = { ...factsOf(call), decidedBy: decision?.decidedBy };
  if (successor) return [{ ...facts, type: 'cancelled', replacedBy: successor.id }, held(successor)];
  if (stage === 'waiting')
    return [decision ? { ...facts, type: 'approved', expiresAt: call.expiresAt } : held(call)];
  if (stage === 'CANCELLED') return [{ ...facts, type: 'cancelled', reason: decision?.reason }];
  return stage === 'EXPIRED' ? [{ ...facts, type: 'expired' }] : [];
}

function held(call: HeldCall): CallFacts & Outcome {
  return { ...factsOf(call), stage: 'request', type: 'held', expiresAt: call.expiresAt };
}

export async function hasHappened(calls: CallStore, event: CallFacts & Outcome): Promise<boolean> {
  const { pendingId = '', replaces, decidedBy } = event;
  const replaced = replaces && (await calls.find(replaces));
  if (replaced) await calls.rescue(replaced);

  const entry = await calls.find(pendingId);
  const kept = entry ? undefined : await calls.outcomeOf(pendingId);
  const stage = entry ? stageOf(entry) : kept?.outcome;
  const decision = entry?.state === 'finished' ? entry.ending : (entry?.decision ?? kept);
  // A call that has left no trace did not run: only then is it deleted before its outcome is kept.
  switch (event.type) {
    case 'held':
      return stage !== undefined;
    case 'approved':
      return entry?.call.approvals?.some(({ principal }) => principal === decidedBy) ?? false;
    case 'cancelled':
      return event.replacedBy ? event.replacedBy === decision?.replacedBy : !stage || stage === 'CANCELLED';
    default:
      return !stage || stage === 'EXPIRED';
  }
}
