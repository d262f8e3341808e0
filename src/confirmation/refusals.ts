import { DispatcherError, type KnownOutcome } from '../errors';
import type { HeldCall, Stage } from './held-call';

type Named = Pick<HeldCall, 'id' | 'expiresAt'>;

const MAY_HAVE_RUN = 'was interrupted, and may have taken effect in whole or in part';
const CHECK_IT = 'It will not run again: check its effect, then reject it to dismiss it.';

const CONFLICTS: Record<Exclude<Stage, 'overdue' | 'EXPIRED'>, [problem: string, outcome?: KnownOutcome]> = {
  waiting: ['was just settled by another request, so this one did nothing. Ask again to learn how.'],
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
};

/** The id is left out, since it can be anything that a user typed. */
export function notFound(): DispatcherError {
  return new DispatcherError(
    'PENDING_NOT_FOUND',
    'The held call was not found: the id is wrong, or the call ended too long ago. ' +
      'semantic/pending lists the calls that are waiting.',
  );
}

export function wrongPrincipal({ id }: Named): DispatcherError {
  const message = `Held call ${id} was opened by a different caller. Only they can confirm or reject it.`;
  return new DispatcherError('WRONG_PRINCIPAL', message);
}

/** Why a step failed on a call that was read at `stage`. At `waiting`, that can only be a lost race. */
export function tooLate(call: Named, stage: Stage): DispatcherError {
  if (stage !== 'overdue' && stage !== 'EXPIRED') return conflict(call, ...CONFLICTS[stage]);
  const message = `Held call ${call.id} expired at ${new Date(call.expiresAt).toISOString()}. Make the request again.`;
  return new DispatcherError('PENDING_EXPIRED', message, { outcome: 'EXPIRED' });
}

export function dismissed(call: HeldCall): DispatcherError {
  return conflict(
    call,
    `${MAY_HAVE_RUN}, so it cannot be cancelled. It is now dismissed: check its effect.`,
    'INTERRUPTED',
  );
}

export function tooManyWaiting(limit: number): DispatcherError {
  return new DispatcherError(
    'LIMIT_EXCEEDED',
    `This caller already has ${limit} calls waiting. Confirm or reject some, ` +
      'or raise typesafe.workflow.max-pending-per-principal.',
  );
}

function conflict({ id }: Named, problem: string, outcome?: KnownOutcome): DispatcherError {
  return new DispatcherError('PENDING_CONFLICT', `Held call ${id} ${problem}`, { outcome });
}
