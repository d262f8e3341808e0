/** Whether words begin as a request does. */
import { wordsOf } from '../actions/meaning';
import type { Signature } from '../actions/signature';
import { operationsOf } from '../engines/local/language/operations';
import { stem } from '../engines/local/language/spelling';
import { classOf } from '../engines/local/language/word-classes';
import { speltConstants } from '../engines/spelt-constants';
import { contentWordsOf } from './cues';
import type { Reader } from './state';

type SomeActions = Pick<Reader, 'actions'>;

/** The first word is one with which an action's name, description or example begins. */
export function hasActionVerb(words: string, offer: SomeActions): boolean {
  const first = firstWordOf(words);
  const opens = (text: string): boolean => contentWordsOf(text)[0] === first;
  // "Hold" and "check" say nothing in "hold on" or "let me check", unless an action is named so.
  const [, small] = /^(\p{L}+) (?!(?:on|up|me|it out)\b)/iu.exec(words) ?? [];
  const hasObject = /^\S+ (?:it|them|him|her|the|an?)\b/i.test(words);
  if (!first && small)
    return offer.actions.some(({ name }) => wordsOf(name).startsWith(`${small.toLowerCase()} `));
  return (
    first !== undefined &&
    offer.actions.some(
      ({ name, description, examples }) =>
        opens(description) ||
        (opens(name) && (hasObject || !isLabel(first, offer))) ||
        (isOperation(first) &&
          !isLabel(first, offer) &&
          examples.some((example) => firstWordOf(example) === first)),
    )
  );
}

/** They begin with a question word, a verb that is known, or an unknown word with an object: "water the plants". */
export function isCommand(words: string, offer: SomeActions): boolean {
  if (hasActionVerb(words, offer)) return true;
  const [first = '', second] = words.split(' ');
  const wordClass = classOf(first.toLowerCase().replace(/['’]s$/, ''));
  if (wordClass) return wordClass === 'question' && /^(?:what|how|where)/i.test(first);

  const word = firstWordOf(words);
  if (!word || !second || !/^\p{L}+$/u.test(first) || isLabel(word, offer) || isConstant(first, offer))
    return false;
  const hasObject = ['article', 'pronoun', 'speaker', 'pointer', 'quantifier'].includes(
    classOf(second) ?? '',
  );
  const isLower = /^\p{Ll}/u.test(first);
  return (
    hasObject ||
    (isLower
      ? isOperation(word) || /^[\p{Lu}\d#]/u.test(second)
      : isOperation(word) && !/^(?:\p{Lu}|to$|as$)/u.test(second))
  );
}

/** All the words in which an action speaks of itself. */
export function vocabularyOf({ name, description, parameters }: Signature): Set<string> {
  return new Set(contentWordsOf([name, description, ...parameters.map(({ key }) => key)].join(' ')));
}

function firstWordOf(words: string): string | undefined {
  const [word, more] = contentWordsOf(words.split(' ', 1).join());
  return more ? undefined : word;
}

function isOperation(word: string): boolean {
  return operationsOf(stem(word), []).length > 0;
}

/** A noun of the declarations, as the "ticket" of `ticketId` or `close-ticket`. */
function isLabel(word: string, { actions }: SomeActions): boolean {
  return actions.some(({ name, parameters }) =>
    [...contentWordsOf(name).slice(1), ...parameters.flatMap(({ key }) => contentWordsOf(key))].includes(
      word,
    ),
  );
}

function isConstant(word: string, { actions }: SomeActions): boolean {
  return actions.some(({ parameters }) =>
    parameters.some(({ constants }) => speltConstants(constants, word).length > 0),
  );
}
