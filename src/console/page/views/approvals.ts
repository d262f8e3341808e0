import { button, type Child, fill, h, type View } from '../dom.js';
import { CallCard, expiredNotice, goneNotice } from '../parts/call-card.js';
import { argumentList } from '../parts/call-summary.js';
import { emptyState, failureNotice, notice, type Tone } from '../parts/notice.js';
import { api, catalog } from '../server/api.js';
import { failureOf } from '../server/connection.js';
import { previews } from '../server/previews.js';
import type { FinishedCall, Outcome, PendingCall } from '../server/shapes.js';
import { moment, percent, titleOf, verbatim } from '../text.js';

export class ApprovalsView implements View {
  readonly title = 'Approvals';
  readonly #status = h('div');
  readonly #list = h('div', 'stack');
  readonly #history = h('div');
  readonly element = h(
    'section',
    'narrow',
    h('h1', { tabindex: '-1' }, 'Approvals'),
    h('p', 'lead', 'Calls that wait for you. Each runs once, with exactly these values, or not at all.'),
    this.#list,
    this.#status,
    this.#history,
  );
  readonly #shown = new Map<string, { card: CallCard; state?: PendingCall['state'] }>();
  #turn = 0;

  constructor(private readonly onCount: (waiting: number) => void) {}

  open(): void {
    this.#shown.clear();
    for (const part of [this.#list, this.#status, this.#history]) fill(part);
    void this.refresh();
    void this.#loadHistory();
  }

  async refresh(): Promise<void> {
    const turn = ++this.#turn;
    try {
      const calls = await previews.leaveOut((await api.pending()).pending);
      if (turn !== this.#turn) return;
      this.onCount(calls.filter(needsAttention).length);
      if (this.element.checkVisibility()) this.#update(calls);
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
          : failureNotice('The list could not be loaded', failure, () => this.refresh()),
      );
    }
  }

  /** Cards are only added, at the end, so that no other call's button slides under the pointer. */
  #update(calls: readonly PendingCall[]): void {
    const listed = new Set(calls.map(({ pendingId }) => pendingId));
    for (const [pendingId, shown] of this.#shown) {
      if (listed.has(pendingId)) continue;
      if (shown.card.isWaiting || shown.state === 'running') shown.card.end(goneNotice());
      shown.state = undefined;
    }
    for (const call of calls.toSorted((a, b) => a.createdAt - b.createdAt)) {
      const { card: earlier, state } = this.#shown.get(call.pendingId) ?? {};
      // A card that sent its call gets the outcome itself.
      if (state === call.state || earlier?.wasSent) continue;
      const card = this.#cardFor(call);
      this.#shown.set(call.pendingId, { card, state: call.state });
      if (earlier) earlier.element.replaceWith(card.element);
      else this.#list.append(card.element);
    }
    const hint = 'Calls that you keep for later show up here, as do those that an agent opens for you.';
    fill(this.#status, this.#shown.size === 0 && emptyState('Nothing is waiting for you', hint));
  }

  #cardFor(call: PendingCall): CallCard {
    const { pendingId, state, expired, expiresAt } = call;
    const card = new CallCard(call, originOf(call));
    const choice = (className: string, label: string, decide: () => Promise<void>): Child =>
      button(className, label, () => decide().then(() => this.refresh()));

    if (state === 'running')
      card.end(notice('plain', 'Running', 'It has been approved, and has not finished yet.'));
    else if (state === 'interrupted') {
      card.offer(
        { buttons: [choice('secondary', 'Dismiss', () => card.dismiss(pendingId))] },
        notice(
          'caution',
          'Interrupted',
          'The server stopped while it ran. It will not run again: check its effect.',
        ),
      );
    } else if (expired) card.end(expiredNotice());
    else {
      const weight = catalog.find(call.action)?.effect === 'destructive' ? 'danger' : 'primary';
      const approve = choice(weight, 'Approve', () => card.run(() => api.confirm(pendingId)));
      card.offer({
        buttons: [approve, choice('secondary', 'Reject', () => card.reject(pendingId))],
        expiresAt,
      });
    }
    return card;
  }

  async #loadHistory(): Promise<void> {
    // Most servers keep none, and the list above already reports an outage.
    const answer = await api.history().catch(failureOf);
    if ('history' in answer) fill(this.#history, historyList(await previews.leaveOut(answer.history)));
  }
}

function needsAttention({ state, expired }: PendingCall): boolean {
  return state === 'interrupted' || (state === 'waiting' && !expired);
}

function originOf({ input, agent, confidence, createdAt }: PendingCall): Child {
  const facts = [moment(createdAt), confidence !== undefined && `${percent(confidence)} confidence`];
  return h(
    'div',
    'origin',
    input !== undefined && h('blockquote', {}, verbatim(input)),
    h(
      'p',
      'aside',
      agent && h('span', 'tag caution', 'Asked by an agent'),
      facts.filter(Boolean).join(' · '),
    ),
  );
}

const SHOWN = 20;

const OUTCOMES: Record<Outcome, readonly [Tone, string]> = {
  COMPLETED: ['good', 'Ran'],
  FAILED: ['bad', 'Failed'],
  CANCELLED: ['plain', 'Rejected'],
  AMENDED: ['plain', 'Amended'],
  EXPIRED: ['plain', 'Expired'],
  INTERRUPTED: ['caution', 'Interrupted'],
};

function historyList(calls: readonly FinishedCall[]): Child {
  const latest = calls.toSorted((a, b) => b.finishedAt - a.finishedAt).slice(0, SHOWN);
  return (
    latest.length > 0 &&
    h('section', 'history', h('h2', {}, 'Finished'), h('div', 'card rows', latest.map(row)))
  );
}

function row(call: FinishedCall): HTMLElement {
  const [tone, outcome] = OUTCOMES[call.outcome];
  const summary = [h('strong', {}, titleOf(call.action)), h('span', `tag ${tone}`, outcome)];
  return h(
    'details',
    {},
    h('summary', {}, summary, h('span', 'aside', moment(call.finishedAt))),
    h('div', 'row-body', argumentList(call)),
  );
}
