import { fill, h } from '../dom.js';
import type { CallCard } from '../parts/call-card.js';
import { titleOf } from '../text/format.js';
import { verbatim } from '../text/verbatim.js';

const KEPT = 5;

/** Calls that were run from this page. One that is still running gets its outcome here. */
export class RecentCalls {
  readonly #rows = h('div', 'card rows');
  readonly element = h(
    'section',
    { class: 'recent', 'aria-label': 'Just now' },
    h('h2', {}, 'Just now'),
    this.#rows,
  );

  add({ call, element, status }: CallCard): void {
    const values = Object.values(call.arguments).flat().join(', ');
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
