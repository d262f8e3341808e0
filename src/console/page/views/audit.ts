import { OUTCOMES, outcomeTag } from '../calls/outcomes.js';
import { recordRow } from '../calls/record.js';
import { announce, button, type Child, fill, h, type View } from '../dom.js';
import { emptyState, failureNotice, type Tag } from '../parts/notice.js';
import { REFUSALS } from '../parts/wording.js';
import { api, catalog } from '../server/api.js';
import { failureOf } from '../server/connection.js';
import type { AuditEvent, RejectionCode } from '../server/shapes.js';
import { counted, joined, personOf, titleOf, verbatim } from '../text.js';

const TAGS: Record<Exclude<AuditEvent['type'], 'cancelled'>, Tag> = {
  started: OUTCOMES.RUNNING,
  held: ['caution', 'Held'],
  approved: ['caution', 'Approved in part'],
  executed: OUTCOMES.COMPLETED,
  failed: OUTCOMES.FAILED,
  refused: ['bad', 'Refused'],
  expired: OUTCOMES.EXPIRED,
};

export class AuditView implements View {
  readonly title = 'Audit';
  readonly #action = h('select');
  readonly #since = h('input', { type: 'date' });
  readonly #person = h('div');
  readonly #rows = h('div', 'card rows');
  readonly #status = h('div', 'stack');
  readonly element = h(
    'section',
    'narrow',
    h('h1', { tabindex: '-1' }, 'Audit'),
    h('p', 'lead', 'Every request, decision and refusal, newest first.'),
    h(
      'div',
      'pair filters',
      h('label', 'aside', 'Action', this.#action),
      h('label', 'aside', 'Since', this.#since),
    ),
    h('div', 'stack', this.#person, this.#rows, this.#status),
  );
  #principal: string | undefined;
  #turn = 0;

  constructor() {
    const options = catalog.all().map(({ name }) => h('option', { value: name }, titleOf(name)));
    fill(this.#action, h('option', { value: '' }, 'Any'), options);
    for (const filter of [this.#action, this.#since]) filter.addEventListener('change', () => this.open());
  }

  open(): void {
    void this.#load();
  }

  async #load(cursor?: string): Promise<void> {
    const turn = ++this.#turn;
    // The day begins at the reader's midnight, not at UTC's.
    const since = Date.parse(`${this.#since.value}T00:00`);
    const filters = {
      action: this.#action.value,
      principal: this.#principal,
      since: since > 0 ? new Date(since).toISOString() : '',
    };
    if (!cursor) fill(this.#rows);
    try {
      const page = await api.audit({ ...filters, cursor });
      if (turn !== this.#turn) return;
      const rows = page.events.map((event) => this.#row(event));
      this.#rows.append(...rows);
      const { length } = this.#rows.children;
      const older =
        page.cursor !== undefined && button('secondary', 'Show older', () => this.#load(page.cursor));
      fill(
        this.#status,
        length === 0 && emptyState('Nothing is recorded', 'Try fewer filters, or come back later.'),
        older,
      );
      if (cursor) rows[0]?.querySelector('summary')?.focus();
      else announce(counted(length, 'record'));
    } catch (error) {
      const retry = (): Promise<void> => this.#load(cursor);
      if (turn === this.#turn)
        fill(this.#status, failureNotice('The audit could not be loaded', failureOf(error), retry));
    }
  }

  #narrowTo(principal: string | undefined): void {
    this.#principal = principal;
    const label = ['Asked by ', personOf(principal), '. Show everyone'];
    fill(this.#person, principal !== undefined && button('chip', label, () => this.#narrowTo(undefined)));
    (this.#person.querySelector('button') ?? this.#action).focus();
    this.open();
  }

  #row(event: AuditEvent): HTMLElement {
    const { principal, decidedBy, at } = event;
    const line = [
      ['Asked by ', personOf(principal)],
      decidedBy !== undefined &&
        decidedBy !== principal && [
          event.type === 'refused' ? 'Tried by ' : 'Decided by ',
          personOf(decidedBy),
        ],
      event.step !== undefined && `Step ${event.step + 1} of a plan`,
      whyOf(event),
    ];
    const narrow =
      principal !== undefined &&
      h(
        'div',
        {},
        button('secondary', 'Show only this person', () => this.#narrowTo(principal)),
      );
    return recordRow(event, tagOf(event), at, joined(line, ' · '), narrow);
  }
}

function tagOf(event: AuditEvent): Tag {
  if (event.type === 'failed' && event.code === 'INTERRUPTED') return OUTCOMES.INTERRUPTED;
  if (event.type !== 'cancelled') return TAGS[event.type];
  const { replacedBy, decidedBy, approvers, principal } = event;
  return outcomeTag({ state: replacedBy ? 'AMENDED' : 'CANCELLED', decidedBy, approvers }, principal);
}

function whyOf(event: AuditEvent): Child {
  if (event.type === 'cancelled') return event.reason !== undefined && verbatim(event.reason);
  if (event.type !== 'refused') return undefined;
  if (/FORBIDDEN|WRONG_PRINCIPAL|NO_LONGER/.test(event.code)) return 'Not allowed';
  return event.code in REFUSALS ? REFUSALS[event.code as RejectionCode][0] : 'It was no longer waiting';
}
