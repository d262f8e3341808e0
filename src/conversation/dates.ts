/** A correction of a date or a period changes what it names, and keeps the rest. */
import type { Parameter } from '../actions/signature';
import { parseValue } from '../actions/values';
import type { ValueContext } from '../config/settings';
import { DAY_MS, instantOf, isoDay, startOfDay, wallTimeOf } from '../text/calendar';
import { dayNumberIn, isClockTime } from '../text/date-parts';
import type { DayRange } from '../text/date-ranges';
import { toDate } from '../text/dates';

const ONE_END =
  /^(?:(?<start>from|starting(?: on| from)?)|until|till?|to|through|ending(?: on)?) (?<day>.+)$/i;
const TWO_ENDS = / (?:to|until|till?|through|onwards?|on)\b|(?<!\d{4}|\d{4}-\d\d)[-–]/i;

/** A new day keeps the old month if it names none, and the old time of day. A new time keeps the old day. */
export function keepingTheRest(date: unknown, words: string, old: unknown, context: ValueContext): unknown {
  const { timeZone } = context;
  const wallTime = (json: unknown): number | undefined => {
    const moment = typeof json === 'string' ? toDate(json, timeZone) : undefined;
    return moment && wallTimeOf(moment, timeZone);
  };
  const previous = wallTime(old);
  if (previous === undefined) return date;
  const bare = words.replace(/^(?:for|to) /i, '');
  const changed = inMonthOf(isoDay(previous), bare, context) ?? date;
  const next = wallTime(changed);
  if (next === undefined) return date;
  const join = (day: number, time: number): string =>
    instantOf(startOfDay(day) + (time % DAY_MS), timeZone).toISOString();
  if (isClockTime(bare)) return join(previous, next);
  return !String(changed).includes('T') && String(old).includes('T') ? join(next, previous) : changed;
}

/** "From 4 April" and "until 8 April" move one end of a period that has both. */
export function keepsAnEnd({ type }: Parameter, words: string, old: unknown): boolean {
  const { from, to } = Object(old) as DayRange;
  const day = ONE_END.exec(words)?.groups?.day;
  return type === 'date-range' && !!from && !!to && !!day && !TWO_ENDS.test(day);
}

export function withNewEnd(
  words: string,
  parameter: Parameter,
  old: DayRange,
  context: ValueContext,
): DayRange | undefined {
  const { start, day = '' } = ONE_END.exec(words)?.groups ?? {};
  const end = start ? 'from' : 'to';
  const parsed = parseValue(parameter, inMonthOf(old[end] ?? '', day, context) ?? day, context);
  return parsed.ok ? { ...old, [end]: (parsed.value as DayRange)[end] } : undefined;
}

/** "The 21st" in the month of another day, unless that would move a day to come into the past. */
function inMonthOf(other: string, words: string, { now, timeZone }: ValueContext): string | undefined {
  const number = dayNumberIn(words);
  const day = number && other.slice(0, 8) + number.padStart(2, '0');
  const today = isoDay(wallTimeOf(now, timeZone));
  return day && toDate(day, timeZone) && (day >= today || other < today) ? day : undefined;
}
