/** A label says what a value is. To learn from it, an engine has to know which words state it. */
import type { MarkedValue } from '../actions/examples';
import type { JsonArgument, JsonArguments, Parameter, Signature } from '../actions/signature';
import { takesSpan, typeOf } from '../actions/types';
import { parseValue } from '../actions/values';
import { CaseProblem, ownValue } from '../cases/case';
import { constantMentions } from '../engines/spelt-constants';
import type { Conventions } from '../text/conventions';
import { overlaps, type Span, spanOf } from '../text/span';

const DAY_MS = 24 * 60 * 60 * 1000;
/** From the days this near to its date, `Friday` or `tomorrow` can be told from another date in the sentence. */
const NEARBY_DAYS = Array.from({ length: 29 }, (_, index) => index - 14);
const A_LONG_TIME_MS = 400 * DAY_MS;

export interface Labelled {
  readonly input: string;
  readonly arguments: JsonArguments;
  /** The labels as they were written, by key. A date's may be the sentence's own words. */
  readonly written?: Readonly<Record<string, unknown>>;
  /** The labels' dates count from the conventions' `now`. Otherwise nobody knows on which day they were written. */
  readonly countsFromNow?: boolean;
}

/** Throws a `CaseProblem` for a value that the sentence does not state. */
export function markValues(
  labelled: Labelled,
  { parameters }: Signature,
  conventions: Conventions,
): MarkedValue[] {
  const items = parameters.flatMap((parameter) => {
    const written = [ownValue(labelled.written ?? {}, parameter.key)].flat();
    return [ownValue(labelled.arguments, parameter.key) ?? []].flat().map((label: JsonArgument, index) => ({
      parameter,
      label,
      places: placesOf(label, written[index], parameter, labelled, conventions),
    }));
  });

  // Those with the least choice go first, so that `Ann` is not looked for in `Ann Arbor`.
  const freedom = ({ parameter, places }: (typeof items)[number]): number =>
    takesSpan(parameter) ? places.length : Number.MAX_SAFE_INTEGER;
  const spans = new Map<object, Span>();
  for (const item of items.toSorted((a, b) => freedom(a) - freedom(b))) {
    const { parameter, label, places } = item;
    const free = places.filter((place) => ![...spans.values()].some((taken) => overlaps(taken, place)));
    const problem = problemWith(parameter, label, places, free);
    if (problem) throw new CaseProblem(`The ${parameter.key} ${JSON.stringify(label)} ${problem}.`);
    if (free[0]) spans.set(item, free[0]);
  }
  return items.map((item) => ({
    key: item.parameter.key,
    ...(!takesSpan(item.parameter) && { choice: item.label as string | boolean }),
    ...(spans.has(item) && { span: spans.get(item) }),
  }));
}

function problemWith(
  parameter: Parameter,
  label: JsonArgument,
  places: Span[],
  free: Span[],
): string | undefined {
  if (!takesSpan(parameter)) return undefined;
  if (places.length === 0) {
    return parameter.type === 'string'
      ? 'is not in the input, letter for letter'
      : 'is not stated in the input. Check the label and typesafe.locale';
  }
  if (free.length === 0) return "stands only in another value's words";
  const texts = [...new Set(free.map(({ text }) => JSON.stringify(text)))];
  return dayIn(label) !== undefined && texts.length > 1
    ? `could be ${texts.join(' or ')}. Write those words in its place`
    : undefined;
}

function placesOf(
  label: JsonArgument,
  written: unknown,
  parameter: Parameter,
  { input, countsFromNow }: Labelled,
  conventions: Conventions,
): Span[] {
  const { find } = typeOf(parameter);
  if (find) {
    const one = { ...parameter, many: false };
    const mentions = find(input, conventions).map((span) =>
      parameter.many ? span : (typeOf(one).widen?.(span, input, one, conventions) ?? span),
    );
    const isWords = dayIn(label) !== undefined && typeof written === 'string';
    const quoted = isWords ? mentions.filter(({ text }) => text.includes(written)) : [];
    return quoted.length > 0
      ? quoted
      : mentionsOf(label, countsFromNow ? undefined : dayIn(label), mentions, one, conventions);
  }
  if (typeof label !== 'string') return [];
  if (takesSpan(parameter)) return occurrencesOf(label, input);
  const constant = parameter.constants.find(({ name }) => name === label) ?? { name: label, synonyms: [] };
  return constantMentions([constant], input).map(({ span }) => span);
}

/** Whole words come first, and `7` is not the `007` of the input. */
function occurrencesOf(text: string, input: string): Span[] {
  const found: Span[] = [];
  for (let at = text.trim() ? input.indexOf(text) : -1; at >= 0; at = input.indexOf(text, at + 1))
    found.push(spanOf(input, at, at + text.length));
  const cuts = (pair: RegExp, { start, end }: Span): boolean =>
    [start, end].some((offset) => offset > 0 && pair.test(input.slice(offset - 1, offset + 1)));
  const whole = found.filter((span) => !cuts(/[\p{L}\p{N}]{2}/u, span));
  return whole.length > 0 ? whole : found.filter((span) => !cuts(/\p{Nd}{2}/u, span));
}

/** With a `day`, the sentence is read as of the days around it, since its label does not say when `tomorrow` was. */
function mentionsOf(
  label: JsonArgument,
  day: number | undefined,
  mentions: Span[],
  parameter: Parameter,
  conventions: Conventions,
): Span[] {
  const normal = (value: unknown): string | undefined => {
    const checked = typeOf(parameter).check(value, parameter, {
      ...conventions,
      maxArgumentLength: Infinity,
    });
    return checked.ok ? JSON.stringify(checked.value) : undefined;
  };
  const valueOn = ({ text }: Span, time: number): string | undefined => {
    const parsed = parseValue(parameter, text, { ...conventions, now: new Date(time) });
    return parsed.ok ? (normal(parsed.value) ?? JSON.stringify(parsed.value)) : undefined;
  };
  const [meant, now] = [normal(label) ?? JSON.stringify(label), conventions.now.getTime()];
  const times = [now, ...NEARBY_DAYS.flatMap((days) => (day === undefined ? [] : day + days * DAY_MS))];
  const fitting = mentions.filter((mention) => times.some((time) => valueOn(mention, time) === meant));
  if (fitting.length > 0 || day === undefined) return fitting;
  return mentions.filter((mention) => valueOn(mention, now) !== valueOn(mention, now + A_LONG_TIME_MS));
}

/** Noon on the first day that a date or a period names. */
function dayIn(label: JsonArgument): number | undefined {
  const [day] = /\d{4}-\d\d-\d\d/.exec(JSON.stringify(label)) ?? [];
  return day === undefined ? undefined : Date.parse(`${day}T12:00Z`);
}
