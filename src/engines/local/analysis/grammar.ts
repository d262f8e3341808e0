import { stem } from '../language/spelling';
import type { WordClass } from '../language/word-classes';
import type { Token } from './tokens';

/** How many tokens back a `not` or a `without` is looked for. */
const NEGATION_REACH = 4;

/** The index of the word that most likely says what to do: a verb that opens a clause, else the first content word. */
export function leadOf(tokens: readonly Token[], skipped: readonly boolean[] = []): number {
  const verb = tokens.findIndex(({ operations, inflection }, index) => {
    if (skipped[index]) return false;
    const previous = tokens[index - 1];
    const opensClause = !previous || (!previous.isContent && previous.wordClass !== 'article');
    return operations.length > 0 && inflection === 'plain' && opensClause && previous?.wordClass !== 'be';
  });
  const first = tokens.findIndex(({ isContent }, index) => isContent && !skipped[index]);
  const opensWithOwnVerb = tokens[first]?.shape === 'lower' && tokens[first + 1]?.wordClass === 'article';
  return verb < 0 || opensWithOwnVerb ? first : verb;
}

export function isQuestion(tokens: readonly Token[]): boolean {
  const opening = tokens.find(({ wordLike, wordClass }) => wordLike && wordClass !== 'courtesy');
  return ['question', 'be', 'wasBe', 'auxiliary', 'doubt'].includes(opening?.wordClass ?? '');
}

/** Verbs that do without their object, so that `skip the tests` says what `no tests` does. */
const FORGOING = new Set('skip waive ignore omit bypass suppress exclude hide'.split(' ').map(stem));

function isDenial({ wordClass, stem: root }: Token): boolean {
  return wordClass === 'negation' || wordClass === 'exception' || FORGOING.has(root);
}

/** Two denials cancel, as in `don't skip the tests`. */
export function isNegated(tokens: readonly Token[], at: number, reach = NEGATION_REACH): boolean {
  let negated = false;
  for (const token of tokens.slice(Math.max(0, at - reach), at).reverse()) {
    if (/^(?:[,;."”]|but|with|mind|forget)$/.test(token.lower)) break;
    if (isDenial(token)) negated = !negated;
  }
  return negated;
}

/** By token: whether its shape marks it as a name, a number or the like. */
export function shapedLikeValues(tokens: readonly Token[]): boolean[] {
  const hasCase = tokens.some(({ shape }) => shape === 'lower');
  return tokens.map(({ shape, isContent }, index) => {
    if (!isContent || shape === 'lower' || shape === 'script') return false;
    const opensSentence = index === 0 || '.!?'.includes(tokens[index - 1]!.text);
    return shape === 'UPPER' ? hasCase : shape !== 'Capital' || !opensSentence;
  });
}

/** By token: whether it follows a negation in its clause. `Don't forget to` is no negation. */
export function negatedScopes(tokens: readonly Token[], quoted: readonly boolean[]): boolean[] {
  let isOpen = false;
  return tokens.map(({ lower, wordClass }, index) => {
    if (quoted[index]) return isOpen;
    if (/^(?:[,;.:!?()–—-]|but|so|just|forget|hesitate)$/.test(lower)) isOpen = false;
    const isInside = isOpen;
    if (wordClass === 'negation' || lower === 'without') isOpen = true;
    return isInside;
  });
}

/** By token: how many clauses have ended before it. */
export function clausesOf(tokens: readonly Token[], quoted: readonly boolean[]): number[] {
  let ended = 0;
  return tokens.map(({ text, wordClass }, index) => {
    const isBreak = !quoted[index] && (/^[,;:.!?()–—-]$/.test(text) || wordClass === 'reason');
    return isBreak ? ended++ : ended;
  });
}

const TELLING = new Set<WordClass | undefined>([
  'be',
  'wasBe',
  'auxiliary',
  'pronoun',
  'speaker',
  'wish',
  'modal',
]);

/** By token: whether its clause seems to tell of something, where another goes on with the request. */
export function tellingClauses(tokens: readonly Token[], clauses: readonly number[]): boolean[] {
  const telling = new Set(
    clauses.filter(
      (_, index) => TELLING.has(tokens[index]!.wordClass) || tokens[index]!.inflection === 'past',
    ),
  );
  return clauses.map((clause) => telling.has(clause));
}

/** A capital elsewhere than at the start marks a name, which may be in any language. */
export function isForeignWord({ shape, wordClass, lower }: Token, index: number): boolean {
  if (shape === 'script') return true;
  return (shape === 'lower' || index === 0) && (wordClass === 'foreign' || /\P{ASCII}/u.test(lower));
}
