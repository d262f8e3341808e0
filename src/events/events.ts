import type { Approvers } from '../actions/approval';
import type { JsonArguments } from '../actions/signature';
import type { Approval } from '../confirmation/held-call';
import { DispatcherError, type ErrorCode, messageOf } from '../errors';
import type { Logger } from '../logger';

/** What is known about a call by the time that it has an outcome. */
export interface CallFacts {
  /** Whether the call was being asked for, or was held and being decided. */
  readonly stage: 'request' | 'decision';
  readonly action?: string;
  /** In their JSON form. */
  readonly arguments?: JsonArguments;
  /** Who asked. */
  readonly principal?: string;
  readonly tenant?: string;
  /** The sentence that the call was read from. */
  readonly input?: string;
  readonly pendingId?: string;
  /** Who has to agree, if not the requester, and who has so far. */
  readonly approvers?: readonly Approvers[];
  readonly approvals?: readonly Approval[];
  /** For an amended call: the id of the one before it, and everyone who has changed its values. */
  readonly replaces?: string;
  readonly amendedBy?: readonly string[];
  /** Who confirmed, approved, rejected or amended a held call, or tried to. */
  readonly decidedBy?: string;
  readonly confidence?: number;
  readonly model?: string;
  /** How long the request or the decision took, its action included. */
  readonly durationMs?: number;
}

/** Adds to what the event will say about a call. */
export type Note = (facts: Partial<CallFacts>) => void;

export type Outcome =
  | { readonly type: 'executed' | 'expired' }
  /** Rejected, or amended to the call `replacedBy`. */
  | { readonly type: 'cancelled'; readonly reason?: string; readonly replacedBy?: string }
  /** `approved` is an approval that was not the last. */
  | { readonly type: 'held' | 'approved'; readonly expiresAt: number }
  /** `code` is a rejection's, or that of the error with which a confirm or a reject was turned down. */
  | { readonly type: 'refused'; readonly code: string; readonly reason: string }
  /** Only with `ACTION_FAILED` did the action start. */
  | { readonly type: 'failed'; readonly code: ErrorCode; readonly reason: string };

const EVENT_TYPES = ['held', 'approved', 'executed', 'failed', 'refused', 'cancelled', 'expired'] as const;
export type EventType = (typeof EVENT_TYPES)[number];

/** `at` is epoch milliseconds. */
export type CallEvent<Type extends EventType = EventType> = CallFacts &
  Outcome & { readonly type: Type; readonly at: number };

export type Listener<Type extends EventType = EventType> = (event: CallEvent<Type>) => unknown;

/** Tells listeners of each outcome. None is waited for, and none can change the outcome or what another sees. */
export class Events {
  readonly #listeners = new Set<{ readonly listener: Listener }>();

  constructor(private readonly logger: Logger) {}

  /** To every outcome. Returns the function that unsubscribes. */
  subscribe(listener: Listener): () => void {
    const subscription = { listener };
    this.#listeners.add(subscription);
    return () => void this.#listeners.delete(subscription);
  }

  on<Type extends EventType>(type: Type, listener: Listener<Type>): () => void {
    // A misspelt type would never fire, and nobody would know.
    if (!EVENT_TYPES.includes(type) || typeof listener !== 'function')
      throw new DispatcherError(
        'INVALID_USAGE',
        `on() takes one of ${EVENT_TYPES.join(', ')}, and a function.`,
      );
    return this.subscribe((event) => event.type === type && listener(event as CallEvent<Type>));
  }

  emit(outcome: CallFacts & Outcome): void {
    const known = Object.entries<unknown>({ ...outcome }).filter(([, value]) => value !== undefined);
    const event = { ...Object.fromEntries(known), at: Date.now() } as CallEvent;
    for (const { listener } of [...this.#listeners]) void this.#tell(listener, event);
  }

  async #tell(listener: Listener, event: CallEvent): Promise<void> {
    try {
      await listener(structuredClone(event));
    } catch (error) {
      this.logger.warn(`A listener for ${event.type} threw: ${messageOf(error)}`);
    }
  }
}
