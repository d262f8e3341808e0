import type { Caller } from '../actions/caller';
import { meaningOf } from '../actions/shown';
import type { FinishedCall, HeldCall, HeldCalls, HoldRequest, PendingCall } from '../confirmation/held-calls';
import { DispatcherError, throwIfAborted } from '../errors';
import type { CallFacts } from '../events/events';
import type { Access } from './access';
import type { Attempt } from './idempotency';
import { type Accepted, type Pipeline, provenanceOf, toRejected } from './pipeline';
import { type Runnable, valuesOf } from './prepare';
import * as refusals from './refusals';
import type { Cancelled, Executed, NeedsConfirmation, Refusal, Rejected } from './results';
import { run } from './run';

export interface PendingList {
  readonly count: number;
  readonly pending: readonly PendingCall[];
}

export interface History {
  readonly count: number;
  readonly history: readonly FinishedCall[];
}

/** A call that is about to be stored, and what its caller will be shown. */
export interface Hold {
  /** Chosen beforehand where the hold may be retried. */
  readonly id?: string;
  readonly request: HoldRequest;
  readonly shown: Omit<NeedsConfirmation, 'status' | 'pendingId' | 'expiresAt'>;
}

interface ApprovalsParts {
  readonly heldCalls: HeldCalls | undefined;
  readonly pipeline: Pipeline;
  readonly access: Access;
}

/** Holds calls for a person, and carries out what that person decides. */
export class Approvals {
  constructor(private readonly parts: ApprovalsParts) {}

  /** A call that cannot be held is refused, never run. */
  async hold(
    accepted: Accepted,
    { principal, mode, agent }: Caller,
    attempt: Attempt,
  ): Promise<NeedsConfirmation | Rejected> {
    const { heldCalls } = this.parts;
    if (!heldCalls) return toRejected(accepted, refusals.NO_CONFIRMATION_SERVICE);
    if (principal === undefined) return toRejected(accepted, refusals.NO_PRINCIPAL);

    const { call, input, reading } = accepted;
    const shown = { action: call.signature.name, ...valuesOf(call), ...provenanceOf(reading) };
    const request = {
      ...shown,
      arguments: call.json,
      ...(call.stated && { stated: call.stated }),
      meaning: meaningOf(call.shown),
      principal,
      ...(mode && { mode }),
      ...(agent && { agent: true }),
      ...(input && { input }),
    };
    return this.store(await attempt.beforeHold({ request, shown }));
  }

  async store({ id, request, shown }: Hold): Promise<NeedsConfirmation> {
    const [heldCalls] = this.#openFor(request);
    const held = await heldCalls.hold(request, id);
    return { status: 'NEEDS_CONFIRMATION', ...shown, pendingId: held.id, expiresAt: held.expiresAt };
  }

  async confirm(pendingId: string, caller: Caller, onFound: (held: HeldCall) => void): Promise<Executed> {
    if (caller.agent)
      throw new DispatcherError('FORBIDDEN', 'An agent cannot confirm a held call. A person has to.');
    const [heldCalls, principal] = this.#openFor(caller);
    return heldCalls.confirm(pendingId, principal, async (held) => {
      onFound(held);
      const call = await this.#checkAgain(held, caller);
      throwIfAborted(caller.signal);
      return () => run(call, { ...caller, action: held.action, pendingId: held.id }, held);
    });
  }

  async reject(pendingId: string, caller: Caller, onFound: (held: HeldCall) => void): Promise<Cancelled> {
    const [heldCalls, principal] = this.#openFor(caller);
    onFound(await heldCalls.reject(pendingId, principal, { agent: caller.agent }));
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
  async #checkAgain(held: HeldCall, caller: Caller): Promise<Runnable> {
    const { access, pipeline } = this.parts;
    const { confidence, input, agent, mode } = held;
    // It may be confirmed through another door than it came in by, and is still the same method.
    const action = access.find(held.action, { actions: caller.actions, mode, agent }, input === undefined);
    const certainty = confidence === undefined ? undefined : { confidence, uncalibrated: false };
    const again = await pipeline.call(
      action,
      () => ({ values: held.stated ?? held.arguments, problems: [] }),
      caller,
      certainty,
    );
    if (again.decision === 'REJECT') throw noLongerAllowed(held, again.refusal);
    if (!meansTheSame(held, again.call)) throw noLongerAllowed(held, refusals.CHANGED_MEANING);
    return again.call;
  }

  #openFor({ principal }: Caller): [HeldCalls, string] {
    const { heldCalls } = this.parts;
    if (heldCalls && principal !== undefined) return [heldCalls, principal];
    const message = heldCalls
      ? 'Held calls belong to a principal, and the caller has none. Pass { principal }.'
      : 'Confirmation is not configured. Set typesafe.confirmation.service=workflow.';
    throw new DispatcherError('CONFIRMATION_UNAVAILABLE', message);
  }
}

function meansTheSame({ meaning, stated, arguments: shown }: HeldCall, call: Runnable): boolean {
  // Format 1 has no `stated`, and did not show an input class's defaults.
  const compared = Object.entries(call.shown).filter(
    ([key]) => stated !== undefined || Object.hasOwn(shown, key),
  );
  return meaning === undefined || meaning === meaningOf(Object.fromEntries(compared));
}

/** What an event says about a held call. */
export function factsOf(held: HeldCall): CallFacts {
  const { id: pendingId, action, principal } = held;
  return {
    stage: 'decision',
    pendingId,
    action,
    arguments: held.arguments,
    principal,
    ...provenanceOf(held),
  };
}

function noLongerAllowed({ id }: HeldCall, { code, reason }: Refusal): DispatcherError {
  const message = `Held call ${id} can no longer run. ${reason} Reject it, and make the request again.`;
  return new DispatcherError(code === 'FORBIDDEN' ? code : 'NO_LONGER_ALLOWED', message);
}
