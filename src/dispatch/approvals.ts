import type { Caller } from '../actions/caller';
import type { Entry } from '../confirmation/held-call';
import type {
  CallStatus,
  DecidedCall,
  FinishedCall,
  HeldCall,
  HeldCalls,
  PendingCall,
} from '../confirmation/held-calls';
import type { Person } from '../confirmation/standing';
import { DispatcherError, throwIfAborted } from '../errors';
import type { Events, Note } from '../events/events';
import type { Corrections } from '../teaching/corrections';
import { factsOf, type Hold, holdOf } from './holds';
import type { Attempt } from './idempotency';
import { type Accepted, type Assessment, provenanceOf, recordOf, toRejected } from './pipeline';
import { runPlan, shownStep } from './plans';
import { valuesOf } from './prepare';
import { Reassessment, type ReassessmentParts } from './reassessment';
import * as refusals from './refusals';
import { type BeforeRun, report } from './report';
import type { Cancelled, Executed, NeedsConfirmation, PartlyApproved, Rejected, Result } from './results';
import { run } from './run';

const INBOX_PAGE = 50;
const MAX_INBOX_PAGE = 500;
const MAX_REASON_LENGTH = 1000;

export interface PendingList {
  readonly count: number;
  readonly pending: readonly PendingCall[];
}

export interface InboxQuery {
  /** From the page before. */
  readonly cursor?: string;
  /** 1 to 500. Default: 50. */
  readonly limit?: number;
}

export interface InboxPage extends PendingList {
  /** Absent on the last page. */
  readonly cursor?: string;
}

export interface RejectOptions {
  /** Up to 1,000 characters, for the requester and the record. */
  readonly reason?: string;
}

export interface History {
  readonly count: number;
  readonly history: readonly FinishedCall[];
  /** Without `keep-completed`: the last day's calls that had approvers, if there are any. */
  readonly decided?: readonly DecidedCall[];
}

interface ApprovalsParts extends ReassessmentParts {
  readonly heldCalls: HeldCalls | undefined;
  readonly events: Events;
  readonly corrections: Corrections;
}

/** Holds calls for people, and carries out what they decide. */
export class Approvals {
  readonly #reassessment: Reassessment;

  constructor(private readonly parts: ApprovalsParts) {
    this.#reassessment = new Reassessment(parts);
  }

  /** A call that cannot be held is refused, never run. */
  async hold(accepted: Accepted, caller: Caller, attempt: Attempt): Promise<NeedsConfirmation | Rejected> {
    const { principal } = caller;
    if (!this.parts.heldCalls) return toRejected(accepted, refusals.NO_CONFIRMATION_SERVICE);
    if (principal === undefined) return toRejected(accepted, refusals.NO_PRINCIPAL);
    return this.#store(await attempt.beforeHold(holdOf(accepted, { ...caller, principal })));
  }

  /** Finishes the hold that an earlier attempt began, whether or not that reached the store. */
  resume(hold: Hold, note: Note): Promise<NeedsConfirmation> {
    const { action, arguments: args, input, approvers } = hold.request;
    note({ action, arguments: args, input, approvers, ...provenanceOf(hold.request), pendingId: hold.id });
    return this.#store(hold);
  }

  async #store({ id, request, shown }: Hold): Promise<NeedsConfirmation> {
    const [heldCalls] = this.#openFor(request);
    const held = await heldCalls.hold(request, id);
    return { status: 'NEEDS_CONFIRMATION', ...shown, pendingId: held.id, expiresAt: held.expiresAt };
  }

  confirm(pendingId: string, caller: Caller): Promise<Executed | PartlyApproved> {
    return this.#report(caller, (note, beforeRun) => this.#confirm(pendingId, caller, note, beforeRun));
  }

  async #confirm(
    pendingId: string,
    caller: Caller,
    note: Note,
    beforeRun: BeforeRun,
  ): Promise<Executed | PartlyApproved> {
    if (caller.agent)
      throw new DispatcherError('FORBIDDEN', 'An agent cannot confirm a held call. A person has to.');
    const [heldCalls, person, entry] = await this.#find(pendingId, caller, note);
    return heldCalls.confirm<Executed | PartlyApproved>(entry, person, async (held) => {
      const again = await this.#reassessment.checkAgain(held, caller);
      throwIfAborted(caller.signal);
      return {
        approvers: again.approvers,
        beforeClaim(agreed) {
          note(factsOf(agreed));
          return beforeRun();
        },
        run: (agreed, proceed) => {
          const call = { ...caller, action: held.action, pendingId: held.id, requestedBy: held.principal };
          const facts = { ...factsOf(agreed), decidedBy: caller.principal };
          return again.steps
            ? runPlan(again, call, { facts, proceed, events: this.parts.events })
            : run(again.call, call, held);
        },
        wait(waiting) {
          note(factsOf(waiting));
          const { id: pendingId, expiresAt, approvers = [], approvals = [] } = waiting;
          const shown = {
            action: held.action,
            ...valuesOf(again.call),
            ...provenanceOf(held),
            ...(again.steps && { steps: again.steps.map(shownStep) }),
          };
          return { status: 'NEEDS_CONFIRMATION', ...shown, pendingId, expiresAt, approvers, approvals };
        },
      };
    });
  }

  reject(pendingId: string, caller: Caller, options?: RejectOptions): Promise<Cancelled> {
    return this.#report(caller, async (note) => {
      const reason = reasonIn(options);
      const [heldCalls, person, entry] = await this.#find(pendingId, caller, note);
      await heldCalls.reject(entry, person, reason);
      return { status: 'CANCELLED', ...(reason && { reason }) };
    });
  }

  /** The new call stays the requester's and is always held. A refusal leaves the old one as it was. */
  async amend(pendingId: string, changes: unknown, caller: Caller): Promise<NeedsConfirmation | Rejected> {
    let keepCorrection: (() => Promise<void>) | undefined;
    const result = await this.replace(pendingId, caller, async (old) => {
      const { input, action, stated = old.arguments } = old;
      const amended = await this.#reassessment.assessChanges(old, recordOf(changes), caller);
      if (input !== undefined && amended.decision !== 'REJECT') {
        const first = { input, call: { action, arguments: stated } };
        keepCorrection = () => this.parts.corrections.keep(first, amended.call, caller);
      }
      return { ...amended, input };
    });
    await keepCorrection?.();
    return result;
  }

  /** Ends a held call, and holds the one that `assess` makes of it. */
  replace(
    pendingId: string,
    caller: Caller,
    assess: (old: HeldCall) => Assessment | Promise<Assessment>,
  ): Promise<NeedsConfirmation | Rejected> {
    return this.#report(caller, async (note) => {
      const [heldCalls, person, entry] = await this.#find(pendingId, caller, note);
      await heldCalls.requireWaiting(entry);
      const old = entry.call;
      const amended = await assess(old);
      if (amended.decision === 'REJECT') return toRejected(amended, amended.refusal);

      throwIfAborted(caller.signal);
      const { request, shown } = holdOf(amended, { ...old, agent: old.agent ?? caller.agent });
      const held = await heldCalls.amend(entry, person, request);
      const { id, expiresAt } = held;
      await this.parts.events.emit({
        ...factsOf(old),
        type: 'cancelled',
        decidedBy: caller.principal,
        replacedBy: id,
      });
      // The event that follows is the new call's, which nobody has decided and no model has read.
      note({
        ...factsOf(held),
        stage: 'request',
        decidedBy: undefined,
        confidence: undefined,
        model: undefined,
      });
      return { status: 'NEEDS_CONFIRMATION', ...shown, pendingId: id, expiresAt, replaces: old.id };
    });
  }

  async status(pendingId: string, caller: Caller): Promise<CallStatus> {
    const [heldCalls, person] = this.#openFor(caller);
    return heldCalls.status(pendingId, person);
  }

  async pending(caller: Caller): Promise<PendingList> {
    const [heldCalls, person] = this.#openFor(caller);
    const pending = await heldCalls.pending(person);
    return { count: pending.length, pending };
  }

  async inbox(caller: Caller, { cursor, limit = INBOX_PAGE }: InboxQuery = {}): Promise<InboxPage> {
    if (!Number.isInteger(limit) || limit < 1 || limit > MAX_INBOX_PAGE)
      throw new DispatcherError(
        'INVALID_INPUT',
        `The limit must be a whole number from 1 to ${MAX_INBOX_PAGE}.`,
      );
    const [heldCalls, person] = this.#openFor(caller);
    if (person.agent || !person.groups?.length) return { count: 0, pending: [] };
    const { values: pending, ...next } = await heldCalls.inbox(person, limit, cursor);
    return { count: pending.length, pending, ...next };
  }

  async history(caller: Caller): Promise<History> {
    const [heldCalls, person] = this.#openFor(caller);
    const [history, decided] = await Promise.all([heldCalls.history(person), heldCalls.decided(person)]);
    return { count: history.length, history, ...(decided.length > 0 && { decided }) };
  }

  #report<R extends Result | Cancelled>(
    { principal: decidedBy, tenant }: Caller,
    decide: (note: Note, beforeRun: BeforeRun) => Promise<R>,
  ): Promise<R> {
    return report(this.parts.events, { stage: 'decision', decidedBy, tenant }, decide);
  }

  async #find(pendingId: string, caller: Caller, note: Note): Promise<[HeldCalls, Person, Entry]> {
    const [heldCalls, person] = this.#openFor(caller);
    const entry = await heldCalls.find(pendingId, person, ({ id, action, principal }) =>
      note({ pendingId: id, action, principal }),
    );
    note(factsOf(entry.call));
    return [heldCalls, person, entry];
  }

  #openFor({ principal, tenant, groups, agent }: Caller): [HeldCalls, Person] {
    const { heldCalls } = this.parts;
    if (heldCalls && principal !== undefined) return [heldCalls, { principal, tenant, groups, agent }];
    const message = heldCalls
      ? 'Held calls belong to a principal, and the caller has none. Pass { principal }.'
      : 'Confirmation is not configured. Set typesafe.confirmation.service=workflow.';
    throw new DispatcherError('CONFIRMATION_UNAVAILABLE', message);
  }
}

function reasonIn(options: unknown = {}): string | undefined {
  const { reason = '' } = Object(options) as { reason?: unknown };
  if (typeof options === 'object' && typeof reason === 'string' && reason.length <= MAX_REASON_LENGTH)
    return reason.trim() || undefined;
  const message = `A rejection takes { reason }, a text of at most ${MAX_REASON_LENGTH} characters.`;
  throw new DispatcherError('INVALID_INPUT', message);
}
