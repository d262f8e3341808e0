/** "In 30 minutes" and "until 9" say when, and do not fill an argument that says how long. */
import { meaningOf } from '../../../actions/meaning';
import { isDuration } from '../../../text/quantities';
import { matchesOf, overlaps } from '../../../text/span';
import { unitCountedBy } from '../../../text/units';
import {
  contradiction,
  doubt,
  type Finding,
  isLookup,
  type PlacedValue,
  type StatedCall,
} from './stated-call';

const DELAY = /\b(?:(?:start|beginn?)(?:s|ing)? )?(?:in|after|every) (?:about |another )?$/;
const LENGTH = /\b(?:how long(?! (?:until|before|after|from now))|duration|length)\b/;
const LATER = /\bin (?:\d+|an?|half an|two|three|five|ten) (?:min(?:ute)?|hour|hr|day|week)s?\b/gi;
const AWAITED =
  /\b(?:once|as soon as) (?:we|i|he|she|they)\b|\bafter (?:we|i) (?!\w+ed\b)\w+|^one more (?:\w+ ){0,3}and (?:we|i)\b/gi;
const REMARKS =
  /\b(?:is|are|was|has|have|will|because|since|as|so|who|that|which|he|she|they|we|i|it)\b|'(?:s|re|ll) |n't /;
const CLOCK_AFTER = /^ ?(?:[ap]\.?m\b\.?|o'?clock\b)/;
const CLOCK_BEFORE = /\b(?:until|till?) $/;

export function delays(call: StatedCall): Finding[] {
  const isShown = (word: string): boolean =>
    call.signature.examples.some((example) =>
      new RegExp(String.raw`\b${word} (?:\d|an? |half )`, 'i').test(example),
    );
  const misread = call.placed('number').flatMap((value) => {
    const clock = clockTime(call, value);
    if (clock) return clock;
    const [lead] = DELAY.exec(call.clauseBefore(value.span)) ?? [];
    const isLength =
      (LENGTH.test(meaningOf(value.parameter)) || isShown('for')) && !isShown('(?:in|after|every)');
    return lead && isDuration(value.span.text) && isLength
      ? doubt(
          value,
          call.around(value.span, lead),
          'is a length of time, and a delay or an interval may have been stated',
        )
      : [];
  });
  return [...misread, ...unreadDelays(call), ...awaitedEvents(call)];
}

/** "Publish it after we close" is not to be done now, and neither is a threat: "one more and we ban him". */
function awaitedEvents(call: StatedCall): Finding[] {
  return (isLookup(call.signature) ? [] : matchesOf(AWAITED, call.frame))
    .filter((span) => call.clauseBefore(span) === call.before(span))
    .map((span) => ({ kind: 'doubt', span, problem: 'is for later, and the call would run now' }));
}

/** "In 20 minutes, restart it" is not to be done now. In a remark of its own, a delay is someone else's. */
function unreadDelays(call: StatedCall): Finding[] {
  const places = isLookup(call.signature) ? [] : call.values.flatMap((value) => value.places);
  return matchesOf(LATER, call.frame)
    .filter((span) => {
      const clauseStart = span.start - call.clauseBefore(span).length;
      const isOfTheCall =
        span.start === 0 || places.some(({ start }) => clauseStart <= start && start < span.start);
      return (
        places.length > 0 &&
        isOfTheCall &&
        !places.some((place) => overlaps(place, span)) &&
        !REMARKS.test(call.clauseBefore(span))
      );
    })
    .map((span) => ({ kind: 'doubt', span, problem: 'is for later, and the call would run now' }));
}

function clockTime(call: StatedCall, value: PlacedValue): Finding | undefined {
  const { parameter, span } = value;
  const unit = unitCountedBy(parameter);
  const isBareLength = unit && isDuration(`1 ${unit.name}`) && !isDuration(span.text);
  const lead = isBareLength ? CLOCK_BEFORE.exec(call.clauseBefore(span))?.[0] : undefined;
  const trail = (unit ?? parameter.type === 'money') ? CLOCK_AFTER.exec(call.after(span))?.[0] : undefined;
  return (lead ?? trail)
    ? contradiction(value, call.around(span, lead, trail), 'was read from a time of day')
    : undefined;
}
