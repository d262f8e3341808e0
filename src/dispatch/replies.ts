/** What `converse` takes and gives, and the dispatcher's exits that it leaves by. */
import type { Approvers } from '../actions/approval';
import type { Caller } from '../actions/caller';
import type { Effect, Problem } from '../actions/signature';
import type { CallStatus } from '../confirmation/held-call';
import type { Accepted, Assessment } from './pipeline';
import type { Cancelled, Executed, Interpretation, PartlyApproved, PlanStep, Result } from './results';

/** A turn as a page sends it, with one of `text`, `choice` and `fields`. A plain string is `{ text }`. */
export interface Message {
  readonly text?: string;
  /** A place in the last question's `choices`, from 0. */
  readonly choice?: number;
  /** A form's fields, read as `callPath` reads them. They replace all of the call's values. */
  readonly fields?: object;
  /** With `fields`, the action to begin. Default: the call that is on the table. */
  readonly action?: string;
  /** With `fields`, the step of a plan, from 0. Default: the one that was asked about. */
  readonly step?: number;
  /** The `questionId` or `pendingId` that this answers. If the conversation has moved on, nothing is done. */
  readonly replyTo?: string;
  /** Adds `interpretation` to the reply, where the text was read as a new request. */
  readonly explain?: boolean;
}

/** A record, a constant, an argument or an action that a question offers. */
export interface OfferedChoice {
  readonly name: string;
  readonly description?: string;
  /** A record's value. */
  readonly value?: string | number;
  /** Both are set where the choice is an action. */
  readonly action?: string;
  readonly effect?: Effect;
}

export interface NeedsInput extends Partial<PlanStep> {
  readonly status: 'NEEDS_INPUT';
  /** Made from the declarations and the person's own words. */
  readonly question: string;
  readonly questionId: string;
  /** What answers it: the value of the argument `key`, one of `choices`, yes or no, or a request in other words. */
  readonly expects: 'value' | 'choice' | 'yes-no' | 'request';
  readonly key?: string;
  readonly missing?: readonly string[];
  readonly problems?: readonly Problem[];
  readonly choices?: readonly OfferedChoice[];
  /** The person's words that the call does not honour. The question quotes them. */
  readonly unhonoured?: readonly string[];
  /** In a plan: the steps so far, with null as the action of a part that is not read yet. */
  readonly steps?: readonly (Omit<PlanStep, 'action'> & { readonly action: string | null })[];
  /** The step that the question is about, from 0. */
  readonly step?: number;
  /** The call is still held, and the message was neither a yes, a no nor a change. */
  readonly pendingId?: string;
}

export interface HeldPlan {
  readonly status: 'NEEDS_CONFIRMATION';
  readonly pendingId: string;
  readonly expiresAt: number;
  readonly steps: readonly PlanStep[];
  /** Who has to agree, if not the requester: all whom any step needs. */
  readonly approvers?: readonly Approvers[];
}

export type Reply = (Result | HeldPlan | NeedsInput | Cancelled) & {
  /** The held call that this turn withdrew. It has not run, and never will. */
  readonly replaced?: string;
  readonly interpretation?: Interpretation;
};

/** The only ways in which a conversation reaches held calls or has an effect. Each effect is one event. */
export interface Exits {
  settle(assessment: Assessment): Promise<Result>;
  /** Ends one held call and holds another in its place: both, or neither. */
  replace(pendingId: string, accepted: Accepted): Promise<Result>;
  status(pendingId: string): Promise<CallStatus>;
  confirm(pendingId: string): Promise<Executed | PartlyApproved>;
  reject(pendingId: string): Promise<Cancelled>;
}

export type Converse = (id: string, input: string | Message, caller: Caller, exits: Exits) => Promise<Reply>;
