export type Child = Node | string | false | null | undefined | readonly Child[];
type Attributes = Readonly<Record<string, string | boolean | undefined>>;

/** Makes an element from a class name or attributes. Text only ever becomes a text node: nothing is parsed. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: string | Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  const named = typeof attributes === 'string' ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(named)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : value);
  }
  append(element, children);
  return element;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren();
  append(parent, children);
}

function append(parent: Element, children: readonly Child[]): void {
  for (const child of children) {
    if (typeof child === 'string' || child instanceof Node) parent.append(child);
    else if (child) append(parent, child);
  }
}

export function button(className: string, label: Child, onClick: () => unknown): HTMLButtonElement {
  const element = h('button', { type: 'button', class: className }, label);
  element.addEventListener('click', ({ detail: clicks }) => {
    // The second half of a double click lands on whatever the first has put in its place, which may be "Run".
    if (clicks < 2) onClick();
  });
  return element;
}

export function form(className: string, onSubmit: () => unknown, ...children: Child[]): HTMLFormElement {
  const element = h('form', className, children);
  element.addEventListener('click', (event) => {
    if (event.detail > 1 && event.target instanceof HTMLButtonElement) event.preventDefault();
  });
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    onSubmit();
  });
  return element;
}

let lastId = 0;

export function uniqueId(): string {
  return `id-${++lastId}`;
}

/** One region that is there from the start, since screen readers miss those that appear with their text. */
export const announcer = h('div', { class: 'off-screen', role: 'status' });

export function announce(text: string): void {
  announcer.textContent = text;
}

export interface View {
  readonly title: string;
  readonly element: HTMLElement;
  /** Called whenever it comes on show. */
  open(): void;
  /** Called at intervals while the page is in view, whichever view is on show. */
  refresh?(): Promise<unknown>;
}
