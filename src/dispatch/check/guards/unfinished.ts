/** A sentence that breaks off was sent too soon: `move A-7 from 16 March to`. */
import { matchesOf, overlaps } from '../../../text/span';
import { quotedSpans } from '../../../text/quotes';
import type { Finding, StatedCall } from './stated-call';

/** A small word that needs another, or half a value: `12,`, `INV-`, `ann@`. */
const NEVER_LAST =
  /(?<=\s)(?:the|an|my|our|your|their|and|or|but|because|except)(?=\s*$)|(?:\d+,|(?<!\S)\S*[^\W_][-@_])(?=\s*$)/g;
const PREPOSITION = /(?<=\s)(?:to|from|for|of|with|at|by|into|since|until|than)(?=\s*$)/g;
/** These leave a preposition at the end of a whole sentence: `who is it assigned to`, `the one she asked for`. */
const STRANDS = /\b(?:wh(?:o|at|ich|ere)s?|that|one|if|as|i|we|you|he|she|they)\b/;

export function unfinished(call: StatedCall): Finding[] {
  const { input } = call;
  const places = call.values.flatMap((value) => value.places);
  const dangling = matchesOf(PREPOSITION, input).filter((span) => {
    const clause = call.clauseBefore(span);
    const isInValue = places.some((place) => overlaps(place, span));
    return isInValue || (!STRANDS.test(clause) && places.some(({ end }) => end > span.start - clause.length));
  });
  const whole = [...quotedSpans(input), ...call.placed('constant').map(({ span }) => span)];
  return [...matchesOf(NEVER_LAST, input), ...dangling]
    .filter((span) => !whole.some((other) => overlaps(other, span)))
    .map((span) => ({ kind: 'doubt', span, problem: 'seems to break off' }));
}
