import type { Chrono, ParsedResult } from 'chrono-node';

import { dayOf, MINUTE_MS, MONTH, wallTimeOf, WEEKDAY } from './calendar';
import { type Conventions, localeHabits } from './conventions';
import { hasTime } from './date-parts';
import { type Span, spanOf } from './span';
import { unitAfterNumber } from './units';

const CHRONO_LANGUAGES = 'ar de en es fi fr id it ja nl pt ru sv uk vi zh'.split(' ');
/** What chrono takes into a date wrongly: the number of "ticket 15 on Friday", the length of "Friday for an hour". */
const NOT_PART_OF_A_DATE = {
  before: /^\d[\d.]* (?=on )/i,
  after: /(?<=\S) for .*$|[\s,]+$/i,
};
/** Nor is the number of "van 12 tomorrow" a time, as that of "by 12 tomorrow" is. */
const NUMBER_BEFORE_A_DAY =
  /(?<=\b(?!(?:at|by|for|to|from|until|till?|before|after|around|about|past|or|and)\b)\p{L}+ #?)\d+(?= (?:today|tomorrow|yesterday|(?:next |this |last )?(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b)/giu;
/** Nor are the digits of `C-19` a day or an hour. */
const DIGITS_OF_AN_ID = new RegExp(
  String.raw`(?<=\b(?!(?:${MONTH}|utc|gmt|mid|${WEEKDAY}|[ap]m)-)[a-z]+-)\d+\b`,
  'gi',
);
/** A part of the day gives no time, and may be another argument's: the morning of "Friday morning". */
const PART_OF_A_DAY = /(?<!\b(?:this|the|last|next)),? (?:morning|afternoon|evening)$/i;
/** Nor is the count in "12 May, 30 minutes" a year. */
const COUNT_AFTER_A_DAY = /(?<=\p{L}|\p{L} \d\d?), \d\d$/u;
/** Only a unit shows that it is a count. Before any other word, as in "28 works for me", it may be a year. */
const HEAD_COUNT =
  /^ (?:people|persons|guests|adults|children|seats|tickets|nights|units|items|pieces|copies)\b/i;
/** No date has as many numerals in a row, and chrono takes quadratic time over them. */
const LONG_HAN_NUMERAL = /[〇零一二两兩三四五六七八九十廿卅]{12,}/g;
/** chrono takes the start of "from 20 Dec" for a time. */
const BEFORE_A_DAY = new RegExp(String.raw`\b(?:from|at)(?= \d\d? ${MONTH}\b)`, 'gi');

const parsers = new Map<string, Chrono>();

function parserFor(language: string): Chrono {
  let parser = parsers.get(language);
  if (!parser) {
    parser = (require(`chrono-node/${language}`) as { casual: Chrono }).casual.clone();
    // "From March 15 to March 29" is two dates, and an argument takes one.
    parser.refiners = parser.refiners.filter((refiner) => !refiner.constructor.name.includes('DateRange'));
    parsers.set(language, parser);
  }
  return parser;
}

export function languagesOf(text: string, conventions: Conventions): string[] {
  const configured = localeHabits(conventions.locale)?.language ?? 'en';
  const byScript = /[\p{sc=Han}\p{sc=Hira}]/u.test(text) ? ['zh', 'ja'] : [];
  return [...new Set([configured, ...byScript, 'en'])].filter((language) =>
    CHRONO_LANGUAGES.includes(language),
  );
}

/**
 * chrono ignores IANA zones, so it is given the zone's wall clock as if that were UTC. Outside English some
 * of its parsers also ignore the offset and read the machine's clock, so there it is given as machine time.
 */
export function parseAt(wallTime: number, text: string, language: string): ParsedResult[] {
  const utc = new Date(wallTime);
  const instant = language === 'en' ? utc : new Date(utc.toISOString().replace('Z', ''));
  return parserFor(language).parse(text, { instant, timezone: (wallTime - instant.getTime()) / MINUTE_MS });
}

/** Where chrono sees dates and times in words. The spans of different languages may overlap. */
export function findDatePhrases(input: string, conventions: Conventions): Span[] {
  const now = wallTimeOf(conventions.now, conventions.timeZone);
  const blank = (text: string): string => '_'.repeat(text.length);
  const searched = input
    .replace(LONG_HAN_NUMERAL, blank)
    .replace(BEFORE_A_DAY, blank)
    .replace(NUMBER_BEFORE_A_DAY, blank)
    .replace(DIGITS_OF_AN_ID, blank);
  return languagesOf(input, conventions)
    .flatMap((language) => parseAt(now, searched, language))
    .map(({ index, text }) => {
      const start = index + (NOT_PART_OF_A_DATE.before.exec(text)?.[0].length ?? 0);
      const dated = text.replace(NOT_PART_OF_A_DATE.after, '');
      const date = hasTime(dated) ? dated : dated.replace(PART_OF_A_DAY, '');
      const following = input.slice(index + date.length);
      const isCount = unitAfterNumber(following) !== undefined || HEAD_COUNT.test(following);
      return spanOf(input, start, index + (isCount ? date.replace(COUNT_AFTER_A_DAY, '') : date).length);
    });
}

export function dayAsParsed({ start }: ParsedResult): number | undefined {
  return dayOf(start.get('year') ?? NaN, start.get('month') ?? NaN, start.get('day') ?? NaN);
}

export function timeOfDay({ start }: ParsedResult): number {
  const units = ['hour', 'minute', 'second', 'millisecond'] as const;
  return Date.UTC(1970, 0, 1, ...units.map((unit) => (start.isCertain(unit) ? (start.get(unit) ?? 0) : 0)));
}
