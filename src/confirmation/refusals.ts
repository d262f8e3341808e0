import { DispatcherError } from '../errors';
import type { HeldCall, Stage } from './held-call';

const MAY_HAVE_RUN = 'was interrupted while it ran, and may have taken effect in whole or in part';

const CONFLICTS: Record<Exclude<Stage, 'overdue' | 'EXPIRED'>, string> = {
  waiting: 'was just settled by another request, so this one did nothing. See semantic/pending.',
  running: 'has already been confirmed and is running. Wait for it to finish.',
  interrupted: `${MAY_HAVE_RUN}. It will not run again: check its effect, then reject it to dismiss it.`,
  INTERRUPTED: `${MAY_HAVE_RUN}. See semantic/history.`,
  COMPLETED: 'has already been confirmed and has run. See semantic/history.',
  FAILED: 'has already been confirmed, and its action failed. See semantic/history.',
  CANCELLED: 'has already been rejected. See semantic/history.',
};

/** The id is left out, since it can be anything that a user typed. */
export function notFound(): DispatcherError {
  return new DispatcherError(
    'PENDING_NOT_FOUND',
    'The held call was not found: the id is wrong, or the call has been confirmed or rejected, or has expired. ' +
      'semantic/pending lists the calls that are waiting.',
  );
}

export function wrongPrincipal({ id }: HeldCall): DispatcherError {
  const message = `Held call ${id} was opened by a different caller. Only they can confirm or reject it.`;
  return new DispatcherError('WRONG_PRINCIPAL', message);
}

/** Why a step failed on a call that was read at `stage`. At `waiting`, that can only be a lost race. */
export function tooLate(call: HeldCall, stage: Stage): DispatcherError {
  if (stage !== 'overdue' && stage !== 'EXPIRED') return conflict(call, CONFLICTS[stage]);
  const message = `Held call ${call.id} expired at ${new Date(call.expiresAt).toISOString()}. Make the request again.`;
  return new DispatcherError('PENDING_EXPIRED', message);
}

export function dismissed(call: HeldCall): DispatcherError {
  return conflict(call, `${MAY_HAVE_RUN}, so it cannot be cancelled. It is now dismissed: check its effect.`);
}

export function tooManyWaiting(limit: number): DispatcherError {
  return new DispatcherError(
    'LIMIT_EXCEEDED',
    `This caller already has ${limit} calls waiting. Confirm or reject some, ` +
      'or raise typesafe.workflow.max-pending-per-principal.',
  );
}

function conflict({ id }: HeldCall, problem: string): DispatcherError {
  return new DispatcherError('PENDING_CONFLICT', `Held call ${id} ${problem}`);
}
