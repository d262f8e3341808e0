/**
 * A held call's life. Every arrow is one compare-and-swap in the store, so rivals get exactly one winner,
 * and none leads back to `waiting`.
 *
 *     waiting ── confirm ──▶ running ── returns, throws ──▶ finished: COMPLETED, FAILED
 *        │                      └── its process is gone, and a person dismisses it ──▶ finished: INTERRUPTED
 *        └── reject, expiry ──▶ finished: CANCELLED, EXPIRED
 */
import type { Mode } from '../actions/caller';
import type { JsonArguments } from '../actions/signature';
import type { Runner } from './runner';

export interface HoldRequest {
  readonly action: string;
  readonly arguments: JsonArguments;
  /** A digest of what the arguments stood for when they were shown. It is not listed. */
  readonly meaning?: string;
  readonly principal: string;
  readonly mode?: Mode;
  /** A model wrote the values. */
  readonly agent?: boolean;
  /** The sentence that the call was read from. */
  readonly input?: string;
  readonly confidence?: number;
  readonly model?: string;
}

export interface HeldCall extends HoldRequest {
  /** A lower-case UUID. */
  readonly id: string;
  /** Epoch ms, like every time here. */
  readonly createdAt: number;
  readonly expiresAt: number;
}

/** `INTERRUPTED` means that nobody knows how much of the action ran. */
export type Outcome = 'COMPLETED' | 'FAILED' | 'CANCELLED' | 'EXPIRED' | 'INTERRUPTED';

export interface Decision {
  readonly decidedBy: string;
  readonly decidedAt: number;
  /** An agent, acting for `decidedBy`, rejected the call. */
  readonly decidedByAgent?: boolean;
}

export interface Ending extends Partial<Decision> {
  readonly outcome: Outcome;
  readonly finishedAt: number;
  /** What a failed action threw. */
  readonly error?: string;
}

/** A call and how far it has come. This is what a record's body holds. */
export type Progress =
  | { readonly state: 'waiting'; readonly call: HeldCall }
  | {
      readonly state: 'running';
      readonly call: HeldCall;
      readonly decision: Decision;
      readonly runner: Runner;
    }
  | { readonly state: 'finished'; readonly call: HeldCall; readonly ending: Ending };

interface ListedCall extends Omit<HeldCall, 'id' | 'meaning'> {
  readonly pendingId: string;
}

export interface PendingCall extends ListedCall {
  /** The same as `action`, under the Java version's name. */
  readonly actionPath: string;
  readonly expired: boolean;
  readonly state: 'waiting' | 'running' | 'interrupted';
}

export interface FinishedCall extends ListedCall, Ending {}
