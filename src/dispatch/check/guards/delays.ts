/** "In 30 minutes" says when, and does not fill an argument that says how long. */
import { isDuration } from '../../../text/quantities';
import { doubt, type Finding, meaningOf, type StatedCall } from './stated-call';

const DELAY = /\b(?:(?:start|beginn?)(?:s|ing)? )?(?:in|after) (?:about |another )?$/;
const LENGTH = /\b(?:how long(?! (?:until|before|after|from now))|duration|length)\b/;

export function delays(call: StatedCall): Finding[] {
  const isShown = (word: string): boolean =>
    call.signature.examples.some((example) =>
      new RegExp(String.raw`\b${word} (?:\d|an? |half )`, 'i').test(example),
    );
  return call.placed('number').flatMap((value) => {
    const [lead] = DELAY.exec(call.clauseBefore(value.span)) ?? [];
    const isLength = (LENGTH.test(meaningOf(value.parameter)) || isShown('for')) && !isShown('(?:in|after)');
    return lead && isDuration(value.span.text) && isLength
      ? doubt(value, call.around(value.span, lead), 'is a length of time, and a delay may have been stated')
      : [];
  });
}
