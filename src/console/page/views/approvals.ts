import { CallCard, decisionsFor, type HeldCall } from '../calls/card.js';
import { outcomeTag } from '../calls/outcomes.js';
import { originOf, recordRow } from '../calls/record.js';
import { button, type Child, fill, h, type View } from '../dom.js';
import { emptyState, failureNotice } from '../parts/notice.js';
import { api, session } from '../server/api.js';
import { failureOf } from '../server/connection.js';
import type { DecidedCall, FinishedCall, PendingCall } from '../server/shapes.js';
import { joined, personOf, verbatim } from '../text.js';

type Finished = DecidedCall & Partial<FinishedCall>;

const FINISHED_SHOWN = 20;

export class ApprovalsView implements View {
  readonly title = 'Approvals';
  readonly #status = h('div');
  readonly #inbox = h('div', 'stack');
  readonly #own = h('div', 'stack');
  readonly #finished = h('div', 'card rows');
  readonly #more = button('secondary', 'Show more', () => {
    this.#pages++;
    return this.refresh();
  });
  readonly element = h(
    'section',
    'narrow',
    h('h1', { tabindex: '-1' }, 'Approvals'),
    h('p', 'lead', 'Each request runs once, with exactly these values, or not at all.'),
    this.#status,
    listing('For you to decide', this.#inbox, this.#more),
    listing('Your requests', this.#own),
    listing('Finished', this.#finished),
  );
  readonly #cards = new Map<string, CallCard>();
  #rows = new Map<string, HTMLElement>();
  #pages = 1;
  #turn = 0;

  /** `onCount` gets the ids of the calls that wait for this person. */
  constructor(private readonly onCount: (waiting: readonly string[], hasMore: boolean) => void) {
    this.#more.hidden = true;
  }

  open(): void {
    for (const [pendingId, card] of this.#cards) {
      if (!card.isOver) continue;
      card.element.remove();
      this.#cards.delete(pendingId);
    }
    void this.refresh();
  }

  async refresh(): Promise<void> {
    const turn = ++this.#turn;
    const isShown = !this.element.hidden;
    try {
      const [{ pending }, inbox, finished] = await Promise.all([
        api.pending(),
        this.#readInbox(),
        isShown && api.history(),
      ]);
      if (turn !== this.#turn) return;
      const waiting = [...inbox.calls, ...pending.filter(needsRequester)];
      this.onCount(
        waiting.map(({ pendingId }) => pendingId),
        inbox.hasMore,
      );
      if (!finished) return;
      this.#more.hidden = !inbox.hasMore;
      this.#showFinished([...finished.history, ...(finished.decided ?? [])]);
      const own = pending.filter((call) => !isAbandoned(call) || this.#cards.has(call.pendingId));
      await this.#showOpen([...inbox.calls, ...own]);
    } catch (error) {
      const failure = failureOf(error);
      if (turn !== this.#turn) return;
      fill(
        this.#status,
        failure.code === 'CONFIRMATION_UNAVAILABLE'
          ? emptyState(
              'Approvals are not set up',
              'This server holds no calls, so actions that need one cannot run.',
            )
          : failureNotice('This list may be out of date', failure, () => this.refresh()),
      );
    }
  }

  async #readInbox(): Promise<{ calls: PendingCall[]; hasMore: boolean }> {
    const calls: PendingCall[] = [];
    let cursor: string | undefined;
    for (let pages = 0; pages < this.#pages && (pages === 0 || cursor); pages++) {
      const page = await api.inbox(cursor);
      calls.push(...page.pending);
      ({ cursor } = page);
    }
    return { calls, hasMore: cursor !== undefined };
  }

  /** Cards are only added, at the end, so that no other call's button slides under the pointer. */
  async #showOpen(calls: readonly PendingCall[]): Promise<void> {
    const unsure = new Set(this.#cards.values());
    for (const call of calls.toSorted((a, b) => a.createdAt - b.createdAt)) {
      const { state, expired, approvers, approvals, steps } = call;
      const card = this.#cards.get(call.pendingId) ?? this.#cardFor(call);
      if (!card.element.parentNode)
        (call.principal === session.me.principal ? this.#own : this.#inbox).append(card.element);
      if (expired) unsure.add(card);
      else {
        unsure.delete(card);
        card.update({ state: STATES[state], approvers, approvals, steps });
      }
    }
    const hint = 'Requests that need your approval show up here, as do your own while they wait.';
    fill(this.#status, this.#cards.size === 0 && emptyState('Nothing is waiting for you', hint));
    await Promise.all([...unsure].map((card) => card.check()));
  }

  #cardFor(call: HeldCall & Parameters<typeof originOf>[0]): CallCard {
    const card: CallCard = new CallCard(
      call,
      {
        ...decisionsFor(call.pendingId),
        change: async ({ changes }) => {
          if (Object.keys(changes).length === 0) {
            card.close();
            return undefined;
          }
          const reply = await api.amend(call.pendingId, changes);
          if (reply.status === 'REJECTED') return reply;
          const { principal, input, agent, createdAt, amendedBy = [] } = call;
          const origin = {
            principal,
            input,
            agent,
            createdAt,
            amendedBy: [...new Set([...amendedBy, session.me.principal])],
          };
          const { element } = this.#cards.get(reply.pendingId) ?? this.#cardFor({ ...reply, ...origin });
          card.element.replaceWith(element);
          element.querySelector('h2')?.focus();
          this.#cards.delete(call.pendingId);
          return void this.refresh();
        },
        onDecided: () => void this.refresh(),
      },
      { origin: originOf(call) },
    );
    this.#cards.set(call.pendingId, card);
    return card;
  }

  /** Rows that are there already stay, and so stay open. */
  #showFinished(calls: readonly Finished[]): void {
    const latest = calls
      .filter(isWorthListing)
      .toSorted((a, b) => b.finishedAt - a.finishedAt)
      .slice(0, FINISHED_SHOWN);
    const keyed = latest.map((call) => [call.pendingId + call.outcome, call] as const);
    if (keyed.length === this.#rows.size && keyed.every(([key]) => this.#rows.has(key))) return;
    this.#rows = new Map(keyed.map(([key, call]) => [key, this.#rows.get(key) ?? finishedRow(call)]));
    fill(this.#finished, [...this.#rows.values()]);
  }
}

const STATES = { waiting: 'WAITING', running: 'RUNNING', interrupted: 'INTERRUPTED' } as const;

function listing(title: string, ...content: Child[]): HTMLElement {
  return h('section', { class: 'listing', 'aria-label': title }, h('h2', {}, title), content);
}

function needsRequester({ state, expired, approvers }: PendingCall): boolean {
  return state === 'interrupted' || (state === 'waiting' && !expired && !approvers);
}

function isAbandoned({ expired, approvers, agent }: PendingCall): boolean {
  return expired && !approvers && !agent;
}

/** What a person looked at and let go, with nobody else involved, is no part of what happened. */
function isWorthListing({ outcome, approvers, agent }: Finished): boolean {
  if (outcome === 'AMENDED') return false;
  return (outcome !== 'CANCELLED' && outcome !== 'EXPIRED') || approvers !== undefined || agent === true;
}

function finishedRow(call: Finished): HTMLElement {
  const { outcome, principal, decidedBy, reason, explanation, finishedAt } = call;
  const why = reason ?? explanation;
  const line = [
    decidedBy !== undefined && decidedBy !== principal && ['Decided by ', personOf(decidedBy)],
    why === undefined ? outcome === 'FAILED' && 'The cause is in the server’s log' : verbatim(why),
  ].filter(Boolean);
  return recordRow(
    call,
    outcomeTag({ ...call, state: outcome }, principal),
    finishedAt,
    line.length > 0 && joined(line, ' · '),
  );
}
