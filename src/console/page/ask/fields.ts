/** A form field for each type of argument. The server parses and validates, as it does for a sentence. */
import { h, uniqueId } from '../dom.js';
import type { ArgumentInfo, JsonArgument } from '../server/shapes.js';
import { inOneLine, spelledOut, titleOf } from '../text.js';

export interface Field {
  readonly key: string;
  readonly element: HTMLElement;
  /** Undefined where it is left empty. */
  read(): JsonArgument | undefined;
  showProblem(problem: string | undefined): void;
}

interface Control {
  readonly element: HTMLElement;
  readonly read: () => JsonArgument | undefined;
  readonly hint?: string;
}

export function createField(argument: ArgumentInfo, initial: JsonArgument | undefined): Field {
  const { key, description, optional } = argument;
  const { element: control, read, hint = '' } = controlFor(argument, initial);
  control.id = uniqueId();
  const title = [titleOf(key), optional && h('span', 'aside', ' (optional)')];
  const label = h('label', { id: uniqueId(), for: control.id }, title);
  const help = h('small', { id: uniqueId(), class: 'aside' }, `${description} ${hint}`);
  const problem = h('small', { id: uniqueId(), class: 'bad' });
  control.setAttribute('aria-labelledby', label.id);
  control.setAttribute('aria-describedby', `${problem.id} ${help.id}`);
  return {
    key,
    element: h('div', 'field', label, help, control, problem),
    read,
    showProblem(text) {
      problem.textContent = text ?? '';
      control.ariaInvalid = text ? 'true' : null;
    },
  };
}

function controlFor({ type, values = [] }: ArgumentInfo, initial: JsonArgument | undefined): Control {
  const names = values.map(({ name }) => name);
  switch (type) {
    case 'boolean':
      return menu([true, false], initial, (value) => (value ? 'Yes' : 'No'));
    case 'enum':
      return menu(names, initial, spelledOut);
    case 'enum-set':
      return checkboxes(names, [initial].flat());
    case 'enum-list':
      return { ...textBox(initial), hint: `In order, with commas: ${names.map(spelledOut).join(', ')}.` };
    case 'date':
      return { ...textBox(initial), hint: 'As YYYY-MM-DD, or in words such as “tomorrow”.' };
    case 'money':
      return { ...textBox(initial, moneyInWords), hint: 'With its currency, such as “12.50 EUR”.' };
    case 'date-range':
      return {
        ...textBox(initial, periodInWords),
        hint: 'Such as “last week”, “1 March to 5 March” or “since Monday”.',
      };
    default:
      return textBox(initial);
  }
}

function moneyInWords(money: JsonArgument): string {
  const { amount, currency } = money as { amount: number; currency: string };
  return `${amount} ${currency}`;
}

function periodInWords(period: JsonArgument): string {
  const { from, to } = period as { from?: string; to?: string };
  return from && to ? `${from} to ${to}` : from ? `since ${from}` : `until ${to ?? ''}`;
}

function textBox(initial: JsonArgument | undefined, inWords?: (value: JsonArgument) => string): Control {
  const element = h('input', { type: 'text', dir: 'auto', autocomplete: 'off' });
  element.value = initial && inWords ? inWords(initial) : inOneLine(initial ?? '');
  const untouched = element.value;
  // An untouched value goes back as it came: as text, 1.234 would be a thousand times more in some locales.
  return { element, read: () => (element.value === untouched ? initial : element.value.trim() || undefined) };
}

function menu<Value extends string | boolean>(
  values: readonly Value[],
  initial: JsonArgument | undefined,
  labelOf: (value: Value) => string,
): Control {
  const options = values.map((value) => h('option', { selected: value === initial }, labelOf(value)));
  const element = h('select', {}, h('option', {}, 'Choose…'), options);
  return { element, read: () => values[element.selectedIndex - 1] };
}

function checkboxes(names: readonly string[], initial: readonly unknown[]): Control {
  const boxes = names.map((name) =>
    h('input', { type: 'checkbox', value: name, checked: initial.includes(name) }),
  );
  const labels = boxes.map((box) => h('label', {}, box, spelledOut(box.value)));
  const read = (): string[] | undefined => {
    const chosen = boxes.filter(({ checked }) => checked).map(({ value }) => value);
    return chosen.length > 0 ? chosen : undefined;
  };
  return { element: h('div', { class: 'checkboxes', role: 'group', tabindex: '-1' }, labels), read };
}
