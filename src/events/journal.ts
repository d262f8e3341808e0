/**
 * Keeps events in the store. A store cannot change a call and write its event in one step, so the event goes first:
 *
 *     open ──the step's own process, or after a crash any other──▶ closed: in the audit and the outbox
 *
 * A run that was left open becomes `failed` with the code `INTERRUPTED`. A change of a held call that
 * was left open is looked up among the held calls, and kept only if it happened.
 */
import { randomUUID } from 'node:crypto';

import type { Settings } from '../config/settings';
import { isGone, LEASE_MS, thisRunner } from '../confirmation/runner';
import { messageOf } from '../errors';
import type { Logger } from '../logger';
import { digestOf } from '../stores/envelope';
import type { CallEvent, CallFacts, EventKeeper, Outcome } from './events';
import { type AuditEvent, type EventRecord, type EventRecords, OPEN, RANKS_PER_MS } from './records';

const UPKEEP_MS = LEASE_MS / 6;
const RECOVERY_BATCH = 100;
const MAX_UNWRITTEN = 10_000;
const MAX_REASON_LENGTH = 1000;

const INTERRUPTED = {
  type: 'failed',
  code: 'INTERRUPTED',
  reason: 'Its process was lost. The action may have taken effect in whole or in part.',
} as const;

interface JournalParts {
  readonly records: EventRecords;
  readonly settings: Pick<Settings, 'audit' | 'webhook'>;
  readonly logger: Logger;
  /** Whether the held call shows the change that this event was written ahead of. */
  readonly hasHappened: (event: CallFacts & Outcome) => Promise<boolean>;
  /** Told of each event that has gone into the outbox. */
  readonly onClosed: () => void;
}

export class Journal implements EventKeeper {
  readonly #running = new Set<string>();
  /** Events that an outage has kept out of the store. */
  readonly #unwritten = new Set<AuditEvent>();
  readonly #timer = setInterval(() => this.#startUpkeep(), UPKEEP_MS).unref();
  #upkeep: Promise<void> | undefined;
  #lastRank = 0;

  constructor(private readonly parts: JournalParts) {
    this.#startUpkeep();
  }

  async beforeRun(id: string, facts: CallFacts): Promise<void> {
    this.#running.add(id);
    const event = this.#toKeep({ ...facts, type: 'started', id, at: Date.now() });
    const record = { event, open: lease(), audit: this.#placeInAudit(event) };
    await this.parts.records.update(id, () => record);
  }

  async beforeChange(expected: CallFacts & Outcome): Promise<void> {
    const event = this.#toKeep({ ...expected, id: idOf(expected), at: Date.now() });
    await this.parts.records.update(event.id, (found) =>
      found && !found.open ? found : { event, open: lease() },
    );
  }

  async record(event: CallEvent, runId?: string): Promise<void> {
    const id = runId && this.#running.delete(runId) ? runId : idOf(event);
    const kept = this.#toKeep({ ...event, id });
    // The caller has waited for this store once already.
    if (event.type === 'failed' && event.code === 'STORE_UNAVAILABLE') this.#keepForLater(kept, event.reason);
    else await this.#write(kept).catch((error: unknown) => this.#keepForLater(kept, messageOf(error)));
  }

  /** Closes the records that lost processes have left open. */
  async recover(cursor?: string): Promise<void> {
    const page = await this.parts.records.page(OPEN, { isAscending: true, limit: RECOVERY_BATCH, cursor });
    for (const record of page.values.filter(isAbandoned)) await this.#recover(record);
    if (page.cursor) await this.recover(page.cursor);
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.#upkeep;
    await this.#writeUnwritten().catch((error: unknown) => {
      this.parts.logger.error(`${this.#unwritten.size} event(s) were not stored. ${messageOf(error)}`);
    });
  }

  async #recover({ event }: EventRecord): Promise<void> {
    const { records, hasHappened, onClosed } = this.parts;
    const ended =
      event.type === 'started' ? { ...event, ...INTERRUPTED } : (await hasHappened(event)) && event;
    const closed = ended ? this.#closing({ ...ended, recovered: true }) : () => undefined;
    await records.update(event.id, (found) =>
      isAbandoned(found) && found.event.at === event.at ? closed(found) : found,
    );
    onClosed();
  }

  async #write(event: AuditEvent): Promise<void> {
    const closed = this.#closing(event);
    // A process that was taken for lost knows better than the one that closed its record.
    await this.parts.records.update(event.id, (found) =>
      !found || found.open || found.event.recovered ? closed(found) : found,
    );
    this.parts.onClosed();
  }

  /** A record that is in the audit already keeps its place, so that a reader who is paging does not miss it. */
  #closing(event: AuditEvent): (earlier: EventRecord | undefined) => EventRecord {
    const audit = this.#placeInAudit(event);
    const delivery = this.parts.settings.webhook && { dueAt: Date.now(), attempts: 0 };
    return (earlier) =>
      earlier?.audit
        ? { event: { ...event, at: earlier.event.at }, audit: earlier.audit, delivery }
        : { event, audit, delivery };
  }

  #placeInAudit({ at }: AuditEvent): EventRecord['audit'] {
    const { audit } = this.parts.settings;
    const next = this.#lastRank + 1;
    this.#lastRank = Math.floor(next / RANKS_PER_MS) === at ? next : at * RANKS_PER_MS;
    return audit && { rank: this.#lastRank, keptUntil: at + audit.retentionMs };
  }

  /** Users' words are not stored where nothing would read them. */
  #toKeep(event: AuditEvent): AuditEvent {
    const { audit, webhook } = this.parts.settings;
    if (!audit && !webhook?.includeArguments) return withoutWords(event);
    const reason = 'reason' in event && event.reason?.slice(0, MAX_REASON_LENGTH);
    return { ...event, ...(reason && { reason }) };
  }

  #keepForLater(event: AuditEvent, cause: string): void {
    const { logger } = this.parts;
    if (this.#unwritten.size === 0) logger.warn(`Events are kept in memory for now. ${cause}`);
    if (this.#unwritten.size < MAX_UNWRITTEN) this.#unwritten.add(structuredClone(event));
    else logger.error(`A ${event.type} event is not stored, since ${MAX_UNWRITTEN} are waiting. ${cause}`);
  }

  #startUpkeep(): void {
    this.#upkeep ??= Promise.all([this.#renewLeases(), this.#writeUnwritten().then(() => this.recover())])
      .then(
        () => undefined,
        (error: unknown) => this.parts.logger.debug(`Stored events were not tended. ${messageOf(error)}`),
      )
      .finally(() => (this.#upkeep = undefined));
  }

  async #renewLeases(): Promise<void> {
    const renew = (found?: EventRecord): EventRecord | undefined =>
      found?.open ? { ...found, open: lease() } : found;
    await Promise.all([...this.#running].map((id) => this.parts.records.update(id, renew)));
  }

  async #writeUnwritten(): Promise<void> {
    for (const event of this.#unwritten) {
      await this.#write(event);
      this.#unwritten.delete(event);
    }
  }
}

/** Names what is kept, so that a field which is added later stays out until someone has thought about it. */
const WORDLESS = new Set([
  ...['id', 'type', 'at', 'stage', 'code', 'action', 'principal', 'tenant', 'agent', 'operator'],
  ...[
    'pendingId',
    'step',
    'expiresAt',
    'decidedBy',
    'replaces',
    'replacedBy',
    'approvers',
    'approvals',
    'amendedBy',
  ],
  ...['confidence', 'model', 'durationMs', 'recovered'],
]);

/** Without the arguments, the sentence, and any reason, which may quote them. */
export function withoutWords(event: AuditEvent): AuditEvent {
  return Object.fromEntries(Object.entries(event).filter(([key]) => WORDLESS.has(key))) as AuditEvent;
}

/** Rivals and retries write the same record for what can happen to a held call only once. */
function idOf({ type, pendingId, decidedBy }: CallFacts & Outcome): string {
  if (type === 'approved') return digestOf(JSON.stringify([pendingId, type, decidedBy]));
  const isChange = type === 'held' || type === 'cancelled' || type === 'expired';
  return isChange && pendingId ? digestOf(JSON.stringify([pendingId, type])) : randomUUID();
}

function lease(): EventRecord['open'] {
  return { runner: thisRunner(), leaseEndsAt: Date.now() + LEASE_MS };
}

function isAbandoned(record: EventRecord | undefined): record is EventRecord {
  return record?.open !== undefined && isGone(record.open.runner, record.open.leaseEndsAt);
}
