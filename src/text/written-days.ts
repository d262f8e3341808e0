import { DAY_MS, dayOf, startOfDay } from './calendar';
import type { Parsed } from './conventions';
import type { LocaleHabits } from './locale-habits';

/** A yearless day that passed this recently may as well mean that day as the one next year. */
const RECENT_PAST_DAYS = 60;
const LEAP_YEAR_GAP = 8;

export const IMPOSSIBLE_DATE = { ok: false, problem: 'is not a date on the calendar' } as const;
const UNCLEAR_ORDER = {
  ok: false,
  problem: 'could be read as more than one date; write it as YYYY-MM-DD, or set typesafe.locale',
} as const;
const UNCLEAR_YEAR = { ok: false, problem: 'could be this year or next; add the year' } as const;

/** Which way from today a day without a year, or a bare weekday, lies. */
export type Direction = 'ahead' | 'back';

/** `2027-03-01`, `1/3/2027`, `1.3.27` or `3/15`, whether or not there is such a day. */
export const DAY_IN_DIGITS =
  /(?<![\w./-])(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d{4}|\d\d)|\d\d?\/\d\d?)(?!\w|[-/.]\d)/;

/** Reads a match of `DAY_IN_DIGITS` as the wall time at which that day starts. */
export function readDayInDigits(
  text: string,
  today: number,
  direction: Direction,
  habits?: LocaleHabits,
): Parsed<number> {
  const parts = text.split(/\D/);
  const [first = 0, second = 0, third] = parts.map(Number);
  if (parts[0]?.length === 4) return existing(dayOf(first, second, third ?? 0));
  const hasShortYear = parts[2]?.length === 2;
  if (hasShortYear && (!habits || habits.yearFirst)) return UNCLEAR_ORDER;
  const couldBeEither = first <= 12 && second <= 12 && first !== second;
  if (couldBeEither && !habits) return UNCLEAR_ORDER;
  const [day, month] = (couldBeEither ? habits?.dayFirst : first > 12) ? [first, second] : [second, first];
  if (third === undefined) return yearlessDay(month, day, today, direction);
  // POSIX's rule for two-digit years.
  const century = third < 69 ? 2000 : 1900;
  return existing(dayOf(hasShortYear ? century + third : third, month, day));
}

/** The nearest day with this month and number, today included. */
export function yearlessDay(month: number, day: number, now: number, direction: Direction): Parsed<number> {
  const today = startOfDay(now);
  const thisYear = new Date(today).getUTCFullYear();
  if (direction === 'back') {
    const latestFirst = Array.from({ length: LEAP_YEAR_GAP + 1 }, (_, yearsAgo) =>
      dayOf(thisYear - yearsAgo, month, day),
    );
    return existing(latestFirst.find((candidate = Infinity) => candidate <= today));
  }
  for (let year = thisYear - 1; year <= thisYear + LEAP_YEAR_GAP; year++) {
    const candidate = dayOf(year, month, day) ?? -Infinity;
    if (candidate >= today) return existing(candidate);
    if (candidate >= today - RECENT_PAST_DAYS * DAY_MS) return UNCLEAR_YEAR;
  }
  return IMPOSSIBLE_DATE;
}

function existing(day: number | undefined): Parsed<number> {
  return day === undefined ? IMPOSSIBLE_DATE : { ok: true, value: day };
}
