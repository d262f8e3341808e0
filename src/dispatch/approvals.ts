import type { Caller } from '../actions/caller';
import { meaningOf } from '../actions/typed-arguments';
import type { FinishedCall, HeldCall, HeldCalls, PendingCall } from '../confirmation/held-calls';
import { codeOf, DispatcherError, throwIfAborted } from '../errors';
import type { CountedEvent, Metrics } from '../metrics/metrics';
import type { Access } from './access';
import { provenanceOf, toRejected } from './describe';
import { execute } from './execute';
import type { Pipeline, Verdict } from './pipeline';
import type { Runnable } from './prepare';
import * as refusals from './refusals';
import type { Cancelled, Executed, NeedsConfirmation, Refusal, Rejected } from './results';

export interface PendingList {
  readonly count: number;
  readonly pending: readonly PendingCall[];
}

export interface History {
  readonly count: number;
  readonly history: readonly FinishedCall[];
}

export interface ApprovalsParts {
  /** Undefined where confirmation is not configured. */
  readonly heldCalls: HeldCalls | undefined;
  readonly pipeline: Pipeline;
  readonly access: Access;
  readonly metrics: Metrics;
}

const COUNTED_FAILURES = new Map<unknown, CountedEvent>([
  ['PENDING_EXPIRED', 'expired'],
  ['WRONG_PRINCIPAL', 'wrongPrincipal'],
  ['PENDING_CONFLICT', 'conflicts'],
  ['ACTION_FAILED', 'actionFailures'],
]);

/** Holds calls for a person, and carries out what that person decides. */
export class Approvals {
  constructor(private readonly parts: ApprovalsParts) {}

  /** A call that cannot be held is refused, never run. */
  async hold(
    verdict: Verdict,
    { signature, json, shown }: Runnable,
    caller: Caller,
  ): Promise<NeedsConfirmation | Rejected> {
    const { heldCalls } = this.parts;
    const { principal, mode, agent } = caller;
    if (!heldCalls) return toRejected(verdict, refusals.NO_CONFIRMATION_SERVICE);
    if (principal === undefined) return toRejected(verdict, refusals.NO_PRINCIPAL);

    const { input, scored } = verdict;
    const call = { action: signature.name, ...provenanceOf(scored) };
    const origin = {
      principal,
      ...(mode && { mode }),
      ...(agent && { agent: true }),
      ...(input && { input }),
    };
    const { id, expiresAt } = await heldCalls.hold({
      ...call,
      arguments: json,
      meaning: meaningOf(shown),
      ...origin,
    });
    return {
      status: 'NEEDS_CONFIRMATION',
      action: call.action,
      arguments: shown,
      ...provenanceOf(scored),
      pendingId: id,
      expiresAt,
    };
  }

  async confirm(pendingId: string, caller: Caller): Promise<Executed> {
    if (caller.agent)
      throw new DispatcherError('FORBIDDEN', 'An agent cannot confirm a held call. A person has to.');
    const [heldCalls, principal] = this.#openFor(caller);
    return this.#counted(
      'confirmed',
      heldCalls.confirm(pendingId, principal, (held) => this.#checkAgain(held, caller)),
    );
  }

  async reject(pendingId: string, caller: Caller): Promise<Cancelled> {
    const [heldCalls, principal] = this.#openFor(caller);
    await this.#counted('userRejections', heldCalls.reject(pendingId, principal, { agent: caller.agent }));
    return { status: 'CANCELLED' };
  }

  async pending(caller: Caller): Promise<PendingList> {
    const [heldCalls, principal] = this.#openFor(caller);
    const pending = await heldCalls.pending(principal);
    return { count: pending.length, pending };
  }

  async history(caller: Caller): Promise<History> {
    const [heldCalls, principal] = this.#openFor(caller);
    const history = await heldCalls.history(principal);
    return { count: history.length, history };
  }

  /** The settings, the code and the person's rights may all have changed since the call was held. */
  async #checkAgain(held: HeldCall, caller: Caller): Promise<() => Promise<Executed>> {
    const { access, pipeline } = this.parts;
    const { confidence, input, agent, mode } = held;
    // It may be confirmed through another door than it came in by, and is still the same method.
    const action = access.find(held.action, { actions: caller.actions, mode, agent }, input === undefined);
    const certainty = confidence === undefined ? undefined : { confidence, uncalibrated: false };
    const verdict = await pipeline.judgeCall(
      action,
      () => ({ values: held.arguments, problems: [] }),
      caller,
      certainty,
    );
    if (verdict.decision === 'REJECT') throw noLongerAllowed(held, verdict.refusal);
    if (held.meaning !== undefined && held.meaning !== meaningOf(verdict.call.shown)) {
      throw noLongerAllowed(held, refusals.CHANGED_MEANING);
    }
    throwIfAborted(caller.signal);
    return () =>
      execute(verdict.call, { ...caller, action: held.action, pendingId: held.id }, provenanceOf(held));
  }

  #openFor({ principal }: Caller): [HeldCalls, string] {
    const { heldCalls } = this.parts;
    if (heldCalls && principal !== undefined) return [heldCalls, principal];
    const message = heldCalls
      ? 'Held calls belong to a principal, and the caller has none. Pass { principal }.'
      : 'Confirmation is not configured. Set typesafe.confirmation.service=workflow.';
    throw new DispatcherError('CONFIRMATION_UNAVAILABLE', message);
  }

  async #counted<T>(success: CountedEvent, attempt: Promise<T>): Promise<T> {
    const { metrics } = this.parts;
    try {
      const outcome = await attempt;
      metrics.count(success);
      return outcome;
    } catch (error) {
      const failure = COUNTED_FAILURES.get(codeOf(error));
      if (failure) metrics.count(failure);
      throw error;
    }
  }
}

function noLongerAllowed({ id }: HeldCall, { code, reason }: Refusal): DispatcherError {
  const message = `Held call ${id} can no longer run. ${reason} Reject it, and make the request again.`;
  return new DispatcherError(code === 'FORBIDDEN' ? code : 'NO_LONGER_ALLOWED', message);
}
