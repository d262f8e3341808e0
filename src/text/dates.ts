import { DAY_MS, dayOf, instantOf, ISO_TIME, isoDay, MONTH, startOfDay, wallTimeOf } from './calendar';
import { type Conventions, localeHabits, type Parsed } from './conventions';
import { readDatePhrase } from './date-phrases';
import { ENGLISH_NUMERAL } from './english-numerals';
import { parseNumber } from './numbers';
import {
  DAY_IDIOMS,
  DAY_IN_DIGITS,
  DAY_OF_A_MONTH,
  type Direction,
  IMPOSSIBLE_DATE,
  readDayInDigits,
  readDayOfAMonth,
} from './written-days';

export { findDates } from './date-mentions';
export type { Direction } from './written-days';

const MAX_DATE_LENGTH = 100;
/** In days or weeks. */
const MAX_SHIFT = 999;

const ISO = new RegExp(String.raw`^(\d{4})-(\d\d)-(\d\d)(?:${ISO_TIME})?$`);

/**
 * A date as JSON holds it, `YYYY-MM-DD` or a full ISO time, as a Date. A day is its start in the zone, and
 * a time without an offset is the zone's too.
 */
export function toDate(json: string, timeZone: string): Date | undefined {
  const [, year, month, date, hour = 0, minute = 0, second = 0, fraction = 0, offset] = ISO.exec(json) ?? [];
  const day = dayOf(Number(year), Number(month), Number(date));
  if (day === undefined || json.includes(' ')) return undefined;
  if (offset) return new Date(json);
  const time = Date.UTC(1970, 0, 1, Number(hour), Number(minute), Number(second), Number(fraction) * 1000);
  return instantOf(day + time, timeZone);
}

const COUNT = String.raw`(\d{1,3}|${ENGLISH_NUMERAL})`;
const SHIFT = new RegExp(String.raw`^(?:the|a|${COUNT}) (day|week)s? (from|after|before) `, 'i');
const SINCE = /^since /i;
const COMING = /^(?:the |this )?coming /i;
const ARTICLE_BESIDE_A_MONTH = new RegExp(
  String.raw`(?<=\b${MONTH} )the (?=\d)|\bthe (?=\d\w+ (?:of )?${MONTH}\b)`,
  'i',
);
const YEAR_IN_WORDS = new RegExp(String.raw`(?<=\b${MONTH}\b.*),? (?:of )?(last|this|next) year\b`, 'i');
const DAYS_AHEAD = new RegExp(String.raw`^in (${COUNT} (?:day|week)s?)$`, 'i');

/**
 * Reads the whole text as `YYYY-MM-DD`, or as an ISO time in UTC where it states a time, or says why not.
 * `prefer` tells which `Friday` or `20 December` is meant, unless the text does.
 */
export function parseDate(text: string, conventions: Conventions, prefer?: Direction): Parsed<string> {
  if (text.length > MAX_DATE_LENGTH) return { ok: false, problem: 'is too long to be a date' };
  const plain = text
    .normalize('NFKC')
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/^(?:on|by) /i, '')
    .replace(/^(?=(?:day|week) (?:after|before) )/i, 'the ')
    // chrono counts in words only up to twelve.
    .replace(DAYS_AHEAD, '$1 from today')
    .replace(ARTICLE_BESIDE_A_MONTH, '')
    .replace(YEAR_IN_WORDS, (_, which: string) => ` ${yearCalled(which, conventions)}`);
  if (/^\d{4}-\d\d-\d\dT.*(?:Z|[+-]\d\d:?\d\d)$/.test(plain)) {
    const instant = toDate(plain, conventions.timeZone);
    return instant ? { ok: true, value: instant.toISOString() } : IMPOSSIBLE_DATE;
  }
  if (SHIFT.test(plain)) return readShifted(plain, conventions, prefer);
  const direction = SINCE.test(plain) ? 'past' : COMING.test(plain) ? 'future' : prefer;
  const spelled = withIsoDay(
    plain.replace(SINCE, '').replace(/(?<=\d)T(?=\d\d:)/, ' '),
    conventions,
    direction,
  );
  if (!spelled.ok || /^\d{4}-\d\d-\d\d$/.test(spelled.value)) return spelled;
  return readDatePhrase(spelled.value.replace(COMING, '').replace(/^the /i, ''), conventions, direction);
}

function yearCalled(which: string, { now, timeZone }: Conventions): number {
  return (
    new Date(wallTimeOf(now, timeZone)).getUTCFullYear() +
    ['last', 'this', 'next'].indexOf(which.toLowerCase()) -
    1
  );
}

/** `two weeks from Friday`, `the day after tomorrow`. */
function readShifted(text: string, conventions: Conventions, prefer?: Direction): Parsed<string> {
  const [lead = '', count = '1', unit = '', direction = ''] = SHIFT.exec(text.toLowerCase()) ?? [];
  const amount = parseNumber(count, conventions);
  const base = parseDate(text.slice(lead.length).replace(/^now\b/i, 'today'), conventions, prefer);
  if (!amount.ok || !Number.isInteger(amount.value) || amount.value > MAX_SHIFT)
    return { ok: false, problem: 'is not a date' };
  if (!base.ok) return base;
  const shift = amount.value * (unit === 'week' ? 7 : 1) * (direction === 'before' ? -1 : 1) * DAY_MS;
  const from = new Date(base.value);
  if (!base.value.includes('T')) return { ok: true, value: isoDay(from.getTime() + shift) };
  const { timeZone } = conventions;
  return { ok: true, value: instantOf(wallTimeOf(from, timeZone) + shift, timeZone).toISOString() };
}

/** Rewrites as `YYYY-MM-DD` a day that chrono would guess at or miss. It reads `2027-13-01` as 13 January. */
function withIsoDay(text: string, conventions: Conventions, direction?: Direction): Parsed<string> {
  const today = startOfDay(wallTimeOf(conventions.now, conventions.timeZone));
  const rewritten = (written: string, day: number): Parsed<string> => {
    // chrono's Chinese and Japanese join a time only to a day in their own form.
    const isInHan = /\p{sc=Han}/u.test(text.replace(written, ''));
    const spelled = isInHan ? isoDay(day).replace(/-(\d\d)-(\d\d)/, '年$1月$2日') : isoDay(day);
    return { ok: true, value: text.replace(written, spelled) };
  };
  for (const [pattern, daysAhead] of DAY_IDIOMS) {
    const [written, ...parts] = pattern.exec(text) ?? [];
    if (written) return rewritten(written, today + daysAhead(parts, new Date(today)) * DAY_MS);
  }
  const [dayOfAMonth] = DAY_OF_A_MONTH.exec(text) ?? [];
  if (dayOfAMonth) {
    const day = readDayOfAMonth(dayOfAMonth, today, direction);
    return day.ok ? rewritten(dayOfAMonth, day.value) : day;
  }
  const [written] = DAY_IN_DIGITS.exec(text) ?? [];
  if (!written) return { ok: true, value: text };
  const day = readDayInDigits(written, today, direction, localeHabits(conventions.locale));
  return day.ok ? rewritten(written, day.value) : day;
}
