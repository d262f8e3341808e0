/** A rate ("$20 each") or a multiple ("$20 x2") is not a total, and an estimate ("around 20 March") is not a value. */
import { isIdentifier, meaningOf } from '../../../actions/meaning';
import { matchesOf, overlaps } from '../../../text/span';
import { isCurrencyCode, unitCountedBy } from '../../../text/units';
import {
  contradiction,
  doubt,
  type Finding,
  type PlacedValue,
  purposeOf,
  type StatedCall,
} from './stated-call';

/** Rates by time are the unit guard's. */
const NOT_TIME = String.raw`(?!(?:sec|min|hour|hr|day|night|week|wk|month|mo|quarter|year|yr|annum|cent)\w{0,4}\b|[shd]\b|the\b|our\b|my\b|your\b|his\b|her\b|their\b|policy\b)`;
const EACH_AFTER = new RegExp(
  String.raw`^(?: (?!and|or|to|for|as|on|in|of)[a-z]+)?? ?(?:(?:(?:for|to|on|off) )?\b(?:each|every one)\b(?! (?:sec|min|hour|day|night|week|month|quarter|year|time|other))|\bea\b|\bapiece\b|\ba (?:piece|head|pop|person|seat)\b|(?<=^ )an? (?!bit|lot|little|while)${NOT_TIME}[a-z]+(?= *$| (?:for|on|to)\b)|(?:\bper |/ ?)${NOT_TIME}(?<thing>[a-z]+))`,
);
const TOTAL_AFTER =
  /^(?: [a-z]+)?? (?:in total|total|altogether|all together|in all|between them|combined)\b/;
const SAYS_EACH = /\b(?:per|each|apiece|unit|rate|price)\b/;
const SAYS_TOTAL = /\b(?:total|sum|altogether|overall)\b/;
const COUNT = String.raw`(?:\d+|two|three|four|five|six|ten)`;
const TIMES_AFTER = new RegExp(String.raw`^ ?(?:(?:[x×*]|times) ?${COUNT}\b|twice\b|${COUNT} times\b)`);
const TIMES_BEFORE = new RegExp(String.raw`\b(?:${COUNT} ?(?:[x×*]|times|lots of)|twice) ?$`);
const MULTIPLIER = /(?<![\w-])(?:[x×] ?\d{1,3}|\d{1,3} ?[x×])(?![\w-])(?! ?\d)/gi;

const ROUGHLY_BEFORE =
  /(?:(?<!\b(?:turn|move|switch|swap|shift|change)\w* (?:\w+ ){1,2})\baround(?: about)?|\b(?:approx(?:imately|\.)?|roughly|circa|nearly|almost|close to|more or less|something like|in the region of|(?:some ?time|somewhere) (?:near|about)|(?:any|some)(?:thing|where) (?:from|between)(?: \S+ (?:to|and))?)|~) ?(?:the )?$/;
/** "About" also means "concerning". */
const ABOUT =
  /(?<!\b(?:what|how|ask\w*|remind\w*|talk\w*|complain\w*|note|ticket|message|e-?mail)(?: \w+)? )\babout (?:the )?$/;
const ROUGHLY_AFTER =
  /^(?:[ -]?ish|(?: [a-z]+)??,? (?:or so|or thereabouts|give or take|more or less|(?:roughly|approx(?:imately)?)(?=[.,!]| ?$)))\b/;
const SAYS_ROUGHLY = /\b(?:approx\w*|estimat\w+|rough\w*|around|near\w*|eta|guess\w*|ballpark)\b/;

export function estimates(call: StatedCall): Finding[] {
  const measures = call
    .placed('number', 'date', 'period')
    .filter(({ kind, parameter }) => kind !== 'number' || !isIdentifier(parameter));
  const findings = measures.flatMap(
    (value) =>
      (value.kind === 'number' ? (multiple(call, value) ?? rate(call, value)) : undefined) ??
      rough(call, value) ??
      [],
  );
  return findings.length > 0 ? findings : droppedMultipliers(call);
}

function rate(call: StatedCall, value: PlacedValue): Finding | undefined {
  const after = call.clauseAfter(value.span);
  const meaning = meaningOf(value.parameter);
  const { 0: each, groups } = EACH_AFTER.exec(after) ?? {};
  const [total] = TOTAL_AFTER.exec(after) ?? [];
  if (total !== undefined && /\b(?:per|each|unit price)\b/.test(meaning) && !SAYS_TOTAL.test(meaning))
    return contradiction(
      value,
      call.around(value.span, '', total),
      'is for each one, and a total was stated',
    );
  if (each === undefined) return undefined;

  const words = call.around(value.span, '', each);
  if (SAYS_TOTAL.test(meaning) && !/\b(?:per|each)\b/.test(meaning))
    return contradiction(value, words, 'is a total, and an amount for each one was stated');
  const [, own] = /\bper (\w+)/.exec(meaning) ?? [];
  const thing = groups?.thing;
  const isOther = own && thing && !thing.startsWith(own.slice(0, 3)) && !/^(?:unit|item|piece)/.test(own);
  const isUsual = call.signature.examples.some((example) =>
    /\d\S*(?: \w+)? (?:each|per|apiece)\b/i.test(example),
  );
  const isMeant =
    purposeOf(call.signature).split(' ').includes(each.replace(/.* /, '')) ||
    SAYS_EACH.test(`${meaning} ${purposeOf(call.signature)}`) ||
    /\/|\bper\b/.test(value.parameter.unit ?? '');
  return (isMeant || isUsual) && !isOther
    ? undefined
    : doubt(value, words, 'may not be an amount for each one, and such an amount was stated');
}

/** In "3 x $20" another argument may take the 3, and the $20 is then right for a price. */
function multiple(call: StatedCall, value: PlacedValue): Finding | undefined {
  const { span, parameter } = value;
  const isMoney = parameter.type === 'money' || isCurrencyCode(unitCountedBy(parameter)?.family);
  const [before, after] = [call.clauseBefore(span), call.clauseAfter(span)];
  const [lead, trail] = [TIMES_BEFORE.exec(before)?.[0], TIMES_AFTER.exec(after)?.[0]];
  if (lead === undefined && trail === undefined) {
    const [sign] = isMoney && /^\d+$/.test(span.text) ? (/(?<!\w)[x×]$/.exec(before) ?? []) : [];
    return sign ? contradiction(value, call.around(span, sign), 'was read from a multiplier') : undefined;
  }
  const words = call.around(span, lead, trail);
  const isTaken = call.values.some(
    (other) => other.parameter !== parameter && other.places.some((place) => overlaps(place, words)),
  );
  const meaning = meaningOf(parameter);
  if (isTaken && !(isMoney && SAYS_TOTAL.test(meaning))) return undefined;
  return (SAYS_EACH.test(meaning) ? doubt : contradiction)(value, words, 'was read without its multiplier');
}

/** "Reship the mug x2", where no argument counts. */
function droppedMultipliers(call: StatedCall): Finding[] {
  const places = call.values.flatMap((value) => value.places);
  return matchesOf(MULTIPLIER, call.frame)
    .filter((span) => !/^.1$|^1.$/.test(span.text) && !places.some((place) => overlaps(place, span)))
    .map((span) => ({ kind: 'doubt', span, problem: 'has a multiplier that the call does not' }));
}

function rough(call: StatedCall, value: PlacedValue): Finding | undefined {
  const { span, parameter } = value;
  if (SAYS_ROUGHLY.test(meaningOf(parameter))) return undefined;
  const before = call.before(span);
  const lead = (ROUGHLY_BEFORE.exec(before) ?? ABOUT.exec(before))?.[0];
  const trail = ROUGHLY_AFTER.exec(call.after(span))?.[0];
  return (lead ?? trail) === undefined
    ? undefined
    : doubt(value, call.around(span, lead, trail), 'is exact, and was stated only roughly');
}
