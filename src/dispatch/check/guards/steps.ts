/** A step ("by 5", "20 lower") or a share ("half of") is not a level, and a level is not a step. */
import { isIdentifier, meaningOf } from '../../../actions/meaning';
import { unitsOfQuantity } from '../../../text/quantities';
import { matchesOf, overlaps } from '../../../text/span';
import { unitCountedBy } from '../../../text/units';
import {
  contradiction,
  doubt,
  type Finding,
  isLookup,
  type PlacedValue,
  purposeOf,
  type StatedCall,
} from './stated-call';

const UP = 'increase|increment|raise|bump|boost|extend|lengthen|prolong|grow|widen|hike';
const DOWN =
  'decrease|decrement|reduce|lower|cut|shorten|shrink|trim|weaken|subtract|deduct|knock|shave|drop';
const STEP_VERB = new RegExp(String.raw`\b(?:${UP}|${DOWN}|offset|nudge)\b(?! (?:off|in)\b)`);
const STEPS_DOWN = new RegExp(String.raw`\b(?:${DOWN}|down|less|fewer|remove)\b`);
const COMPARATIVE =
  'more|less|fewer|extra|additional|further|(?:high|low|long|short|bigg|small|larg|great|warm|cool|cold|hott|cheap|dear|prici|costli|fast|slow|loud|quiet|bright|dimm|dark|wid|narrow|heavi|light|strong|weak|deep|tall|old|young)er';
const FEW_WORDS = String.raw`(?: (?!(?:to|for|or|and|no|not|so|because|if|with|in|on|at|the|but|as|is|are)\b)[a-z]+){0,4}?`;

const BY = /\bby (?:about |around |another |an extra |a further )?$|(?:\+|[-+*]=) ?$/;
const STEP_BEFORE =
  /\b(?:plus|another|extra|additional|further|add|subtract|deduct|remove|take (?:away|off)|knock|shave|tack(?: on)?|gained|lost|(?<!\b(?:set|sign|back|look|pull|bring|spin|put|write|note|mark|jot) )(?:up|down)) (?:about |around )?$/;
const STEP_AFTER = new RegExp(
  String.raw`^${FEW_WORDS} (?:${COMPARATIVE}|on top|bump|increase|decrease|rise|raise|reduction|cut|surcharge|mark-?up)\b|^(?: (?!and|or|signed)[a-z]+)? (?:off|up|down)\b(?! (?:to|front)\b)`,
);
/** "2 more hours" is one quantity. */
const STEP_WITHIN = / (?:more|extra|additional|further) /i;
/** Unlike the first number of "4x6" or "4x mugs". */
const FACTOR = /^(?: ?[x×]|-?fold)(?= *$| (?:in|on|for|please|now)\b)/;
const SAYS_FACTOR = /\b(?:factor|multipl\w+|speed|zoom|ratio|times)\b|\d ?[x×]\b/;
const SHIFT_AFTER = /^ (?:later|earlier|sooner)\b/;
/** "5 above the usual rate" is no value of its own, whatever takes it. */
const COMPARED = new RegExp(
  String.raw`^${FEW_WORDS} (?:(?:more|less|fewer|(?!rather)\w+er)(?: [a-z]+)? than|on top of)\b|^ (?:above|below|short of|(?:over|under) (?!(?:the )?(?:to|into|from|phone|next|weekend|name|counter)|\d|_)(?<!under (?=\w+ #?[\d_])))|^ ?(?:times|x) (?:as|that|what|the|its)\b`,
);
const SHARE =
  /(?:\b(?:half|(?:a|one|two|three)[ -](?:third|quarter|fifth|tenth)s?|\d+ ?(?:%|percent)) of|\b(?:half|double|twice|triple|halve)(?: of)?(?= (?:the|its|his|her|our|their|my) )) (?:(?!(?:to|for|on|at|by|from)\b)[\w']+ ){0,3}$/;
const PARTLY = /(?<!\bnot (?:an? )?)\bpart(?:ial(?:ly)?|ly)\b/gi;
const TERM = /^ (?:plus|minus|less(?! than)|\+) (?:the |an? )?\S+/;
/** "The total less £20". */
const REMAINDER = /(?<=\w )less (?:the |an? )?$/;

const SAYS_LEVEL = /\b(?:new|target|total|absolute|setpoint|desired|counted|on hand|in stock)\b/;
const SAYS_STEP =
  /\b(?:delta|step|increment|decrement|increase|decrease|adjustment|difference|offset|extra|additional|extension|discount amount|change in|how much (?:to|more|longer)|to (?:add|remove|subtract|deduct|extend|raise|lower|reduce)|added|negative|by how)\b|^(?:change|by)\b|\bby\.?(?: |$)(?!\w)/;
const NAMES_A_LEVEL =
  /\b(?:temperature|price|rate|limit|level|brightness|threshold|quota|capacity|balance|speed|salary|budget)\b/;
export const SETS = /\b(?:set|change|update|edit|scale|resize|configure|limit|cap|reprice|throttle)s?\b/;
const ADDS = new RegExp(
  String.raw`\b(?:${UP}|${DOWN}|add|adjust|top|credit|debit|restock|postpone|delay|snooze|renew|shift|turn)s?\b`,
);

export function steps(call: StatedCall): Finding[] {
  const misread = call
    .placed('number')
    .flatMap(
      (value) => share(call, value) ?? (isIdentifier(value.parameter) ? [] : (step(call, value) ?? [])),
    );
  return [...misread, ...unreadParts(call)];
}

/** A "partial refund" with no amount would run as a whole one. */
function unreadParts(call: StatedCall): Finding[] {
  const hasAmount =
    call.placed('number').some(({ parameter }) => !isIdentifier(parameter)) ||
    call.values.some(({ parameter }) => parameter.many);
  const takesAmount = call.signature.parameters.some(
    (parameter) => /^(?:number|money)$/.test(parameter.type) && !isIdentifier(parameter),
  );
  if (hasAmount || isLookup(call.signature) || (call.declares('partial') && !takesAmount)) return [];
  return matchesOf(PARTLY, call.frame)
    .filter(
      (span) =>
        call.clauseBefore(span).length >= span.start - 1 ||
        call.values.some(({ places }) => places.some(({ start }) => start > span.start)),
    )
    .map((span) => ({ kind: 'doubt', span, problem: 'is for a part, and the call does not say how much' }));
}

function share(call: StatedCall, value: PlacedValue): Finding | undefined {
  const [less] = isIdentifier(value.parameter) ? [] : (REMAINDER.exec(call.clauseBefore(value.span)) ?? []);
  if (less)
    return contradiction(value, call.around(value.span, less), 'was read from what is to be left out');
  const sum = unreadTerm(call, value);
  if (sum) return sum;
  const [lead] = SHARE.exec(call.clauseBefore(value.span)) ?? [];
  if (lead === undefined) return undefined;
  const words = call.around(value.span, lead);
  // In "15% of order 42" the share may be another argument.
  const isTaken = call.values.some(({ places }) =>
    places.some(({ start }) => start >= words.start && start < value.span.start && /^\d/.test(lead)),
  );
  return isTaken
    ? undefined
    : contradiction(value, words, 'was read from a number that only a share or a multiple of is meant');
}

/** "£20 plus VAT" is not £20. */
function unreadTerm(call: StatedCall, value: PlacedValue): Finding | undefined {
  const isMeasured = value.parameter.type === 'money' || unitCountedBy(value.parameter) !== undefined;
  const [term] = isMeasured && !value.parameter.many ? (TERM.exec(call.clauseAfter(value.span)) ?? []) : [];
  if (!term) return undefined;
  const words = call.around(value.span, '', term);
  const isTaken = call.values.some(
    ({ parameter, places }) =>
      parameter !== value.parameter && places.some((place) => overlaps(place, words)),
  );
  return isTaken ? undefined : doubt(value, words, 'may be only a part of a sum');
}

function step(call: StatedCall, value: PlacedValue): Finding | undefined {
  const { span } = value;
  const [before, after] = [call.clauseBefore(span), call.clauseAfter(span)];
  const takes = whatItTakes(call, value);
  if (takes === 'step') return misreadStep(call, value, before, after);

  const isStep = 'is not a change by some amount; state the value itself';
  const [compared] = COMPARED.exec(after) ?? [];
  if (compared) return contradiction(value, call.around(span, '', compared), isStep);
  const isAbsolute = /(?:\b(?:to|at|is|be|it)|=) ?$/.test(before);
  const by = BY.exec(before)?.[0] ?? (span.text.startsWith('+') && !isAbsolute ? '' : undefined);
  if (takes === 'amount') {
    const adjective = /^ (?!more|less|fewer|extra|additional|further)/.test(after)
      ? new RegExp(`^ (?:${COMPARATIVE})$`).exec(after)?.[0]
      : undefined;
    return (by ?? adjective) === undefined
      ? undefined
      : doubt(value, call.around(span, by, adjective), 'may not be a change by some amount');
  }

  const taken = after.startsWith(' from ') ? /\btake $/.exec(before)?.[0] : undefined;
  const lead = by ?? taken ?? STEP_BEFORE.exec(before)?.[0];
  const isTime = unitsOfQuantity(span.text).length > 0;
  const trail =
    (STEP_WITHIN.test(span.text) ? '' : undefined) ??
    STEP_AFTER.exec(after)?.[0] ??
    (isTime ? SHIFT_AFTER.exec(after)?.[0] : undefined);
  if (lead !== undefined || trail !== undefined)
    return contradiction(value, call.around(span, lead, trail), isStep);
  const [times] = FACTOR.exec(after) ?? [];
  if (times && !SAYS_FACTOR.test(`${meaningOf(value.parameter)} ${call.signature.examples.join(' ')}`))
    return doubt(value, call.around(span, '', times), 'may not be a multiple of what it is now');
  const verb = STEP_VERB.exec(before);
  const isSigned =
    /^(?:minus |\+)/i.test(span.text) &&
    !/temperat|celsius|fahrenheit|degrees/.test(meaningOf(value.parameter));
  const isUnclear =
    isSigned ||
    (verb && !/\bto\b/.test(before.slice(verb.index)) && !purposeOf(call.signature).includes(verb[0]));
  // "To +10" is a level only where levels have signs.
  const isNeedlessPlus = isSigned && span.text.startsWith('+') && (value.parameter.min ?? 0) >= 0;
  return (isUnclear && !isAbsolute) || isNeedlessPlus
    ? doubt(
        value,
        call.around(span, before.slice(verb?.index ?? Infinity)),
        'may not be a change by some amount',
      )
    : undefined;
}

/** An `amount`, such as how many to order, is neither: "another 20 boxes" is 20 boxes. */
function whatItTakes({ signature }: StatedCall, { parameter }: PlacedValue): 'level' | 'step' | 'amount' {
  const meaning = meaningOf(parameter);
  const purpose = purposeOf(signature);
  if (SAYS_STEP.test(meaning)) return 'step';
  if (SAYS_LEVEL.test(meaning)) return 'level';
  if (signature.examples.some((example) => /\bby \p{Sc}?\d+(?![\d:/-]|\w\w\b| ?[ap]m| [A-Z])/u.test(example)))
    return 'step';
  if (SETS.test(purpose)) return 'level';
  const isLevel = NAMES_A_LEVEL.test(meaning);
  // `add-product` takes a price, and `raise-price` a step.
  if (ADDS.test(isLevel ? purpose.replace(/\badds?\b/g, '') : purpose)) return 'step';
  return isLevel ? 'level' : 'amount';
}

function misreadStep(
  call: StatedCall,
  value: PlacedValue,
  before: string,
  after: string,
): Finding | undefined {
  const { span, parameter } = value;
  const [toLevel] = new RegExp(String.raw`\b(?:${UP}|${DOWN}|set|top|bring)\b.* to $`).exec(before) ?? [];
  const isNamedLevel = call.signature.examples.some((example) => /\bto \p{Sc}?\d/u.test(example));
  if (toLevel && !isNamedLevel)
    return doubt(value, call.around(span, 'to'), 'may be a change by some amount, and a level was stated');
  const isSigned =
    /negative|signed|\+\/-/.test(parameter.description.toLowerCase()) || (parameter.min ?? 0) < 0;
  const isDown = STEPS_DOWN.test(before) || /^(?: \w+)? (?:less|fewer|lower|down|off)\b/.test(after);
  const losesSign = isSigned && isDown && !/^(?:[-−]|minus|negative)/i.test(span.text);
  return losesSign ? doubt(value, span, 'may need a minus sign for a step down') : undefined;
}
