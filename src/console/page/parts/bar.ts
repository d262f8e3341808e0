import { type Child, h } from '../dom.js';
import type { Tone } from './notice.js';

export interface Bar {
  readonly label: Child;
  /** From 0 to 1. */
  readonly share: number;
  readonly figure: Child;
  readonly tone?: Tone;
  /** Shares at which a line crosses the bar. */
  readonly lines?: readonly number[];
}

/** The label and the figure say everything, so the drawing is hidden from screen readers. */
function bar({ label, share, figure, tone, lines = [] }: Bar): HTMLElement {
  return h(
    'li',
    'bar',
    h('span', 'bar-label', label),
    ' ',
    h('span', 'bar-figure', figure),
    h(
      'span',
      { class: 'track', 'aria-hidden': 'true' },
      share > 0 && sized(`fill ${tone ?? ''}`, share),
      lines.map((line) => sized('line', line)),
    ),
  );
}

export function barList(bars: readonly Bar[]): HTMLElement {
  return h('ul', 'bars', bars.map(bar));
}

/** The content security policy forbids a style attribute, but not the style object. */
export function sized(className: string, share: number): HTMLElement {
  const element = h('span', className);
  element.style.setProperty('--share', `${share * 100}%`);
  return element;
}
