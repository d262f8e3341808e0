import type { Approvers } from '../actions/approval';
import type { JsonArguments, Problem } from '../actions/signature';
import type { Arguments } from '../actions/spec';
import type { LookupChoice } from '../actions/types/text';
import type { Approval } from '../confirmation/held-call';
import type { RankedAction } from '../engines/engine';
import type { Span } from '../text/span';

export type RejectionCode =
  | 'NO_MATCH'
  | 'NOT_A_REQUEST'
  | 'MULTIPLE_REQUESTS'
  | 'AMBIGUOUS_INTENT'
  | 'MISSING_ARGUMENT'
  | 'INVALID_ARGUMENT'
  | 'UNKNOWN_VALUE'
  | 'AMBIGUOUS_VALUE'
  | 'FORBIDDEN'
  | 'INPUT_TOO_LONG'
  | 'CONFIRMATION_UNAVAILABLE';

interface CallFields {
  readonly action: string;
  /** Typed as the method takes them. `JSON.stringify` gives their JSON form. */
  readonly arguments: Arguments;
  /** Absent, like `model`, where no sentence was read. */
  readonly confidence?: number;
  readonly model?: string;
}

interface Restatable {
  /** The values by key as a call by name takes them, where a lookup, a transform or nesting makes `arguments` differ. */
  readonly stated?: JsonArguments;
}

export interface PlanStep extends Restatable {
  readonly action: string;
  readonly arguments: Arguments;
}

export interface Executed extends CallFields {
  readonly status: 'EXECUTED';
  /** The return value as JSON. */
  readonly result?: unknown;
  /** The action ran, but its return value cannot be written as JSON. */
  readonly resultError?: string;
  /** Set where the call was a plan. */
  readonly steps?: readonly (Omit<Executed, 'status' | 'steps'> & { readonly status: 'COMPLETED' })[];
}

export interface NeedsConfirmation extends CallFields, Restatable {
  readonly status: 'NEEDS_CONFIRMATION';
  readonly pendingId: string;
  /** Epoch milliseconds. */
  readonly expiresAt: number;
  /** Who has to agree. Without it, the requester confirms. */
  readonly approvers?: readonly Approvers[];
  /** Set where the call is a plan. */
  readonly steps?: readonly PlanStep[];
  /** The id of the call that this one amends. */
  readonly replaces?: string;
}

/** An approval that counted, and was not the last. Nothing has run. */
export interface PartlyApproved extends NeedsConfirmation {
  readonly approvers: readonly Approvers[];
  readonly approvals: readonly Approval[];
  readonly result?: undefined;
  readonly resultError?: undefined;
}

export interface Refusal {
  readonly code: RejectionCode;
  /** For people. It never quotes the input. */
  readonly reason: string;
  /** The keys of required arguments that were not stated. */
  readonly missing?: readonly string[];
  readonly problems?: readonly Problem[];
  /** With `AMBIGUOUS_VALUE`: the records, at most 20, that the argument in `problems` may mean. */
  readonly choices?: readonly LookupChoice[];
}

export interface Rejected extends Refusal, Partial<CallFields>, Restatable {
  readonly status: 'REJECTED';
  readonly ranking?: readonly RankedAction[];
  /** The words that the call as read does not honour, with their places in the input. */
  readonly unhonoured?: readonly Span[];
}

export interface Cancelled {
  readonly status: 'CANCELLED';
  readonly reason?: string;
}

export type Result = Executed | NeedsConfirmation | Rejected;

/** One of the model's answers. The weakest is the confidence. */
export interface Judgement {
  readonly kind: 'action' | 'gate' | 'argument';
  /** The action's name, the gate's (`fits`, `request`, `single`, `complete`), or the argument's key. */
  readonly name: string;
  /** The constant that was judged, for a set or a list. */
  readonly member?: string;
  /** False where the judgement is that the argument, or the member, is not stated. */
  readonly stated?: boolean;
  readonly probability: number;
  /** Its place in the input, where it has one. */
  readonly span?: Span;
}

export interface Thresholds {
  /** Below this the call is refused. */
  readonly minimum: number;
  /** Below this it is held. */
  readonly auto?: number;
}

export interface Interpretation extends Partial<Refusal>, Restatable {
  readonly decision: 'EXECUTE' | 'CONFIRM' | 'REJECT';
  /** The best reading, whatever its confidence. */
  readonly action: string | null;
  readonly arguments: Arguments;
  readonly confidence: number;
  /** Absent where no model was asked. */
  readonly model?: string;
  /** Up to five, best first. */
  readonly ranking: readonly RankedAction[];
  readonly judgements: readonly Judgement[];
  readonly thresholds: Thresholds;
  /** With `CONFIRM`: who would have to agree, if not the requester. */
  readonly approvers?: readonly Approvers[];
  /** As in a refusal. A call that has any is never decided `EXECUTE`. */
  readonly unhonoured?: readonly Span[];
}

export interface Proposal {
  readonly interpretation: Interpretation;
  readonly result: NeedsConfirmation | Rejected;
}
