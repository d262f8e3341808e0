/** One call, from the moment that it is shown to its outcome. */
import { announce, type Child, fill, h } from '../dom.js';
import { api } from '../server/api.js';
import { connection, type Failure, failureOf } from '../server/connection.js';
import type { Call, Executed } from '../server/shapes.js';
import { timeLeft, titleOf, verbatim } from '../text.js';
import { actionHeading, argumentList } from './call-summary.js';
import { notice } from './notice.js';
import { returnedValue } from './returned-value.js';

export interface Choices {
  readonly buttons: readonly Child[];
  /** Absent for a call that the server does not hold. Such a call could run twice, so it gets one attempt. */
  readonly expiresAt?: number;
  readonly afterExpiry?: Child;
  /** In place of `buttons`, once an attempt has failed. */
  readonly afterFailure?: readonly Child[];
}

/** After these there is nothing left to decide. Others leave the call waiting, as far as anyone knows. */
const FINAL = /^(?:PENDING_|ACTION_FAILED|RECORD_UNREADABLE|WRONG_PRINCIPAL)/;

export class CallCard {
  readonly element: HTMLElement;
  /** The latest news in a word or two, for wherever the card is folded away. */
  readonly status = h('span');
  readonly #message = h('div');
  readonly #footer = h('footer', 'choices');
  #choices: Choices | undefined;
  #isBusy = false;
  #wasSent = false;

  constructor(
    readonly call: Call,
    origin?: Child,
  ) {
    const parts = [actionHeading(call.action), argumentList(call), origin, this.#message, this.#footer];
    this.element = h('article', { class: 'card call', 'aria-label': titleOf(call.action) }, parts);
  }

  get isWaiting(): boolean {
    return this.#choices !== undefined && !this.#isBusy;
  }

  /** The server has been asked to run it, so nobody may say that it did not run. */
  get wasSent(): boolean {
    return this.#wasSent;
  }

  offer(choices: Choices, message?: HTMLElement): void {
    const { buttons, expiresAt, afterExpiry } = (this.#choices = choices);
    const expire = (): void => {
      if (!this.#wasSent) this.end(expiredNotice(), afterExpiry);
    };
    this.#replace(message, [buttons, expiresAt !== undefined && countdown(expiresAt, expire)]);
  }

  end(message: HTMLElement, footer?: Child): void {
    this.#choices = undefined;
    this.#replace(message, footer);
  }

  async run(send: () => Promise<Executed>): Promise<void> {
    this.#wasSent = true;
    await this.#attempt('Running…', async () => {
      const executed = await send();
      this.end(notice('good', 'Done', 'It ran as shown.'), returnedValue(executed));
    });
  }

  async reject(pendingId: string): Promise<void> {
    await this.#attempt('Rejecting…', async () => {
      await api.reject(pendingId);
      this.end(notice('plain', 'Rejected', 'Nothing ran.'));
    });
  }

  /** The server takes an interrupted call off the list, but answers with a conflict: it cannot be undone. */
  async dismiss(pendingId: string): Promise<void> {
    await this.#attempt('Dismissing…', async () => {
      await api.reject(pendingId).catch((error: unknown) => {
        if (failureOf(error).code !== 'PENDING_CONFLICT') throw error;
      });
      this.end(notice('plain', 'Dismissed', 'It may have taken effect, in whole or in part.'));
    });
  }

  /** `work` ends the card. If it fails, the choices come back wherever trying again is safe. */
  async #attempt(label: string, work: () => Promise<void>): Promise<void> {
    const choices = this.#choices;
    this.#isBusy = true;
    this.#replace(h('p', { class: 'busy', tabindex: '-1' }, label));
    try {
      await work();
    } catch (error) {
      const failure = failureOf(error);
      const mayRetry = choices?.expiresAt !== undefined && !FINAL.test(failure.code);
      if (mayRetry)
        this.offer(
          { ...choices, buttons: choices.afterFailure ?? choices.buttons },
          this.#explain(failure, true),
        );
      else this.end(this.#explain(failure, false));
    } finally {
      this.#isBusy = false;
    }
  }

  #explain({ code, message }: Failure, mayRetry: boolean): HTMLElement {
    if (code === 'PENDING_EXPIRED') return expiredNotice();
    if (code === 'PENDING_NOT_FOUND') return goneNotice();
    if (code === 'ACTION_FAILED') return notice('bad', 'The action failed', verbatim(message));
    if (code !== 'NO_ANSWER' || !this.#wasSent) return notice('bad', 'That did not work', verbatim(message));
    const advice = mayRetry
      ? 'Trying again is safe, since it runs at most once.'
      : 'Check its effect before you ask again.';
    return notice('caution', 'The server did not answer', `The call may or may not have run. ${advice}`);
  }

  /** The button that had the focus goes away, so the focus moves to what took its place. */
  #replace(message: HTMLElement | undefined, footer?: Child): void {
    const hadFocus = [this.#message, this.#footer].some((part) => part.contains(document.activeElement));
    fill(this.#message, message);
    fill(this.#footer, footer);
    this.status.className = `tag ${message?.dataset.tone ?? 'plain'}`;
    this.status.textContent = message?.firstChild?.textContent ?? '';
    if (hadFocus) message?.focus({ preventScroll: true });
    else if (message?.checkVisibility()) announce(message.textContent);
  }
}

export function expiredNotice(): HTMLElement {
  return notice('plain', 'Expired', 'Its time ran out, so it did not run.');
}

export function goneNotice(): HTMLElement {
  return notice('plain', 'No longer waiting', 'It has already been run or rejected, or it has expired.');
}

const SOON_MS = 30_000;

/** It stops by itself once it is off the page. */
function countdown(expiresAt: number, onExpiry: () => void): HTMLElement {
  const element = h('span', { class: 'countdown', role: 'timer' });
  const draw = (): number => {
    const left = Math.max(0, expiresAt - connection.now());
    element.textContent = `${timeLeft(left)} left`;
    element.classList.toggle('warning', left < SOON_MS);
    return left;
  };
  const timer = setInterval(() => {
    if (element.isConnected && draw() > 0) return;
    clearInterval(timer);
    if (element.isConnected) onExpiry();
  }, 1000);
  draw();
  return element;
}
