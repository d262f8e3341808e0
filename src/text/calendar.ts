import { tzOffset } from '@date-fns/tz/tzOffset';

// A "wall time" is what a zone's clocks show, held as the UTC time that has the same fields.

export const MINUTE_MS = 60_000;
export const DAY_MS = 24 * 60 * MINUTE_MS;

export const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
export const MONTH = String.raw`(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`;
export const WEEKDAYS = 'sun mon tue wed thu fri sat'.split(' ');
export const WEEKDAY = String.raw`(?:(?:sun|mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?)(?:day)?)`;

/** What follows the day in an ISO time. It captures hour, minute, second, fraction and offset. */
export const ISO_TIME = String.raw`[T ]([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(\.\d{1,9})?)?(Z|[+-](?:[01]\d|2[0-3]):?[0-5]\d)?`;

export function wallTimeOf(instant: Date, timeZone: string): number {
  return instant.getTime() + Math.round(tzOffset(timeZone, instant) * MINUTE_MS);
}

/** The first instant that shows this wall time. One that the clocks skip gives the instant after the skip. */
export function instantOf(wallTime: number, timeZone: string): Date {
  const usingOffsetAt = (probe: number): Date =>
    new Date(wallTime - (wallTimeOf(new Date(probe), timeZone) - probe));
  const [before, after] = [usingOffsetAt(wallTime - DAY_MS), usingOffsetAt(wallTime + DAY_MS)];
  return [before, after].find((instant) => wallTimeOf(instant, timeZone) === wallTime) ?? before;
}

/** Whether the clocks show this wall time twice, because they are put back. */
export function isRepeated(wallTime: number, timeZone: string): boolean {
  const offsetAfter = wallTimeOf(new Date(wallTime + DAY_MS), timeZone) - (wallTime + DAY_MS);
  const later = new Date(wallTime - offsetAfter);
  return wallTimeOf(later, timeZone) === wallTime && later > instantOf(wallTime, timeZone);
}

/** The wall time at which a day starts, or nothing for a day such as 30 February. */
export function dayOf(year: number, month: number, day: number): number | undefined {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() : undefined;
}

export function startOfDay(wallTime: number): number {
  return Math.floor(wallTime / DAY_MS) * DAY_MS;
}

/** Weeks run from Monday, as in ISO 8601. */
export function sinceMonday(wallTime: number): number {
  return (new Date(wallTime).getUTCDay() + 6) % 7;
}

export function isoDay(wallTime: number): string {
  return new Date(wallTime).toISOString().slice(0, 'YYYY-MM-DD'.length);
}
