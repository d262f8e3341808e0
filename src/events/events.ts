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
  /** An agent wrote the values. */
  readonly agent?: boolean;
  /** A direct call from the command line, which no allowlist or rule has judged. */
  readonly operator?: true;
  /** The sentence that the call was read from. */
  readonly input?: string;
  readonly pendingId?: string;
  /** Its place, from 0, where the call is a step of the plan `pendingId`. The plan has events of its own. */
  readonly step?: number;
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
  /** With `ACTION_FAILED` the action started, and with `INTERRUPTED` it may have. */
  | { readonly type: 'failed'; readonly code: ErrorCode | 'INTERRUPTED'; readonly reason: string };

const EVENT_TYPES = ['held', 'approved', 'executed', 'failed', 'refused', 'cancelled', 'expired'] as const;
export type EventType = (typeof EVENT_TYPES)[number];

/** `at` is epoch milliseconds. */
export type CallEvent<Type extends EventType = EventType> = CallFacts &
  Outcome & { readonly type: Type; readonly at: number };

export type Listener<Type extends EventType = EventType> = (event: CallEvent<Type>) => unknown;

/** Keeps events in the store. The first two reject if they cannot, and the step must then not be taken. */
export interface EventKeeper {
  beforeRun(runId: string, facts: CallFacts): Promise<void>;
  /** Before a held call is stored or changed. */
  beforeChange(expected: CallFacts & Outcome): Promise<void>;
  /** Never rejects, since it has happened whether or not the store takes it. */
  record(event: CallEvent, runId?: string): Promise<void>;
}

/** Tells listeners of each outcome. None is waited for, and none can change the outcome or what another sees. */
export class Events {
  readonly #listeners = new Set<{ readonly listener: Listener }>();

  constructor(
    private readonly logger: Logger,
    private readonly keeper?: EventKeeper,
  ) {}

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

  async beforeRun(runId: string, facts: CallFacts): Promise<void> {
    await this.keeper?.beforeRun(runId, facts);
  }

  async beforeChange(expected: readonly (CallFacts & Outcome)[]): Promise<void> {
    for (const outcome of expected) await this.keeper?.beforeChange(outcome);
  }

  /** Resolves once the event is stored, where events are. */
  async emit(outcome: CallFacts & Outcome, runId?: string): Promise<void> {
    const known = Object.entries<unknown>({ ...outcome }).filter(([, value]) => value !== undefined);
    const event = { ...Object.fromEntries(known), at: Date.now() } as CallEvent;
    const storing = this.keeper?.record(event, runId);
    for (const { listener } of [...this.#listeners]) void this.#tell(listener, event);
    await storing;
  }

  async #tell(listener: Listener, event: CallEvent): Promise<void> {
    try {
      await listener(structuredClone(event));
    } catch (error) {
      this.logger.warn(`A listener for ${event.type} threw: ${messageOf(error)}`);
    }
  }
}
