import { describeApprovers } from '../actions/approval';
import { DispatcherError, type KnownOutcome, type StepOutcome } from '../errors';
import { type Decision, type HeldCall, type Stage, stepOutcomesOf } from './held-call';
import { type Bar, stillNeeded } from './standing';

type Named = Pick<HeldCall, 'id' | 'expiresAt'> & { readonly steps?: readonly StepOutcome[] };

const MAY_HAVE_RUN = 'was interrupted, and may have taken effect in whole or in part';
const CHECK_IT =
  'It will not run again: check its effect. Whoever asked for it can then reject it to dismiss it.';

const CONFLICTS: Record<Exclude<Stage, 'overdue' | 'EXPIRED'>, [problem: string, outcome?: KnownOutcome]> = {
  waiting: ['was just settled by another request, so this one did nothing. Ask again to learn how.'],
  amending: ['has been amended, and a new call takes its place.', 'AMENDED'],
  running: ['has already been confirmed and is running. Wait for it to finish.', 'RUNNING'],
  forgotten: [
    `has an unknown outcome: the store was restarted, restored or replaced, and may have forgotten it. ${CHECK_IT}`,
    'INTERRUPTED',
  ],
  interrupted: [`${MAY_HAVE_RUN}. ${CHECK_IT}`, 'INTERRUPTED'],
  INTERRUPTED: [`${MAY_HAVE_RUN}.`, 'INTERRUPTED'],
  COMPLETED: ['has already been confirmed and has run.', 'COMPLETED'],
  FAILED: ['has already been confirmed, and its action failed.', 'FAILED'],
  CANCELLED: ['has already been rejected.', 'CANCELLED'],
  AMENDED: ['has been amended, and a new call takes its place.', 'AMENDED'],
};

/** Undefined while the call waits. */
export function outcomeAt(stage: Stage): KnownOutcome | undefined {
  return stage === 'overdue' || stage === 'EXPIRED' ? 'EXPIRED' : CONFLICTS[stage][1];
}

/** The id is left out, since it can be anything that a user typed. */
export function notFound(): DispatcherError {
  return new DispatcherError(
    'PENDING_NOT_FOUND',
    'The held call was not found: the id is wrong, or the call ended too long ago. ' +
      'semantic/pending lists the calls that are waiting.',
  );
}

export function wrongPrincipal({ id, approvers }: Pick<HeldCall, 'id' | 'approvers'>): DispatcherError {
  const who = approvers ? 'Only they and its approvers can decide it' : 'Only they can confirm or reject it';
  return new DispatcherError('WRONG_PRINCIPAL', `Held call ${id} was opened by a different caller. ${who}.`);
}

const BARS: Record<Bar, string> = {
  requester: 'cannot be approved by the caller who asked for it',
  amender: 'cannot be approved by a caller who amended it',
  repeat: "already has this caller's approval",
  'not needed': "already has enough approvals from this caller's groups",
};

export function barred(call: HeldCall, bar: Bar): DispatcherError {
  const message = `Held call ${call.id} ${BARS[bar]}. It waits for ${describeApprovers(stillNeeded(call))}.`;
  return new DispatcherError('FORBIDDEN', message);
}

/** Why a step failed on a call that was read at `stage`. At `waiting`, that can only be a lost race. */
export function tooLate(call: Named, stage: Stage, decision: Partial<Decision> = {}): DispatcherError {
  if (stage !== 'overdue' && stage !== 'EXPIRED') {
    const [problem, outcome] = CONFLICTS[stage];
    const { reason, replacedBy } = decision;
    const more = [reason && `The reason: ${JSON.stringify(reason)}`, replacedBy && `That is ${replacedBy}.`];
    return conflict(call, [problem, ...more].filter(Boolean).join(' '), outcome);
  }
  const message = `Held call ${call.id} expired at ${new Date(call.expiresAt).toISOString()}. Make the request again.`;
  return new DispatcherError('PENDING_EXPIRED', message, { outcome: 'EXPIRED' });
}

/** The one conflict that ends its call. */
export class Dismissal extends DispatcherError {
  constructor(call: HeldCall) {
    const message = `Held call ${call.id} ${MAY_HAVE_RUN}, so it cannot be cancelled. It is now dismissed: check its effect.`;
    super('PENDING_CONFLICT', message, { outcome: 'INTERRUPTED', steps: stepOutcomesOf(call) });
  }
}

export function tooManyWaiting(limit: number): DispatcherError {
  return new DispatcherError(
    'LIMIT_EXCEEDED',
    `This caller already has ${limit} calls waiting. Confirm or reject some, ` +
      'or raise typesafe.workflow.max-pending-per-principal.',
  );
}

function conflict(call: Named, problem: string, outcome?: KnownOutcome): DispatcherError {
  return new DispatcherError('PENDING_CONFLICT', `Held call ${call.id} ${problem}`, {
    outcome,
    steps: stepOutcomesOf(call),
  });
}
