/** An action's arguments, to fill in or correct. Sending it never runs anything: the call is shown first. */
import { button, type Child, fill, form, h, uniqueId } from '../dom.js';
import { failureNotice, notice } from '../parts/notice.js';
import { REFUSALS } from '../parts/wording.js';
import { api } from '../server/api.js';
import { failureOf } from '../server/connection.js';
import type {
  ActionInfo,
  ArgumentInfo,
  JsonArgument,
  JsonArguments,
  OfferedChoice,
  Rejected,
} from '../server/shapes.js';
import { titleOf, verbatim } from '../text.js';
import { type Control, controlFor, firstInput } from './fields.js';
import { actionHeading, actionTags, labelOf } from './summary.js';

export interface Entered {
  readonly values: JsonArguments;
  /** Those that differ from what the form opened with. Null takes a value away. */
  readonly changes: JsonArguments;
}

/** Why the server did not take the values. */
export interface Faults extends Partial<Pick<Rejected, 'code' | 'missing' | 'problems'>> {
  readonly choices?: readonly OfferedChoice[];
}

export interface FormEvents {
  /** Gives undefined where the values were taken, and the form has done its work. */
  readonly onSend: (entered: Entered) => Promise<Faults | undefined>;
  readonly onCancel: () => void;
}

export function choiceButton(
  { name, description, effect }: OfferedChoice,
  onPick: () => unknown,
): HTMLElement {
  const tags = effect === 'destructive' && actionTags({ effect });
  const about = description !== undefined && h('small', 'aside', verbatim(description));
  return button('choice', [h('strong', {}, verbatim(name)), ' ', tags, about], onPick);
}

export class CallForm {
  readonly element: HTMLFormElement;
  readonly #fields: readonly Field[];
  readonly #message = h('div');

  constructor(
    private readonly action: ActionInfo,
    initial: JsonArguments,
    private readonly events: FormEvents,
  ) {
    const values = new Map(Object.entries(initial));
    this.#fields = action.arguments.map((argument) => new Field(argument, values.get(argument.key)));
    const sections = [...Map.groupBy(this.#fields, ({ section }) => section)].map(([section, fields]) => {
      const elements = fields.map(({ element }) => element);
      return section ? h('fieldset', {}, h('legend', {}, section), elements) : elements;
    });
    const buttons = [h('button', 'primary', 'Continue'), button('quiet', 'Cancel', events.onCancel)];
    const footer = h('footer', 'choices', buttons, h('span', 'aside', 'You see it before it runs.'));
    this.element = form(
      'call-form',
      () => this.#send(),
      actionHeading(action.name),
      this.#message,
      sections,
      footer,
    );
  }

  /** Goes to the first field that needs attention or, failing that, to the first of all. */
  focus(): void {
    const faulty = this.element.querySelector('.field:has([aria-invalid])');
    const target = (faulty && firstInput(faulty)) ?? this.#message.querySelector<HTMLElement>('.notice');
    const first = target ?? firstInput(this.element) ?? this.element.querySelector('h2');
    this.element.scrollIntoView({ block: 'nearest' });
    first?.focus({ preventScroll: true });
    (first?.closest('.field') ?? first)?.scrollIntoView({ block: 'nearest' });
  }

  remind(): void {
    fill(this.#message, notice('caution', 'This form is still open', 'Continue or cancel it first.'));
    this.focus();
  }

  showFaults({ code, missing = [], problems = [], choices = [] }: Faults): void {
    for (const field of this.#fields) {
      const { key } = field;
      const problem = problems.find((one) => one.key === key);
      const words =
        problem?.message.replace(/^Parameter '.*?'/, 'This') ?? (missing.includes(key) && 'This is needed.');
      const records = choices.filter(({ value }) => problem && value !== undefined);
      const pick = (choice: OfferedChoice): Promise<void> => {
        field.pick(choice, problem?.index);
        return this.#send();
      };
      const buttons = records.map((choice) => choiceButton(choice, () => pick(choice)));
      field.showProblem(records.length > 0 ? 'Which one do you mean?' : words, buttons);
    }
    const general = problems.filter(({ key }) => !this.#fields.some((field) => field.key === key));
    const isExplained = missing.length + problems.length > 0;
    fill(
      this.#message,
      general.map(({ message }) => notice('caution', 'These values do not fit', verbatim(message))),
      code && !isExplained && notice('bad', ...REFUSALS[code]),
    );
  }

  async #send(): Promise<void> {
    if (this.element.ariaBusy) return;
    const entries = (fields: readonly Field[]): [string, JsonArgument][] =>
      fields.map((field) => [field.key, field.read() ?? null]);
    const values = Object.fromEntries(entries(this.#fields.filter((field) => field.read() !== undefined)));
    const changes = Object.fromEntries(entries(this.#fields.filter(({ isChanged }) => isChanged)));
    this.element.ariaBusy = 'true';
    try {
      // Tried first, so that a fault stays in the form, disturbs no conversation and counts as no refusal.
      const trial = await api.check(this.action.name, values);
      const faults = trial.decision === 'REJECT' ? trial : await this.events.onSend({ values, changes });
      if (!faults) return;
      this.showFaults(faults);
    } catch (error) {
      fill(this.#message, failureNotice('That did not go through', failureOf(error)));
    } finally {
      this.element.ariaBusy = null;
    }
    this.focus();
  }
}

class Field {
  readonly key: string;
  /** The object that it is a part of, if any. */
  readonly section: string;
  readonly element = h('div', 'field');
  readonly #problem = h('small', { id: uniqueId(), class: 'bad' });
  readonly #choices = h('div', 'options');
  readonly #opened: string | undefined;
  #control: Control;

  constructor(
    private readonly argument: ArgumentInfo,
    initial: JsonArgument | undefined,
  ) {
    this.key = argument.key;
    this.section = titleOf(
      argument.path
        ?.slice(0, -1)
        .map(({ name }) => name)
        .join(' ') ?? '',
    );
    this.#control = this.#draw(initial);
    this.#opened = JSON.stringify(this.read());
  }

  get isChanged(): boolean {
    return JSON.stringify(this.read()) !== this.#opened;
  }

  read(): JsonArgument | undefined {
    return this.#control.read();
  }

  /** The server takes `words (value)` for one of the records that the words gave. */
  pick({ value }: OfferedChoice, index: number | undefined): void {
    const picked = [this.read() as string | string[]]
      .flat()
      .map((words, at) => (at === (index ?? 0) ? `${words} (${value})` : words));
    this.#control = this.#draw(index === undefined ? picked[0] : picked);
  }

  showProblem(problem: string | false, choices: Child): void {
    fill(this.#problem, problem && verbatim(problem));
    fill(this.#choices, choices);
    for (const input of Array.from(this.element.querySelectorAll('input, select, textarea')))
      input.ariaInvalid = problem ? 'true' : null;
  }

  #draw(initial: JsonArgument | undefined): Control {
    const { key, path, description, optional } = this.argument;
    const control = controlFor(this.argument, initial);
    const { element, hint = '' } = control;
    const labelled = (element.role === 'group' ? undefined : firstInput(element)) ?? element;
    labelled.id = uniqueId();
    const title = [
      labelOf(path?.at(-1)?.name ?? key, this.argument),
      optional && h('span', 'aside', ' (optional)'),
    ];
    const label = h('label', { id: uniqueId(), for: labelled.id }, title);
    const help = h('small', { id: uniqueId(), class: 'aside' }, `${description} ${hint}`);
    labelled.setAttribute('aria-labelledby', label.id);
    labelled.setAttribute('aria-describedby', `${this.#problem.id} ${help.id}`);
    fill(this.element, label, help, element, this.#problem, this.#choices);
    return control;
  }
}
