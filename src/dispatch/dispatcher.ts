/**
 *     sentence, or call by name → pipeline → run │ hold │ refuse → report
 *     a decision → approvals → run │ wait │ cancel │ refuse ───────┘
 */
import type { Caller } from '../actions/caller';
import type { Signature } from '../actions/signature';
import type { Settings } from '../config/settings';
import type { CallStatus, HeldCalls } from '../confirmation/held-calls';
import { DispatcherError, throwIfAborted } from '../errors';
import type { AuditPage, AuditQuery, ReadAudit } from '../events/audit';
import type { MetricsSnapshot } from '../events/counters';
import type { Events, EventType, Listener } from '../events/events';
import type { Metrics } from '../events/metrics';
import { traced } from '../events/tracing';
import type { Logger } from '../logger';
import type { Correction, Corrections } from '../teaching/corrections';
import type { Access } from './access';
import {
  Approvals,
  type History,
  type InboxPage,
  type InboxQuery,
  type PendingList,
  type RejectOptions,
} from './approvals';
import { checkCaller } from '../actions/check-caller';
import type { Attempt, Idempotency } from './idempotency';
import { type Assessment, type Pipeline, provenanceOf, toRejected } from './pipeline';
import type { Policy } from './policy';
import type { Converse, Exits, Message, Reply } from './replies';
import { report } from './report';
import type {
  Cancelled,
  Executed,
  Interpretation,
  NeedsConfirmation,
  PartlyApproved,
  Proposal,
  Rejected,
  Result,
} from './results';
import { run } from './run';

/** Every way in ends here. A refusal is a `REJECTED` result; a failure is a thrown `DispatcherError`. */
export interface Dispatcher {
  readonly settings: Settings;
  readonly logger: Logger;
  /** Whether instances on other machines may use the same store. */
  readonly sharesStore: boolean;

  /** Reads a sentence, and runs, holds or refuses it. */
  dispatch(input: string, caller?: Caller): Promise<Result>;
  /** Says what `dispatch` would do. It runs and stores nothing. */
  interpret(input: string, caller?: Caller): Promise<Interpretation>;
  /** Reads once, and both explains the reading and holds it, so that what is confirmed is what was shown. */
  propose(input: string, caller?: Caller): Promise<Proposal>;
  /** Like `dispatch`, but it remembers: it asks for what is missing or doubtful, and takes corrections and plans. */
  converse(conversationId: string, input: string | Message, caller?: Caller): Promise<Reply>;

  /** Calls an allowlisted action by name, with typed or JSON values. There is no model and so no confidence. */
  call(name: string, args?: object, caller?: Caller): Promise<Result>;
  /**
   * Like `call`, for what a person types: `close-ticket/42`, or a name with a form's fields. Text is read as
   * its argument's type. It also reaches an action that is declared for the caller's HTTP mode.
   */
  callPath(path: string, fields?: object, caller?: Caller): Promise<Result>;
  /** Says what `callPath` would do, so that a form can be checked without a refusal on record. */
  interpretPath(path: string, fields?: object, caller?: Caller): Promise<Interpretation>;
  /** The actions that this caller would be offered. */
  actions(caller?: Caller): Promise<readonly Signature[]>;
  /** The actions that `callPath` can reach for this caller. */
  routes(caller?: Caller): Promise<readonly Signature[]>;

  /** Checks a held call again and runs it, at most once, under the confirming caller, unless more people have to approve. */
  confirm(pendingId: string, caller?: Caller): Promise<Executed | PartlyApproved>;
  /** One approver's rejection is final. The requester withdraws a call in the same way. */
  reject(pendingId: string, caller?: Caller, options?: RejectOptions): Promise<Cancelled>;
  /** Replaces a held call by one with these values changed. That has no approvals yet, and cannot have the caller's. */
  amend(pendingId: string, args: object, caller?: Caller): Promise<NeedsConfirmation | Rejected>;
  /** Says where a held call stands, or how it ended, to its requester or an approver. */
  status(pendingId: string, caller?: Caller): Promise<CallStatus>;
  /** The caller's own unfinished calls. */
  pending(caller?: Caller): Promise<PendingList>;
  /** Other people's calls that wait for this caller's approval, newest first. */
  inbox(caller?: Caller, query?: InboxQuery): Promise<InboxPage>;
  /** The caller's finished held calls, with `typesafe.workflow.keep-completed`. */
  history(caller?: Caller): Promise<History>;

  /** Calls the listener after each outcome of that type, in this process. Returns the function that unsubscribes. */
  on<Type extends EventType>(type: Type, listener: Listener<Type>): () => void;
  /** Every caller's events, newest first. A `reader` must be of `typesafe.audit.group`, and sees only their tenant's. */
  audit(query?: AuditQuery, reader?: Caller): Promise<AuditPage>;
  /** The calls that people corrected, in every tenant, with `typesafe.corrections.enabled`. Oldest first. */
  corrections(): Promise<Correction[]>;
  metrics(): Promise<MetricsSnapshot>;
  /** A random key for that purpose, such as signing cookies. It is made once, and lasts as long as the store does. */
  secret(purpose: string): Promise<string>;
  /** Resolves if a call could be held now, and the engine has not failed to start. */
  ping(): Promise<void>;
  /** Waits for the calls under way, then releases what the dispatcher opened. Instances passed to it stay open. */
  close(): Promise<void>;
}

export interface DispatcherParts extends Pick<
  Dispatcher,
  'settings' | 'logger' | 'sharesStore' | 'secret' | 'ping'
> {
  readonly access: Access;
  readonly policy: Policy;
  readonly pipeline: Pipeline;
  /** Undefined where confirmation is not configured. */
  readonly heldCalls: HeldCalls | undefined;
  readonly converse: Converse;
  readonly corrections: Corrections;
  readonly idempotency: Idempotency;
  readonly events: Events;
  readonly audit: ReadAudit;
  readonly metrics: Metrics;
  readonly release: () => Promise<void>;
}

export function openDispatcher(parts: DispatcherParts): Dispatcher {
  const { access, pipeline, events } = parts;
  const approvals = new Approvals(parts);
  const underWay = new Set<Promise<unknown>>();
  let closing: Promise<void> | undefined;

  /** The one entrance: it checks the caller, and keeps `close` waiting for the work. */
  async function serve<T>(given: Caller | undefined, work: (caller: Caller) => Promise<T>): Promise<T> {
    if (closing)
      throw new DispatcherError('INVALID_USAGE', 'The dispatcher has been closed. Create another.');
    const caller = checkCaller(given);
    throwIfAborted(caller.signal);
    const working = work(caller);
    underWay.add(working);
    return working.finally(() => underWay.delete(working));
  }

  /** The entrance for what has an effect: a repeat of `request` under its idempotency key gets the first answer. */
  function serveOnce<T>(
    given: Caller | undefined,
    request: unknown[],
    work: (caller: Caller, attempt: Attempt) => Promise<T>,
  ): Promise<T> {
    return serve(given, (caller) =>
      parts.idempotency.once(caller, request, (attempt) => work(caller, attempt)),
    );
  }

  /** Runs, holds or refuses a new call, as the pipeline has assessed it. */
  function settle(caller: Caller, attempt: Attempt, assess: () => Promise<Assessment>): Promise<Result> {
    const { principal, tenant, agent } = caller;
    return report(events, { stage: 'request', principal, tenant, agent }, async (note, beforeRun) => {
      if (attempt.earlierHold) return approvals.resume(attempt.earlierHold, note);

      const assessment = await assess();
      const { decision, call, reading, input, approvers } = assessment;
      note({ input, approvers });
      if (call && assessment.refusal?.code !== 'NO_MATCH')
        note({ action: call.signature.name, arguments: call.json, ...provenanceOf(reading) });
      if (decision === 'REJECT') return toRejected(assessment, assessment.refusal);

      throwIfAborted(caller.signal);
      if (decision === 'EXECUTE') {
        await beforeRun();
        await attempt.beforeRun();
        return run(call, { ...caller, action: call.signature.name }, reading);
      }
      const held = await approvals.hold(assessment, caller, attempt);
      if (held.status === 'NEEDS_CONFIRMATION') note({ pendingId: held.pendingId });
      return held;
    });
  }

  /** What a conversation may do for this caller. */
  function exitsFor(caller: Caller, attempt: Attempt): Exits {
    return {
      settle: (assessment) => settle(caller, attempt, () => Promise.resolve(assessment)),
      replace: (id, accepted) => approvals.replace(id, caller, () => accepted),
      confirm: (id) => approvals.confirm(id, caller),
      reject: (id) => approvals.reject(id, caller),
      status: (id) => approvals.status(id, caller),
    };
  }

  return {
    settings: parts.settings,
    logger: parts.logger,
    sharesStore: parts.sharesStore,

    dispatch: (input, given) =>
      serveOnce(given, ['dispatch', input], (caller, attempt) =>
        settle(caller, attempt, () => pipeline.sentence(input, caller)),
      ),
    interpret: (input, given) =>
      serve(given, async (caller) => pipeline.explain(await pipeline.sentence(input, caller))),
    propose: (input, given) =>
      serveOnce(given, ['propose', input], async (caller, attempt) => {
        let assessing: Promise<Assessment> | undefined;
        const assess = (): Promise<Assessment> => (assessing ??= pipeline.sentence(input, caller));
        const result = await settle(caller, attempt, async () => alwaysHeld(await assess()));
        return { interpretation: pipeline.explain(await assess()), result: result as Proposal['result'] };
      }),
    converse: (id, input, given) =>
      serveOnce(given, ['converse', id, input], (caller, attempt) =>
        traced('typesafe.converse', {}, () => parts.converse(id, input, caller, exitsFor(caller, attempt))),
      ),

    call: (name, args, given) =>
      serveOnce(given, ['call', name, args], (caller, attempt) =>
        settle(caller, attempt, () => pipeline.callByName(name, args, caller)),
      ),
    callPath: (path, fields, given) =>
      serveOnce(given, ['path', path, fields], (caller, attempt) =>
        settle(caller, attempt, () => pipeline.callByPath(path, fields, caller)),
      ),
    interpretPath: (path, fields, given) =>
      serve(given, async (caller) => pipeline.explain(await pipeline.callByPath(path, fields, caller))),
    actions: (given) => serve(given, async (caller) => (await access.offer(caller)).signatures),
    routes: (given) => serve(given, (caller) => access.signaturesOf(access.routes(caller), caller)),

    confirm: (id, given) => serveOnce(given, ['confirm', id], (caller) => approvals.confirm(id, caller)),
    reject: (id, given, options) =>
      serveOnce(given, ['reject', id, options], (caller) => approvals.reject(id, caller, options)),
    amend: (id, args, given) =>
      serveOnce(given, ['amend', id, args], (caller) => approvals.amend(id, args, caller)),
    status: (id, given) => serve(given, (caller) => approvals.status(id, caller)),
    pending: (given) => serve(given, (caller) => approvals.pending(caller)),
    inbox: (given, query) => serve(given, (caller) => approvals.inbox(caller, query)),
    history: (given) => serve(given, (caller) => approvals.history(caller)),

    on: (type, listener) => events.on(type, listener),
    audit: (query, reader) => serve(reader, (caller) => parts.audit(query, reader && caller)),
    corrections: () => serve(undefined, () => parts.corrections.list()),
    metrics: () =>
      serve(undefined, async () => {
        // Or a call that has expired would count as waiting until the next sweep.
        await parts.heldCalls?.sweep();
        return parts.metrics.snapshot();
      }),
    secret: (purpose) => serve(undefined, () => parts.secret(purpose)),
    ping: () => serve(undefined, parts.ping),
    close: () => (closing ??= Promise.allSettled(underWay).then(parts.release)),
  };
}

function alwaysHeld(assessment: Assessment): Assessment {
  return assessment.decision === 'EXECUTE' ? { ...assessment, decision: 'CONFIRM' } : assessment;
}
