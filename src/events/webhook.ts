/** Sends the outbox, as https://www.standardwebhooks.com has it. An event leaves it only when the receiver has answered 2xx. */
import { createHmac } from 'node:crypto';

import type { WebhookSettings } from '../config/sections/events';
import { messageOf } from '../errors';
import type { Logger } from '../logger';
import { httpPolicy } from '../net/http-call';
import { post } from '../net/post';
import { withoutWords } from './journal';
import { type AuditEvent, type EventRecord, type EventRecords, OUTBOX } from './records';

/** Retries are the outbox's, which outlives the process. */
const POLICY = httpPolicy({ readTimeoutMs: 15_000, retryMax: 0 });
/** After this long, an attempt is taken to have died with its process. */
const CLAIM_MS = POLICY.readTimeoutMs + 5000;
const POLL_MS = 1000;
const BATCH_SIZE = 20;
const FIRST_BACKOFF_MS = 1000;
const MAX_BACKOFF_MS = 60 * 60 * 1000;
/** How long a command that has done its work waits for the receiver. */
const CLOSING_MS = 3000;

export class Webhook {
  readonly #timer = setInterval(() => this.wake(), POLL_MS).unref();
  readonly #closed = new AbortController();
  #sending: Promise<void> | undefined;
  #mayHaveMore = false;
  #isFailing = false;

  constructor(
    private readonly records: EventRecords,
    private readonly settings: WebhookSettings,
    private readonly logger: Logger,
  ) {}

  /** Sends what is due, in the background. */
  wake(): void {
    this.#mayHaveMore = true;
    this.#sending ??= this.#sendDue();
  }

  /** What is not sent by then waits in the store for the next process. */
  async close(): Promise<void> {
    clearInterval(this.#timer);
    const deadline = setTimeout(() => this.#closed.abort(), CLOSING_MS);
    this.wake();
    await this.#sending;
    clearTimeout(deadline);
    this.#closed.abort();
  }

  async #sendDue(): Promise<void> {
    do {
      this.#mayHaveMore = false;
      await this.#sendBatch().catch((error: unknown) => this.#warn(error));
    } while (this.#hasWork());
    this.#sending = undefined;
  }

  #hasWork(): boolean {
    return this.#mayHaveMore && !this.#closed.signal.aborted;
  }

  async #sendBatch(): Promise<void> {
    const query = { max: Date.now(), isAscending: true, limit: BATCH_SIZE };
    let page = await this.records.page(OUTBOX, query);
    // Records that this instance has no key for stay at the front, and must not hold up the rest.
    while (page.values.length === 0 && page.cursor)
      page = await this.records.page(OUTBOX, { ...query, cursor: page.cursor });
    const attempts = await Promise.allSettled(page.values.map(({ event }) => this.#attempt(event.id)));
    for (const attempt of attempts) if (attempt.status === 'rejected') throw attempt.reason;
    if (page.cursor) this.#mayHaveMore = true;
  }

  async #attempt(id: string): Promise<void> {
    const claimed = await this.#claim(id);
    if (!claimed?.delivery) return;
    const { dueAt, attempts } = claimed.delivery;
    const settle = (change: (record: EventRecord) => EventRecord | undefined): Promise<unknown> =>
      this.records.update(id, (found) => (found?.delivery?.dueAt === dueAt ? change(found) : found));
    try {
      await this.#post(claimed.event);
    } catch (error) {
      const wait = Math.min(FIRST_BACKOFF_MS * 2 ** (attempts - 1), MAX_BACKOFF_MS);
      await settle((record) => ({ ...record, delivery: { dueAt: Date.now() + wait, attempts } }));
      throw error;
    }
    this.#isFailing = false;
    await settle((record) => record.audit && { ...record, delivery: undefined });
  }

  /** Undefined where another instance was first. */
  async #claim(id: string): Promise<EventRecord | undefined> {
    let ours: EventRecord | undefined;
    const stored = await this.records.update(id, (found) => {
      if (!found?.delivery || found.delivery.dueAt > Date.now()) return found;
      const delivery = { dueAt: Date.now() + CLAIM_MS, attempts: found.delivery.attempts + 1 };
      return (ours = { ...found, delivery });
    });
    return stored === ours ? ours : undefined;
  }

  async #post(event: AuditEvent): Promise<void> {
    const { url, secrets, includeArguments } = this.settings;
    const data = includeArguments ? event : withoutWords(event);
    const body = JSON.stringify({ type: `call.${event.type}`, timestamp: new Date(event.at), data });
    // With the type, since a run that was reported as interrupted may yet be reported as executed.
    const id = `${event.id}_${event.type}`;
    const timestamp = String(Math.floor(Date.now() / 1000));
    const signatures = secrets.map(
      (secret) => `v1,${createHmac('sha256', secret).update(`${id}.${timestamp}.${body}`).digest('base64')}`,
    );
    const { status } = await post({
      service: 'The receiver',
      url: new URL(url),
      headers: {
        'webhook-id': id,
        'webhook-timestamp': timestamp,
        'webhook-signature': signatures.join(' '),
      },
      body,
      policy: POLICY,
      signal: this.#closed.signal,
    });
    if (status < 200 || status > 299) throw new Error(`The receiver answered ${status}.`);
  }

  #warn(error: unknown): void {
    const cause = this.#closed.signal.aborted ? 'The receiver has not answered yet.' : messageOf(error);
    if (!this.#isFailing) this.logger.warn(`The webhook's events wait in the store. ${cause}`);
    this.#isFailing = true;
  }
}
