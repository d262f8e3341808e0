import { Thread } from '../ask/thread.js';
import { button, fill, form, h, type View } from '../dom.js';
import { noActions } from '../parts/notice.js';
import { catalog } from '../server/api.js';

const SUGGESTIONS = 4;

export class AskView implements View {
  readonly title = 'Ask';
  readonly element: HTMLElement;
  readonly thread: Thread;
  readonly #suggestions = h('div');
  readonly #input = h('textarea', {
    'aria-label': 'What should be done?',
    rows: '1',
    dir: 'auto',
    enterkeyhint: 'send',
    placeholder: 'Say it in your own words',
  });

  constructor(onChange: () => void) {
    this.thread = new Thread(onChange);
    const composer = form('composer', () => this.#send(), this.#input, h('button', 'primary', 'Send'));
    this.#input.addEventListener('keydown', (event) => {
      if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.#send();
    });
    const lead = h('p', 'lead', 'You see what was understood first. Nothing runs until you say so.');
    const welcome = h('div', 'welcome', h('h1', {}, 'What should be done?'), lead, this.#suggestions);
    this.element = h('section', 'narrow ask', welcome, this.thread.element, composer);
  }

  open(): void {
    this.#showSuggestions();
    this.thread.element.lastElementChild?.scrollIntoView({ block: 'nearest' });
    this.#input.focus({ preventScroll: true });
  }

  refresh(): Promise<void> {
    return this.thread.refresh();
  }

  #send(): void {
    const text = this.#input.value.trim();
    this.#input.focus({ preventScroll: true });
    if (text !== '' && this.thread.say(text)) this.#input.value = '';
  }

  #showSuggestions(): void {
    const actions = catalog.all();
    if (actions.length === 0) return fill(this.#suggestions, noActions());
    const examples = actions.flatMap(({ effect, examples }) =>
      effect === 'destructive' ? [] : examples.slice(0, 1),
    );
    // Neighbours in the catalog tend to be alike, so these are taken from all over it.
    const stride = Math.ceil(examples.length / SUGGESTIONS);
    const chips = examples
      .filter((_, index) => index % stride === 0)
      .map((example) =>
        button('chip', example, () => {
          this.#input.focus();
          this.thread.say(example);
        }),
      );
    const browse = h('a', { href: '#actions' }, 'See all that you can ask for');
    fill(
      this.#suggestions,
      h('div', 'suggestions', chips.length > 0 && h('span', 'aside', 'For example'), chips, browse),
    );
  }
}
