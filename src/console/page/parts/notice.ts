import { button, type Child, h } from '../dom.js';
import type { Failure } from '../server/connection.js';
import { verbatim } from '../text.js';
import { failureInWords } from './wording.js';

export type Tone = 'good' | 'caution' | 'bad' | 'plain';
export type Tag = readonly [tone: Tone, label: string];

export function tag([tone, label]: Tag): HTMLElement {
  return h('span', `tag ${tone}`, label);
}

export function notice(tone: Tone, title: string, ...details: Child[]): HTMLElement {
  return h(
    'div',
    { class: `notice ${tone}`, tabindex: '-1' },
    h('strong', {}, title),
    ' ',
    h('div', {}, details),
  );
}

export function busy(label: string): HTMLElement {
  return h('p', { class: 'busy', tabindex: '-1' }, label);
}

export function failureNotice(title: string, failure: Failure, retry?: () => unknown): HTMLElement {
  const details = [
    failureInWords(failure),
    forSupport(failure),
    retry && button('secondary', 'Try again', retry),
  ];
  const element = notice('bad', title, details);
  element.role = 'alert';
  return element;
}

/** The server's own words for a fault of its own name the place in its log. */
export function forSupport({ message, facts: { httpStatus = 0 } }: Failure): Child {
  return (
    httpStatus >= 500 &&
    h('details', 'aside', h('summary', {}, 'For whoever runs the server'), verbatim(message))
  );
}

export function emptyState(title: string, ...details: Child[]): HTMLElement {
  return h('div', 'empty', h('h2', {}, title), h('p', {}, details));
}

export function noActions(): HTMLElement {
  return emptyState(
    'No actions are open to you',
    'Whoever runs this server chooses which actions it offers, and to whom.',
  );
}
