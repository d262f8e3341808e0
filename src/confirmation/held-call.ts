import type { Approvers } from '../actions/approval';
import type { Mode } from '../actions/caller';
import type { JsonArguments } from '../actions/signature';
import type { KnownOutcome, StepOutcome, StepStatus } from '../errors';
import type { StoredRecord } from '../stores/store';
import { isGone, type Runner } from './runner';

/**
 * A held call's life. Each step is one compare-and-swap in the store, so rivals get exactly one winner. Only
 * `waiting` leads to `running`, and nothing leads back, so a call runs at most once. Its values never change:
 * an amendment is another call, which starts with no approvals.
 */
export const TRANSITIONS: Record<Stage, Partial<Record<Step, Exclude<Stage, 'overdue' | 'forgotten'>>>> = {
  waiting: { approve: 'waiting', confirm: 'running', reject: 'CANCELLED', amend: 'amending' },
  amending: { 'hand-over': 'AMENDED', doubt: 'interrupted' },
  overdue: { expire: 'EXPIRED' },
  running: { proceed: 'running', return: 'COMPLETED', throw: 'FAILED', doubt: 'interrupted' },
  // In these three, nobody is known to be running the call. A process that turns out to have run it knows better.
  forgotten: { dismiss: 'INTERRUPTED', return: 'COMPLETED', throw: 'FAILED', doubt: 'interrupted' },
  interrupted: { proceed: 'running', dismiss: 'INTERRUPTED', return: 'COMPLETED', throw: 'FAILED' },
  INTERRUPTED: { return: 'COMPLETED', throw: 'FAILED' },
  COMPLETED: {},
  FAILED: {},
  CANCELLED: {},
  AMENDED: {},
  EXPIRED: {},
};

export type Step =
  | 'approve'
  | 'confirm'
  | 'reject'
  | 'amend'
  | 'hand-over'
  | 'expire'
  | 'proceed'
  | 'return'
  | 'throw'
  | 'doubt'
  | 'dismiss';
/**
 * A `forgotten` call is stored as waiting, by a store that may have lost what became of it. An `amending` one
 * carries its successor until that has a record of its own, so that a crash between the two writes loses nothing.
 */
export type Stage = 'waiting' | 'amending' | 'overdue' | 'running' | 'forgotten' | 'interrupted' | Outcome;

/** What is stored, and what has happened since without anyone writing it down. */
export function stageOf(entry: Entry): Stage {
  if (entry.state === 'finished') return entry.ending.outcome;
  if (entry.state === 'running')
    return entry.runner && !isGone(entry.runner, entry.record.endsAt) ? 'running' : 'interrupted';
  if (entry.successor) return 'amending';
  if (entry.isForgotten) return 'forgotten';
  return Date.now() >= entry.call.expiresAt ? 'overdue' : 'waiting';
}

export interface HoldRequest {
  readonly action: string;
  readonly arguments: JsonArguments;
  /** The values by key before an input's transforms and any lookup, from which the call is built again. */
  readonly stated?: JsonArguments;
  /** A digest of what the arguments stood for when they were shown. It is not listed. */
  readonly meaning?: string;
  /** Set where the call is a plan. */
  readonly steps?: readonly HeldStep[];
  readonly principal: string;
  readonly tenant?: string;
  /** The requester's, for asking the rule again. They are not listed. */
  readonly groups?: readonly string[];
  /** Who has to agree. Without it, the requester. */
  readonly approvers?: readonly Approvers[];
  /** The id of the call that this one amends. */
  readonly replaces?: string;
  /** Everyone who has changed its values. */
  readonly amendedBy?: readonly string[];
  readonly mode?: Mode;
  /** A model wrote the values. */
  readonly agent?: boolean;
  /** The sentence that the call was read from. */
  readonly input?: string;
  readonly confidence?: number;
  readonly model?: string;
}

/** No action can be routed to under this name, so a version that knows nothing of plans refuses to run one. */
export const PLAN = 'semantic/plan';

/** One call of a plan. */
export interface HeldStep extends Pick<HoldRequest, 'action' | 'arguments' | 'stated' | 'meaning'> {
  readonly status: StepStatus;
}

/** A plan that nobody is running. A store that may have lost writes cannot even vouch that a step has not begun. */
export function abandoned(call: HeldCall, isForgotten: boolean): HeldCall {
  const isUnknown = (status: StepStatus): boolean =>
    status === 'RUNNING' || (isForgotten && status === 'NOT_RUN');
  const steps = call.steps?.map((step) =>
    isUnknown(step.status) ? { ...step, status: 'INTERRUPTED' as const } : step,
  );
  return steps ? { ...call, steps } : call;
}

/** Without their values. */
export function stepOutcomesOf({
  steps,
}: {
  readonly steps?: readonly StepOutcome[];
}): StepOutcome[] | undefined {
  return steps?.map(({ action, status }) => ({ action, status }));
}

export interface HeldCall extends HoldRequest {
  /** A lower-case UUID. */
  readonly id: string;
  /** Epoch ms, like every time here. */
  readonly createdAt: number;
  readonly expiresAt: number;
  /** The id of the store's epoch when the call was held. It is not listed. */
  readonly epoch?: string;
  /** Those given so far, oldest first. */
  readonly approvals?: readonly Approval[];
}

export interface Approval {
  readonly principal: string;
  /** The groups that it counts for. */
  readonly groups: readonly string[];
  readonly at: number;
}

/** `INTERRUPTED` means that nobody knows whether the action ran, or how much of it. */
export type Outcome = 'COMPLETED' | 'FAILED' | 'CANCELLED' | 'AMENDED' | 'EXPIRED' | 'INTERRUPTED';

export interface Decision {
  readonly decidedBy: string;
  readonly decidedAt: number;
  /** An agent, acting for `decidedBy`, rejected or amended the call. */
  readonly decidedByAgent?: boolean;
  /** Why it was rejected, in the words of `decidedBy`. */
  readonly reason?: string;
  /** The id of the call that it was amended to. */
  readonly replacedBy?: string;
}

export interface Ending extends Partial<Decision> {
  readonly outcome: Outcome;
  readonly finishedAt: number;
  /** What a failed action threw. */
  readonly error?: string;
  /** The same, where the action meant it for its caller. */
  readonly explanation?: string;
}

/** A call and how far it has come. This is what a record's body holds. */
export type Progress = { readonly call: HeldCall; readonly decision?: Decision } & (
  | { readonly state: 'waiting'; readonly successor?: HeldCall; readonly runner?: Runner }
  | { readonly state: 'running'; readonly runner?: Runner }
  | { readonly state: 'finished'; readonly ending: Ending }
);

/** A call as it was read, with the record to compare against when changing it. */
export type Entry = Progress & { readonly record: StoredRecord; readonly isForgotten?: boolean };

export interface ListedCall extends Omit<HeldCall, 'id' | 'meaning' | 'epoch' | 'groups' | 'steps'> {
  readonly pendingId: string;
  readonly steps?: readonly Omit<HeldStep, 'meaning'>[];
}

export interface PendingCall extends ListedCall {
  /** The same as `action`, under the Java version's name. */
  readonly actionPath: string;
  readonly expired: boolean;
  readonly state: 'waiting' | 'running' | 'interrupted';
}

/** Where a call stands. It holds neither the sentence nor the values, so it outlasts the call's record. */
export interface CallStatus
  extends
    Pick<HeldCall, 'approvers' | 'approvals'>,
    Pick<Ending, 'decidedBy' | 'reason' | 'replacedBy' | 'explanation'> {
  readonly state: 'WAITING' | KnownOutcome;
  readonly steps?: readonly StepOutcome[];
}

/** What is left for a day of a call that others decided, where no history is kept. It has no values. */
export interface DecidedCall
  extends
    Pick<ListedCall, 'pendingId' | 'action' | 'principal' | 'approvers'>,
    Pick<Ending, 'outcome' | 'finishedAt' | 'decidedBy' | 'reason'> {}

export interface FinishedCall extends ListedCall, Ending {}
