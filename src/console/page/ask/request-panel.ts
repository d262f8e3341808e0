/** One request on its way to a call: the sentence as it was read, then a form or a preview, in any order. */
import { announce, fill, h } from '../dom.js';
import type { CallCard } from '../parts/call-card.js';
import { notice } from '../parts/notice.js';
import { catalog } from '../server/api.js';
import { previews } from '../server/previews.js';
import type {
  ActionInfo,
  Call,
  Held,
  Interpretation,
  JsonArguments,
  Proposal,
  Rejected,
} from '../server/shapes.js';
import { titleOf } from '../text.js';
import { CallForm } from './call-form.js';
import { judgementPanel, runnersUp } from './judgements.js';
import { previewCard } from './preview-card.js';
import { opensForm, refusalNotice } from './refusals.js';
import { markedSentence } from './sentence.js';

export interface RequestEvents {
  readonly onHandedOver: () => void;
  /** A call that was sent is about to leave the page, perhaps before its outcome is known. */
  readonly onDisplaced: (card: CallCard) => void;
}

export class RequestPanel {
  readonly #sentence = h('div', 'heard');
  readonly #step = h('div');
  readonly #judgements = h('div');
  readonly #runnersUp = h('div');
  readonly element = h(
    'div',
    'request',
    this.#sentence,
    h('div', 'stack', this.#step, this.#runnersUp),
    this.#judgements,
  );
  #reading: Interpretation | undefined;
  #card: CallCard | undefined;

  constructor(private readonly events: RequestEvents) {}

  showProposal(input: string, { interpretation, result }: Proposal): void {
    this.#reading = interpretation;
    fill(this.#sentence, markedSentence(input, interpretation));
    fill(this.#judgements, judgementPanel(interpretation));

    const action = catalog.find(interpretation.action);
    if (action && result.status === 'REJECTED' && opensForm(result)) {
      this.showForm(action, valuesRead(interpretation), result);
      announce(`${titleOf(action.name)}. ${refusalNotice(result).textContent}`);
    } else this.#showResult(result, interpretation.decision === 'EXECUTE');
  }

  showForm(action: ActionInfo, values: JsonArguments = {}, refusal?: Rejected): void {
    previews.abandon();
    if (action.name !== this.#reading?.action) this.#setReadingAside();
    const form = new CallForm(action, values, (result) => {
      this.#setReadingAside();
      this.#showResult(result, action.effect !== 'destructive');
      this.#step.querySelector<HTMLElement>('h2, .notice')?.focus();
    });
    if (refusal) form.showRefusal(refusal);
    this.#show(form.element, action.name);
    form.focus();
  }

  /** The sentence has been edited, so what is on show must not run. An outcome stays. */
  makeStale(): void {
    if (this.#card?.wasSent) return;
    if (this.#card?.isWaiting)
      this.#card.end(notice('plain', 'The sentence has changed', 'Preview it again.'));
    this.element.classList.add('stale');
    this.element.inert = true;
  }

  leave(): void {
    if (this.#card?.wasSent) this.events.onDisplaced(this.#card);
    this.#card = undefined;
  }

  /** The marks and bars would otherwise seem to vouch for a call that the model never saw. */
  #setReadingAside(): void {
    fill(this.#sentence);
    fill(this.#judgements);
  }

  /** `needsNoApproval` matters only on a server that holds no calls, which refuses whatever it is asked to hold. */
  #showResult(result: Held | Rejected, needsNoApproval: boolean): void {
    if (result.status === 'NEEDS_CONFIRMATION') return this.#showPreview(result);
    const { code, action, arguments: values = {}, stated } = result;
    if (code === 'CONFIRMATION_UNAVAILABLE' && needsNoApproval && action)
      return this.#showPreview({ action, arguments: values, stated });
    const message = refusalNotice(result);
    this.#show(message, code === 'CONFIRMATION_UNAVAILABLE' || code === 'FORBIDDEN' ? action : undefined);
    announce(message.textContent);
  }

  #showPreview(call: Held | Call): void {
    const onChange = (): void => {
      const action = catalog.find(call.action);
      if (action) this.showForm(action, call.stated ?? call.arguments);
    };
    const onHandedOver = (): void => {
      // Another action picked now would run as well as this one, not in its place.
      if (this.#card === card) fill(this.#runnersUp);
      this.events.onHandedOver();
    };
    const card = previewCard(call, { onChange, onHandedOver });
    this.#show(card.element, call.action);
    this.#card = card;
    announce(`Ready to run: ${titleOf(call.action)}. Check the values below.`);
  }

  #show(step: HTMLElement, action: string | undefined): void {
    this.leave();
    fill(this.#step, step);
    const reading = this.#reading;
    if (reading)
      fill(
        this.#runnersUp,
        runnersUp(reading, action, (picked) => this.showForm(picked, valuesRead(reading))),
      );
  }
}

/** The reading's values, and for one that was refused, the words that it was read from. */
function valuesRead({ arguments: values, stated = values, judgements }: Interpretation): JsonArguments {
  const words = judgements.flatMap(({ name, span }) => (span ? [[name, span.text] as const] : []));
  return { ...Object.fromEntries(words), ...stated };
}
