import { DispatcherError } from '../errors';
import type { HeldCall, Outcome } from './held-call';
import { type Entry, isInterrupted } from './ledger';

const MAY_HAVE_RUN = 'was interrupted while it ran, and may have taken effect in whole or in part';

const ENDINGS: Record<Exclude<Outcome, 'EXPIRED'>, string> = {
  COMPLETED: 'has already been confirmed and has run',
  FAILED: 'has already been confirmed, and its action failed',
  CANCELLED: 'has already been rejected',
  INTERRUPTED: MAY_HAVE_RUN,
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

export function expired({ id, expiresAt }: HeldCall): DispatcherError {
  const message = `Held call ${id} expired at ${new Date(expiresAt).toISOString()}. Make the request again.`;
  return new DispatcherError('PENDING_EXPIRED', message);
}

export function notWaiting(entry: Entry): DispatcherError {
  const { call } = entry;
  if (entry.state === 'finished') {
    const { outcome } = entry.ending;
    return outcome === 'EXPIRED'
      ? expired(call)
      : conflict(call, `${ENDINGS[outcome]}. See semantic/history.`);
  }
  return isInterrupted(entry)
    ? conflict(
        call,
        `${MAY_HAVE_RUN}. It will not run again: check its effect, then reject it to dismiss it.`,
      )
    : conflict(call, 'has already been confirmed and is running. Wait for it to finish.');
}

export function lostRace(call: HeldCall): DispatcherError {
  return conflict(
    call,
    'was just settled by another request, so this one did nothing. See semantic/pending.',
  );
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
