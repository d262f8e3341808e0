/** "In 30 minutes" and "until 9" say when, and do not fill an argument that says how long. */
import { meaningOf } from '../../../actions/meaning';
import { isDuration } from '../../../text/quantities';
import { unitCountedBy } from '../../../text/units';
import { contradiction, doubt, type Finding, type PlacedValue, type StatedCall } from './stated-call';

const DELAY = /\b(?:(?:start|beginn?)(?:s|ing)? )?(?:in|after|every) (?:about |another )?$/;
const LENGTH = /\b(?:how long(?! (?:until|before|after|from now))|duration|length)\b/;
const CLOCK_AFTER = /^ ?(?:[ap]\.?m\b\.?|o'?clock\b)/;
const CLOCK_BEFORE = /\b(?:until|till?) $/;

export function delays(call: StatedCall): Finding[] {
  const isShown = (word: string): boolean =>
    call.signature.examples.some((example) =>
      new RegExp(String.raw`\b${word} (?:\d|an? |half )`, 'i').test(example),
    );
  return call.placed('number').flatMap((value) => {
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
