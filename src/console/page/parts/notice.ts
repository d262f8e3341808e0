import { button, type Child, h } from '../dom.js';
import type { Failure } from '../server/connection.js';
import { verbatim } from '../text.js';

export type Tone = 'good' | 'caution' | 'bad' | 'plain';

export function notice(tone: Tone, title: string, ...details: Child[]): HTMLElement {
  return h(
    'div',
    { class: `notice ${tone}`, 'data-tone': tone, tabindex: '-1' },
    h('strong', {}, title),
    ' ',
    h('div', {}, details),
  );
}

export function failureNotice(title: string, { message }: Failure, retry?: () => unknown): HTMLElement {
  const element = notice('bad', title, verbatim(message), retry && button('secondary', 'Try again', retry));
  element.role = 'alert';
  return element;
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
