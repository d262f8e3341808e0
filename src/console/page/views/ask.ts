import { RequestPanel } from '../ask/request-panel.js';
import { announce, button, fill, form, h, type View } from '../dom.js';
import type { CallCard } from '../parts/call-card.js';
import { failureNotice, noActions } from '../parts/notice.js';
import { api, catalog } from '../server/api.js';
import { failureOf } from '../server/connection.js';
import { previews } from '../server/previews.js';
import type { ActionInfo, Proposal } from '../server/shapes.js';
import { inOneLine, titleOf, verbatim } from '../text.js';

const SUGGESTIONS = 4;

export class AskView implements View {
  readonly title = 'Ask';
  readonly #input = h('input', {
    id: 'sentence',
    type: 'text',
    dir: 'auto',
    autocomplete: 'off',
    enterkeyhint: 'go',
    placeholder: 'Say it in your own words',
  });
  readonly #stage = h('div', 'stage');
  readonly #recent = new RecentCalls();
  readonly element = h(
    'section',
    {},
    h('h1', {}, h('label', { for: this.#input.id }, 'What should be done?')),
    h('p', 'lead', 'You see what was understood first. Nothing runs until you say so.'),
    form('composer', () => this.#read(), this.#input, h('button', 'primary', 'Preview')),
    this.#stage,
    this.#recent.element,
  );
  #request: RequestPanel | undefined;

  constructor(private readonly onHandedOver: () => void) {
    this.#input.addEventListener('input', () => this.#onEdit());
    addEventListener('pagehide', () => this.#withdraw());
  }

  open(): void {
    if (!this.#request) this.#showSuggestions();
    this.#input.focus();
  }

  /** Forgets everything but the sentence, since the next token may be another person's. */
  reset(): void {
    this.#clear();
    this.#recent.clear();
  }

  preview(sentence: string): void {
    this.#input.value = sentence;
    this.#input.focus();
    void this.#read();
  }

  fillIn(action: ActionInfo): void {
    this.#input.value = '';
    this.#clear();
    this.#begin().showForm(action);
  }

  async #read(): Promise<void> {
    const input = this.#input.value;
    if (input.trim() === '') return this.#input.focus();
    this.#clear();
    fill(this.#stage, h('p', 'busy', 'Reading…'));
    announce('Reading…');
    try {
      const proposal = await previews.open(api.propose(input).then(withFreshCatalog));
      if (proposal) this.#begin().showProposal(input, proposal);
    } catch (error) {
      const retry = (): void => this.preview(input);
      fill(this.#stage, failureNotice('That could not be read', failureOf(error), retry));
    }
  }

  #onEdit(): void {
    this.#withdraw();
    if (this.#request && this.#input.value !== '') return;
    this.#clear();
    this.#showSuggestions();
  }

  #withdraw(): void {
    previews.abandon();
    this.#request?.makeStale();
  }

  #begin(): RequestPanel {
    this.#request = new RequestPanel({
      onHandedOver: this.onHandedOver,
      onDisplaced: (card) => this.#recent.add(card),
    });
    fill(this.#stage, this.#request.element);
    return this.#request;
  }

  #clear(): void {
    previews.abandon();
    this.#request?.leave();
    this.#request = undefined;
    fill(this.#stage);
  }

  #showSuggestions(): void {
    const actions = catalog.all();
    if (actions.length === 0) return fill(this.#stage, noActions());
    const examples = actions.flatMap(({ effect, examples }) =>
      effect === 'destructive' ? [] : examples.slice(0, 1),
    );
    // Neighbours in the catalog tend to be alike, so these are taken from all over it.
    const stride = Math.ceil(examples.length / SUGGESTIONS);
    const chips = examples
      .filter((_, index) => index % stride === 0)
      .map((example) => button('chip', example, () => this.preview(example)));
    const browse = h('a', { href: '#actions' }, 'See all that you can ask for');
    fill(
      this.#stage,
      h('div', 'suggestions', chips.length > 0 && h('span', 'aside', 'For example'), chips, browse),
    );
  }
}

/** Choices may live in a database, and actions come and go with a deployment. The old list will do if this fails. */
async function withFreshCatalog(proposal: Proposal): Promise<Proposal> {
  const { decision, action } = proposal.interpretation;
  if (decision === 'REJECT' || !catalog.find(action)) await catalog.refresh().catch(failureOf);
  return proposal;
}

const KEPT = 5;

/** Calls that were run from this page. One that is still running gets its outcome here. */
class RecentCalls {
  readonly #rows = h('div', 'card rows');
  readonly element = h(
    'section',
    { class: 'recent', 'aria-label': 'Just now' },
    h('h2', {}, 'Just now'),
    this.#rows,
  );

  add({ call, element, status }: CallCard): void {
    const values = inOneLine(Object.values(call.arguments));
    const summary = h(
      'summary',
      {},
      h('strong', {}, titleOf(call.action)),
      h('span', 'aside', verbatim(values)),
      status,
    );
    this.#rows.prepend(h('details', {}, summary, element));
    this.#rows.children[KEPT]?.remove();
  }

  clear(): void {
    fill(this.#rows);
  }
}
