/** A part of a value that stands apart from it: "20 on order 7 in euros", or "in April, on the 18th". */
import { meaningOf } from '../../../actions/meaning';
import { MONTH } from '../../../text/calendar';
import { hasTime } from '../../../text/date-parts';
import { parseMoney, unitsOfQuantity } from '../../../text/quantities';
import { matchesOf, overlaps, type Span } from '../../../text/span';
import { currenciesOf, isCurrencyCode, unitCountedBy, unitsNamedIn } from '../../../text/units';
import { doubt, type Finding, type PlacedValue, type StatedCall } from './stated-call';

/** Not a number's own unit, nor that of a rate. */
const LOOSE_WORD = /(?<![\d\p{L}_]|(?:\d|\bper) )(?:\p{L}+|\p{Sc}(?! ?\d))/gu;
/** A country's adjective says whose money it is, unless it goes with another noun. */
const ORIGIN_AFTER =
  /^ \(?((?:\p{L}+ )??\p{L}+)(?=[).,]|$| (?:on|to|for|from|back|(?:dollar|pound|peso|franc|rupee|kron|dinar|shilling)\w*)\b)/u;
/** The 7 of "wake me 7 tomorrow". */
const BARE_HOUR = /(?<![\w#.,/-])(?:1?\d|2[0-3])(?= \p{L})/gu;
const PART_OF_THE_DAY = /^ (?:in the )?(?:morning|afternoon|evening|night|lunchtime)\b/;

const NAMED_MONTH = new RegExp(
  String.raw`(?<=\b(?:in|for|of|during) )${MONTH}\b(?! \d|['’])|\b(?:next|last) month\b`,
  'gi',
);
/** A date that leaves something open, and the words that would settle it. */
const DATE_PARTS: readonly (readonly [open: RegExp, part: RegExp])[] = [
  [/^(?:on )?the \d\d?(?:st|nd|rd|th)\b(?! of)/i, NAMED_MONTH],
  [
    /^(?:on )?\w+day\b(?!.*\d\d?(?:st|nd|rd|th)\b)(?<!(?:to|yester)day)/i,
    /(?<=^|\bfor |, )(?:next|last) week\b(?!['’])/gi,
  ],
  [
    new RegExp(String.raw`^(?!.*(?:\d{4}|year)).*\b${MONTH}\b`, 'i'),
    /(?<![\w#$€£.,/-]|\b[Aa]n? |\b[Tt]he )20[1-3]\d(?![\w/-]|[.,]\d)/g,
  ],
];

export function detached(call: StatedCall): Finding[] {
  const ofNumbers = call.placed('number').flatMap((value) => {
    const span = otherOrigin(call, value) ?? otherUnit(value, loose(call, LOOSE_WORD));
    return span ? doubt(value, span, 'may be meant in a unit or currency that stands apart from it') : [];
  });
  const ofDates = call
    .placed('date', 'period')
    .flatMap(
      (value) =>
        otherStart(value) ??
        lostTimeOfDay(call, value) ??
        lostHour(call, value) ??
        otherPeriod(call, value) ??
        [],
    );
  return [...ofNumbers, ...ofDates];
}

/** The matches that are in no value. */
function loose({ frame, values }: StatedCall, pattern: RegExp): Span[] {
  const taken = values.flatMap(({ places }) => places);
  return matchesOf(pattern, frame).filter((span) => !taken.some((place) => overlaps(place, span)));
}

function otherPeriod(call: StatedCall, value: PlacedValue): Finding | undefined {
  const [span] = DATE_PARTS.flatMap(([open, part]) => (open.test(value.span.text) ? loose(call, part) : []));
  return span && doubt(value, span, 'may be meant in a week, month or year that stands apart from it');
}

function lostHour(call: StatedCall, value: PlacedValue): Finding | undefined {
  const { text, start } = value.span;
  const hour =
    /^(?:tomorrow|\w+day)/i.test(text) && loose(call, BARE_HOUR).find(({ end }) => end + 1 === start);
  return hour ? doubt(value, hour, 'may have lost its hour') : undefined;
}

function otherStart(value: PlacedValue): Finding | undefined {
  return /\b(?:days?|weeks?|months?|years?) (?:later|earlier|sooner)\b/i.test(value.span.text)
    ? doubt(value, value.span, 'was counted from today, and may count from another day')
    : undefined;
}

/** "Friday evening" is not the start of Friday, unless another argument can hold the evening. */
function lostTimeOfDay(call: StatedCall, value: PlacedValue): Finding | undefined {
  const { span, kind } = value;
  const [part] = kind === 'date' && !hasTime(span.text) ? (PART_OF_THE_DAY.exec(call.after(span)) ?? []) : [];
  const isHeld = call.values.some(
    (other) =>
      other.kind !== 'date' &&
      /\b(?:time|slot|shift|session|window|period|sitting)\b/.test(meaningOf(other.parameter)),
  );
  return part && !isHeld && !call.declares(part.trim())
    ? doubt(value, call.around(span, '', part), 'is a whole day, and a part of it was stated')
    : undefined;
}

/** A bare number is taken to be in its argument's unit, unless another of that kind is named. */
function otherUnit({ parameter, span }: PlacedValue, words: readonly Span[]): Span | undefined {
  const own = parameter.currency
    ? unitCountedBy({ ...parameter, unit: parameter.currency })
    : unitCountedBy(parameter);
  if (!own || unitsOfQuantity(span.text).length > 0) return undefined;
  return words.find(({ text }) => {
    const [units = []] = unitsNamedIn(text);
    const isOfItsKind = units.some(
      ({ family }) => family === own.family || (isCurrencyCode(family) && isCurrencyCode(own.family)),
    );
    return isOfItsKind && !units.some(({ name }) => name === own.name);
  });
}

/** "20 Egyptian pounds", or "$20 (Australian)". */
function otherOrigin(call: StatedCall, { parameter, span }: PlacedValue): Span | undefined {
  const usual = parameter.currency ?? unitCountedBy(parameter)?.family;
  if (parameter.type !== 'money' && !isCurrencyCode(usual)) return undefined;
  const [lead = '', words = ''] = ORIGIN_AFTER.exec(call.frame.slice(span.end)) ?? [];
  const currencies = currenciesOf(words);
  const money = parseMoney(span.text, usual, call.conventions);
  return currencies.length > 0 && money.ok && !currencies.includes(money.value.currency)
    ? call.around(span, '', lead)
    : undefined;
}
