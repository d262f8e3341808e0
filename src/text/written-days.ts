import { DAY_MS, dayOf, startOfDay, WEEKDAY, WEEKDAYS } from './calendar';
import type { LocaleHabits, Parsed } from './conventions';

/** A yearless day that passed this recently may as well mean that day as the one next year. */
const RECENT_PAST_DAYS = 60;
const LEAP_YEAR_GAP = 8;

export const IMPOSSIBLE_DATE = { ok: false, problem: 'is not a date on the calendar' } as const;
export const WRONG_WEEKDAY = {
  ok: false,
  problem: 'names a weekday that does not fall on that date',
} as const;
const UNCLEAR_ORDER = {
  ok: false,
  problem: 'could be read as more than one date; write it as YYYY-MM-DD, or set typesafe.locale',
} as const;
const UNCLEAR_YEAR = { ok: false, problem: 'could be this year or next; add the year' } as const;

/** Which way from today a day without a year, or a bare weekday, lies. */
export type Direction = 'past' | 'future';

/** `2027-03-01`, `1/3/2027`, `1.3.27` or `3/15`, whether or not there is such a day. */
export const DAY_IN_DIGITS =
  /(?<![\w./-])(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d{4}|\d\d)|\d\d?\/\d\d?)(?!\w|[-/.]\d)/;

/** Reads a match of `DAY_IN_DIGITS` as the wall time at which that day starts. */
export function readDayInDigits(
  text: string,
  today: number,
  direction: Direction | undefined,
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

/** The nearest day with this month and number, today included. Without a direction it is the coming one, if that is clear. */
export function yearlessDay(month: number, day: number, now: number, direction?: Direction): Parsed<number> {
  const today = startOfDay(now);
  const thisYear = new Date(today).getUTCFullYear();
  if (direction === 'past') {
    const latestFirst = Array.from({ length: LEAP_YEAR_GAP + 1 }, (_, yearsAgo) =>
      dayOf(thisYear - yearsAgo, month, day),
    );
    return existing(latestFirst.find((candidate = Infinity) => candidate <= today));
  }
  for (let year = thisYear - 1; year <= thisYear + LEAP_YEAR_GAP; year++) {
    const candidate = dayOf(year, month, day) ?? -Infinity;
    if (candidate >= today) return existing(candidate);
    if (!direction && candidate >= today - RECENT_PAST_DAYS * DAY_MS) return UNCLEAR_YEAR;
  }
  return IMPOSSIBLE_DATE;
}

/** `the 18th`, `Tuesday the 23rd`, `the 5th of next month`. It captures the weekday, the day and the month's word. */
export const DAY_OF_A_MONTH = new RegExp(
  String.raw`^(?:(${WEEKDAY}),? )?(?:the )?(\d\d?)(?:st|nd|rd|th)(?: (?:of )?(this|next|last|the) month)?(?=$|,? at | \d\d?(?::| ?[ap]m))`,
  'i',
);

export function readDayOfAMonth(
  text: string,
  today: number,
  direction: Direction | undefined,
): Parsed<number> {
  const [, weekday, digits, which = ''] = DAY_OF_A_MONTH.exec(text.toLowerCase()) ?? [];
  const now = new Date(today);
  const sign = direction === 'past' ? -1 : 1;
  const nearest = Math.sign(Number(digits) - now.getUTCDate()) === -sign ? sign : 0;
  const month = new Date(
    Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + ({ this: 0, next: 1, last: -1 }[which] ?? nearest)),
  );
  const day = dayOf(month.getUTCFullYear(), month.getUTCMonth() + 1, Number(digits));
  const isMisnamed =
    weekday && day !== undefined && WEEKDAYS[new Date(day).getUTCDay()] !== weekday.slice(0, 3);
  return isMisnamed ? WRONG_WEEKDAY : existing(day);
}

function existing(day: number | undefined): Parsed<number> {
  return day === undefined ? IMPOSSIBLE_DATE : { ok: true, value: day };
}

const JAPANESE_WEEKDAYS = '日月火水木金土';
const JAPANESE_WEEKS = new Map(Object.entries({ 先: -1, 今: 0, 来: 1, 再来: 2 }));

type Idiom = readonly [pattern: RegExp, daysAhead: (parts: string[], today: Date) => number];

/** Days that chrono misses, or reads in part and so wrongly. The first that matches applies. */
export const DAY_IDIOMS: readonly Idiom[] = [
  [/大[后後]天|明[明々]後日/, () => 3],
  [
    /\b(?:the )?day after tomorrow\b|après-demain|pasado mañana|depois de amanhã|明後日|あさって|[后後]天/i,
    () => 2,
  ],
  [/大前天|一昨[昨々]日/, () => -3],
  [/avant-hier|anteayer|antes de ayer|一昨日|おととい/i, () => -2],
  // Before two in the morning, chrono takes this for today.
  [/明[天日]/, () => 1],
  [/\bin a fortnight\b/i, () => 14],
  [/(?<!\d)(\d{1,3})(日|週間)後/, ([count, unit]) => Number(count) * (unit === '日' ? 1 : 7)],
  [
    /(再来|来|今|先)週の?([日月火水木金土])曜日?/,
    ([week = '', weekday = ''], today) => {
      const sinceMonday = (day: number): number => (day + 6) % 7;
      const withinWeek = sinceMonday(JAPANESE_WEEKDAYS.indexOf(weekday)) - sinceMonday(today.getUTCDay());
      return 7 * (JAPANESE_WEEKS.get(week) ?? 0) + withinWeek;
    },
  ],
];
