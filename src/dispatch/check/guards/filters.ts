/** An optional record that is left out widens the call: `orders for zed@example.com` is not `orders`. */
import { meaningOf, wordsOf } from '../../../actions/meaning';
import type { Parameter, Signature } from '../../../actions/signature';
import { matchesOf, type Span } from '../../../text/span';
import { type Finding, isLookup, singular, type StatedCall } from './stated-call';

const ADDRESS = /[^\s@]+@[^\s@]*[\p{L}\d]/gu;
const NOBODY = String.raw`(?:me|us|my|our|the|an?|all|any|each|every\w*|this|that|these|those|now|today|last|next|it|let|what|there|who)\b`;
/** Words in the place of someone's name: `for li wei`, `Zed's`, `has zed ordered`. */
const NAME = new RegExp(
  String.raw`(?<=\b(?:for|of|from|by|belonging to|assigned to|named|called) (?:the )?)(?!${NOBODY})[\p{L}\d#"“]\S*|(?<!\S)(?!${NOBODY})\p{L}+(?='s\b)|(?<=\b(?:has|did|does) )(?!${NOBODY}|been\b|not\b|no\b)\p{L}+(?= \p{L})`,
  'giu',
);
const CAPITALISED = /(?<=[\p{L}\d_,:] )(?!I\b|Please\b|Thanks\b)\p{Lu}\p{Ll}[\p{L}-]*/gu;
const SOMEONE =
  /\b(?:customer|client|user|owner|assignee|author|buyer|member|employee|person|patient|supplier|vendor|requester|reporter|sender|recipient|agent|email|e mail)\b/;

export function droppedFilters(call: StatedCall): Finding[] {
  const { signature, values, frame } = call;
  const places = values.flatMap((value) => value.places);
  const declared = wordsOf(
    [signature.name, signature.description, ...signature.parameters.map(meaningOf)].join(' '),
  );
  const isDeclared = (word: string): boolean =>
    declared.split(/\P{L}+/u).some((known) => singular(known) === singular(word));
  const unused = (pattern: RegExp): Span[] =>
    matchesOf(pattern, frame).filter(
      ({ start }) => !places.some((place) => place.start <= start && start < place.end),
    );

  return signature.parameters
    .filter((parameter) => parameter.optional && !values.some((value) => value.parameter === parameter))
    .flatMap((parameter) => {
      const takesNames = namesRecord(parameter, signature);
      const addresses = takesNames || hasAddresses(parameter) ? unused(ADDRESS) : [];
      // In `for customer Zed`, the name follows the word for its kind.
      const [kind = ''] = /^\p{L}+/u.exec(wordsOf(parameter.key.replace(/.*\./, ''))) ?? [];
      const afterKind = new RegExp(String.raw`(?<=\b${kind}(?: |: ?))(?!${NOBODY})[\p{L}\d#]\S*`, 'giu');
      const names = takesNames ? [NAME, afterKind, CAPITALISED].flatMap(unused) : [];
      const [span] = [...addresses, ...names.filter(({ text }) => !isDeclared(text))];
      const problem = 'is left out, although the input seems to name one';
      return span ? { kind: 'doubt', key: parameter.key, span, problem } : [];
    });
}

/** It is looked up, or it narrows a search to somebody. */
function namesRecord({ lookup, type, key }: Parameter, signature: Signature): boolean {
  return !!lookup || (/^(?:string|enum)/.test(type) && isLookup(signature) && SOMEONE.test(wordsOf(key)));
}

function hasAddresses({ constants, format }: Parameter): boolean {
  return (
    format === 'email' ||
    constants.some(({ name, synonyms }) => [name, ...synonyms].some((text) => text.includes('@')))
  );
}
