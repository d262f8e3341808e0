/** An action's arguments, to fill in or correct. Sending it only holds the call, which is then shown. */
import { fill, form, h } from '../dom.js';
import { actionHeading } from '../parts/call-summary.js';
import { failureNotice } from '../parts/notice.js';
import { api } from '../server/api.js';
import { failureOf } from '../server/connection.js';
import { previews } from '../server/previews.js';
import type { ActionInfo, Held, JsonArguments, Rejected } from '../server/shapes.js';
import { createField } from './fields.js';
import { opensForm, refusalNotice } from './refusals.js';

export class CallForm {
  readonly element: HTMLFormElement;
  readonly #fields;
  readonly #message = h('div');

  constructor(
    private readonly action: ActionInfo,
    initial: JsonArguments,
    private readonly onAccepted: (result: Held | Rejected) => void,
  ) {
    const values = new Map(Object.entries(initial));
    this.#fields = action.arguments.map((argument) => createField(argument, values.get(argument.key)));
    this.element = form(
      'card call',
      () => this.#submit(),
      actionHeading(action.name),
      this.#message,
      this.#fields.map(({ element }) => element),
      h(
        'footer',
        'choices',
        h('button', 'primary', 'Continue'),
        h('span', 'aside', 'You see it before it runs.'),
      ),
    );
    // An answer that is still on its way is for values that are no longer these.
    this.element.addEventListener('input', () => previews.abandon());
  }

  showRefusal(refusal: Rejected): void {
    const { missing = [], problems = [] } = refusal;
    fill(this.#message, refusalNotice(refusal));
    for (const field of this.#fields) {
      const problem = problems
        .find(({ key }) => key === field.key)
        ?.message.replace(/^Parameter '.*?'/, 'This');
      field.showProblem(problem ?? (missing.includes(field.key) ? 'This is needed.' : undefined));
    }
  }

  /** Goes to the first field that needs attention or, failing that, to the top. */
  focus(): void {
    const find = (selector: string): HTMLElement | null => this.element.querySelector(selector);
    (find('[aria-invalid]') ?? find('.notice') ?? find('h2'))?.focus();
  }

  async #submit(): Promise<void> {
    const entries = this.#fields.flatMap((field) => {
      const value = field.read();
      return value === undefined ? [] : [[field.key, value] as const];
    });
    const request = api.hold({ action: this.action.name, arguments: Object.fromEntries(entries) });
    try {
      const answer = await previews.open(request.then((result) => ({ result })));
      if (!answer) return;
      const { result } = answer;
      if (result.status === 'REJECTED' && opensForm(result)) {
        this.showRefusal(result);
        this.focus();
      } else this.onAccepted(result);
    } catch (error) {
      fill(this.#message, failureNotice('That could not be checked', failureOf(error)));
    }
  }
}
