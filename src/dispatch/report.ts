import { randomUUID } from 'node:crypto';

import { Dismissal } from '../confirmation/refusals';
import { type ErrorCode, isDispatcherError, messageOf } from '../errors';
import type { CallFacts, Events, Note, Outcome } from '../events/events';
import { traced } from '../events/tracing';
import type { Cancelled, Result } from './results';

/** Awaited before an action starts or a held call is claimed. It throws if the run's record cannot be written. */
export type BeforeRun = () => Promise<void>;

/** The one exit: however the work ends, that is one event and one span. */
export async function report<R extends Result | Cancelled>(
  events: Events,
  facts: CallFacts,
  work: (note: Note, beforeRun: BeforeRun) => Promise<R>,
): Promise<R> {
  const started = performance.now();
  let runId: string | undefined;
  const note: Note = (more) => (facts = { ...facts, ...more });
  const beforeRun: BeforeRun = () => events.beforeRun((runId ??= randomUUID()), facts);

  return traced(facts.stage === 'request' ? 'typesafe.dispatch' : 'typesafe.decide', {}, async (annotate) => {
    const emit = (outcome: Outcome): Promise<void> => {
      annotate({
        'typesafe.outcome': outcome.type,
        'typesafe.code': 'code' in outcome ? outcome.code : undefined,
        'typesafe.action': facts.action,
        'typesafe.pending_id': facts.pendingId,
        'typesafe.confidence': facts.confidence,
      });
      return events.emit({ ...facts, ...outcome, durationMs: performance.now() - started }, runId);
    };
    try {
      const result = await work(note, beforeRun);
      await emit(outcomeOfResult(result));
      return result;
    } catch (error) {
      await emit(outcomeOfError(error));
      throw error;
    }
  });
}

function outcomeOfResult(result: Result | Cancelled): Outcome {
  switch (result.status) {
    case 'EXECUTED':
      return { type: 'executed' };
    case 'NEEDS_CONFIRMATION':
      return { type: 'approvals' in result ? 'approved' : 'held', expiresAt: result.expiresAt };
    case 'REJECTED':
      return { type: 'refused', code: result.code, reason: result.reason };
    case 'CANCELLED':
      return { type: 'cancelled', reason: result.reason };
  }
}

/** A confirm or a reject has no result for a refusal, so it throws one of these. */
const REFUSING_ERRORS: readonly ErrorCode[] = [
  'CONFIRMATION_UNAVAILABLE',
  'PENDING_NOT_FOUND',
  'PENDING_EXPIRED',
  'PENDING_CONFLICT',
  'WRONG_PRINCIPAL',
  'NO_LONGER_ALLOWED',
  'FORBIDDEN',
];

function outcomeOfError(error: unknown): Outcome {
  const code = isDispatcherError(error) ? error.code : 'INTERNAL';
  const reason = messageOf(error);
  if (error instanceof Dismissal) return { type: 'failed', code: 'INTERRUPTED', reason };
  return REFUSING_ERRORS.includes(code)
    ? { type: 'refused', code, reason }
    : { type: 'failed', code, reason };
}
