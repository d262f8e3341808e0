import { actionTags, labelOf } from '../calls/summary.js';
import { announce, button, type Child, fill, h, type View } from '../dom.js';
import { emptyState, failureNotice, noActions } from '../parts/notice.js';
import { catalog } from '../server/api.js';
import { failureOf } from '../server/connection.js';
import type { ActionInfo, ArgumentInfo } from '../server/shapes.js';
import { counted, spelledOut, titleOf } from '../text.js';

const PAGE_SIZE = 50;
const NAMED_VALUES = 12;

export interface ActionsEvents {
  readonly onExample: (sentence: string) => void;
  readonly onFillIn: (action: ActionInfo) => void;
}

export class ActionsView implements View {
  readonly title = 'Actions';
  readonly #search = h('input', { type: 'search', 'aria-label': 'Search actions', placeholder: 'Search' });
  readonly #count = h('span', 'aside');
  readonly #status = h('div');
  readonly #results = h('div', 'stack');
  readonly element = h(
    'section',
    'narrow',
    h('h1', { tabindex: '-1' }, 'Actions'),
    h('p', 'lead', 'Everything that you can ask for.'),
    h('div', 'search', this.#search, this.#count),
    this.#status,
    this.#results,
  );
  #drawn = '';

  constructor(private readonly events: ActionsEvents) {
    this.#search.addEventListener('input', () => {
      this.#draw();
      announce(this.#count.textContent);
    });
  }

  open(): void {
    fill(this.#status);
    this.#draw();
    catalog.refresh().then(
      // Drawing again would close whatever the person has opened meanwhile.
      () => JSON.stringify(catalog.all()) === this.#drawn || this.#draw(),
      (error: unknown) => fill(this.#status, failureNotice('This list may be out of date', failureOf(error))),
    );
  }

  #draw(): void {
    const all = catalog.all();
    const words = folded(this.#search.value).split(/\s+/).map(stemOf);
    const found = all.filter((action) => {
      const text = searchText(action);
      return words.every((word) => text.includes(word));
    });
    this.#drawn = JSON.stringify(all);
    this.#count.textContent = `${found.length < all.length ? `${found.length} of ` : ''}${counted(all.length, 'action')}`;
    if (all.length === 0) return fill(this.#results, noActions());
    if (found.length === 0) return fill(this.#results, emptyState('No action matches', 'Try fewer words.'));

    const rows = h('div', 'card rows');
    const addPage = (): HTMLElement | undefined => {
      const from = rows.children.length;
      const page = found.slice(from, from + PAGE_SIZE).map((action) => this.#row(action));
      rows.append(...page);
      more.hidden = rows.children.length === found.length;
      return page[0];
    };
    const more = button('secondary', 'Show more', () => addPage()?.querySelector('summary')?.focus());
    addPage();
    fill(this.#results, rows, more);
  }

  #row(action: ActionInfo): HTMLElement {
    const { name, description, examples } = action;
    const { onExample, onFillIn } = this.events;
    const chips = examples.map((example) => button('chip', example, () => onExample(example)));
    return h(
      'details',
      {},
      h('summary', {}, h('strong', {}, titleOf(name)), actionTags(action), h('p', {}, description)),
      h(
        'div',
        'row-body',
        action.arguments.length > 0 && h('dl', {}, action.arguments.map(describeArgument)),
        chips.length > 0 && h('div', 'suggestions', h('span', 'aside', 'For example'), chips),
        h(
          'div',
          {},
          button('secondary', 'Fill in a form', () => onFillIn(action)),
        ),
      ),
    );
  }
}

function describeArgument(argument: ArgumentInfo): Child {
  const { key, description, optional, itemControl, values = [] } = argument;
  const names = values.slice(0, NAMED_VALUES).map(({ name }) => spelledOut(name));
  const others = values.length > names.length ? ` and ${values.length - names.length} more` : '';
  const facts = [
    optional && 'Optional. ',
    names.length > 0
      ? `${itemControl ? 'Any' : 'One'} of ${names.join(', ')}${others}.`
      : itemControl && 'One or several.',
  ];
  return h(
    'div',
    {},
    h('dt', {}, labelOf(key, argument)),
    h('dd', {}, description, h('small', 'aside', facts)),
  );
}

const searchTexts = new WeakMap<ActionInfo, string>();

/** Everything that is declared about an action, down to its constants' synonyms. */
function searchText(action: ActionInfo): string {
  const known = searchTexts.get(action);
  if (known !== undefined) return known;
  const { name, description, examples } = action;
  const ofArguments = action.arguments.flatMap(({ key, description: about, values = [] }) => [
    titleOf(key),
    about,
    ...values.flatMap((constant) => [constant.name, constant.description ?? '', ...constant.synonyms]),
  ]);
  const text = folded([name, titleOf(name), description, ...examples, ...ofArguments].join(' '));
  searchTexts.set(action, text);
  return text;
}

/** So that "tickets" finds "ticket", and "deleting" finds "delete". */
function stemOf(word: string): string {
  return word.replace(/(?<=.{3})(?:ies|e?s|ing|ed|y)$/, '');
}

function folded(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
}
