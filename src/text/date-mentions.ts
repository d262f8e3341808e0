import { ISO_TIME, MONTH, WEEKDAY } from './calendar';
import { findDatePhrases } from './chrono';
import type { Conventions } from './conventions';
import { ENGLISH_NUMERAL } from './english-numerals';
import { matchesOf, type Modifiers, type Span, spanOf, wholeMentions } from './span';
import { DAY_IDIOMS, DAY_IN_DIGITS } from './written-days';

const COUNT = String.raw`(?:\d{1,3}|${ENGLISH_NUMERAL})`;
const PERIOD = String.raw`(?:(?:business|working) )?(?:minute|hour|day|week|fortnight|month|year)s?`;
const HOUR_IN_WORDS = `(?:${ENGLISH_NUMERAL})(?: o'clock| ?[ap]m)?`;
const ORDINAL = String.raw`\d\d?(?:st|nd|rd|th)`;
const AFTER_A_DAY = String.raw`(?:at|for|to|from|until|till|through|and|or|but|in|on|onwards?|with|by|as|if|so|because|instead|please|pls|thanks|is|was|(?:of )?(?:this|next|last|the) month)\b`;
const HOLIDAY = String.raw`(?:christmas|easter|thanksgiving|new year)`;

/** Mentions that chrono passes over, because no such day exists or because it lacks the words. */
const MISSED_BY_CHRONO = [
  new RegExp(String.raw`\b\d{4}-\d\d-\d\d${ISO_TIME}`),
  DAY_IN_DIGITS,
  new RegExp(
    String.raw`\b(?:${MONTH} (?:29|3\d)|(?:29|3\d)(?:th|st)? (?:of )?${MONTH})(?:th|st)?\b(?:,? \d{4}\b)?`,
    'i',
  ),
  /(?:\d{4}年)?\d\d?月\d\d?[日号]/,
  // Before a noun, as in "the 3rd floor", it is no day.
  new RegExp(String.raw`\b(?:${WEEKDAY},? )?[Tt]he ${ORDINAL}\b(?! (?!${AFTER_A_DAY})\p{Ll}|-\p{L})`, 'u'),
  new RegExp(String.raw`\b(?:${WEEKDAY},?|${MONTH}) (?:the )?${ORDINAL}\b(?:,? \d{4}\b)?`, 'i'),
  new RegExp(String.raw`\bin ${COUNT}(?:(?:-| to | or )${COUNT})? ${PERIOD}\b`, 'i'),
  /\b(?:(?:black|good) friday|(?:easter|cyber) monday|(?:easter|palm) sunday|ash wednesday)\b/i,
  /\b(?:five|ten|twenty) to \d\d? ?[ap]m\b/i,
  // The word decides which Monday, or which year's 5 January, is meant.
  new RegExp(
    String.raw`\bsince (?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|${MONTH} \d+|\d\d?(?:\w\w)? (?:of )?${MONTH}|\d\d?/\d+)\b`,
    'i',
  ),
  ...DAY_IDIOMS.map(([pattern]) => pattern),
].map((pattern) => new RegExp(pattern, `${pattern.flags}g`));

/** Periods, which only a range takes. They are mentions so that an engine can point at them. */
const PERIODS = [
  String.raw`\b(?:this|current|last|previous|next|past|coming) (?:${COUNT} )?(?:days|(?:week|weekend|fortnight|month|quarter|year)s?)\b`,
  String.raw`\b(?:q[1-4]|(?:first|second|third|fourth) quarter)(?: (?:of )?\d{4})?\b`,
  String.raw`\b(?:week|month|quarter|year) to date\b`,
  String.raw`(?<=\b(?:in|during|since) )(?:19|20)\d\d\b(?![-/.:]\d)`,
].map((pattern) => new RegExp(pattern, 'gi'));
/** What shows that `May` or `Jan` is a month. */
const BEFORE_A_MONTH =
  /\b(?:in|during|since|before|after|until|through|between|of|for|from|to|early|late|mid)[ -]$/i;
const MONTH_BEFORE = new RegExp(String.raw`\b${MONTH}(?: to | and | ?[-–] ?)$`, 'i');
const MONTH_AFTER = new RegExp(String.raw`^(?: to | ?[-–] ?)${MONTH}\b`, 'i');
const ONLY_A_MONTH = /^(?:january|february|march|july|september|october|november|december)$/i;
const MONTH_ALONE = new RegExp(String.raw`\b${MONTH}\b`, 'gi');

const LEADS = [
  String.raw`\b(?:the|an?|${COUNT}) ${PERIOD} (?:from|after|before) `,
  String.raw`\b(?:(?:the|an?|any|some|every|each|whichever|${COUNT}) )?(?:${PERIOD}|night|morning|afternoon|evening|weekend|weekday) (?:after|before|prior to|ahead of|following|preceding) `,
  String.raw`\b(?:the )?eve of `,
  String.raw`\ba week (?:on )?`,
  String.raw`\b(?:first|second|third|fourth|every(?: other)?|next(?: to)?|last|following|previous) `,
  String.raw`\b(?:half|quarter|${COUNT}(?: minutes)?) past (?:${COUNT} )?`,
  String.raw`\b(?:quarter|${COUNT} minutes) to (?:${COUNT} )?`,
  String.raw`\bat ${HOUR_IN_WORDS} `,
  String.raw`(?:übernächste|vorletzte)[nmr]? |\b(?:por|de|en) la `,
  String.raw`(?:[来先今再]+|[下上本]+个?)[月年]の?|[明去后]年|[明下上再]`,
];
const TRAILS = [
  String.raw` (?:after next|before last|week|(?:of |in )?(?:next|last|this|the) (?:month|year)|(?:of|in) ${MONTH})\b`,
  String.raw` (?:after|before) ${HOLIDAY}\b`,
  String.raw` or (?:the )?\d\d?(?:st|nd|rd|th)?\b|,? ['’]\d\d\b`,
  // A time that chrono could not read must not be dropped.
  String.raw`(?: at)? (?:\d\d?:\d\d|\d\d? ?[ap]m\b)| at (?:half|quarter|${HOUR_IN_WORDS})\b| um (?:halb|viertel)\b`,
  // Nor must a zone.
  String.raw` (?!(?:on|in|at|the|any|same|this|that|next|and|or)\b)[^\s\d,.]+(?: [a-z]+)? time\b| (?:pacific|eastern|central|mountain)\b| (?:Africa|America|Asia|Australia|Europe|Pacific)\/\w+`,
];

/** Words such as `Sun`, `sat` and `May`, which alone are more often a name or a verb. */
const MORE_OFTEN_NOT_A_DATE = new RegExp(
  `^(?:sun|sat|wed|${MONTH}|last day|(?:an?|the) (?:second|minute|hour|day|week|month|year))$`,
  'i',
);

const MODIFIERS: Modifiers = {
  before: new RegExp(`(?:${LEADS.join('|')})$`, 'i'),
  after: new RegExp(`^(?:${TRAILS.join('|')})`, 'i'),
  joins(first, between, second) {
    if (between === ' ' && DAY_IN_DIGITS.test(first) && DAY_IN_DIGITS.test(second)) return false;
    if (MORE_OFTEN_NOT_A_DATE.test(first) || [first, second].some((text) => /^for /i.test(text)))
      return false;
    // "The Friday after March 15" is one day, but in "to Friday from March 15" there are two.
    if (/^ from $/i.test(between)) return /(?:month|year|hour|minute)s?$/i.test(first);
    return /^(?: after | before | or |,? at |の| ?)$/i.test(between);
  },
};

/**
 * Every mention of a date or a time, each as long as it runs, in order. One that `parseDate` refuses, such
 * as `03/04/2027`, `February 30` or `next month`, is a mention too.
 */
export function findDates(input: string, conventions: Conventions): Span[] {
  // Each of these keeps its length, so offsets in the one are offsets in the other.
  const folded = input
    .replace(/[０-９／：－]/g, (character) => character.normalize('NFKC'))
    .replace(/[^\S\n]/g, ' ');
  const missed = [...MISSED_BY_CHRONO, ...PERIODS].flatMap((pattern) => matchesOf(pattern, folded));
  // chrono takes the middle of "2027-01-10 through 2027-01-31" for a range of times.
  const phrases = findDatePhrases(folded, conventions).filter(
    ({ text }) => !/^\d\d \w+ \d{4}-\d\d$/.test(text),
  );
  const months = matchesOf(MONTH_ALONE, folded).filter((month) => isMonth(folded, month));
  return wholeMentions(folded, [...phrases, ...missed, ...months], MODIFIERS)
    .filter(
      ({ text, start }) => !MORE_OFTEN_NOT_A_DATE.test(text) || months.some((month) => month.start === start),
    )
    .map(({ start, end }) => spanOf(input, start, end));
}

/** "For April" may be a person as well, but "for April Smith" is one for certain. */
function isMonth(input: string, { text, start, end }: Span): boolean {
  const before = input.slice(Math.max(0, start - 30), start);
  const after = input.slice(end, end + 30);
  const isMarked =
    ONLY_A_MONTH.test(text) ||
    BEFORE_A_MONTH.test(before) ||
    MONTH_BEFORE.test(before) ||
    MONTH_AFTER.test(after);
  return isMarked && !/^(?: [A-Z][a-z]|[@_]|[.-]\w+@)/.test(after);
}
