/** What the sentence itself replaces: an old value, or a slip that is corrected. */
import { meaningOf, wordsOf } from '../../../actions/meaning';
import { findDates } from '../../../text/dates';
import { findNumbers } from '../../../text/numbers';
import { overlaps, type Span, spanOf } from '../../../text/span';
import { contradiction, doubt, type Finding, placesOf, type StatedCall, type Value } from './stated-call';

const IS_SOURCE =
  /\b(?:from|source|src|origin\w*|old|current\w*|previous|existing|is now|start\w*|begin\w*|first|since|earliest|min\w*|lowest|sender|leav\w+|depart\w*)\b/;
const IS_DESTINATION = /^(?:to|new|target|dest\w*)\b|\. (?:the )?(?:new|target|destination)\b/;
const CHANGES =
  /\b(?:chang|mov|switch|renam|transfer|reassign|swap|updat|convert|upgrad|downgrad|promot|demot|migrat)\w*/;
const FROM = /\bfrom (?:(?:the|an?|being|its|his|her|their) )?(?:[a-z]+ )?$/;
const TO = /^(?: [a-z]+)?(?: (?:over|back|up|down))? (?:to|into) (?:(?:the|an?) )?|^ ?(?:->|→|=>) ?/;
const FORMERLY = /\b(?:currently|formerly|previously|used to be) (?:(?:an?|at|on|in) )?$/;
const GIVEN_UP = /\b(?:from|was|were|replace|swap|exchange) (?:(?:the|an?|its|his|her|their) )?$/;
const LISTS_ON = /^(?:,|,? and| ?[/&+]) ?$/i;
const OLD_VALUE = 'was read from the old value, not the new one';

const CORRECTION =
  /^(?:(?: \w+)? ?[,.;:(—–-][ ,.—–-]*| (?=sorry|oops|no wait|no \d|wait|i mean|actually|er\b))(?:(?:oh|ah|er|um|uh|hm+|no|wait)[ ,.-]+)*(?:(?:sorry|oops|no|nope|wait|actually|correction|(?:or )?rather(?! than)|i meant?|make (?:it|that)|scratch that|my bad|typo)\b[ ,.:!—–-]*)+(?:(?:to|on|for|at|the|an?|it's) )?/;

export function replacedValues(call: StatedCall): Finding[] {
  return call.values.flatMap((value) => {
    if (value.kind === 'flag') return [];
    const findings = value.places.map(
      (place) => corrected(call, value, place) ?? oldValue(call, value, place),
    );
    return findings.every(Boolean) ? (findings[0] ?? []) : [];
  });
}

/** The 45 of "45, sorry, 54". */
function corrected(call: StatedCall, value: Value, place: Span): Finding | undefined {
  const [words] = CORRECTION.exec(call.after(place)) ?? [];
  if (words === undefined || /^ _/.test(words)) return undefined;
  const { end } = call.around(place, '', words);
  const rival = value.kind === 'text' ? lookalikeAt(call, place, end, words) : rivalAt(call, value, end);
  // In "a new code for flat 3, make it 2260" the second value is another argument's.
  const isTaken =
    /make (?:it|that)/.test(words) &&
    call.values.some(
      (other) =>
        other.parameter !== value.parameter && other.places.some((one) => rival && overlaps(one, rival)),
    );
  return rival && !isTaken
    ? contradiction(
        value,
        spanOf(call.input, place.start, rival.end),
        'was read from words that are then corrected',
      )
    : undefined;
}

/** The admin of "from admin to viewer". */
function oldValue(call: StatedCall, value: Value, place: Span): Finding | undefined {
  const meaning = meaningOf(value.parameter);
  const isDestination = IS_DESTINATION.test(meaning);
  if (value.kind === 'period' || (IS_SOURCE.test(meaning) && !isDestination))
    return swapped(call, value, place);
  const before = call.clauseBefore(place);
  const formerly = FORMERLY.exec(before)?.[0];
  if (formerly && isDestination) return contradiction(value, call.around(place, formerly), OLD_VALUE);

  const [givenUp] = GIVEN_UP.exec(before) ?? [];
  if (givenUp && !TO.test(call.after(place)) && hasFreeRival(call, value, place))
    return contradiction(value, call.around(place, givenUp), OLD_VALUE);

  const [from] = FROM.exec(before) ?? [];
  const [to] = TO.exec(call.after(place)) ?? [];
  if (from === undefined && (to === undefined || value.kind !== 'constant')) return undefined;
  const words = call.around(place, from, to);
  const next =
    to === undefined
      ? undefined
      : call.values.find(({ places }) => places.some((other) => follows(other, words.end)));
  // Where another argument takes the new value, this one is rightly the old, unless it says otherwise.
  if (next && next.parameter !== value.parameter)
    return isDestination && from ? contradiction(value, words, OLD_VALUE) : undefined;
  const rival = to === undefined ? undefined : rivalAt(call, value, words.end);
  if (rival) return contradiction(value, spanOf(call.input, words.start, rival.end), OLD_VALUE);
  if (from === undefined || value.kind === 'date') return undefined;
  const isChange = to === undefined ? isDestination : value.kind !== 'constant' && CHANGES.test(before);
  return isChange ? doubt(value, words, 'may have been read from the old value') : undefined;
}

/** The sentence names another constant of this argument, which no other argument took and which is not listed with this one. */
function hasFreeRival({ input, values }: StatedCall, { parameter, name }: Value, place: Span): boolean {
  const taken = values.filter((other) => other.parameter !== parameter).flatMap(({ places }) => places);
  const members = values.filter((other) => other.parameter === parameter).flatMap(({ places }) => places);
  let { end } = place;
  for (const member of members.toSorted((a, b) => a.start - b.start)) {
    if (member.start < end || !LISTS_ON.test(input.slice(end, member.start))) continue;
    taken.push(member);
    ({ end } = member);
  }
  return constantsIn(parameter, input).some(
    (rival) => rival.name !== name && !taken.some((place) => overlaps(place, rival)),
  );
}

function constantsIn({ constants }: Value['parameter'], input: string): (Span & { name: string })[] {
  const lower = input.toLowerCase();
  // Among thousands of constants, most are ruled out before a pattern is compiled.
  const mayStand = (spelling: string): boolean =>
    wordsOf(spelling)
      .split(' ')
      .every((word) => lower.includes(word.replace(/[ys]$/, '')));
  return constants
    .filter(({ name, synonyms }) => [name, ...synonyms].some(mayStand))
    .flatMap((constant) => placesOf(constant, input).map((place) => ({ ...place, name: constant.name })));
}

/** A source that took the payroll of "from reserve to payroll". */
function swapped(call: StatedCall, value: Value, place: Span): Finding | undefined {
  const [lead] = /\bfrom (?:the )?\S+ (?:to|into) (?:the )?$/.exec(call.clauseBefore(place)) ?? [];
  const isSource = /\b(?:from|source|src|origin|old)\b/.test(wordsOf(value.parameter.key));
  return lead && isSource
    ? contradiction(value, call.around(place, lead), 'was read from where it goes, not where it comes from')
    : undefined;
}

/** A preposition, an article or a currency may stand between. */
function follows({ start, end }: Span, offset: number): boolean {
  return start <= offset + 2 && end > offset;
}

/** Another value of the same kind, which starts at this offset. */
function rivalAt(
  { input, conventions }: StatedCall,
  { kind, name, parameter }: Value,
  offset: number,
): Span | undefined {
  if (kind === 'text') return undefined;
  const rivals: Span[] =
    kind === 'constant'
      ? constantsIn(parameter, input).filter((other) => other.name !== name)
      : (kind === 'number' ? findNumbers : findDates)(input, conventions);
  return rivals.find((rival) => follows(rival, offset));
}

/** Any words could be a text, so the correction must say that it is one, or be followed by a word of the same shape. */
function lookalikeAt({ input }: StatedCall, place: Span, offset: number, words: string): Span | undefined {
  const [gap = '', word = ''] = /^(\s*)(\S*\w)/.exec(input.slice(offset))?.slice(1) ?? [];
  const shapeOf = (text: string): number =>
    [/@/, /\d/, /^\p{Lu}\p{Ll}/u].findIndex((shape) => shape.test(text));
  const isAlike = shapeOf(word) >= 0 && shapeOf(word) === shapeOf(place.text) && !/\. /.test(words.slice(-2));
  const isLastWord =
    /^[.!]?$/.test(input.slice(offset + gap.length + word.length)) &&
    /sorry|no\b/.test(words) &&
    /^[a-z]+$/.test(place.text) &&
    /, *$/.test(words);
  const isCorrection =
    (/mean|correction|rather/.test(words) && !/ (?:the|an?) $/.test(words)) || isAlike || isLastWord;
  return word !== '' && isCorrection ? spanOf(input, offset, offset + gap.length + word.length) : undefined;
}
