import { type Conventions, localeHabits } from './conventions';
import { ENGLISH_NUMERAL, ENGLISH_TAIL } from './english-numerals';
import { HAN_NUMERAL, HAN_TAIL } from './han-numerals';
import { matchesOf, type Modifiers, type Span, spanOf, wholeMentions } from './span';
import { type Unit, unitAfterNumber, unitsSpelled } from './units';
import { words } from './words';

const SIGN = String.raw`(?:(?<![\w-])[-+−－–]\p{Sc}?|(?:minus|negative)\s\p{Sc}?)`;
const SPACE_GROUPS = String.raw`\d{1,3}(?:[ \u00a0\u2009\u202f]\d{3}(?!\d))+`;
const DIGIT_TAIL = String.raw`(?:[.,'’/:．٫٬–-]\p{Nd}+|，[０-９]{3}|e[-+]?\d+|\s\d/\d\b|\s?[¼-¾⅐-⅞])*(?:(?:st|nd|rd|th|k|m|(?<=\p{Sc}[\d.,]+)mm|b|bn)\b)?`;
const PLAIN_DIGITS = String.raw`(?:(?<![\w.])\.)?\p{Nd}+`;
const DATE_TIME_OR_VERSION = /\d:\d|\d([-/])\d+\1\d|\.\d{1,2}\.\d/;
/** `10kg`, `20/month` and `30-day` begin with a number; `4f9c` and `7up@example.com` do not. */
const UNIT = /^[-/]?\p{L}+(?:[-/]\p{L}+)*[²³]?$/u;

const inDigits = (digits: string): RegExp =>
  new RegExp(`${SIGN}?(?:${digits})${DIGIT_TAIL}${HAN_TAIL}${ENGLISH_TAIL}`, 'giu');
const IN_DIGITS = inDigits(PLAIN_DIGITS);
const IN_SPACED_DIGITS = inDigits(`${SPACE_GROUPS}|${PLAIN_DIGITS}`);
const IN_ENGLISH = new RegExp(String.raw`(?:\b(?:minus|negative)\s)?\b(?:${ENGLISH_NUMERAL})`, 'gi');
const IN_HAN = new RegExp(HAN_NUMERAL, 'g');

/** Durations with no number of their own, and `1h30`. The `an hour` of `40 an hour` is a rate, so it needs a word before it. */
const DURATION = new RegExp(
  [
    String.raw`(?:half an?|a half)[ -](?:hour|day|minute|year)|(?:(?:a )?quarter|three[ -]quarters) of an hour`,
    String.raw`an? (?:minute|hour|day|week|month|year)(?= and )`,
    String.raw`(?<=\b(?:for|to|by|of|in|after|within|about|is|takes?|lasts?) )an? (?:minute|hour|day|week|fortnight|month|year)`,
    String.raw`\d+h[0-5]?\d(?:m|mins?)?|\d+m[0-5]?\ds|\d+d\d\d?h`,
  ]
    .map((pattern) => String.raw`(?<![\w.-])(?:${pattern})(?![\w-])`)
    .join('|'),
  'gi',
);

const SCALES_ELSEWHERE =
  'k|bn|mn|mil|mille|mio|mrd|lakhs?|lacs?|crores?|hundert|tausend|milli?[oó]n(?:en?|es|s)?|milion[ei]|milliard(?:e|en|s)?';
const PLURAL_SCALES = '(?:hundred|thousand|[mb]illion)(?:th)?s|halves|thirds|quarters|tenths';
const CURRENCY = String.raw`(?:dollars?|bucks|euros?|pounds?|\p{Sc})`;
const MINOR_UNIT = String.raw`(?:\s?(?:cents?\b|pence\b|¢)|[cp]\b)`;

const MODIFIERS: Modifiers = {
  before: /(?:\b(?:(?:half|quarter|third|tenth) of|twice|double|triple) \p{Sc}?|±)$/iu,
  after: new RegExp(
    String.raw`^(?:\s?(?:${SCALES_ELSEWHERE}|${PLURAL_SCALES}|squared|cubed)(?![\p{L}\d-])|${MINOR_UNIT}|[个個]?半|[割折]|[²³])`,
    'iu',
  ),
  joins: (first, between, second) =>
    /^(?: or | point |\s?(?:\^|\*\*)\s?|\p{Sc}|分之|分の|或者?)$/iu.test(between) ||
    // `2 hundred and 50`, `twenty 5`, `2 and 1/2`
    (/^(?: | and )$/.test(between) &&
      (/(?:hundred|thousand|illion)$/i.test(first) || /^\d\/\d$/.test(second))) ||
    (between === ' ' && /ty$/i.test(first) && /^\d$/.test(second)) ||
    // `5 dollars and 50 cents`, `five dollars fifty`
    (TO_CENTS.test(between) && IS_CENTS.test(second)) ||
    (TO_BARE_CENTS.test(between) &&
      /^(?:\d\d$|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)/i.test(second)),
};
const TO_CENTS = new RegExp(String.raw`^(?: ?${CURRENCY})?,?(?: and)? $`, 'iu');
const TO_BARE_CENTS = new RegExp(String.raw`^ ${CURRENCY} $`, 'iu');
const IS_CENTS = new RegExp(`${MINOR_UNIT}$`, 'iu');

/**
 * Every mention of a number, each as long as it runs (`two hundred and five`, `-5`, `2 million`), without
 * `#`, `%` or a currency. One that `parseNumber` refuses, such as `1.234` or `40 or 45`, is a mention too.
 * Digits inside an identifier, a date or a time are not.
 */
export function findNumbers(input: string, conventions: Conventions): Span[] {
  const digits = localeHabits(conventions.locale)?.group === ',' ? IN_DIGITS : IN_SPACED_DIGITS;
  const pieces = [digits, IN_ENGLISH, IN_HAN].flatMap((pattern) =>
    standingAlone(input, matchesOf(pattern, input)),
  );
  return withSmallerUnits(input, wholeMentions(input, [...pieces, ...matchesOf(DURATION, input)], MODIFIERS));
}

/** Makes one mention of `2 hours 15 minutes`, of `5 kg 200 g` and of `2 days and a half`. */
function withSmallerUnits(input: string, mentions: readonly Span[]): Span[] {
  const joined: Span[] = [];
  let larger: readonly Unit[] = [];
  for (const mention of mentions) {
    const written = unitAfterNumber(input.slice(mention.end));
    const units = written?.units ?? unitsSpelled(/^an? (\w+)$/i.exec(mention.text)?.[1] ?? '');
    const unitEnd = mention.end + (written?.text.length ?? 0);
    const fraction =
      units.length > 0 ? /^ and a (?:half|quarter)\b/i.exec(input.slice(unitEnd))?.[0] : undefined;
    const previous = joined.at(-1);
    const between = input.slice(previous?.end, mention.start);
    const link = between.slice(unitAfterNumber(between)?.text.length);
    const isAfterHours = larger.some(({ name }) => name === 'hours');
    const isSmaller = units.some((unit) =>
      larger.some(({ family, size }) => family === unit.family && size > unit.size),
    );
    const isMinutes =
      isAfterHours && link === ' ' && /^[0-5]\d(?:$|[,;!?]|\.(?!\d))/.test(input.slice(mention.start));
    const continues =
      previous &&
      (isMinutes || (isSmaller && (/^(?: |,? and )$/i.test(link) || (isAfterHours && link === ', '))));
    if (continues) joined.pop();
    const end = continues || fraction ? unitEnd + (fraction?.length ?? 0) : mention.end;
    joined.push(spanOf(input, continues ? previous.start : mention.start, end));
    larger = units;
  }
  return joined;
}

function standingAlone(input: string, pieces: readonly Span[]): Span[] {
  const tokens = pieces.length > 0 ? words(input) : [];
  let position = 0;
  const wordAt = (offset: number): Span => {
    while ((tokens[position]?.end ?? Infinity) <= offset) position++;
    return tokens[position] as Span;
  };
  return pieces.filter(({ text, start, end }) => {
    if (/\p{sc=Han}/u.test(text)) return true;
    const before = input.slice(wordAt(start).start, start);
    const after = input.slice(end, wordAt(end - 1).end);
    const isOwnWord = /^(?:no\.|x|USD|EUR|GBP)?$/i.test(before);
    return isOwnWord && (after === '' || UNIT.test(after)) && !DATE_TIME_OR_VERSION.test(text);
  });
}
