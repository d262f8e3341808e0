/** What an action returned: a record as a list, records as a table, anything deeper as JSON. */
import { type Child, h } from '../dom.js';
import type { Step } from '../server/shapes.js';
import { counted, inLines, joined, moment, titleOf, verbatim } from '../text.js';

const MAX_ROWS = 500;
const MAX_COLUMNS = 50;

type Row = Readonly<Record<string, unknown>>;

export function returnedValue({ result, resultError }: Pick<Step, 'result' | 'resultError'>): Child {
  if (resultError) return h('p', 'aside', 'What it returned cannot be shown.');
  if (result === undefined || result === null) return undefined;
  return h('section', { class: 'returned', 'aria-label': 'Result' }, layOut(result));
}

function layOut(value: unknown): Child {
  if (Array.isArray(value) && value.length > 0 && value.every(isRow)) return table(value);
  if (!isRow(value)) return h('p', {}, cell(value));
  const rows = Object.entries(value).map(([key, field]) =>
    h('div', {}, h('dt', {}, verbatim(titleOf(key))), h('dd', {}, cell(field))),
  );
  return h('dl', {}, rows);
}

function table(rows: readonly Row[]): Child {
  const shown = rows.slice(0, MAX_ROWS);
  const keys = [...new Set(shown.flatMap(Object.keys))];
  if (keys.length > MAX_COLUMNS) return h('p', {}, cell(rows));
  const head = keys.map((key) => h('th', { scope: 'col' }, verbatim(titleOf(key))));
  const cellsOf = (row: Row): Child =>
    keys.map((key) => h('td', {}, Object.hasOwn(row, key) && cell(row[key])));
  const body = shown.map((row) => h('tr', {}, cellsOf(row)));
  return [
    h(
      'div',
      { class: 'scrolls', tabindex: '0', role: 'group', 'aria-label': 'Returned rows' },
      h('table', {}, h('thead', {}, h('tr', {}, head)), h('tbody', {}, body)),
    ),
    rows.length > MAX_ROWS &&
      h(
        'details',
        {},
        h('summary', {}, `${counted(rows.length - MAX_ROWS, 'more row')}, as JSON`),
        cell(rows.slice(MAX_ROWS)),
      ),
  ];
}

function cell(value: unknown): Child {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (typeof value === 'string') return isInstant(value) ? timeOf(value) : inLines(value);
  if (value === null || (Array.isArray(value) && value.length === 0)) return h('span', 'aside', 'None');
  if (Array.isArray(value) && value.every((item) => typeof item !== 'object'))
    return joined(value.map(cell), ', ');
  return typeof value === 'object' ? h('code', {}, verbatim(JSON.stringify(value))) : JSON.stringify(value);
}

/** What JSON makes of a `Date`. */
function isInstant(text: string): boolean {
  return new Date(text).toJSON() === text;
}

function timeOf(iso: string): HTMLElement {
  return h('time', { datetime: iso, title: iso }, moment(Date.parse(iso)));
}

function isRow(value: unknown): value is Row {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
