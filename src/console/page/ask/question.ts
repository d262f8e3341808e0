/** A question of the server's, with what it has so far and a button for each answer that it offers. */
import { CallForm, choiceButton, type Entered, type Faults } from '../calls/form.js';
import { callSummary, isDestructive, valuesOf } from '../calls/summary.js';
import { button, type Child, fill, h } from '../dom.js';
import { notice } from '../parts/notice.js';
import { catalog } from '../server/api.js';
import type { Message, OfferedChoice, Question } from '../server/shapes.js';
import { joined, verbatim } from '../text.js';

export interface Answers {
  /** `label` is what the thread shows as the person's words. */
  readonly onAnswer: (message: Message, label: string) => void;
  readonly onFields: (entered: Entered) => Promise<Faults | undefined>;
}

export class QuestionCard {
  readonly element = h('article', { class: 'card call question', 'aria-label': 'Question' });
  #form: CallForm | undefined;

  constructor(
    readonly question: Question,
    private readonly answers: Answers,
  ) {
    this.element.classList.toggle('bad', question.expects === 'yes-no' && isDestructive(question));
    this.#draw(true);
  }

  get form(): CallForm | undefined {
    return this.#form;
  }

  /** It has been answered, or left behind. */
  close(): void {
    this.#draw(false);
  }

  #draw(isOpen: boolean): void {
    const { question, expects, unhonoured = [], action, steps } = this.question;
    const isYesNo = expects === 'yes-no';
    const words = joined(
      unhonoured.map((text) => ['“', verbatim(text), '”']),
      ', ',
    );
    const caution = unhonoured.length > 0 && notice('caution', 'Not taken into account', words);
    const wording = isYesNo
      ? caution
        ? 'Go ahead without that?'
        : 'Is this what you mean?'
      : verbatim(question);
    const hasValues = Object.keys(valuesOf(this.question)).length > 0;
    const soFar =
      (isYesNo || (isOpen && (steps ?? (action && hasValues)))) &&
      h('div', 'summary', callSummary(this.question));
    const asking = h('p', { class: 'asking', tabindex: '-1' }, wording);
    this.#form = undefined;
    this.element.dataset.state = isOpen ? 'WAITING' : 'CLOSED';
    fill(this.element, soFar, isYesNo && caution, asking, isOpen && this.#answers());
  }

  #answers(): Child {
    const { expects, choices = [], action } = this.question;
    const { onAnswer } = this.answers;
    const isYesNo = expects === 'yes-no';
    const options = choices.flatMap((choice, index) =>
      isYesNo && choice.action === action
        ? []
        : choiceButton(choice, () => onAnswer({ choice: index }, labelOf(choice))),
    );
    const buttons = h(
      'footer',
      'choices',
      isYesNo &&
        button(isDestructive(this.question) ? 'danger' : 'primary', 'Yes, go ahead', () =>
          onAnswer({ text: 'yes' }, 'Yes'),
        ),
      Boolean(catalog.find(action)?.arguments.length) &&
        button('secondary', isYesNo ? 'Change' : 'Use a form', () => this.#openForm()),
      button('quiet', 'Never mind', () => onAnswer({ text: 'cancel' }, 'Never mind')),
    );
    const list = h('div', 'options', options);
    return isYesNo
      ? [buttons, options.length > 0 && [h('p', 'aside', 'Or did you mean:'), list]]
      : [list, buttons];
  }

  #openForm(): void {
    const action = catalog.find(this.question.action);
    if (!action) return;
    const onCancel = (): void => {
      this.#draw(true);
      this.element.querySelector<HTMLElement>('.asking')?.focus();
    };
    this.#form = new CallForm(action, valuesOf(this.question), { onSend: this.answers.onFields, onCancel });
    this.#form.showFaults({ ...this.question, choices: [], problems: [] });
    fill(this.element, this.#form.element);
    this.#form.focus();
  }
}

/** Two records may share a name, and the thread has to show which was picked. */
function labelOf({ name, description, value }: OfferedChoice): string {
  return value !== undefined && description ? `${name}, ${description}` : name;
}
