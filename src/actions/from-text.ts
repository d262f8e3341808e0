import type { Conventions, Parsed } from '../text/conventions';
import { parseDate } from '../text/dates';
import { parseNumber } from '../text/numbers';
import type { Parameter, Problem, Signature } from './signature';
import { problemWith } from './validate';

/** Values that are still to be validated, and the arguments that gave none. */
export interface Draft {
  readonly values: Readonly<Record<string, unknown>>;
  readonly problems: readonly Problem[];
}

const FLAGS = new Map(Object.entries({ true: true, yes: true, false: false, no: false }));

/** Reads what a person typed for one argument: a span of a sentence, a path segment, a form field. */
export function parseValue(parameter: Parameter, typed: string, conventions: Conventions): Parsed<unknown> {
  const text = typed.trim();
  switch (parameter.type) {
    case 'string':
      return { ok: true, value: text };
    case 'number':
    case 'integer':
      return parseNumber(text, conventions);
    case 'date':
      return parseDate(text, conventions);
    case 'boolean':
      return { ok: true, value: FLAGS.get(text.toLowerCase()) ?? text };
    case 'enum':
      return { ok: true, value: nameFor(parameter, text) };
    case 'enum-set':
    case 'enum-list': {
      const isOneName = parameter.constants.some(({ name }) => name === text);
      const names = isOneName ? [text] : text.split(',').filter((name) => name.trim() !== '');
      return { ok: true, value: names.map((name) => nameFor(parameter, name.trim())) };
    }
  }
}

/** Reads every value that is text, and passes the others on as they are. */
export function parseValues({ parameters }: Signature, given: object, conventions: Conventions): Draft {
  const problems: Problem[] = [];
  const values = Object.entries(given).flatMap(([key, value]: [string, unknown]): [string, unknown][] => {
    const parameter = parameters.find((candidate) => candidate.key === key);
    if (parameter && Array.isArray(value))
      return [
        [key, value.map((item: unknown) => (typeof item === 'string' ? nameFor(parameter, item) : item))],
      ];
    if (!parameter || typeof value !== 'string') return [[key, value]];
    const parsed = parseValue(parameter, value, conventions);
    if (!parsed.ok) problems.push(problemWith(key, parsed.problem));
    return parsed.ok ? [[key, parsed.value]] : [];
  });
  return { values: Object.fromEntries(values), problems };
}

/** Case is forgiven where only one constant is spelled that way. */
function nameFor({ constants }: Parameter, text: string): string {
  const [only, rival] = constants.filter(({ name }) => name.toLowerCase() === text.toLowerCase());
  return only && !rival ? only.name : text;
}
