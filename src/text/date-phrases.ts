import type { ParsedResult } from 'chrono-node';

import {
  DAY_MS,
  instantOf,
  isoDay,
  isRepeated,
  MINUTE_MS,
  sinceMonday,
  startOfDay,
  wallTimeOf,
} from './calendar';
import { dayAsParsed, languagesOf, parseAt, timeOfDay } from './chrono';
import type { Conventions, Parsed } from './conventions';
import { type Direction, IMPOSSIBLE_DATE, WRONG_WEEKDAY, yearlessDay } from './written-days';

const NOT_A_DATE = { ok: false, problem: 'is not a date' } as const;
const NO_DAY = { ok: false, problem: 'does not name one day' } as const;
const PASSED_TIME = { ok: false, problem: 'is a time that has passed today; add the day' } as const;

/** chrono gives each of these a day of its own choosing. */
const VAGUE =
  /\b(?:few|couple|several|weekend|(?:start|beginning|middle|end) of (?:\w+ )?week)\b|(?:\d\.\d+|half an?) (?:day|week|month|year)/i;
/** Without one of these, the number in "Friday 19" is more likely a day or an amount than an hour. */
const MARKS_A_TIME = /\bat |@|:|\d ?[ap]\.?m?\b|o'?clock|noon|morning|evening|night|midday/i;
const TWO_DIGIT_YEAR =
  /\p{L}\.? \d\d?(?:st|nd|rd|th)?[, ]+\d\d(?![\d:.]| ?[ap]\.?m)|\b\d\d?(?:\.|st|nd|rd|th)? (?:of |de )?\p{L}+\.?[, ]+\d\d(?![\d:.]| ?[ap]\.?m| uhr)/iu;
const YEARS_IN_WORDS = { first: 1900, last: 2199 };
/** No word for a single day, in any language, reaches further than "three days hence". */
const FURTHEST_NAMED_DAY_MS = 3 * DAY_MS;

/** Reads the whole text with chrono, and refuses what chrono would guess at. */
export function readDatePhrase(
  text: string,
  conventions: Conventions,
  direction?: Direction,
): Parsed<string> {
  const now = wallTimeOf(conventions.now, conventions.timeZone);
  for (const language of languagesOf(text, conventions)) {
    const [result] = parseAt(now, text, language);
    if (result?.text.trim() !== text) continue;
    if (result.end || VAGUE.test(text)) return NO_DAY;
    if (result.tags().has('result/relativeDateAndTime') || result.tags().has('casualReference/now')) {
      const elapsed = (dayAsParsed(result) ?? NaN) + timeOfDay(result) - now;
      return { ok: true, value: new Date(conventions.now.getTime() + elapsed).toISOString() };
    }
    const day = dayIn(result, now, language, direction);
    if (!day.ok) return day;
    if (!result.start.isCertain('hour')) return { ok: true, value: isoDay(day.value) };
    if (language === 'en' && !MARKS_A_TIME.test(text)) return NO_DAY;
    const time = timeIn(result, day.value, conventions.timeZone);
    const namesDay =
      result.start.isCertain('day') ||
      result.start.isCertain('weekday') ||
      day.value !== startOfDay(now) ||
      /tonight|this/i.test(text);
    if (!time.ok || namesDay) return time;
    const hasPassed = new Date(time.value) < conventions.now;
    return hasPassed === (direction === 'past') ? time : hasPassed ? PASSED_TIME : NO_DAY;
  }
  return NOT_A_DATE;
}

function dayIn(result: ParsedResult, now: number, language: string, direction?: Direction): Parsed<number> {
  const { start, text } = result;
  const parsed = dayAsParsed(result);
  if (parsed === undefined) return IMPOSSIBLE_DATE;
  if (start.isCertain('weekday') && !start.isCertain('day')) {
    // chrono takes a bare weekday to be the nearest one. It is bare if, said on that day, it means that day.
    const [again] = parseAt(parsed, text, language);
    const isBare = again !== undefined && dayAsParsed(again) === parsed;
    if (isBare && parsed === startOfDay(now) && !/\bthis\b/i.test(text)) return NO_DAY;
    const sign = direction === 'past' ? -1 : 1;
    const isWrongWay = isBare && Math.sign(parsed - startOfDay(now)) === -sign;
    const day = isWrongWay ? parsed + sign * 7 * DAY_MS : parsed;
    // "This Friday", said on a Wednesday, is never last week's.
    const isLastWeek = sinceMonday(day) > sinceMonday(now) && day < now;
    return isLastWeek && /\bthis (?!past)/i.test(text) ? NO_DAY : { ok: true, value: day };
  }
  if (language !== 'en' && isWholePeriod(result, parsed, now, language)) return NO_DAY;
  if (result.tags().has('result/relativeDate')) {
    // A month after 31 January is not 3 March.
    const overflows =
      /\b(?:month|year)s?\b/i.test(text) &&
      !/day|week|end of/i.test(text) &&
      new Date(parsed).getUTCDate() !== new Date(now).getUTCDate();
    if (overflows) return IMPOSSIBLE_DATE;
    return /^(?:next|last|this|past) \w+$/i.test(text) ? NO_DAY : { ok: true, value: parsed };
  }
  if (!start.isCertain('day')) {
    return start.isCertain('hour') && !start.isCertain('month') ? { ok: true, value: parsed } : NO_DAY;
  }
  // chrono takes the amount in "March 15 40 dollars" for a year.
  if (start.isCertain('year') && TWO_DIGIT_YEAR.test(text)) return NO_DAY;
  const year = start.get('year') ?? NaN;
  if (year < YEARS_IN_WORDS.first || year > YEARS_IN_WORDS.last) return NO_DAY;
  const day: Parsed<number> = start.isCertain('year')
    ? { ok: true, value: parsed }
    : yearlessDay(start.get('month') ?? NaN, start.get('day') ?? NaN, now, direction);
  const isMisnamed =
    day.ok && start.isCertain('weekday') && new Date(day.value).getUTCDay() !== start.get('weekday');
  return isMisnamed ? WRONG_WEEKDAY : day;
}

/** `nächste Woche`, `le mois prochain`: far off, counted from today, and with no number to say how far. */
function isWholePeriod({ text }: ParsedResult, day: number, now: number, language: string): boolean {
  if (/[\d一二两三四五六七八九十]/.test(text) || Math.abs(day - startOfDay(now)) <= FURTHEST_NAMED_DAY_MS)
    return false;
  const [aDayLater] = parseAt(now + DAY_MS, text, language);
  return aDayLater === undefined || dayAsParsed(aDayLater) !== day;
}

/** Up to this hour, a bare `5:30` is more often the afternoon than the morning. */
const LAST_DOUBTFUL_HOUR = 7;
/** `IST`, `CST` and `BST` each name zones on several continents. */
const CLEAR_ZONE =
  /(?:\b(?:UTC|GMT|[EP][SD]?T|M[SD]T|CDT|[CE]ES?T|MES?Z|JST|KST|AE[SD]T|NZ[SD]T|HKT|SGT)|\dZ|[+-]\d\d?(?::?\d\d)?)\)?(?: |$)/i;

const UNCLEAR_TIME = { ok: false, problem: 'could be more than one time; add am or pm' } as const;
const SKIPPED_TIME = { ok: false, problem: 'is a time that the clocks skip in this time zone' } as const;
const REPEATED_TIME = {
  ok: false,
  problem: 'is a time that the clocks show twice in this time zone; add its UTC offset',
} as const;
const UNCLEAR_ZONE = {
  ok: false,
  problem: 'names a time zone that could be more than one; give its UTC offset',
} as const;

/** The instant of a stated time on a day, unless it could be more than one. */
function timeIn(result: ParsedResult, day: number, timeZone: string): Parsed<string> {
  const { start, text } = result;
  const hour = start.get('hour') ?? 0;
  const isClockTime =
    /(?<![\d:+-])0\d?:\d\d/.test(text) || (hour > LAST_DOUBTFUL_HOUR && /\d:\d\d|[時时点點]|uhr/i.test(text));
  const isClear = start.isCertain('meridiem') || hour > 12 || isClockTime || /noon|morning/i.test(text);
  // "Friday at midnight" is the start of Friday to some, and its end to others.
  if (!isClear || /midnight/i.test(text)) return UNCLEAR_TIME;
  const wallTime = day + timeOfDay(result);
  if (start.isCertain('timezoneOffset')) {
    if (!CLEAR_ZONE.test(text)) return UNCLEAR_ZONE;
    const offset = (start.get('timezoneOffset') ?? 0) * MINUTE_MS;
    return { ok: true, value: new Date(wallTime - offset).toISOString() };
  }
  if (isRepeated(wallTime, timeZone)) return REPEATED_TIME;
  const instant = instantOf(wallTime, timeZone);
  return wallTimeOf(instant, timeZone) === wallTime
    ? { ok: true, value: instant.toISOString() }
    : SKIPPED_TIME;
}
