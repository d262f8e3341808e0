import { AsyncLocalStorage } from 'node:async_hooks';

export const MODES = [
  'DEFAULT',
  'CLI',
  'HTTP_GET',
  'HTTP_POST',
  'HTTP_PUT',
  'HTTP_DELETE',
  'HTTP_PATCH',
  'HTTP_HEAD',
  'HTTP_OPTIONS',
] as const;

/** The way in that an action is declared for. `DEFAULT` actions serve every caller. */
export type Mode = (typeof MODES)[number];

/** Who is asking, and under what conditions. */
export interface Caller {
  /** The verified identity. A held call is this principal's to confirm, unless it needs approvers. */
  readonly principal?: string;
  /** The groups that this principal is verified to be in, which an `approval` rule can name. */
  readonly groups?: readonly string[];
  /** Held calls, limits and idempotency keys are apart for each tenant, and for callers with none. */
  readonly tenant?: string;
  /** Claims or anything else, for `authorize`, `values` functions and the action itself. Never stored. */
  readonly context?: Readonly<Record<string, unknown>>;
  readonly mode?: Mode;
  /** A model that writes its own values. Its calls are held, and it can never confirm one. */
  readonly agent?: boolean;
  /** Hold the call for confirmation even where it could run at once. */
  readonly hold?: boolean;
  /** Narrows the offer to these names. It never widens it. */
  readonly actions?: readonly string[];
  /** The moment that "tomorrow" counts from. Expiry always uses the real clock. */
  readonly now?: Date;
  /** A repeat of this request with the same key gets the first answer, and nothing runs or is held again. */
  readonly idempotencyKey?: string;
  /** Callers with the same key share one turn at the embedded engine. Default: the principal. */
  readonly queueKey?: string;
  readonly signal?: AbortSignal;
}

/** A caller's call of one action. */
export interface Call extends Caller {
  readonly action: string;
  /** Set when a held call was confirmed. It is unique to the call, so it serves as an idempotency key. */
  readonly pendingId?: string;
  /** Who asked for the call. It differs from `principal` where that is the last approver. */
  readonly requestedBy?: string;
}

// On the global object, because an action may import another installed copy than the one that runs it.
const STORAGE = Symbol.for('tinystruct-typesafe.current-call');
const calls = ((globalThis as { [STORAGE]?: AsyncLocalStorage<Call> })[STORAGE] ??= new AsyncLocalStorage());

/** The call that is running this code, or undefined where a method was called in the ordinary way. */
export function currentCall(): Call | undefined {
  return calls.getStore();
}

export function withCall<T>(call: Call, run: () => T): T {
  return calls.run(call, run);
}
