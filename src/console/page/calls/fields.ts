/** The controls that argument types declare. The server parses and validates, as it does for a sentence. */
import { button, type Child, fill, h, uniqueId } from '../dom.js';
import { session } from '../server/api.js';
import type { ArgumentInfo, JsonArgument } from '../server/shapes.js';
import { spelledOut, titleOf } from '../text.js';
import { asNumber, type Column, columnsOf } from './json.js';
import { isObject } from './summary.js';

/** More constants than this are searched, not listed. */
const LISTED = 30;

type Value = JsonArgument | undefined;

export interface Control {
  readonly element: HTMLElement;
  /** Undefined where it is left empty. */
  readonly read: () => Value;
  readonly hint?: string;
}

export function controlFor(argument: ArgumentInfo, initial: Value): Control {
  const { control, itemControl = 'text', values = [], multiline, unit } = argument;
  const names = values.map(({ name }) => name);
  const item = (value: Value): Control => controlFor({ ...argument, control: itemControl }, value);
  switch (control) {
    case 'yes-no':
      return menu([true, false], initial, (value) => (value ? 'Yes' : 'No'));
    case 'menu':
      return names.length > LISTED ? searchBox(argument, initial) : menu(names, initial, spelledOut);
    case 'checkboxes':
      return names.length > LISTED ? list(item, initial) : checkboxes(names, [initial].flat());
    case 'list':
      return list(item, initial);
    case 'date':
      return { ...textBox(initial), hint: 'As YYYY-MM-DD, or in words such as “tomorrow”.' };
    case 'money':
      return money(initial, argument.currency);
    case 'period':
      return period(initial);
    case 'json':
      return json(columnsOf(argument.schema), initial);
    case 'text':
      return {
        ...textBox(initial, multiline ? 'lines' : undefined),
        hint: unit && `In ${unit}.`,
      };
  }
}

function textBox(
  initial: Value,
  area?: 'lines' | 'json',
): Control & { element: HTMLInputElement | HTMLTextAreaElement } {
  const element = area
    ? h('textarea', { class: area, rows: '4', dir: 'auto', spellcheck: String(area !== 'json') })
    : h('input', { type: 'text', dir: 'auto', autocomplete: 'off' });
  element.value = asText(initial);
  const untouched = element.value;
  return { element, read: () => (element.value === untouched ? initial : element.value.trim() || undefined) };
}

/** A number as the server will read it once it is edited: 1.234 is a thousand times more in some locales. */
function asText(value: Value): string {
  if (typeof value !== 'number') return typeof value === 'string' ? value : '';
  const format = { useGrouping: false, maximumFractionDigits: 20, numberingSystem: 'latn' };
  return value.toLocaleString(session.me.locale ?? 'en', format);
}

function menu<Choice extends string | boolean>(
  choices: readonly Choice[],
  initial: Value,
  labelOf: (choice: Choice) => string,
): Control {
  const options = choices.map((choice) => h('option', { selected: choice === initial }, labelOf(choice)));
  const element = h('select', {}, h('option', {}, 'Choose…'), options);
  return { element, read: () => choices[element.selectedIndex - 1] };
}

/** The page holds only the first matches, so it stays quick with ten thousand. */
function searchBox({ values = [] }: ArgumentInfo, initial: Value): Control {
  const { element: input, read } = textBox(initial);
  const matches = h('datalist', { id: uniqueId() });
  const search = (): void => {
    const typed = input.value.trim().toLowerCase();
    const found = values
      .map(({ name, description = '', synonyms }) => ({
        name,
        about: [description, ...synonyms].join(' ').trim(),
      }))
      .filter(({ name, about }) => `${name} ${about}`.toLowerCase().includes(typed))
      .sort((a, b) => a.name.length - b.name.length);
    fill(
      matches,
      found.slice(0, LISTED).map(({ name, about }) => h('option', { value: name }, about)),
    );
  };
  input.setAttribute('list', matches.id);
  input.addEventListener('input', search);
  search();
  return {
    element: h('div', {}, input, matches),
    read,
    hint: `Type to search ${values.length.toLocaleString()} choices.`,
  };
}

function checkboxes(names: readonly string[], initial: readonly unknown[]): Control {
  const boxes = names.map((name) =>
    h('input', { type: 'checkbox', value: name, checked: initial.includes(name) }),
  );
  const labels = boxes.map((box) => h('label', {}, box, spelledOut(box.value)));
  const read = (): Value => unlessEmpty(boxes.filter(({ checked }) => checked).map(({ value }) => value));
  return { element: group('checkboxes', labels), read };
}

function money(initial: Value, usual = ''): Control {
  const given = isObject(initial) ? initial : {};
  const [amount, currency] = [textBox(given.amount), textBox(given.currency ?? usual)];
  amount.element.inputMode = 'decimal';
  const read = (): Value => {
    const [figure, code] = [amount.read(), asText(currency.read())];
    if (typeof figure === 'number' && code === given.currency) return initial;
    return figure === undefined
      ? undefined
      : `${asText(figure)} ${code.length === 3 ? code.toUpperCase() : code}`;
  };
  return {
    element: group('pair money', part('Amount', amount.element), part('Currency', currency.element)),
    read,
  };
}

function period(initial: Value): Control {
  const given = isObject(initial) ? initial : {};
  const dayBox = (day: Value): HTMLInputElement => h('input', { type: 'date', value: asText(day) });
  const [from, to] = [dayBox(given.from), dayBox(given.to)];
  const read = (): Value =>
    from.value || to.value ? { from: from.value || null, to: to.value || null } : undefined;
  return {
    element: group('pair', part('From', from), part('To', to)),
    read,
    hint: 'Both days count. Either may stay open.',
  };
}

function json(columns: readonly Column[] | undefined, initial: Value): Control {
  if (columns) return list((item) => record(columns, item), initial);
  const text = initial === undefined ? initial : JSON.stringify(initial, undefined, 2);
  return { ...textBox(text, 'json'), hint: 'As JSON.' };
}

function record(columns: readonly Column[], initial: Value): Control {
  const given = isObject(initial) ? initial : {};
  const cells = columns.map((column) => ({ ...column, ...controlFor(column, given[column.key]) }));
  const read = (): Value => {
    const typed = cells.map(({ key, isNumber, read: readCell }) => {
      const value = readCell();
      return [key, isNumber && value !== undefined ? asNumber(value) : value] as const;
    });
    // Members that the schema does not name have no column, and stay as they were.
    const members = [...new Map([...Object.entries(given), ...typed])].flatMap(([key, value]) =>
      value === undefined ? [] : [[key, value] as const],
    );
    return members.length > 0 ? Object.fromEntries(members) : undefined;
  };
  const parts = cells.map(({ key, element }) => part(titleOf(key), element));
  return { element: group('pair', parts), read };
}

/** A row for each item, so that no comma has to be guessed at. */
function list(item: (value: Value) => Control, initial: Value): Control {
  const rows = h('ol');
  const controls = new WeakMap<Element, Control>();
  const { hint } = item(undefined);
  const addRow = (value?: JsonArgument, after = rows.lastElementChild): HTMLElement => {
    const control = item(value);
    const remove = button('quiet', 'Remove', () => {
      row.remove();
      more.focus();
    });
    const row = h('li', {}, control.element, remove);
    const isOneLine = control.element.role !== 'group' && !row.querySelector('textarea');
    if (control.element.role !== 'group') firstInput(row)?.setAttribute('aria-label', 'Item');
    // A column from a spreadsheet is many items, which a text box would run together.
    row.addEventListener('paste', (event) => {
      const pasted =
        event.clipboardData
          ?.getData('text')
          .split(/[\r\n\t]+/)
          .filter((line) => line.trim()) ?? [];
      if (pasted.length < 2 || !isOneLine) return;
      event.preventDefault();
      firstInput(pasted.reduce<HTMLElement>((last, line) => addRow(line.trim(), last), row))?.focus();
      if (control.read() === undefined) row.remove();
    });
    controls.set(row, control);
    rows.insertBefore(row, after?.nextSibling ?? null);
    return row;
  };
  const more = button('secondary', 'Add another', () => firstInput(addRow())?.focus());
  for (const value of [initial ?? []].flat()) addRow(value);
  if (rows.children.length === 0) addRow();
  const read = (): Value =>
    unlessEmpty(Array.from(rows.children).flatMap((row) => controls.get(row)?.read() ?? []));
  return { element: group('items', rows, more), read, hint };
}

export function firstInput(within: Element): HTMLElement | null {
  return within.querySelector('input, select, textarea');
}

function group(className: string, ...children: Child[]): HTMLElement {
  return h('div', { class: className, role: 'group' }, children);
}

function part(label: string, input: HTMLElement): HTMLElement {
  return h('label', 'aside', label, input);
}

function unlessEmpty(items: JsonArgument[]): Value {
  return items.length > 0 ? items : undefined;
}
