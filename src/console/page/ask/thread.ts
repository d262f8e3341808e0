/** The conversation as it is shown: what the person said, and each reply. The server decides what a message means. */
import { CallCard, decisionsFor } from '../calls/card.js';
import { CallForm, type Entered, type Faults } from '../calls/form.js';
import { endingIn, outcomeNotice } from '../calls/outcomes.js';
import { returnedValue } from '../calls/returned-value.js';
import { titleOfCall, valuesOf } from '../calls/summary.js';
import { announce, button, type Child, fill, h } from '../dom.js';
import { busy, failureNotice, forSupport, notice } from '../parts/notice.js';
import { REFUSALS } from '../parts/wording.js';
import { api, session } from '../server/api.js';
import { Failure, failureOf, whenSlow } from '../server/connection.js';
import type { ActionInfo, Call, Held, Message, Question, Reply } from '../server/shapes.js';
import { revealed } from '../text.js';
import { Conversation } from './conversation.js';
import { QuestionCard } from './question.js';
import { readingDetails } from './reading.js';
import { markedSentence, readingOf } from './sentence.js';

type Card = CallCard | QuestionCard;

export class Thread {
  readonly element = h('ol', { class: 'thread', 'aria-label': 'Conversation' });
  readonly #conversation = new Conversation();
  /** By the id of their held call or question. */
  readonly #cards = new Map<string, Card>();
  #isBusy = false;

  constructor(private readonly onChange: () => void) {}

  /** The call that the person is looking at, which needs no reminder elsewhere. */
  get openId(): string | undefined {
    return this.#conversation.openId;
  }

  /** What the next message answers. */
  get #open(): Card | undefined {
    return this.#cards.get(this.openId ?? '');
  }

  /** False where it was not sent. With a form open, a yes would go to values that are no longer on show. */
  say(text: string): boolean {
    const form = this.#open?.form;
    form?.remind();
    if (form || this.#isBusy) return false;
    void this.#turn(text, { text, explain: true });
    return true;
  }

  fillIn(action: ActionInfo): void {
    const place = this.#append();
    const onCancel = (): void => place.parentElement?.remove();
    const onSend = async ({ values: fields }: Entered): Promise<Faults | undefined> => {
      const faults = await this.#sendForm(() => this.#conversation.say({ action: action.name, fields }));
      if (!faults) onCancel();
      return faults;
    };
    const form = new CallForm(action, {}, { onSend, onCancel });
    fill(place, h('div', 'card', form.element));
    form.focus();
  }

  async refresh(): Promise<void> {
    const calls = [...this.#cards.values()].filter((card) => card instanceof CallCard);
    await Promise.all(calls.map((card) => card.check()));
  }

  /** One message and its reply. A button's message names the question that it answers. */
  async #turn(words: string, message: Message): Promise<void> {
    const answered = this.#open;
    if (answered instanceof CallCard && answered.isOver) this.#conversation.leave();
    const said = h('p', { class: 'said verbatim', dir: 'auto' }, revealed(words));
    const place = this.#append(said);
    const takesFocus = !message.explain;
    const mayRun = this.#conversation.takesYes && message.text !== undefined;
    const fail = (failure: Failure): Promise<void> =>
      this.#showFailure(place, failure, mayRun ? answered : undefined, () => {
        place.parentElement?.remove();
        void this.#turn(words, message);
      });

    this.#isBusy = true;
    reveal(place, busy('Reading…'), takesFocus);
    try {
      const sending = message.replyTo ? this.#conversation.answer(message) : this.#conversation.say(message);
      const reply = await whenSlow(sending, () => fail(new Failure('NO_ANSWER')));
      const reading = readingOf(reply);
      fill(said, markedSentence(words, reply));
      reveal(place, [await this.#take(reply, answered), reading && readingDetails(reading)], takesFocus);
    } catch (error) {
      await fail(failureOf(error));
    }
    this.#isBusy = false;
    this.onChange();
  }

  /** Closes what the reply has settled, and gives what to show for it. */
  async #take(reply: Reply, answered: Card | undefined): Promise<Child> {
    if (reply.status === 'NEEDS_INPUT' && reply.pendingId)
      return notice('plain', 'That changed nothing', 'The request above is still waiting.');
    if (answered instanceof QuestionCard) answered.close();
    else if (answered && !answered.isOver) {
      if (reply.status === 'EXECUTED' || (reply.status === 'CANCELLED' && reply.replaced)) {
        await answered.take(reply);
        return answered.news;
      }
      answered.close();
    }

    switch (reply.status) {
      case 'NEEDS_CONFIRMATION':
        return this.#cardFor(reply).element;
      case 'NEEDS_INPUT':
        return this.#questionFor(reply).element;
      case 'EXECUTED':
        return h('div', 'news', notice('good', 'Done', titleOfCall(reply)), returnedValue(reply));
      case 'CANCELLED':
        return notice('plain', 'Dropped', 'Say what you need next.');
      case 'REJECTED':
        return notice(reply.code === 'FORBIDDEN' ? 'bad' : 'plain', ...REFUSALS[reply.code]);
    }
  }

  /** `atStake` is what the message may have run. */
  async #showFailure(
    place: HTMLElement,
    failure: Failure,
    atStake: Card | undefined,
    retry: () => void,
  ): Promise<void> {
    const ending = endingIn(failure);
    const isUnanswered = failure.code === 'NO_ANSWER';
    let news: Child = failureNotice(
      isUnanswered ? 'No answer came' : 'That did not go through',
      failure,
      failure.facts.outcome ? undefined : retry,
    );
    if (atStake instanceof CallCard && !atStake.isOver && (ending ?? isUnanswered)) {
      await atStake.showFailure(failure);
      if (atStake.hasMovedOn) news = atStake.news;
    } else if (atStake instanceof QuestionCard && (ending ?? isUnanswered)) {
      atStake.close();
      news = ending
        ? outcomeNotice(ending, session.me.principal, forSupport(failure))
        : notice(
            'caution',
            'No answer yet',
            'It may or may not have run. Check its effect before you ask again.',
          );
    }
    this.#isBusy = false;
    reveal(place, news, false);
  }

  #cardFor(call: Held): CallCard {
    const { pendingId } = call;
    const direct = decisionsFor(pendingId);
    // Through the conversation while that has the call, so that "now close it" knows what has run.
    const decide = async (text: string, otherwise: () => Promise<Reply>): Promise<Reply> => {
      if (this.openId !== pendingId) return otherwise();
      const reply = await this.#conversation
        .answer({ text, replyTo: pendingId })
        .catch(unless(/CONVERSATION_CONFLICT/));
      return reply ?? otherwise();
    };
    const askAgain = (): Promise<void> =>
      this.#turn('Ask again', { action: call.action ?? '', fields: valuesOf(call) });
    const card: CallCard = new CallCard(
      call,
      {
        confirm: () => decide('yes', direct.confirm),
        reject: () => decide('cancel', direct.reject),
        change: (entered, step) => this.#change(card, pendingId, call, entered, step),
        onDecided: this.onChange,
      },
      { inThread: true, afterExpiry: !call.steps && button('secondary', 'Ask again', askAgain) },
    );
    this.#cards.set(pendingId, card);
    return card;
  }

  #questionFor(question: Question): QuestionCard {
    const { questionId: replyTo, step } = question;
    const card: QuestionCard = new QuestionCard(question, {
      onAnswer: (message, label) => this.#isBusy || void this.#turn(label, { ...message, replyTo }),
      onFields: (entered) => this.#change(card, replyTo, question, entered, step),
    });
    this.#cards.set(replyTo, card);
    return card;
  }

  /** A form's values, in place of those of a call or of a plan's step. The form outlasts the call that it was opened on. */
  #change(
    card: Card,
    replyTo: string,
    call: Call,
    entered: Entered,
    step?: number,
  ): Promise<Faults | undefined> {
    const [action, fields] = [(call.steps?.[step ?? 0] ?? call).action ?? '', entered.values];
    const isGone = unless(/CONVERSATION_CONFLICT|PENDING_EXPIRED/);
    return this.#sendForm(async () => {
      let reply =
        card === this.#open
          ? await this.#conversation.answer({ fields, step, replyTo }).catch(isGone)
          : undefined;
      if (!reply && call.steps) throw new Failure('CONVERSATION_CONFLICT');
      // One that waits for others outlasts the conversation, and must not come to wait twice.
      if (!reply && card instanceof CallCard) {
        reply = await api.amend(replyTo, entered.changes).catch(isGone);
        if (reply?.status === 'NEEDS_CONFIRMATION') this.#conversation.restart();
      }
      reply ??= await this.#conversation.say({ action, fields });
      if (reply.status !== 'REJECTED') card.close();
      return reply;
    });
  }

  async #sendForm(send: () => Promise<Reply>): Promise<Faults | undefined> {
    const answered = this.#open;
    const reply = await send();
    if (reply.status === 'REJECTED') return reply;
    reveal(this.#append(), await this.#take(reply, answered), true);
    this.onChange();
    return undefined;
  }

  #append(said?: HTMLElement): HTMLElement {
    const place = h('div', 'reply');
    this.element.append(h('li', {}, said, place));
    return place;
  }
}

/** Shows a reply, with its buttons on the screen if it fits. The focus never lands on one of them. */
function reveal(place: HTMLElement, content: Child, takesFocus: boolean): void {
  const hadFocus = place.contains(document.activeElement);
  fill(place, content);
  // Someone else may have signed in while the reply was on its way.
  if (!place.isConnected) return;
  place.parentElement?.scrollIntoView({ block: 'nearest' });
  place.scrollIntoView({ block: 'nearest' });
  // A long plan would push its question off the screen. One that waits for a yes is to be read from the top.
  place.querySelector('.asking + .options + footer')?.scrollIntoView({ block: 'nearest' });
  const lead = place.querySelector<HTMLElement>('[tabindex="-1"]');
  if (takesFocus || hadFocus) lead?.focus({ preventScroll: true });
  else announce((place.firstElementChild as HTMLElement | null)?.innerText ?? '');
}

/** Turns these failures into undefined. */
function unless(codes: RegExp): (error: unknown) => undefined {
  return (error) => {
    if (!codes.test(failureOf(error).code)) throw error;
  };
}
