/** The server's types as JSON delivers them. Only types cross from there into the page. */
import type { Constant, Effect, JsonArguments, Parameter } from '../../../actions/signature';
import type { ControlKind } from '../../../actions/types/definition';
import type * as held from '../../../confirmation/held-call';
import type * as replies from '../../../dispatch/replies';
import type * as results from '../../../dispatch/results';
import type { StepStatus } from '../../../errors';

export type { JsonArgument, JsonArguments } from '../../../actions/signature';
export type { DecidedCall, FinishedCall, PendingCall } from '../../../confirmation/held-call';
export type { Message, OfferedChoice } from '../../../dispatch/replies';
export type { Judgement, RejectionCode, Thresholds } from '../../../dispatch/results';
export type { KnownOutcome, StepStatus } from '../../../errors';
export type { MetricsSnapshot } from '../../../events/counters';
export type { AuditEvent } from '../../../events/records';

/** A call, or a plan of them. In a plan, a part that is not read yet has null as its action. */
export interface Call {
  readonly action?: string | null;
  readonly arguments?: JsonArguments;
  /** What to send again: a transform must not be applied to its own output. */
  readonly stated?: JsonArguments;
  readonly steps?: readonly Step[];
}

export interface Step extends Call, Partial<Pick<results.Executed, 'result' | 'resultError'>> {
  readonly status?: StepStatus;
}

type AsJson<Shape> = Omit<Shape, keyof Call> & Call;

export type Executed = AsJson<results.Executed>;
export type Held = AsJson<results.NeedsConfirmation>;
export type Rejected = AsJson<results.Rejected>;
export type Question = AsJson<replies.NeedsInput>;
export type Interpretation = AsJson<results.Interpretation>;
export type Reply = (Executed | Held | Rejected | Question | results.Cancelled) & {
  readonly replaced?: string;
  readonly interpretation?: Interpretation;
};

export type CallStatus = AsJson<held.CallStatus>;

export interface Identity {
  readonly principal: string;
  readonly tenant?: string;
  readonly groups: readonly string[];
  readonly name?: string;
  readonly readsAudit: boolean;
  /** The one in which the server reads numbers. */
  readonly locale?: string;
}

/** Without its type: the page goes by the control that the type declares. */
export interface ArgumentInfo extends Omit<Parameter, 'type' | 'many' | 'constants' | 'pattern'> {
  readonly control: ControlKind;
  /** Of each value, where it holds several. */
  readonly itemControl?: ControlKind;
  readonly values?: readonly Omit<Constant, 'value'>[];
}

export interface ActionInfo {
  readonly name: string;
  readonly description: string;
  readonly effect: Effect;
  /** The settings hold every call of it. */
  readonly held?: boolean;
  readonly examples: readonly string[];
  readonly arguments: readonly ArgumentInfo[];
}
