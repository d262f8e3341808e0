import { type Conventions, localeHabits, type LocaleHabits, type Parsed } from './conventions';
import { ENGLISH_SCALES, readEnglishNumeral } from './english-numerals';
import { readHanNumeral } from './han-numerals';

export { findNumbers } from './number-mentions';

/** Far longer than any number that a double holds exactly, even in words. */
const MAX_NUMBER_LENGTH = 256;

const NOT_A_NUMBER = { ok: false, problem: 'is not a number' } as const;
const TOO_PRECISE = { ok: false, problem: 'has more digits than a number can hold exactly' } as const;
const AMBIGUOUS = {
  ok: false,
  problem: 'could be read as more than one number; write it another way, or set typesafe.locale',
} as const;

const SCALES = new Map(
  Object.entries({ ...ENGLISH_SCALES, k: 3, grand: 3, lakh: 5, lakhs: 5, crore: 7, crores: 7, bn: 9 }),
);
const WITH_CENTS =
  /^(?<whole>.+?)(?: ?(?:dollars?|bucks|euros?|\p{Sc}),?(?: and)?|(?<=\d) and) (?<cents>[\w-]+(?:(?<=ty) \w+)?) ?(?:cents?|¢)$/u;
const DECORATED =
  /^(?<sign>[-+−–负負]|minus |negative )?(?:#|no\.? ?|[a-z]{0,2}\p{Sc} ?)?(?<innerSign>[-−])?(?<body>.+?) ?(?:%|percent|(?!¢)\p{Sc}|[元円块])?$/u;
const DIGITS = /^(?<digits>[\d.,' ]*\d)(?:(?<exponent>e[-+]?\d{1,3})|st|nd|rd|th|(?: |-|)(?<scale>[a-z]+))?$/;

/** Reads the whole text as one number, or says why not. */
export function parseNumber(text: string, conventions: Conventions): Parsed<number> {
  // NFKC would turn 2² into 22, and 1½ into 11/2.
  if (text.length > MAX_NUMBER_LENGTH || /\p{No}/u.test(text)) return NOT_A_NUMBER;
  const habits = localeHabits(conventions.locale);
  const { sign = '+', innerSign, body } = DECORATED.exec(normalise(text))?.groups ?? {};
  if (body === undefined || (innerSign && sign !== '+')) return NOT_A_NUMBER;
  const decimal = readWithCents(body, habits) ?? readMagnitude(body, habits);
  if (!decimal.ok) return decimal;
  const value = Number(decimal.value);
  const keepsDigits = significantDigits(value.toExponential()) === significantDigits(decimal.value);
  if (value > Number.MAX_SAFE_INTEGER || !keepsDigits) return TOO_PRECISE;
  return { ok: true, value: (sign !== '+' || innerSign) && value !== 0 ? -value : value };
}

/** The code point of zero in Arabic, Persian, Devanagari, Bengali and Thai digits. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];

function normalise(text: string): string {
  const toAscii = (digit: string): string => {
    const values = ZEROS.map((zero) => digit.charCodeAt(0) - zero);
    return String(values.find((value) => value >= 0 && value < 10) ?? digit);
  };
  const plain = text.normalize('NFKC').trim().toLowerCase().replace(/\s+/g, ' ');
  return plain.replaceAll('’', "'").replace(/(?!\d)\p{Nd}/gu, toAscii);
}

/** `5 dollars and 50 cents`. Cents alone are refused: the argument may count them, or the main unit. */
function readWithCents(body: string, habits: LocaleHabits | undefined): Parsed<string> | undefined {
  const { whole, cents } = WITH_CENTS.exec(body)?.groups ?? {};
  if (whole === undefined || cents === undefined) return undefined;
  const [main = NaN, minor = NaN] = [whole, cents].map((part) => {
    const magnitude = readMagnitude(part, habits);
    return magnitude.ok ? Number(magnitude.value) : NaN;
  });
  const isAmount = Number.isSafeInteger(main) && Number.isInteger(minor) && minor < 100;
  return isAmount ? { ok: true, value: `${main}.${String(minor).padStart(2, '0')}` } : NOT_A_NUMBER;
}

function readMagnitude(body: string, habits: LocaleHabits | undefined): Parsed<string> {
  const { digits, exponent = '', scale } = DIGITS.exec(body)?.groups ?? {};
  if (digits === undefined) {
    const value = /\p{sc=Han}/u.test(body)
      ? readHanNumeral(body, habits?.language)
      : readEnglishNumeral(body);
    return value === undefined ? NOT_A_NUMBER : { ok: true, value };
  }
  // In "pay 50 K. Smith" the letter is an initial.
  if (scale !== undefined && (!SCALES.has(scale) || body.endsWith(' k'))) return NOT_A_NUMBER;
  // In much of Europe a billion is a million millions.
  if (/^(?:b|tr)illion$/.test(scale ?? '') && habits && habits.language !== 'en') return AMBIGUOUS;
  const plain = withoutGrouping(digits, habits);
  if (!plain.ok) return plain;
  return { ok: true, value: plain.value + (scale ? `e${SCALES.get(scale) ?? 0}` : exponent) };
}

const GROUPED = /^([1-9]\d{0,2}([.,' ])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/;
const INDIAN_GROUPED = /^([1-9]\d?(,)(?:\d\d,)+\d{3})(?:\.(\d+))?$/;

function withoutGrouping(digits: string, habits: LocaleHabits | undefined): Parsed<string> {
  const [, whole, group, decimals = '0'] = GROUPED.exec(digits) ?? INDIAN_GROUPED.exec(digits) ?? [];
  const asGrouped = whole === undefined ? undefined : `${whole.replace(/\D/g, '')}.${decimals}`;
  const asDecimal = /^\d*[.,]?\d+$/.test(digits) ? digits.replace(',', '.') : undefined;
  const reading = (value: string, isClear: boolean): Parsed<string> =>
    isClear ? { ok: true, value } : AMBIGUOUS;
  if (asGrouped !== undefined && asDecimal !== undefined) {
    if (group === habits?.decimal) return reading(asDecimal, true);
    return reading(asGrouped, group === (habits?.group ?? ','));
  }
  // `42 100` may be two numbers, and so may `5,6`.
  if (asGrouped !== undefined) return reading(asGrouped, group !== ' ' || habits?.group === ' ');
  if (asDecimal !== undefined) return reading(asDecimal, !digits.includes(',') || habits?.decimal === ',');
  return NOT_A_NUMBER;
}

function significantDigits(decimal: string): string {
  return decimal.replace(/e.*|\./g, '').replace(/^0+|0+$/g, '');
}
