/** The page's end of a conversation. Each message names what it answers, so a yes never meets a call unseen. */
import { api, catalog } from '../server/api.js';
import { failureOf } from '../server/connection.js';
import type { Call, Message, Reply } from '../server/shapes.js';

export class Conversation {
  #id = newId();
  #sent = 0;
  /** False while a reply is missing, since the server may then have something open that was never shown. */
  #isInStep = true;
  /** The question or held call that the server's last reply left open. */
  #open: { readonly id: string; readonly takesYes: boolean } | undefined;
  /** The last message, if its answer was lost. Sent again under the same key, it cannot hold a second call. */
  #unanswered: { readonly message: string; readonly key: string } | undefined;

  get openId(): string | undefined {
    return this.#open?.id;
  }

  /** A yes may run something now. */
  get takesYes(): boolean {
    return this.#open?.takesYes ?? false;
  }

  /** What is typed, or a new form. If the server has forgotten what was open, this begins afresh. */
  async say(message: Message): Promise<Reply> {
    const addressed = { ...message, replyTo: this.openId };
    if (!this.#open && !this.#isInStep && !this.#keyOfRepeat(addressed)) this.restart();
    try {
      return await this.answer(addressed);
    } catch (error) {
      if (failureOf(error).code !== 'CONVERSATION_CONFLICT') throw error;
      this.restart();
      return this.answer(message);
    }
  }

  async answer(message: Message): Promise<Reply> {
    const [sent, wasInStep] = [++this.#sent, this.#isInStep];
    this.#isInStep = false;
    const key = this.#keyOfRepeat(message) ?? newId();
    this.#unanswered = { message: JSON.stringify(message), key };
    try {
      // A yes is at most once as it is, and needs no key.
      const reply = await api.converse(
        this.#id,
        message,
        this.takesYes && message.text !== undefined,
        /^yes$/i.test(message.text ?? '') ? undefined : key,
      );
      await withFreshCatalog(reply);
      if (sent === this.#sent)
        [this.#open, this.#isInStep, this.#unanswered] = [leftOpenBy(reply), true, undefined];
      return reply;
    } catch (error) {
      if (sent === this.#sent && failureOf(error).code !== 'NO_ANSWER') this.#isInStep = wasInStep;
      throw error;
    }
  }

  restart(): void {
    [this.#id, this.#open, this.#unanswered] = [newId(), undefined, undefined];
  }

  /** What was open has ended, so the next message answers nothing. */
  leave(): void {
    this.#open = undefined;
  }

  #keyOfRepeat(message: Message): string | undefined {
    return this.#unanswered?.message === JSON.stringify(message) ? this.#unanswered.key : undefined;
  }
}

function leftOpenBy(reply: Reply): { id: string; takesYes: boolean } | undefined {
  if (reply.status === 'NEEDS_INPUT') return { id: reply.questionId, takesYes: reply.expects === 'yes-no' };
  const isOpen = reply.status === 'NEEDS_CONFIRMATION';
  return isOpen ? { id: reply.pendingId, takesYes: true } : undefined;
}

/** Actions come and go with a deployment, and choices may live in a database. The old list will do if this fails. */
async function withFreshCatalog(reply: Reply): Promise<void> {
  const calls: readonly Call[] = (reply as Call).steps ?? [reply as Call];
  if (calls.some(({ action }) => action && !catalog.find(action))) await catalog.refresh().catch(failureOf);
  else if (reply.status === 'NEEDS_INPUT') void catalog.refresh().catch(failureOf);
}

/** `randomUUID` is missing from a page that is served over plain HTTP. */
function newId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}
