/** The server's types as JSON delivers them. Only types cross from there into the page. */
import type { Constant, Effect, JsonArguments, Parameter } from '../../../actions/signature';
import type * as results from '../../../dispatch/results';

export type { JsonArgument, JsonArguments, Problem } from '../../../actions/signature';
export type { FinishedCall, Outcome, PendingCall } from '../../../confirmation/held-call';
export type { Judgement, RejectionCode, Thresholds } from '../../../dispatch/results';
export type { MetricsSnapshot } from '../../../events/counters';

type AsJson<Shape> = { [Key in keyof Shape]: Key extends 'arguments' ? JsonArguments : Shape[Key] };

export type Executed = AsJson<results.Executed>;
export type Held = AsJson<results.NeedsConfirmation>;
export type Rejected = AsJson<results.Rejected>;
export type Interpretation = AsJson<results.Interpretation>;

export interface Proposal {
  readonly interpretation: Interpretation;
  readonly result: Held | Rejected;
}

export interface Call {
  readonly action: string;
  readonly arguments: JsonArguments;
  /** What to send again: a transform must not be applied to its own output. */
  readonly stated?: JsonArguments;
}

export interface ArgumentInfo extends Omit<Parameter, 'constants' | 'pattern'> {
  readonly values?: readonly Omit<Constant, 'value'>[];
}

export interface ActionInfo {
  readonly name: string;
  readonly description: string;
  readonly effect: Effect;
  readonly examples: readonly string[];
  readonly arguments: readonly ArgumentInfo[];
}
