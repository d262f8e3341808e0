/** Apart from the code that uses them, so that the public types compile without the optional SDK. */
import type { Caller } from '../actions/caller';
import type { Failure } from '../tools/outcome';

export interface ApprovalOptions {
  /** A sentence for the model to pass on: where the person can approve a call that stays held. */
  readonly whereToApprove?: (pendingId: string, caller: Caller) => string;
  /** Signs questions. Instances behind one address need the same. Default: random, for this process. */
  readonly secret?: string | Uint8Array;
  /** Ends the wait for a person's answer, which leaves the call held. */
  readonly closing?: AbortSignal;
}

export interface McpOptions extends ApprovalOptions {
  /** What the client is told about a failure. Default: the error's own code and message. */
  readonly explainFailure?: (error: unknown) => Failure;
}
