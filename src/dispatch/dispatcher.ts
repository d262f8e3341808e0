import type { Caller } from '../actions/caller';
import type { Signature } from '../actions/signature';
import type { Settings } from '../config/settings';
import type { Logger } from '../logger';
import type { MetricsSnapshot } from '../metrics/metrics';
import type { History, PendingList } from './approvals';
import type { Cancelled, Executed, Interpretation, Proposal, Result } from './results';

/** Every way in ends here. A refusal is a `REJECTED` result; a failure is a thrown `DispatcherError`. */
export interface Dispatcher {
  readonly settings: Settings;
  readonly logger: Logger;

  /** Reads a sentence, and runs, holds or refuses it. */
  dispatch(input: string, caller?: Caller): Promise<Result>;
  /** Says what `dispatch` would do. It runs and stores nothing. */
  interpret(input: string, caller?: Caller): Promise<Interpretation>;
  /** Reads once, and both explains the reading and holds it, so that what is confirmed is what was shown. */
  propose(input: string, caller?: Caller): Promise<Proposal>;

  /** Calls an allowlisted action by name, with typed or JSON values. There is no model and so no confidence. */
  call(name: string, args?: object, caller?: Caller): Promise<Result>;
  /**
   * Like `call`, for what a person types: `close-ticket/42`, or a name with a form's fields. Text is read as
   * its argument's type. It also reaches an action that is declared for the caller's HTTP mode.
   */
  callPath(path: string, fields?: object, caller?: Caller): Promise<Result>;
  /** The actions that this caller would be offered. */
  actions(caller?: Caller): Promise<readonly Signature[]>;
  /** The actions that `callPath` can reach for this caller. */
  routes(caller?: Caller): Promise<readonly Signature[]>;

  /** Checks a held call again and runs it, at most once, under the confirming caller. */
  confirm(pendingId: string, caller?: Caller): Promise<Executed>;
  reject(pendingId: string, caller?: Caller): Promise<Cancelled>;
  pending(caller?: Caller): Promise<PendingList>;
  /** The caller's finished held calls, with `typesafe.workflow.keep-completed`. */
  history(caller?: Caller): Promise<History>;

  metrics(): Promise<MetricsSnapshot>;
  /** Resolves if the store can be used now. */
  ping(): Promise<void>;
  /** Waits for the calls under way, then releases what the dispatcher opened. Instances passed to it stay open. */
  close(): Promise<void>;
}
