/** An event as it is stored. The audit and the webhook's outbox are indexes over the same records, so one write serves both. */
import { PLAN } from '../confirmation/held-call';
import type { Runner } from '../confirmation/runner';
import { Collection, type Storage } from '../stores/collection';
import type { CallFacts, Outcome } from './events';

/** An event, or a run that has no outcome yet. */
export type AuditEvent = CallFacts &
  (Outcome | { readonly type: 'started' }) & {
    readonly id: string;
    /** Epoch milliseconds. A run keeps the time at which it started. */
    readonly at: number;
    /** Its process was lost, and another worked it out afterwards. */
    readonly recovered?: true;
  };

export interface EventRecord {
  readonly event: AuditEvent;
  /** Written ahead of a step whose end is not known yet. */
  readonly open?: { readonly runner: Runner; readonly leaseEndsAt: number };
  readonly audit?: { readonly rank: number; readonly keptUntil: number };
  /** The webhook's receiver has yet to take it. */
  readonly delivery?: { readonly dueAt: number; readonly attempts: number };
}

export type EventRecords = Collection<EventRecord>;

export const OPEN = 'open';
export const OUTBOX = 'outbox';
/** The audit is ranked finer than the clock, so that events of one millisecond keep their order. */
export const RANKS_PER_MS = 1000;

export interface AuditFilter {
  /** Null is the callers who have none, and undefined is everyone. */
  readonly tenant?: string | null | undefined;
  readonly action?: string | undefined;
  readonly principal?: string | undefined;
}

/** Each combination of filters has an index, so that no page has to skip over records. */
export function auditIndex({ tenant, action, principal }: AuditFilter): string {
  return JSON.stringify({ tenant, action, principal });
}

export function openRecords(storage: Storage): EventRecords {
  return new Collection(storage, {
    name: 'event',
    expiresAt: ({ open, delivery, audit }) => ((open ?? delivery) ? Infinity : (audit?.keptUntil ?? 0)),
    indexes: ({ event, open, delivery, audit }) => ({
      ...(open && { [OPEN]: event.at }),
      ...(delivery && { [OUTBOX]: delivery.dueAt }),
      ...(audit && Object.fromEntries(filtersOf(event).map((filter) => [auditIndex(filter), audit.rank]))),
    }),
  });
}

function filtersOf(event: AuditEvent): AuditFilter[] {
  return [undefined, event.tenant ?? null].flatMap((tenant) =>
    [undefined, ...actionsOf(event)].flatMap((action) =>
      [undefined, event.principal].map((principal) => ({ tenant, action, principal })),
    ),
  );
}

/** A plan that never ran has no events but its own, so those are found under each of its actions too. */
function actionsOf({ action, arguments: args }: AuditEvent): (string | undefined)[] {
  const steps = action === PLAN ? (args?.steps as readonly { action: string }[] | undefined) : undefined;
  return [action, ...(steps ?? []).map((step) => step.action)];
}
