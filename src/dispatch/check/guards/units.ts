/** What is stated beside a number must be what its argument counts. The number's type converts or refuses a known unit. */
import { isIdentifier, meaningOf, wordsOf } from '../../../actions/meaning';
import { localeHabits } from '../../../text/conventions';
import { findNumbers } from '../../../text/numbers';
import { quantityAt, unitsOfQuantity } from '../../../text/quantities';
import { overlaps } from '../../../text/span';
import { isCurrencyCode, type Unit, unitCountedBy, unitsNamedIn } from '../../../text/units';
import { contradiction, doubt, type Finding, type PlacedValue, type StatedCall } from './stated-call';

const PERIODS = {
  second: 'seconds?|secs?|s',
  minute: 'minutes?|mins?',
  hour: 'hours?|hrs?|h|hourly',
  day: 'days?|d|daily|nights?|nightly',
  week: 'weeks?|wk|weekly',
  month: 'months?|mo|monthly|pcm',
  quarter: 'quarters?|quarterly',
  year: 'years?|yr|annum|annual|annually|yearly|apr',
};
const PERIOD = Object.values(PERIODS).join('|');
const RATE = String.raw`(?:\b(?:per|an?|each|every) |/ ?)(?:${PERIOD})\b(?! ago| later| before| after| from)|\b(?:hourly|daily|nightly|weekly|monthly|quarterly|annual(?:ly)?|yearly|pcm)\b`;
const RATE_AFTER = new RegExp(`^(?: (?!for|to|in|on|at|by|and)[a-z]+)?? ?(?:${RATE})`);
/** Things that hold several of what is counted. */
const CONTAINER =
  /^ (?:box|pack|packet|case|crate|carton|pallet|bundle|pair|set|batch|bag|sack|tray|row|ream|roll|load|group|team|famil(?:y|ie)|couple)(?:e?s)?\b/;
const PLURAL =
  /^(?: (?!more|extra|to|for|in|on|of|at|as|per|an? |and|from|with|the|by|many|into)[a-z]+(?= \w+s$))? (?!(?:as|is|was|has|its|his|this|plus|pls|thanks|cheers|please|yes|less|unless|across|towards?|onwards|upwards|tops|does|needs|works|sounds|seems|looks|means|besides|always|perhaps)\b)[a-z]{2,}[^\Wsu]s\b/;

export function units(call: StatedCall): Finding[] {
  return call
    .placed('number')
    .flatMap((value) => unknownUnit(call, value) ?? otherRate(call, value) ?? otherThing(call, value) ?? []);
}

function unknownUnit(call: StatedCall, value: PlacedValue): Finding | undefined {
  const { parameter, span } = value;
  const stated = unitsOfQuantity(span.text);
  if (stated.length === 0 || parameter.type === 'money' || unitCountedBy(parameter)) return undefined;
  // Another argument may take the unit, as in `convert(amount, currency)`.
  const isTaken = call.values.some(
    (other) =>
      other.kind !== 'number' &&
      (other.places.some((place) => overlaps(place, span)) ||
        /\b(?:currency|units?)\b/.test(wordsOf(other.parameter.key))),
  );
  const isUsual = usualUnits(call, value).some((unit) => stated.some(({ name }) => name === unit.name));
  // A currency's code begins with its country's.
  const region = localeHabits(call.conventions.locale)?.region;
  const isLocal = stated.some(({ family }) => isCurrencyCode(family) && family.slice(0, 2) === region);
  return isTaken || isUsual || isLocal
    ? undefined
    : doubt(value, span, 'does not say what it counts, and a unit was stated');
}

/** The units of the action's examples and description, less those that belong to its other numbers. */
function usualUnits({ signature, conventions }: StatedCall, { parameter }: PlacedValue): Unit[] {
  const inExamples = signature.examples.flatMap((example) =>
    findNumbers(example, conventions).map((span) =>
      unitsOfQuantity(quantityAt(example, span, conventions).text),
    ),
  );
  const inWords = /\bdegrees\b/i.test(meaningOf(parameter)) ? [unitsOfQuantity('1 degree')] : [];
  const ofOthers = signature.parameters
    .filter((other) => other !== parameter)
    .map((other) => unitCountedBy(other)?.name);
  return [...inExamples, ...inWords, ...unitsNamedIn(`${signature.description} ${parameter.description}`)]
    .flatMap((spelled) => spelled.slice(0, 1))
    .filter(({ name }) => !ofOthers.includes(name));
}

/** "400 a day" for an hourly rate. */
function otherRate(call: StatedCall, value: PlacedValue): Finding | undefined {
  const [rate] = RATE_AFTER.exec(call.clauseAfter(value.span)) ?? [];
  if (rate === undefined || isIdentifier(value.parameter)) return undefined;
  const [stated] = periodsIn(rate);
  const words = call.around(value.span, '', rate);
  const own = periodsIn(`${meaningOf(value.parameter)} ${value.parameter.unit ?? ''}`);
  if (own.length > 0)
    return own.includes(stated ?? '')
      ? undefined
      : contradiction(value, words, `counts by the ${own.join(' or ')}`);
  const { name, description, examples, parameters } = call.signature;
  const isTaken = call.values.some(
    (other) =>
      other.parameter !== value.parameter &&
      (other.places.some((place) => overlaps(place, words)) ||
        /frequen|interval|period|recur|repeat/.test(meaningOf(other.parameter))),
  );
  const usual = periodsIn(wordsOf([name, description, ...examples, ...parameters.map(meaningOf)].join('. ')));
  const isSpeed = stated === 'second' && /ps$/.test(unitCountedBy(value.parameter)?.name ?? '');
  return isTaken || isSpeed || usual.includes(stated ?? '')
    ? undefined
    : doubt(value, words, 'does not say that it is a rate, and one was stated');
}

function periodsIn(text: string): string[] {
  const rates = text.match(new RegExp(RATE, 'g')) ?? [];
  return Object.entries(PERIODS)
    .filter(([, spellings]) => rates.some((rate) => new RegExp(String.raw`\b(?:${spellings})$`).test(rate)))
    .map(([period]) => period);
}

/** "16 sacks" for kilograms, or "12 boxes" for a number of cards. */
function otherThing(call: StatedCall, value: PlacedValue): Finding | undefined {
  const { parameter, span } = value;
  if (unitsOfQuantity(span.text).length > 0 || isIdentifier(parameter)) return undefined;
  const after = call.clauseAfter(span);
  const unit = unitCountedBy(parameter);
  const isMeasured = unit !== undefined || parameter.type === 'money';
  const [thing] = CONTAINER.exec(after) ?? (isMeasured ? PLURAL.exec(after) : undefined) ?? [];
  if (thing === undefined || thing.trim() === unit?.name) return undefined;
  const isMoney = parameter.type === 'money' || isCurrencyCode(unit?.family);
  const isNamed =
    isMeasured && !isMoney ? meaningOf(parameter).includes(thing.trim()) : call.declares(thing.trim());
  // A percentage of users is no number of users.
  const isDeclared = isNamed && unit?.name !== 'percent';
  // A count that says nothing of its own may well be of boxes.
  const saysWhat = isMeasured || /\b(?:number of|how many) (?!units|items)/.test(meaningOf(parameter));
  return isDeclared || !saysWhat
    ? undefined
    : doubt(value, call.around(span, '', thing), 'may count something other than what was stated');
}
