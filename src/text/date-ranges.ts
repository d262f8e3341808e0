import { DAY_MS, isoDay, MONTH, MONTHS, sinceMonday, startOfDay, wallTimeOf } from './calendar';
import type { Conventions, Parsed } from './conventions';
import { findDates, parseDate, toDate } from './dates';
import { parseNumber } from './numbers';
import { type Modifiers, type Span, wholeMentions } from './span';
import type { Direction } from './written-days';

/** Whole days as `YYYY-MM-DD`, both included. An end that is left out is open. */
export interface DayRange {
  readonly from?: string;
  readonly to?: string;
}

/** The wall times at which its first and its last day start. */
type Period = readonly [first: number, last: number];

const MAX_RANGE_LENGTH = 200;
const NOT_A_PERIOD = { ok: false, problem: 'is not a period of whole days' } as const;
const BACKWARDS = { ok: false, problem: 'ends before it starts' } as const;
const ONE_MONTH = { ok: false, problem: 'ends before it starts; give the month of both days' } as const;
const UNCLEAR_FROM = {
  ok: false,
  problem: 'could be that time alone or all that follows; say "on", "in", "since" or "onwards"',
} as const;

const UNTIL = String.raw`up to and including|up (?:to|until|till)|until|till?|through|thru`;
const TO = String.raw` (?:${UNTIL}|through to|to|[-–—]) |\.\.|[–—]`;
const ONWARDS = String.raw` (?:onwards?|on$|forwards?|(?:or|and) (?:later|after))`;
const DAY_NUMBER = String.raw`(?:the )?\d\d?(?:st|nd|rd|th)?`;

/** The words of an open range, and the ends that they give it from the period they are said of. */
const OPEN_RANGES: readonly (readonly [RegExp, (period: Period) => Partial<Period>])[] = [
  [
    /^(?:since|starting(?: from| on| in)?|beginning|as of|on or after|no earlier than) (.+)$/,
    ([first]) => [first],
  ],
  [new RegExp(`^(?:from )?(.+?)${ONWARDS}$`), ([first]) => [first]],
  [/^(?:(?:after|later than|newer than) |post-)(.+)$/, ([, last]) => [last + DAY_MS]],
  [new RegExp(`^(?:${UNTIL}|by|on or before|no later than) (.+)$`), ([, last]) => [undefined, last]],
  [/^(.+) (?:or|and) (?:earlier|before)$/, ([, last]) => [undefined, last]],
  [/^(?:(?:before|prior to|earlier than|older than) |pre-)(.+)$/, ([first]) => [undefined, first - DAY_MS]],
];

const MODIFIERS: Modifiers = {
  before: new RegExp(
    String.raw`(?<![\w-])(?:not? )?(?:(?:(?:on or )?(?:before|after)|since|starting(?: from| on| in)?|beginning|as of|prior to|(?:earlier|later|older|newer) than|${UNTIL}|by|from|between) )?` +
      String.raw`(?:${DAY_NUMBER}(?:${TO}|-| and ))?(?:the )?(?:(?:pre|post)-|(?:early|late|mid|fiscal|financial)[ -]|(?:(?:first|second|last) )?(?:\w+ (?:days|weeks)|half|week|start|beginning|middle|end|rest) of (?:the )?)?$`,
    'i',
  ),
  after: new RegExp(
    String.raw`^(?:(?:${TO}|-)(?:${DAY_NUMBER}(?![\w:/-]| ${MONTH})|date\b|now\b)|${ONWARDS}\b| (?:or|and) (?:earlier|before)\b| on(?=[,.;!?])| so far\b)`,
    'i',
  ),
  joins: (first, between, second) =>
    new RegExp(`^(?:${TO}|-)$`, 'i').test(between) ||
    (/^,? ?(?:and |but |or )?$/i.test(between) &&
      (/^between /i.test(first) || between !== ', ' || /^(?:until|before)/i.test(second))),
};

/** Every mention of a period, each as long as it runs, in order. One that `parseDateRange` refuses is a mention too. */
export function findDateRanges(input: string, conventions: Conventions): Span[] {
  return wholeMentions(input, findDates(input, conventions), MODIFIERS);
}

/** Reads the whole text as a range of days. Without a direction, `February` or `1 to 5 March` is the nearest one. */
export function parseDateRange(text: string, conventions: Conventions, prefer?: Direction): Parsed<DayRange> {
  if (text.length > MAX_RANGE_LENGTH) return { ok: false, problem: 'is too long to be a period' };
  const plain = text.normalize('NFKC').trim().toLowerCase().replace(/\s+/g, ' ');
  const today = todayIn(conventions);
  const distance = ([first, last]: Partial<Period>): number =>
    Math.max((first ?? last ?? today) - today, today - (last ?? first ?? today), 0);
  const directions = plain.startsWith('since ')
    ? (['past'] as const)
    : prefer
      ? [prefer]
      : (['past', 'future'] as const);
  const readings = directions.map((direction) => readRange(plain, conventions, direction));
  const [nearest] = readings
    .flatMap((reading) => (reading.ok ? [reading.value] : []))
    .sort((a, b) => distance(a) - distance(b));
  if (!nearest) return readings.find((reading) => !reading.ok) ?? NOT_A_PERIOD;
  const [first, last] = nearest;
  if ((first ?? -Infinity) > (last ?? Infinity)) return BACKWARDS;
  return {
    ok: true,
    value: {
      ...(first !== undefined && { from: isoDay(first) }),
      ...(last !== undefined && { to: isoDay(last) }),
    },
  };
}

function readRange(text: string, conventions: Conventions, direction: Direction): Parsed<Partial<Period>> {
  for (const [pattern, endsOf] of OPEN_RANGES) {
    const [, words] = pattern.exec(text) ?? [];
    const period = words === undefined ? undefined : readPeriod(words, conventions, direction);
    if (period?.ok) return { ok: true, value: endsOf(period.value) };
  }
  const [, first, last] =
    /^between (.+) and (.+)$/.exec(text) ??
    new RegExp(`^(?:from |since |starting )?(.+?)(?:${TO}|(?<!\\d{4}|\\d{4}-\\d\\d|mid)-)(.+)$`).exec(
      text.replace(/ so far$/, ' to date'),
    ) ??
    [];
  if (first !== undefined && last !== undefined) return readBetween(first, last, conventions, direction);

  const period = readPeriod(text.replace(/^from /, ''), conventions, direction);
  if (!period.ok || !text.startsWith('from ')) return period;
  // "Orders from last week" are that week's, but "from Monday" and "from April" may run on.
  const [start, end] = period.value;
  const isClosed = /^from (?:today|yesterday)$/.test(text) || (start < end && start <= todayIn(conventions));
  return isClosed ? period : UNCLEAR_FROM;
}

/** An end that does not say which week, month or year it is in takes that from the other. */
function readBetween(
  firstText: string,
  lastText: string,
  conventions: Conventions,
  direction: Direction,
): Parsed<Period> {
  const isBare = (text: string): boolean => new RegExp(`^${DAY_NUMBER}$`).test(text);
  const withMonthOf = (text: string, other: string): string => {
    const month = new RegExp(String.raw`\b${MONTH}\b`).exec(other)?.[0];
    return month && isBare(text) ? `${text.replace('the ', '')} ${month}` : text;
  };
  const start = withMonthOf(firstText.replace(/^(?=(?:week|month|quarter|year)$)/, 'this '), lastText);
  const end = withMonthOf(lastText.replace(/^(?:date|now)$/, 'today'), firstText);
  // `28 to 2 April` may begin in March, or be a slip. It does not run for a year.
  const [firstDay = 0, lastDay = Infinity] = [firstText, lastText].map((text) =>
    Number(/\b\d\d?(?!\d)/.exec(text)?.[0]),
  );
  if (
    isBare(firstText) !== isBare(lastText) &&
    firstDay > lastDay &&
    new RegExp(MONTH).test(firstText + lastText)
  )
    return ONE_MONTH;
  // `Feb-27` is how a spreadsheet writes a month.
  if (isBare(lastText) && new RegExp(`^${MONTH}$`).test(firstText)) return NOT_A_PERIOD;
  const isFixed = (text: string): boolean => {
    const [past, future] = [readPeriod(text, conventions, 'past'), readPeriod(text, conventions, 'future')];
    const isCounted = /\d{4}|today|tomorrow|yesterday|\b(?:this|last|next|ago|in)\b/.test(text);
    return isCounted && past.ok && future.ok && past.value[0] === future.value[0];
  };
  const seenFrom = (day: number): Conventions => ({
    ...conventions,
    now: toDate(isoDay(day), conventions.timeZone) as Date,
  });
  const between = (first: Parsed<Period>, last: Parsed<Period>): Parsed<Period> =>
    !first.ok ? first : !last.ok ? last : { ok: true, value: [first.value[0], last.value[1]] };

  if (isFixed(end)) {
    const last = readPeriod(end, conventions, direction);
    const anchor = last.ok && !isFixed(start) ? seenFrom(last.value[1]) : conventions;
    return between(readPeriod(start, anchor, 'past'), last);
  }
  const startingIn = (way: Direction): Parsed<Period> => {
    const first = readPeriod(start, conventions, way);
    return between(first, first.ok ? readPeriod(end, seenFrom(first.value[0]), 'future') : first);
  };
  // Days of the year that have begun and not ended are meant either way. Weekdays come round too soon for that.
  const begun = startingIn('past');
  const isUnderWay = begun.ok && begun.value[1] >= todayIn(conventions) && !/day$/.test(start);
  return isUnderWay ? begun : startingIn(direction);
}

const MONTHS_IN = { month: 1, quarter: 3, year: 12 };
const STEPS = { this: 0, current: 0, last: -1, previous: -1, next: 1 };
const CALENDAR_PERIOD =
  /^(?:the (?!last|next))?(this|current|last|previous|next) (week|weekend|month|quarter|year)$/;
const ROLLING_PERIOD =
  /^(?:the )?(last|past|previous|next|coming) (?:(.+) )?(day|week|fortnight|month|year)s?$/;
const NAMED_PERIOD = new RegExp(
  String.raw`^(?:the )?(?:(last|next|this) )?(?:(${MONTH})|q([1-4])|(first|second|third|fourth) quarter)(?:,? (?:of )?(?:(\d{4})|(last|next|this) year))?$`,
);

function readPeriod(words: string, conventions: Conventions, direction: Direction): Parsed<Period> {
  const text = words.replace(/^(?:in|on|for|during|over|within) (?=\D|\d{4})/, '');
  const today = todayIn(conventions);
  const period =
    calendarPeriod(text, today) ??
    rollingPeriod(text, today, conventions) ??
    namedPeriod(text, today, direction);
  if (period) return { ok: true, value: period };

  const [weekOf = ''] = /^(?:the )?week of /.exec(text) ?? [];
  const day = parseDate(text.slice(weekOf.length), conventions, direction);
  if (!day.ok) return /not a date$|one day$/.test(day.problem) ? NOT_A_PERIOD : day;
  if (day.value.includes('T')) return NOT_A_PERIOD;
  const start = Date.parse(day.value);
  return { ok: true, value: weekOf ? weekAround(start) : [start, start] };
}

/** `last week`, `this quarter`, `2026`. */
function calendarPeriod(text: string, today: number): Period | undefined {
  if (/^(?:19|20|21)\d\d$/.test(text)) return monthsFrom(Number(text) * 12, 12);
  const [, which, unit] = CALENDAR_PERIOD.exec(text) ?? [];
  if (unit === undefined) return undefined;
  const step = STEPS[which as keyof typeof STEPS];
  if (unit.startsWith('week')) {
    const [monday, sunday] = weekAround(today + step * 7 * DAY_MS);
    return [unit === 'week' ? monday : sunday - DAY_MS, sunday];
  }
  const length = MONTHS_IN[unit as keyof typeof MONTHS_IN];
  return monthsFrom((Math.floor(monthOf(today) / length) + step) * length, length);
}

/** `the last 30 days`, `the past week`, `the next two months`: today is one of the days. */
function rollingPeriod(text: string, today: number, conventions: Conventions): Period | undefined {
  const [, which = '', written, unit] = ROLLING_PERIOD.exec(text) ?? [];
  const count = parseNumber(written ?? '1', conventions);
  if (unit === undefined || (written === undefined && /day|s$/.test(text))) return undefined;
  if (!count.ok || !Number.isInteger(count.value) || count.value < 1 || count.value > 999) return undefined;
  const steps = /next|coming/.test(which) ? count.value : -count.value;
  const days = { day: 1, week: 7, fortnight: 14 }[unit];
  const [first, last] = monthsFrom(monthOf(today) + steps * (unit === 'year' ? 12 : 1), 1);
  const beyond = days
    ? today + steps * days * DAY_MS
    : Math.min(first + (new Date(today).getUTCDate() - 1) * DAY_MS, last);
  return steps > 0 ? [today, beyond - DAY_MS] : [beyond + DAY_MS, today];
}

/** `February`, `last March`, `Q1 2026`. */
function namedPeriod(text: string, today: number, direction: Direction): Period | undefined {
  const [match, which, month, digit, ordinal = '', year, whichYear] = NAMED_PERIOD.exec(text) ?? [];
  if (match === undefined) return undefined;
  const quarter = digit ? Number(digit) - 1 : ['first', 'second', 'third', 'fourth'].indexOf(ordinal);
  const [offset, length] = month ? [MONTHS.indexOf(month.slice(0, 3)), 1] : [quarter * 3, 3];
  const thisYear = new Date(today).getUTCFullYear();
  const inYear = (number: number): Period => monthsFrom(number * 12 + offset, length);
  if (year) return inYear(Number(year));
  if (whichYear ?? which === 'this')
    return inYear(thisYear + STEPS[(whichYear ?? 'this') as keyof typeof STEPS]);
  const periods = [-1, 0, 1].map((step) => inYear(thisYear + step));
  if (which === 'last') return periods.findLast(([, last]) => last < today);
  if (which === 'next') return periods.find(([first]) => first > today);
  return direction === 'past'
    ? periods.findLast(([first]) => first <= today)
    : periods.find(([, last]) => last >= today);
}

function todayIn({ now, timeZone }: Conventions): number {
  return startOfDay(wallTimeOf(now, timeZone));
}

function weekAround(day: number): Period {
  const monday = day - sinceMonday(day) * DAY_MS;
  return [monday, monday + 6 * DAY_MS];
}

/** Months are counted from the start of year 0. */
function monthOf(day: number): number {
  return new Date(day).getUTCFullYear() * 12 + new Date(day).getUTCMonth();
}

function monthsFrom(month: number, length: number): Period {
  const startOf = (count: number): number => Date.UTC(2000, count - 2000 * 12);
  return [startOf(month), startOf(month + length) - DAY_MS];
}
