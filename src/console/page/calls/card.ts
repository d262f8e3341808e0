/** One held call or plan, from the moment that it is shown to its outcome. It says only what the server has said. */
import { announce, button, type Child, fill, form, h, uniqueId } from '../dom.js';
import { busy, failureNotice, forSupport, notice } from '../parts/notice.js';
import { api, catalog, session } from '../server/api.js';
import { connection, Failure, failureOf, whenSlow } from '../server/connection.js';
import type { Call, CallStatus, Executed, Held, PendingCall, Reply } from '../server/shapes.js';
import { timeLeft } from '../text.js';
import { CallForm, type Entered, type Faults } from './form.js';
import { approvalsInWords, type Ending, endingIn, outcomeNotice } from './outcomes.js';
import { returnedValue } from './returned-value.js';
import { callSummary, isDestructive, titleOfCall, valuesOf } from './summary.js';

export type HeldCall = Omit<Held, 'status'> &
  Partial<Pick<PendingCall, 'principal' | 'approvals' | 'amendedBy'>>;

/** How a card's buttons reach the server. */
export interface Decisions {
  readonly confirm: () => Promise<Reply>;
  readonly reject: (reason?: string) => Promise<Reply>;
  /** `step` is given for a plan. */
  readonly change: (entered: Entered, step?: number) => Promise<Faults | undefined>;
  readonly onDecided: () => void;
}

export interface CardOptions {
  /** It was asked for on this page: it is run, not approved, and a plan's steps can be changed. */
  readonly inThread?: boolean;
  readonly origin?: Child;
  readonly afterExpiry?: Child;
}

const NOT_KNOWN = /PENDING_NOT_FOUND|WRONG_PRINCIPAL/;

export class CallCard {
  readonly element: HTMLElement;
  /** The outcome. A thread moves it to below the message that brought it about. */
  readonly news = h('div', 'news');
  readonly #summary = h('div', 'summary');
  readonly #footer = h('footer', 'choices');
  readonly #requester: string;
  #status: CallStatus;
  /** What the person is in the middle of, which news that the call still waits must not disturb. */
  #activity: 'typing' | 'deciding' | undefined;
  #form: CallForm | undefined;
  #drawn = '';
  #asked = 0;
  #isOver = false;

  constructor(
    readonly call: HeldCall,
    private readonly decisions: Decisions,
    private readonly options: CardOptions = {},
  ) {
    this.#requester = call.principal ?? session.me.principal;
    this.#status = { state: 'WAITING', approvers: call.approvers, approvals: call.approvals };
    const kind = isDestructive(call)
      ? 'bad'
      : call.approvers || catalog.find(call.action)?.held
        ? 'caution'
        : '';
    const parts = [this.#summary, options.origin, this.news, this.#footer];
    this.element = h('article', { class: `card call ${kind}`, 'aria-label': titleOfCall(call) }, parts);
    this.#draw();
  }

  get isOver(): boolean {
    return this.#isOver;
  }

  get hasMovedOn(): boolean {
    return this.#status.state !== 'WAITING';
  }

  /** The form in which its values are being changed. */
  get form(): CallForm | undefined {
    return this.#form;
  }

  /** Asks the server where it stands. While that cannot be reached, what it last said stays. */
  async check(): Promise<void> {
    if (this.#isOver) return;
    const asked = ++this.#asked;
    const answer = await api.status(this.call.pendingId).catch(failureOf);
    if (asked !== this.#asked) return;
    if (!(answer instanceof Failure)) this.update(answer);
    else if (NOT_KNOWN.test(answer.code) && !this.#form) this.#showUnknown();
  }

  update(status: CallStatus): void {
    if (this.#isOver) return;
    this.#status = status;
    const isUndisturbed = this.#form ?? (status.state === 'WAITING' && this.#activity);
    if (!isUndisturbed && JSON.stringify(status) !== this.#drawn) this.#draw();
  }

  showResult(executed: Executed): void {
    this.#status = { state: 'COMPLETED', steps: executed.steps };
    this.#draw(!executed.steps && returnedValue(executed));
  }

  /** After a decision that failed or got no answer, only the server knows what became of the call. */
  async showFailure(failure: Failure): Promise<void> {
    const told = endingIn(failure);
    const asked =
      failure.code === 'ACTION_FAILED' ? told : await api.status(this.call.pendingId).catch(failureOf);
    const status = asked instanceof Failure ? told : asked;
    if (this.#isOver && failure.code !== 'ACTION_FAILED') return;
    if (!status && NOT_KNOWN.test(failure.code)) return this.#showUnknown();
    this.#status = status ?? this.#status;
    if (this.#status.state !== 'WAITING') return this.#draw(told && forSupport(failure));
    if (status) return this.#draw(failureNotice('It is still waiting', failure));
    if (failure.code !== 'NO_ANSWER') return this.#draw(failureNotice('That did not go through', failure));
    const advice = 'This page keeps asking whether that arrived. Trying again is safe: it runs at most once.';
    this.#draw(notice('caution', 'The server did not answer', advice));
    this.#drawn = '';
  }

  /** Closes its form, and finds out what has become of it meanwhile. */
  close(): void {
    if (this.#form) this.#draw();
    void this.check();
  }

  #draw(more?: Child): void {
    const status = this.#status;
    const { state } = status;
    const hadFocus = this.element.contains(document.activeElement);
    this.#drawn = JSON.stringify(status);
    this.#activity = this.#form = undefined;
    this.#isOver = state !== 'WAITING' && state !== 'RUNNING';
    this.element.dataset.state = state;
    this.#drawSummary();
    if (state === 'WAITING') {
      fill(
        this.news,
        status.approvers && notice('caution', 'Waiting for approval', approvalsInWords(status)),
        more,
      );
      fill(
        this.#footer,
        this.#buttons(),
        countdown(this.call.expiresAt, () => void this.check()),
      );
    } else {
      const steps = this.call.steps && status.steps;
      fill(this.news, outcomeNotice({ ...status, steps } as Ending, this.#requester), more);
      fill(
        this.#footer,
        state === 'EXPIRED' && this.options.afterExpiry,
        state === 'INTERRUPTED' && this.#dismissal(),
      );
    }
    // The button that had the focus is gone, so the focus moves to what took its place.
    const message = this.news.querySelector<HTMLElement>('.notice');
    if (hadFocus) (message ?? this.element.querySelector('h2'))?.focus();
    else if (message?.checkVisibility()) announce(`${titleOfCall(this.call)}. ${message.textContent}`);
  }

  #drawSummary(): void {
    const { state, steps: progress } = this.#status;
    const isWaiting = state === 'WAITING';
    const steps = this.call.steps?.map((step, index) => ({
      ...step,
      status: undefined,
      ...(!isWaiting && progress?.[index]),
    }));
    const change = (step: Call, index: number): Child =>
      isWaiting && this.options.inThread && this.#changeButton('quiet', step, index);
    fill(this.#summary, callSummary({ ...this.call, steps }, change));
  }

  #buttons(): Child {
    const { approvers, approvals = [] } = this.#status;
    const { principal: me } = session.me;
    const isMine = this.#requester === me;
    const hasHadSay =
      approvals.some(({ principal }) => principal === me) || this.call.amendedBy?.includes(me);
    const { inThread } = this.options;
    const confirm = (): Promise<void> => this.#decide(this.decisions.confirm);
    const reject = (reason?: string): Promise<void> => this.#decide(() => this.decisions.reject(reason));
    return [
      (approvers ? !isMine && !hasHadSay : isMine) &&
        button(isDestructive(this.call) ? 'danger' : 'primary', inThread ? 'Run' : 'Approve', confirm),
      !this.call.steps && this.#changeButton('secondary', this.call),
      isMine
        ? button('quiet', approvers ? 'Withdraw' : 'Discard', reject)
        : button('secondary', 'Reject', () => this.#askWhy(reject)),
    ];
  }

  #changeButton(className: string, call: Call, step?: number): Child {
    const action = catalog.find(call.action);
    if (!action?.arguments.length) return undefined;
    const element = button(className, 'Change', () => {
      const onSend = (entered: Entered): Promise<Faults | undefined> => this.decisions.change(entered, step);
      this.#form = new CallForm(action, valuesOf(call), { onSend, onCancel: () => this.close() });
      fill(this.#summary, this.#form.element);
      for (const part of [this.news, this.#footer]) fill(part);
      this.#form.focus();
    });
    if (step !== undefined) element.ariaLabel = `Change step ${step + 1}`;
    return element;
  }

  #askWhy(reject: (reason: string) => Promise<void>): void {
    this.#activity = 'typing';
    const reason = h('input', {
      id: uniqueId(),
      type: 'text',
      dir: 'auto',
      maxlength: '1000',
      autocomplete: 'off',
    });
    const label = h(
      'label',
      { for: reason.id },
      'Reason',
      h('span', 'aside', ' (optional, for whoever asked)'),
    );
    const buttons = h(
      'div',
      'choices',
      h('button', 'danger', 'Reject'),
      button('quiet', 'Back', () => this.#draw()),
    );
    fill(
      this.#footer,
      form('call-form', () => reject(reason.value), h('div', 'field', label, reason), buttons),
    );
    reason.focus();
    this.#footer.scrollIntoView({ block: 'nearest' });
  }

  /** The server takes an interrupted call off the list, but answers with a conflict: it cannot be undone. */
  #dismissal(): Child {
    const dismiss = async (): Promise<void> => {
      const answer = await api.reject(this.call.pendingId).catch(failureOf);
      const isStuck = answer instanceof Failure && !answer.facts.outcome;
      fill(
        this.#footer,
        isStuck ? failureNotice('It was not dismissed', answer, dismiss) : h('span', 'aside', 'Dismissed.'),
      );
      this.decisions.onDecided();
    };
    return this.#requester === session.me.principal && button('secondary', 'Dismiss', dismiss);
  }

  async #decide(send: () => Promise<Reply>): Promise<void> {
    const waiting = busy('Sending…');
    this.#activity = 'deciding';
    fill(this.#footer, waiting);
    waiting.focus({ preventScroll: true });
    try {
      await this.take(await whenSlow(send(), () => this.showFailure(new Failure('NO_ANSWER'))));
    } catch (error) {
      await this.showFailure(failureOf(error));
    }
    if (this.element.contains(document.activeElement)) this.news.scrollIntoView({ block: 'nearest' });
    this.decisions.onDecided();
  }

  /** The answer to a decision, whether a button or a message made it. */
  async take(reply: Reply): Promise<void> {
    this.#asked++;
    if (reply.status === 'EXECUTED') return this.showResult(reply);
    if (reply.status === 'NEEDS_CONFIRMATION') {
      const { approvers, approvals } = reply as HeldCall;
      this.#status = { state: 'WAITING', approvers, approvals };
    } else if (reply.status === 'CANCELLED' && reply.replaced === this.call.pendingId) {
      const { approvers } = this.#status;
      this.#status = { state: 'CANCELLED', approvers, decidedBy: session.me.principal, reason: reply.reason };
    } else return this.showFailure(new Failure('CONVERSATION_CONFLICT'));
    this.#draw();
  }

  #showUnknown(): void {
    this.#isOver = true;
    this.element.dataset.state = 'UNKNOWN';
    fill(this.news, notice('plain', 'No longer open to you', 'The server does not say what became of it.'));
    fill(this.#footer);
  }
}

/** The ways to decide a call that is on no conversation's table. */
export function decisionsFor(pendingId: string): Pick<Decisions, 'confirm' | 'reject'> {
  return {
    confirm: () => api.confirm(pendingId),
    reject: async (reason) => ({ ...(await api.reject(pendingId, reason)), replaced: pendingId }),
  };
}

const SOON_MS = 30_000;
const ticks = new WeakMap<Element, () => void>();
setInterval(() => document.querySelectorAll('.countdown').forEach((element) => ticks.get(element)?.()), 1000);

function countdown(expiresAt: number, onExpiry: () => void): HTMLElement {
  const element = h('span', { class: 'countdown', role: 'timer' });
  const draw = (): number => {
    const left = Math.max(0, expiresAt - connection.now());
    element.textContent = `${timeLeft(left)} left`;
    element.classList.toggle('warning', left < SOON_MS);
    return left;
  };
  ticks.set(element, () => draw() === 0 && ticks.delete(element) && onExpiry());
  draw();
  return element;
}
