/** An id says which. "Close 3 tickets" says how many, and "void Acme's invoice" whose. */
import { isIdentifier, meaningOf, wordsOf } from '../../../actions/meaning';
import { parseNumber } from '../../../text/numbers';
import { contradiction, type Finding, type PlacedValue, singular, type StatedCall } from './stated-call';

const ADJECTIVES = String.raw`(?:of (?:the|our|my|these|those) )?(?:(?!(?:to|for|from|in|on|at|as|with|by|and|or|the|an?|is|has)\b)[a-z]+ ){0,2}?`;
const ID = /\b\p{L}+[-_]?\d{2,}\b/u;
const SAYS_WHICH = /^(?:the|an?|its|of|to|id|identifier|code|ref|reference|no|number)$/;

export function identifiers(call: StatedCall): Finding[] {
  return [...counts(call), ...call.placed('text').flatMap((value) => ordinaryWords(call, value) ?? [])];
}

/** The declaration shows ids with digits, and this has none. Capitals, a hyphen or quotes may still make it one. */
function ordinaryWords({ signature, input }: StatedCall, value: PlacedValue): Finding | undefined {
  const { parameter, span } = value;
  const isPlain =
    /^\p{Lu}?\p{Ll}+(?: \p{Lu}?\p{Ll}+)*$/u.test(span.text) && !/["“'‘]/.test(input.charAt(span.start - 1));
  if (
    !isPlain ||
    !isIdentifier(parameter) ||
    (parameter.lookup ?? parameter.pattern) ||
    /\bor\b|name/i.test(parameter.description)
  )
    return undefined;
  const isOnlyId = signature.parameters.filter(isIdentifier).length === 1;
  const { examples } = signature;
  const hasDigits =
    ID.test(parameter.description) ||
    (isOnlyId && examples.length > 1 && examples.every((example) => ID.test(example)));
  return hasDigits ? contradiction(value, span, 'is an id, and was read from ordinary words') : undefined;
}

function counts(call: StatedCall): Finding[] {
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
