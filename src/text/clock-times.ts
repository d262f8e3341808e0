import type { ParsedResult } from 'chrono-node';

import { instantOf, isRepeated, MINUTE_MS, wallTimeOf } from './calendar';
import { timeOfDay } from './chrono';
import type { Parsed } from './conventions';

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
export function timeIn(result: ParsedResult, day: number, timeZone: string): Parsed<string> {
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
