import type { Chrono, ParsedResult } from 'chrono-node';

import { dayOf, MINUTE_MS, wallTimeOf } from './calendar';
import { type Conventions, localeHabits } from './conventions';
import { type Span, spanOf } from './span';

const CHRONO_LANGUAGES = 'ar de en es fi fr id it ja nl pt ru sv uk vi zh'.split(' ');
/** What chrono takes into a date wrongly: the number of "ticket 15 on Friday", the length of "Friday for an hour". */
const NOT_PART_OF_A_DATE = { before: /^\d[\d.]* (?=on )/i, after: /(?<=\S) for .*$|[\s,]+$/i };
/** Nor is the count in "12 May, 30 minutes" a year. */
const COUNT_AFTER_A_DAY = /(?<=\p{L}|\p{L} \d\d?), \d\d$/u;
/** Only a unit or a plural shows that it is a count. Before any other word it may be a year, and is refused. */
const COUNTED_THING =
  /^(?:%| (?:h|hr|hour|min|minute|day|week|people|(?!thanks|cheers|regards)\p{L}{2,}[^\P{L}isu]s)\b)/iu;
/** No date has as many numerals in a row, and chrono takes quadratic time over them. */
const LONG_HAN_NUMERAL = /[〇零一二两兩三四五六七八九十廿卅]{12,}/g;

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
  const searched = input.replace(LONG_HAN_NUMERAL, (run) => '_'.repeat(run.length));
  return languagesOf(input, conventions)
    .flatMap((language) => parseAt(now, searched, language))
    .map(({ index, text }) => {
      const start = index + (NOT_PART_OF_A_DATE.before.exec(text)?.[0].length ?? 0);
      const date = text.replace(NOT_PART_OF_A_DATE.after, '');
      const isCount = COUNTED_THING.test(input.slice(index + date.length));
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
