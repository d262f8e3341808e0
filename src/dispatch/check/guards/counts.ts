/** "Close 3 tickets" says how many, and not which. */
import { parseNumber } from '../../../text/numbers';
import {
  contradiction,
  type Finding,
  isIdentifier,
  meaningOf,
  type PlacedValue,
  singular,
  type StatedCall,
  wordsOf,
} from './stated-call';

const ADJECTIVES = String.raw`(?:(?!(?:to|for|from|in|on|at|as|with|by|and|or|the|an?|is|has)\b)[a-z]+ ){0,2}?`;
const SAYS_WHICH = /^(?:the|an?|its|of|to|id|identifier|code|ref|reference|no|number)$/;

export function counts(call: StatedCall): Finding[] {
  return call.placed('number', 'text').flatMap((value) => {
    const count = parseNumber(value.span.text, call.conventions);
    const things = count.ok ? thingsNamedBy(call, value) : [];
    const isLabelled =
      things.includes(singular(/(\w+) $/.exec(call.clauseBefore(value.span))?.[1] ?? '')) ||
      call.input[value.span.start - 1] === '#';
    if (!count.ok || things.length === 0 || isLabelled) return [];
    const counted = new RegExp(
      String.raw`^ ${ADJECTIVES}(?:${things.join('|')})${count.value === 1 ? '' : 'e?s'}\b`,
    );
    const [words] = counted.exec(call.clauseAfter(value.span)) ?? [];
    return words ? contradiction(value, call.around(value.span, '', words), 'was read from a count') : [];
  });
}

/** What the value names one of, in the singular. Nothing, where it measures or counts. */
function thingsNamedBy({ signature }: StatedCall, { parameter }: PlacedValue): string[] {
  if (!isIdentifier(parameter)) return [];
  const nounsIn = (text: string): string[] =>
    (text.match(/[a-z]+/g) ?? []).map(singular).filter((word) => !SAYS_WHICH.test(word));
  const own = nounsIn(meaningOf(parameter));
  return own.length > 0 ? own : nounsIn(wordsOf(signature.name)).slice(1);
}
