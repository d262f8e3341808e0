/** A request that the sentence takes back: `scratch that`, `never mind`. */
import { quotedSpans } from '../../../text/quotes';
import { matchesOf, overlaps, spanOf } from '../../../text/span';
import { doubt, type Finding, purposeOf, type StatedCall } from './stated-call';

const FILLER = String.raw`(?:oh|ah|eh|er|um|hm+|no|nah|nope|wait|sorry|oops|whoops|actually|please|just|but|so|or rather|rather|although|though|ok)`;
const THE_REQUEST = String.raw`(?:(?:that|this|the|my)(?: last)? (?:request|order|idea|message|one)|that|this|it|me|the above)`;
/** These take a request back only as a clause of their own: "never mind the postage" does not. */
const TAKES_BACK = [
  String.raw`(?:scratch|strike|belay|disregard|ignore|forget(?: about)?|abort|i withdraw) ${THE_REQUEST}|request withdrawn|no change(?: needed)?`,
  String.raw`(?:cancel|scrap|bin|drop|skip|undo) ${THE_REQUEST}|abort|stop|cancel`,
  String.raw`never ?mind(?: that)?|disregard|hold off(?: for now| on that)?|not (?:yet|now)|(?:better|let'?s|maybe) not(?: bother)?`,
  String.raw`(?:don'?t|do not)(?: bother| (?:do|make) (?:it|that|this|anything))?|i (?:won't|don't) (?:need|want) (?:it|that|this)(?: any ?more| after all)?|do nothing|no need(?: after all)?|(?:it's |is )?not (?:needed|necessary)`,
  String.raw`(?:let's )?leave (?:it|that|him|her|them)(?: be| alone| (?:as|where|like) \w+ (?:is|are|was))?|no,? wait|oh wait|hang on|(?:wait|ah|oh|er|um|hm+|actually|sorry|though|but),? (?:no|nah|nope)`,
].join('|');
/** These do so wherever they stand. */
const ALWAYS_TAKES_BACK = String.raw`nvm(?! the| about)|wait,? (?:no don'?t|stop)|jk|just kidding|on second thoughts?|i(?:'ve| have)? changed my mind|i take (?:it|that) back|(?:pretend|forget) (?:that )?i (?:never |didn't )?(?:said|say|asked|ask)|(?:no|actually|wait) (?:scratch that|don'?t(?= *$))|(?<!\ba |\bthe )scratch that`;
const RETRACTION = new RegExp(
  String.raw`(?<=(?:[,.;:!?(…—–]|\s-+|\s${FILLER})\s*)\b(?:${TAKES_BACK})(?= *(?:actually|please|then|sorry|thanks)? *(?:[,.;:!)…—–]|-|$))|\b(?:${ALWAYS_TAKES_BACK})\b`,
  'gi',
);
const UNDOES =
  /\b(?:cancel|delete|remove|drop|stop|abort|skip|undo|revert|restore|void|discard|trash|close|kill|end|terminate)/;
const DISMISSES = /\b(?:ignore|dismiss|mute|withdraw|forget|disregard|silence)/;
/** Others, such as "not yet", may well be a part of a note. */
const SPEAKS_TO_THE_READER = /^(?:disregard|scratch|ignore|forget|never ?mind|nvm|cancel that)/i;

export function retractions(call: StatedCall): Finding[] {
  const purpose = purposeOf(call.signature);
  const firstValue = Math.min(...call.values.flatMap(({ places }) => places.map(({ start }) => start)));
  return matchesOf(RETRACTION, call.frame).flatMap(({ text, start, end }) => {
    // "Order 42 is a duplicate, cancel it" is the request itself.
    const isTheRequest =
      (UNDOES.test(purpose) &&
        /^(?:cancel|scrap|bin|drop|skip|undo|abort|stop)(?!.*(?:idea|request))/i.test(text)) ||
      (DISMISSES.test(purpose) && /^(?:ignore|disregard|forget|withdraw)/i.test(text));
    const isAtTheStart = !/\w/.test(
      call.input.slice(0, start).replace(new RegExp(String.raw`\b${FILLER}\b`, 'gi'), ''),
    );
    if (isTheRequest || isAtTheStart || (firstValue > start && firstValue < Infinity)) return [];
    // A value after it may correct the request and not withdraw it.
    const goesOn = call.values.some(({ places }) => places.some((place) => place.start >= end));
    const isPause = /wait|hang on|\b(?:no|nah|nope)$/i.test(text);
    if (goesOn && isPause) return [];
    return [
      {
        kind: goesOn || isPause ? 'doubt' : 'contradiction',
        span: spanOf(call.input, start, end),
        problem: 'is taken back',
      } as const,
    ];
  });
}

/** The reason of "void 7, disregard, wrong tab" has swallowed what takes the request back. */
export function retractionsInTexts(call: StatedCall): Finding[] {
  const quoted = quotedSpans(call.input);
  return matchesOf(RETRACTION, call.input)
    .filter((words) => SPEAKS_TO_THE_READER.test(words.text) && !quoted.some((span) => overlaps(span, words)))
    .flatMap((words) => {
      const text = call.placed('text').find(({ span }) => overlaps(span, words));
      return text ? doubt(text, words, 'may hold words that take the request back') : [];
    });
}
