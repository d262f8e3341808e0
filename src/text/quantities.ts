/** Numbers with their units: `2h`, `an hour and a half`, `€12.50`. */
import { type Conventions, localeHabits, type Parsed } from './conventions';
import { findNumbers, parseNumber } from './numbers';
import { type Span, spanOf, widened } from './span';
import { currencyUnit, isCurrencyCode, type Unit, unitAfterNumber, unitBeforeNumber } from './units';

export interface Money {
  /** In the main unit: 80p is 0.8. */
  readonly amount: number;
  /** An ISO 4217 code. */
  readonly currency: string;
}

/** One number of a quantity, and the units that its spelling may mean. None where it stands bare. */
interface Term {
  readonly number: string;
  readonly units: readonly Unit[];
}

const MAX_QUANTITY_LENGTH = 256;
/** More decimals than this come from a division that does not end. */
const MAX_DECIMALS = 9;

const IDIOMS: readonly (readonly [RegExp, string])[] = [
  [/^(?:half an?|a half)[ -](?=hour|day|minute|year)/i, '0.5 '],
  [/^(?:a )?quarter (?:of an )?(?=hour)/i, '0.25 '],
  [/^three[ -]quarters of an (?=hour)/i, '0.75 '],
  [/^an? (?=second|minute|hour|day|week|fortnight|month|year)/i, '1 '],
  [/(\p{L}+) and a half$/iu, '$1 0.5 $1'],
  [/(\p{L}+) and a quarter$/iu, '$1 0.25 $1'],
  [/(?<=\d ?(?:h|hrs?|hours?)) ?([0-5]\d)$/i, ' $1 min'],
  [/^([-−])(\D{1,3})(?=\d)/, '$2$1'],
];

/** The whole of the number that a span is part of, with its unit or currency. */
export function quantityAt(input: string, span: Span, conventions: Conventions): Span {
  const { text, start, end } = widened(input, span, findNumbers(input, conventions));
  const before = /^[-−]?[\d.]/.test(text) ? unitBeforeNumber(input.slice(0, start)) : undefined;
  const hasUnit = termsOf(text).at(-1)?.units.length && !/\d$/.test(text);
  const after = hasUnit ? undefined : unitAfterNumber(input.slice(end));
  return spanOf(input, start - (before?.text.length ?? 0), end + (after?.text.length ?? 0));
}

/** The units that a quantity may be in, by its first term. None for a bare number. */
export function unitsOfQuantity(text: string): readonly Unit[] {
  return termsOf(text)[0]?.units ?? [];
}

/** Reads the whole text as a number of this unit. A bare number is taken to be in it already. */
export function parseQuantity(text: string, unit: Unit, conventions: Conventions): Parsed<number> {
  const terms = termsOf(text);
  if (terms.every(({ units }) => units.length === 0)) {
    const isNamed = text.toLowerCase().endsWith(` ${unit.name.toLowerCase()}`);
    return parseNumber(isNamed ? text.slice(0, -unit.name.length) : text, conventions);
  }
  const inexact = {
    ok: false,
    problem: `counts ${unit.name}, and what was stated does not convert to that exactly`,
  } as const;
  let total = 0;
  let sign = 1;
  for (const [index, { number, units }] of terms.entries()) {
    const stated = units.find(({ family }) => family === unit.family);
    const amount = parseNumber(number, conventions);
    if (!amount.ok) return amount;
    if (!stated) return inexact;
    if (terms.length === 1 && stated.size === unit.size) return amount;
    if (index === 0 && amount.value < 0) sign = -1;
    total += (Math.abs(amount.value) * stated.size) / unit.size;
  }
  // Fifteen digits drop the error of binary fractions, as in 1.1 × 60.
  const value = Number(total.toPrecision(15));
  const isExact = value < 1e15 && Number(value.toFixed(MAX_DECIMALS)) === value;
  return isExact ? { ok: true, value: sign * value } : inexact;
}

/** Reads the whole text as an amount in the currency that it states, or else in the usual one. Nothing is exchanged. */
export function parseMoney(text: string, usual: string | undefined, conventions: Conventions): Parsed<Money> {
  const units = unitsOfQuantity(text);
  const codes = units.map(({ family }) => family).filter(isCurrencyCode);
  if (units.length > 0 && codes.length === 0) return { ok: false, problem: 'is not an amount of money' };
  const currency = units.length === 0 ? usual : currencyAmong(codes, usual, conventions);
  const amount = parseQuantity(text, currencyUnit(currency ?? codes[0] ?? 'XXX'), conventions);
  if (!amount.ok) return amount;
  if (currency === undefined) return { ok: false, problem: 'needs its currency; add a code such as EUR' };
  return { ok: true, value: { amount: amount.value, currency } };
}

/** A currency's code begins with its country's. Where nothing else tells, a dollar is the US one, but `¥` and `kr` stay open. */
function currencyAmong(
  codes: string[],
  usual: string | undefined,
  { locale }: Conventions,
): string | undefined {
  const region = localeHabits(locale)?.region;
  const known = codes.find((code) => code === usual) ?? codes.find((code) => code.slice(0, 2) === region);
  const isDollar = codes[0] === 'USD' && !codes.includes('EUR');
  return known ?? (codes.length === 1 || isDollar ? codes[0] : undefined);
}

function termsOf(quantity: string): Term[] {
  if (quantity.length > MAX_QUANTITY_LENGTH) return [];
  let text = IDIOMS.reduce(
    (spelled, idiom) => spelled.replace(...idiom),
    quantity.trim().replace(/\s+/g, ' '),
  );
  const lead = /^\D{1,4}?(?=[-−]?\.?\d)/.exec(text)?.[0] ?? '';
  let currency = unitBeforeNumber(lead);
  if (currency?.text === lead) text = text.slice(lead.length);
  else currency = undefined;

  const terms: Term[] = [];
  while (text !== '') {
    const ends = Array.from(
      text.matchAll(/\p{Nd}(?!\p{Nd})|\p{L}(?=[ -])|\p{sc=Han}/gu),
      ({ index }) => index + 1,
    );
    const end = ends.find((offset) => unitAfterNumber(text.slice(offset))) ?? text.length;
    const unit = unitAfterNumber(text.slice(end));
    const before = terms.length === 0 ? currency?.units : undefined;
    terms.push({ number: text.slice(0, end), units: bothOf(before, unit?.units) });
    text = text.slice(end + (unit?.text.length ?? 0)).replace(/^,? (?:and )?/, '');
  }
  return terms;
}

/** `$15 CAD` is in Canadian dollars. `$2m` and `£5 USD` are in no unit that anything counts. */
function bothOf(before: readonly Unit[] | undefined, after: readonly Unit[] | undefined): readonly Unit[] {
  if (!before || !after) return before ?? after ?? [];
  const agreed = after.filter(({ name }) => before.some((unit) => unit.name === name));
  return agreed.length > 0 ? agreed : [{ name: 'unclear', family: 'unclear', size: 1 }];
}

/** The first is a bare number, and the second is in another unit than a bare number is taken to be. */
export function lacksUnitOf(text: string, other: string, usual: Unit | undefined): boolean {
  const stated = unitsOfQuantity(other);
  const isOther = stated.length > 0 && !stated.some(({ name }) => name === usual?.name);
  return usual !== undefined && isOther && unitsOfQuantity(text).length === 0;
}

export function isDuration(quantity: string): boolean {
  return unitsOfQuantity(quantity).some(({ family }) => /seconds|months/.test(family));
}
