import type { Conventions, Parsed } from './conventions';
import { ENGLISH_NUMERAL, ENGLISH_SCALES, ENGLISH_TAIL, readEnglishNumeral } from './english-numerals';
import { HAN_NUMERAL, HAN_TAIL, readHanNumeral } from './han-numerals';
import { localeHabits, type LocaleHabits } from './locale-habits';
import { spanOf, type Span } from './span';
import { words } from './words';

/** Far longer than any number that a double holds exactly, even in words. */
const MAX_NUMBER_LENGTH = 256;

const NOT_A_NUMBER = { ok: false, problem: 'is not a number' } as const;
const TOO_PRECISE = { ok: false, problem: 'has more digits than a number can hold exactly' } as const;
const AMBIGUOUS = {
  ok: false,
  problem: 'could be read as more than one number; write it another way, or set typesafe.locale',
} as const;

const SIGN = String.raw`(?:(?<![\w-])[-+−－]\p{Sc}?|(?:minus|negative)\s\p{Sc}?)`;
const SPACE_GROUPS = String.raw`\d{1,3}(?:[ \u00a0\u2009\u202f]\d{3}(?!\d))+`;
const DIGIT_TAIL = String.raw`(?:[.,'’/:．٫٬–-]\p{Nd}+|，[０-９]{3}|e[-+]?\d+|\s\d/\d\b|\s?[¼-¾⅐-⅞])*(?:(?:st|nd|rd|th|k|m|mm|b|bn)\b)?`;
const mentionPattern = (digits: string): RegExp =>
  new RegExp(
    String.raw`${SIGN}?(?:(?:${digits})${DIGIT_TAIL}${HAN_TAIL}${ENGLISH_TAIL}|\b(?:${ENGLISH_NUMERAL}))|${HAN_NUMERAL}`,
    'giu',
  );
const PLAIN_DIGITS = String.raw`(?:(?<![\w.])\.)?\p{Nd}+`;
const MENTION = mentionPattern(`${SPACE_GROUPS}|${PLAIN_DIGITS}`);
const MENTION_WITHOUT_SPACE_GROUPS = mentionPattern(PLAIN_DIGITS);
const DATE_TIME_OR_VERSION = /\d:\d|\d([-/])\d+\1\d|\.\d{1,2}\.\d/;
/** `10kg`, `20/month` and `30-day` begin with a number; `4f9c` and `7up@example.com` do not. */
const UNIT = /^[-/]?\p{L}+(?:[-/]\p{L}+)*[²³]?$/u;

/**
 * Every mention of a number, each as long as it runs (`two hundred and five`, `-5`, `2 million`), without
 * `#`, `%` or a currency. One that `parseNumber` refuses, such as `1.234` or `40-45`, is a mention too. Digits
 * inside an identifier, a date or a time are not.
 */
export function findNumbers(input: string, conventions: Conventions): Span[] {
  const habits = localeHabits(conventions.locale);
  const pattern = habits && habits.group !== ' ' ? MENTION_WITHOUT_SPACE_GROUPS : MENTION;
  const mentions = Array.from(input.matchAll(pattern), ({ 0: text, index }) =>
    spanOf(input, index, index + text.length),
  );
  if (mentions.length === 0) return mentions;
  const tokens = words(input);
  let position = 0;
  const wordAt = (offset: number): Span => {
    while ((tokens[position]?.end ?? Infinity) <= offset) position++;
    return tokens[position] as Span;
  };
  return mentions.filter(({ text, start, end }) => {
    if (/\p{sc=Han}/u.test(text)) return true;
    const before = input.slice(wordAt(start).start, start);
    const after = input.slice(end, wordAt(end - 1).end);
    const isOwnWord = /^(?:no\.|[A-Z]{3}(?<=USD|EUR|GBP))?$/i.test(before);
    return isOwnWord && (after === '' || UNIT.test(after)) && !DATE_TIME_OR_VERSION.test(text);
  });
}

const SCALES = new Map(Object.entries({ ...ENGLISH_SCALES, k: 3, grand: 3, bn: 9 }));
const DECORATED =
  /^(?<sign>[-+−负負]|minus |negative )?(?:#|no\.? ?|[a-z]{0,2}\p{Sc} ?)?(?<innerSign>[-−])?(?<body>.+?) ?(?:%|percent|\p{Sc}|[元円块])?$/u;
const DIGITS = /^(?<digits>[\d.,' ]*\d)(?:(?<exponent>e[-+]?\d{1,3})|st|nd|rd|th|(?: |-|)(?<scale>[a-z]+))?$/;

/** Reads the whole text as one number, or says why not. */
export function parseNumber(text: string, conventions: Conventions): Parsed<number> {
  // NFKC would turn 2² into 22, and 1½ into 11/2.
  if (text.length > MAX_NUMBER_LENGTH || /\p{No}/u.test(text)) return NOT_A_NUMBER;
  const habits = localeHabits(conventions.locale);
  const { sign = '+', innerSign, body } = DECORATED.exec(normalise(text))?.groups ?? {};
  if (body === undefined || (innerSign && sign !== '+')) return NOT_A_NUMBER;
  const decimal = readMagnitude(body, habits);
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

function readMagnitude(body: string, habits: LocaleHabits | undefined): Parsed<string> {
  const { digits, exponent = '', scale } = DIGITS.exec(body)?.groups ?? {};
  if (digits === undefined) {
    const value = /\p{sc=Han}/u.test(body)
      ? readHanNumeral(body, habits?.language)
      : readEnglishNumeral(body);
    return value === undefined ? NOT_A_NUMBER : { ok: true, value };
  }
  if (scale !== undefined && !SCALES.has(scale)) return NOT_A_NUMBER;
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
