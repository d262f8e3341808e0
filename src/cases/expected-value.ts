import type { JsonArgument, Parameter } from '../actions/signature';
import { typeOf } from '../actions/types';
import { parseValue } from '../actions/values';
import type { Conventions, Parsed } from '../text/conventions';
import { parseDate, toDate } from '../text/dates';
import { parseNumber } from '../text/numbers';
import { CaseProblem, parseJson } from './case';

/** Spreadsheets save a boolean in their own language. */
const TRUE = /^(true|yes|y|1|wahr|vrai|verdadero|verdadeiro|vero|waar)$/i;
const FALSE = /^(false|no|n|0|falsch|faux|falso|onwaar)$/i;
/** What a column of times adds to a day. */
const MIDNIGHT = / 0?0:00(?::00)?$/;
/** `Feb-27`, as Excel saves a month. */
const MONTH_AND_YEAR = /^(\p{L}{3})-(\d\d)$/u;

/** A label, from JSON or from a cell, in the form that an interpretation gives the argument. */
export function expectedValue(label: unknown, parameter: Parameter, conventions: Conventions): JsonArgument {
  const refuse = (problem: string): never => {
    throw new CaseProblem(`The ${parameter.key} ${JSON.stringify(label)} ${problem}.`);
  };
  const unwrap = <T>(parsed: Parsed<T>): T => (parsed.ok ? parsed.value : refuse(parsed.problem));
  const textOf = (value: unknown): string =>
    ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : refuse('is not a single value');
  const constantOf = (value: unknown): string => {
    const { constants } = parameter;
    const text = textOf(value).trim();
    // A `values` function has not been asked yet.
    if (constants.length === 0) return text;
    const constant =
      constants.find(({ name }) => name === text) ??
      constants.find(({ name }) => name.toLowerCase() === text.toLowerCase());
    return constant?.name ?? refuse(`is not among ${constants.map(({ name }) => name).join(', ')}`);
  };

  if (parameter.many) {
    const items =
      typeof label === 'string' && !/^\[|[;|\n]/.test(label)
        ? unwrap(itemsIn(label, parameter, conventions))
        : (listOf(label, /[;|\n]/) ?? [label]);
    return items.map((item) => expectedValue(item, { ...parameter, many: false }, conventions));
  }
  switch (parameter.type) {
    case 'string':
      return textOf(label);
    case 'number':
    case 'integer': {
      const value = typeof label === 'number' ? label : unwrap(numberIn(textOf(label), conventions));
      return parameter.type === 'number' || Number.isInteger(value) ? value : refuse('is not a whole number');
    }
    case 'boolean':
      return TRUE.test(textOf(label)) || (FALSE.test(textOf(label)) ? false : refuse('is not true or false'));
    case 'date': {
      const text = textOf(label).replace(MIDNIGHT, '');
      return toDate(text, conventions.timeZone) ? text : unwrap(parseDate(text, conventions));
    }
    case 'money':
    case 'date-range': {
      const value =
        typeof label === 'object' ? label : unwrap(cellValue(textOf(label), parameter, conventions));
      return unwrap(
        typeOf(parameter).check(value, parameter, { ...conventions, maxArgumentLength: Infinity }),
      ) as JsonArgument;
    }
    case 'json':
      return refuse('is for an argument that no sentence can state');
    case 'enum':
      return constantOf(label);
    case 'enum-set':
    case 'enum-list':
      return (listOf(label) ?? refuse('is not a list')).map(constantOf);
  }
}

/** With nothing but commas between them, items are told apart as on the command line. */
function itemsIn(cell: string, parameter: Parameter, conventions: Conventions): Parsed<unknown[]> {
  const isOneDate = parameter.type === 'date' && parseDate(cell, conventions).ok;
  return isOneDate || !/[,"]/.test(cell)
    ? { ok: true, value: [cell] }
    : (parseValue(parameter, cell, conventions) as Parsed<unknown[]>);
}

function cellValue(cell: string, parameter: Parameter, conventions: Conventions): Parsed<unknown> {
  const text = cell.replace(MONTH_AND_YEAR, '$1 20$2');
  const parsed = parseValue(parameter, text, conventions);
  return parsed.ok || parameter.type !== 'money'
    ? parsed
    : parseValue(parameter, text, { ...conventions, locale: 'fr' });
}

function numberIn(cell: string, conventions: Conventions): Parsed<number> {
  const parsed = parseNumber(cell, conventions);
  // In a sentence `12,5` and `1 250` may each be two numbers, but a cell holds one, as French would write it.
  return parsed.ok ? parsed : parseNumber(cell, { ...conventions, locale: 'fr' });
}

/** An array, or text that holds a JSON array or names between commas, semicolons or bars. */
export function listOf(label: unknown, separator = /[,;|\n]/): unknown[] | undefined {
  if (typeof label !== 'string') return Array.isArray(label) ? label : undefined;
  if (label.startsWith('[')) return listOf(parseJson(label, label));
  return label.split(separator).flatMap((name) => name.trim() || []);
}
