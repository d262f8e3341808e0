/** An optional record that is left out widens the call: `orders for zed@example.com` is not `orders`. */
import type { Parameter } from '../../actions/signature';
import { matchesOf } from '../../text/span';
import { type Finding, meaningOf, type StatedCall, wordsOf } from './stated-call';

const ADDRESS = /[^\s@]+@[^\s@]*[\p{L}\d]/gu;
const NOBODY = String.raw`(?:me|us|my|our|the|an?|all|any|each|every\w*|this|that|these|those|now|today|last|next|it|let|what|there|who)\b`;
/** Words in the place of someone's name: `for li wei`, `Zed's`. */
const NAME = new RegExp(
  String.raw`(?<=\b(?:for|of|from|by|belonging to|assigned to) (?:the )?)(?!${NOBODY})[\p{L}\d#"“]\S*|(?<!\S)(?!${NOBODY})\p{L}+(?='s\b)`,
  'giu',
);

export function droppedFilters(call: StatedCall): Finding[] {
  const { signature, values, frame } = call;
  const places = values.flatMap((value) => value.places);
  const declared = wordsOf(
    [signature.name, signature.description, ...signature.parameters.map(meaningOf)].join(' '),
  );
  const isDeclared = (word: string): boolean =>
    declared.split(/\P{L}+/u).some((known) => singular(known) === singular(word));
  const unused = (pattern: RegExp): Finding['span'][] =>
    matchesOf(pattern, frame).filter(
      ({ start }) => !places.some((place) => place.start <= start && start < place.end),
    );

  return signature.parameters
    .filter((parameter) => parameter.optional && !values.some((value) => value.parameter === parameter))
    .flatMap((parameter) => {
      const addresses = parameter.lookup || hasAddresses(parameter) ? unused(ADDRESS) : [];
      const names = parameter.lookup ? unused(NAME) : [];
      // In `for customer Zed`, the name follows the word for its kind.
      const isLabelOnly = ({ text, end }: Finding['span']): boolean =>
        isDeclared(text) &&
        !(wordsOf(parameter.key).includes(text.toLowerCase()) && /^ [\p{L}\d#]/u.test(frame.slice(end)));
      const [span] = [...addresses, ...names.filter((name) => !isLabelOnly(name))];
      const problem = 'is left out, although the input seems to name one';
      return span ? { kind: 'doubt', key: parameter.key, span, problem } : [];
    });
}

function hasAddresses({ constants }: Parameter): boolean {
  return constants.some(({ name, synonyms }) => [name, ...synonyms].some((text) => text.includes('@')));
}

function singular(word: string): string {
  return word.toLowerCase().replace(/s?\P{L}*$/u, '');
}
