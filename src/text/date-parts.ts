/** Dates that leave something open, and the words that settle it. */
import { MONTH, MONTHS } from './calendar';

const DAY = /^(?:on )?(?:the )?(\d\d?)(?:st|nd|rd|th)?$/i;
const WEEKDAY = /^(?:on )?(?!to|yester)\w+day$/i;
const CLOCK = /^(?:at )?(?:\d\d?(?:[:.]\d\d)? ?[ap]\.?m\.?|\d\d?:\d\d|noon|midday)$/i;
const AT_A_TIME = /,? at \d.*$/i;
const NAMES_A_MONTH = new RegExp(String.raw`\b${MONTH}\b`, 'i');
const WEEK = /\b(?:next|last|this) week\b/i;

export const hasTime = (text: string): boolean =>
  /\d(?::\d\d| ?[ap]\.?m)|\bat \w|^\d\d? (?!of )\D*day|o'?clock|\bnoon|midnight/i.test(text);
export const isClockTime = (text: string): boolean => CLOCK.test(text);

/** The 21 of `the 21st`. */
export function dayNumberIn(text: string): string | undefined {
  return /\d[a-z]{2}$/i.test(text) ? DAY.exec(text)?.[1] : undefined;
}

/** Whether a date in a list may take its month, week, day or year from its neighbour. `isBefore`: it stands first. */
export function leavesOpen(text: string, other: string, isBefore: boolean): boolean {
  if (DAY.test(text)) return NAMES_A_MONTH.test(other) || /\bmonth\b/i.test(other);
  if (WEEKDAY.test(text)) return WEEK.test(other) || (!isBefore && /^(?:next|last) /i.test(other));
  if (CLOCK.test(text)) return /\b(?!today)(?:tomorrow|\w+day)\b/i.test(other);
  const [own, theirs] = [text, other].map(monthIn) as [number, number];
  // December before January 2028 is rightly in 2027.
  const isNewYear = isBefore ? own > theirs : own < theirs;
  return Math.min(own, theirs) >= 0 && !/\d{4}|year/.test(text) && /\d{4}/.test(other) && !isNewYear;
}

/** A date that could not be read, with the answer that mends it: `Friday at 4` and `pm`, or `next week` and `Friday`. */
export function completed(open: string, answer: string): string | undefined {
  const [time = ''] = AT_A_TIME.exec(open) ?? [];
  const day = open.slice(0, open.length - time.length);
  if (/^[ap]\.?m\.?$/i.test(answer)) return time ? open + answer : undefined;
  if (CLOCK.test(answer)) return time ? `${day} at ${answer.replace(/^at /i, '')}` : undefined;
  if (WEEKDAY.test(answer) && WEEK.test(day)) return `${answer} ${WEEK.exec(day)?.[0] ?? ''}`;
  if (dayNumberIn(answer) && !/\d/.test(day) && NAMES_A_MONTH.test(day))
    return `${answer} of ${NAMES_A_MONTH.exec(day)?.[0] ?? ''}`;
  if (/^from /i.test(open) && /^(?:until|till?|to|through) /i.test(answer)) return `${open} ${answer}`;
  return CLOCK.test(time.replace(/^,? /, '')) && !AT_A_TIME.test(answer) ? answer + time : undefined;
}

function monthIn(text: string): number {
  return MONTHS.indexOf(NAMES_A_MONTH.exec(text)?.[0].slice(0, 3).toLowerCase() ?? '?');
}
