import { DAY_MS, dayOf, instantOf, isoDay, startOfDay, wallTimeOf } from './calendar';
import type { Conventions, Parsed } from './conventions';
import { findDatePhrases, readDatePhrase } from './date-phrases';
import { ENGLISH_NUMERAL } from './english-numerals';
import { localeHabits } from './locale-habits';
import { parseNumber } from './numbers';
import { spanOf, type Span } from './span';
import { DAY_IN_DIGITS, IMPOSSIBLE_DATE, readDayInDigits } from './written-days';

const MAX_DATE_LENGTH = 100;

const ISO_TIME = String.raw`[T ]([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(\.\d{1,9})?)?(Z|[+-](?:[01]\d|2[0-3]):?[0-5]\d)?`;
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

const JAPANESE_WEEKDAYS = '日月火水木金土';
const JAPANESE_WEEKS = new Map(Object.entries({ 先: -1, 今: 0, 来: 1, 再来: 2 }));

type Gap = readonly [pattern: RegExp, daysAhead: (parts: string[], today: Date) => number];

/** Days that chrono misses, or reads in part and so wrongly. */
const GAPS: readonly Gap[] = [
  [/\b(?:the )?day after tomorrow\b|(?<!明)明後日|あさって|(?<!大)[后後]天/i, () => 2],
  [/大[后後]天/, () => 3],
  // Before two in the morning, chrono takes this for today.
  [/明[天日]/, () => 1],
  [/\bin a fortnight\b/i, () => 14],
  [/(\d{1,3})(日|週間)後/, ([count, unit]) => Number(count) * (unit === '日' ? 1 : 7)],
  [
    /(再来|来|今|先)週の?([日月火水木金土])曜日?/,
    ([week = '', weekday = ''], today) => {
      const sinceMonday = (day: number): number => (day + 6) % 7;
      const withinWeek = sinceMonday(JAPANESE_WEEKDAYS.indexOf(weekday)) - sinceMonday(today.getUTCDay());
      return 7 * (JAPANESE_WEEKS.get(week) ?? 0) + withinWeek;
    },
  ],
];

const MONTH = String.raw`(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`;
const SHIFT = new RegExp(
  String.raw`\b(?:the|a|(\d{1,3}|${ENGLISH_NUMERAL})) (day|week)s? (from|after|before) `,
  'i',
);
/** Mentions that chrono passes over because no such day exists, or that change the day beside them. */
const OTHER_MENTIONS = [
  new RegExp(String.raw`\b\d{4}-\d\d-\d\d${ISO_TIME}`),
  DAY_IN_DIGITS,
  new RegExp(
    String.raw`\b(?:${MONTH} (?:29|3\d)|(?:29|3\d)(?:th|st)? (?:of )?${MONTH})(?:th|st)?\b(?:,? \d{4}\b)?`,
    'i',
  ),
  /(?:\d{4}年)?\d\d?月\d\d?[日号]/,
  /\bthe \d\d?(?:st|nd|rd|th)\b(?! \p{L})/iu,
  ...GAPS.map(([pattern]) => pattern),
].map((pattern) => new RegExp(pattern, `${pattern.flags}g`));
const QUALIFIER_BEFORE = new RegExp(
  String.raw`(?:${SHIFT.source}|\b(?:business|working) days? (?:from|after|before) |\b(?:first|second|third|fourth|every|next|last) |(?:[来先今再]+|[下上本]+个?)[月年]の?|[明去后]年|明)$`,
  'i',
);
const QUALIFIER_AFTER =
  /^(?: (?:after next|before last|week|(?:of )?(?:next|last) (?:month|year))\b| (?:at )?\d\d?:\d\d)/i;
const JOINS_TWO_MENTIONS = /^(?: from | after | before |,? at |の| ?)$/i;
/** Words such as `Sun`, `sat` and `May`, which alone are more often a name or a verb. */
const MORE_OFTEN_NOT_A_DATE = new RegExp(
  `^(?:sun|sat|wed|${MONTH}|(?:an?|the) (?:second|minute|hour|day|week|month|year))$`,
  'i',
);

/**
 * Every mention of a date or a time, each as long as it runs, in order. One that `parseDate` refuses, such
 * as `03/04/2027`, `February 30` or `next month`, is a mention too.
 */
export function findDates(input: string, conventions: Conventions): Span[] {
  const folded = input.replace(/[０-９／：－]/g, (character) => character.normalize('NFKC'));
  const others = OTHER_MENTIONS.flatMap((pattern) =>
    Array.from(folded.matchAll(pattern), ({ 0: text, index }) => spanOf(folded, index, index + text.length)),
  );
  const pieces = [...findDatePhrases(folded, conventions), ...others].sort((a, b) => a.start - b.start);
  const mentions: Span[] = [];
  for (const piece of pieces) {
    const lead = QUALIFIER_BEFORE.exec(folded.slice(Math.max(0, piece.start - MAX_DATE_LENGTH), piece.start));
    const trail = QUALIFIER_AFTER.exec(folded.slice(piece.end, piece.end + MAX_DATE_LENGTH));
    let start = piece.start - (lead?.[0].length ?? 0);
    let end = piece.end + (trail?.[0].length ?? 0);
    const previous = mentions.at(-1);
    if (previous && (start < previous.end || continues(previous, folded.slice(previous.end, start)))) {
      [start, end] = [Math.min(start, previous.start), Math.max(end, previous.end)];
      mentions.pop();
    }
    mentions.push(spanOf(input, start, end));
  }
  return mentions.filter(({ text }) => !MORE_OFTEN_NOT_A_DATE.test(text));
}

function continues(previous: Span, between: string): boolean {
  if (!JOINS_TWO_MENTIONS.test(between) || MORE_OFTEN_NOT_A_DATE.test(previous.text)) return false;
  return !/from|after|before/i.test(between) || /(?:month|year|hour|minute)s?$/i.test(previous.text);
}

/** Reads the whole text as `YYYY-MM-DD`, or as an ISO time in UTC where it states a time, or says why not. */
export function parseDate(text: string, conventions: Conventions): Parsed<string> {
  if (text.length > MAX_DATE_LENGTH) return { ok: false, problem: 'is too long to be a date' };
  const plain = text
    .normalize('NFKC')
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/^(?:on|by) /i, '');
  if (/^\d{4}-\d\d-\d\dT.*(?:Z|[+-]\d\d:?\d\d)$/.test(plain)) {
    const instant = toDate(plain, conventions.timeZone);
    return instant ? { ok: true, value: instant.toISOString() } : IMPOSSIBLE_DATE;
  }
  if (SHIFT.exec(plain)?.index === 0) return readShifted(plain, conventions);
  const spelled = withIsoDay(plain.replace(/(?<=\d)T(?=\d\d:)/, ' '), conventions);
  if (!spelled.ok || /^\d{4}-\d\d-\d\d$/.test(spelled.value)) return spelled;
  return readDatePhrase(spelled.value.replace(/^the /i, '').replace(/^(this )?coming /i, ''), conventions);
}

/** `two weeks from Friday`, `the day after tomorrow`. */
function readShifted(text: string, conventions: Conventions): Parsed<string> {
  const [lead = '', count = '1', unit = '', direction = ''] = SHIFT.exec(text.toLowerCase()) ?? [];
  const amount = parseNumber(count, conventions);
  const base = parseDate(text.slice(lead.length).replace(/^now\b/i, 'today'), conventions);
  if (!amount.ok) return { ok: false, problem: 'is not a date' };
  if (!base.ok) return base;
  const shift = amount.value * (unit === 'week' ? 7 : 1) * (direction === 'before' ? -1 : 1) * DAY_MS;
  const from = new Date(base.value);
  if (!base.value.includes('T')) return { ok: true, value: isoDay(from.getTime() + shift) };
  const { timeZone } = conventions;
  return { ok: true, value: instantOf(wallTimeOf(from, timeZone) + shift, timeZone).toISOString() };
}

/** Rewrites as `YYYY-MM-DD` a day that chrono would guess at or miss. It reads `2027-13-01` as 13 January. */
function withIsoDay(text: string, conventions: Conventions): Parsed<string> {
  const today = startOfDay(wallTimeOf(conventions.now, conventions.timeZone));
  const rewritten = (written: string, day: number): Parsed<string> => {
    // chrono's Chinese and Japanese join a time only to a day in their own form.
    const isInHan = /\p{sc=Han}/u.test(text.replace(written, ''));
    const spelled = isInHan ? isoDay(day).replace(/-(\d\d)-(\d\d)/, '年$1月$2日') : isoDay(day);
    return { ok: true, value: text.replace(written, spelled) };
  };
  for (const [pattern, daysAhead] of GAPS) {
    const [written, ...parts] = pattern.exec(text) ?? [];
    if (written) return rewritten(written, today + daysAhead(parts, new Date(today)) * DAY_MS);
  }
  const [written] = DAY_IN_DIGITS.exec(text) ?? [];
  if (!written) return { ok: true, value: text };
  const day = readDayInDigits(written, today, localeHabits(conventions.locale));
  return day.ok ? rewritten(written, day.value) : day;
}
