import { matchesFormat } from '../../../text/formats';
import type { WordClass } from '../language/word-classes';
import type { ParameterProfile } from './parameter-profile';
import type { Place, Sentence } from './sentence';

/** A longer value is still found in quotes, or where it runs to the end of the input. */
const MAX_TOKENS = 32;

/** A value that took in such a word at the start of the input would hide it from the gates. */
const SETS_THE_MOOD = new Set<WordClass | undefined>(['condition', 'negation', 'question']);

/** Every place that could state the argument. */
export function candidatesFor(sentence: Sentence, { parameter, find }: ParameterProfile): readonly Place[] {
  if (find) return keepingQuotesWhole(sentence, sentence.locate(find(sentence.input, sentence.conventions)));
  const { format, pattern } = parameter;
  const all = keepingQuotesWhole(sentence, runsOf(sentence));
  if (!format && !pattern) return all;
  return all.filter((place) => {
    if (format && place.first !== place.last) return false;
    const { text } = sentence.spanAt(place);
    return (!format || matchesFormat(text, format)) && (!pattern || pattern.test(text));
  });
}

/** Whoever put quotes around words meant them as one value. A sign such as `#` or `%` may stand beside it. */
function keepingQuotesWhole(
  { tokens, quotes, quoted }: Sentence,
  places: readonly Place[],
): readonly Place[] {
  if (quotes.length === 0) return places;
  const isEdge = (index: number, step: number): boolean =>
    !quoted[index + step] || (!tokens[index + step]!.wordLike && !quoted[index + 2 * step]);
  return places.filter(({ first, last }) => {
    if (!quoted[first] && !quoted[last]) return true;
    return isEdge(first, -1) && isEdge(last, 1) && quoted.slice(first, last + 1).every(Boolean);
  });
}

function runsOf({ tokens, quotes, quoted }: Sentence): Place[] {
  const end = tokens.findLastIndex(({ wordLike }) => wordLike);
  const places: Place[] = quotes.map(({ first, last }) => ({ first, last }));
  const closings = new Map(quotes.map(({ first, last }) => [first, last]));
  tokens.forEach((opening, first) => {
    if (first === 0 && SETS_THE_MOOD.has(opening.wordClass)) return;
    // A sign may open a value only by touching it, as in `#general`, `@ann` and `/tmp`.
    if (
      !opening.wordLike &&
      !(/^[\p{Sc}#@/.~+*\\_]$/u.test(opening.text) && tokens[first + 1]?.start === opening.end)
    )
      return;
    for (let last = first; last < Math.min(tokens.length, first + MAX_TOKENS); last++) {
      const closing = tokens[last]!;
      const mayClose =
        closing.wordLike || (last > first && /^(?:[.%+#)/*°]|['’]s|\p{So}.*)$/u.test(closing.text));
      if (mayClose && closings.get(first) !== last) places.push({ first, last });
    }
    if (end >= first + MAX_TOKENS && !quoted[first]) places.push({ first, last: end });
  });
  return places;
}
