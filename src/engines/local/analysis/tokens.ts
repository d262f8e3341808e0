import { type Word, words } from '../../../text/words';
import { type Operation, operationsOf } from '../language/operations';
import { type Inflection, inflectionOf, stem } from '../language/spelling';
import { kindsNamedBy, type ValueKind } from '../language/value-kinds';
import { classOf, type WordClass } from '../language/word-classes';

export type Shape =
  | 'mark' | 'email' | 'url' | 'digits' | 'figure' | 'code' | 'path' | 'script' | 'UPPER' | 'Capital' | 'miXed' | 'lower'; // prettier-ignore

export interface Token extends Word {
  readonly lower: string;
  /** Letters and digits only, so that `read-only` meets `READONLY`. */
  readonly bare: string;
  readonly stem: string;
  /** The stems on either side of a hyphen or the like. Empty for a simple word. */
  readonly parts: readonly string[];
  readonly shape: Shape;
  readonly inflection: Inflection;
  readonly wordClass: WordClass | undefined;
  /** It names something, unlike punctuation and the small words of grammar. */
  readonly isContent: boolean;
  /** The kinds of value that it is a word for, as `cost` is for money. */
  readonly kinds: readonly ValueKind[];
  readonly operations: readonly Operation[];
  /** The stem before it, and its own. */
  readonly pair: string;
}

/** How far after a verb its particle may stand. */
const PARTICLE_REACH = 5;
const MAX_SPELLED_LETTERS = 100;

/** With a capital in mid-sentence, such a word is a name or part of one: `Will`, `May`, `Van An`, `The Hague`. */
const ALSO_NAMES = new Set<WordClass | undefined>([
  'modal',
  'doubt',
  'article',
  'foreign',
  'auxiliary',
  'to',
]);

const SHAPES: readonly (readonly [Shape, RegExp])[] = [
  ['url', /^(?:\w+:\/\/|www\.)/],
  ['email', /.@./],
  ['digits', /^\p{Nd}+$/u],
  ['figure', /^[^\p{L}]+$/u],
  ['code', /\p{Nd}/u],
  ['path', /[/_]|\.\p{L}{2}/u],
  ['script', /(?!\p{sc=Latin})\p{L}/u],
  ['UPPER', /^\p{Lu}[^\p{Ll}]+$/u],
  ['Capital', /^\p{Lu}/u],
  ['miXed', /\p{Lu}/u],
];

/** What a word's spelling alone tells. */
function spell({ text, start, end, wordLike }: Word): { -readonly [Key in keyof Token]: Token[Key] } {
  const lower = text.slice(0, MAX_SPELLED_LETTERS).normalize('NFKC').toLowerCase().replaceAll('’', "'");
  const pieces = lower.split(/[^\p{L}\p{M}\p{N}]+/u).filter(Boolean);
  const bare = pieces.join('') || lower;
  const shape = wordLike ? (SHAPES.find(([, pattern]) => pattern.test(text))?.[0] ?? 'lower') : 'mark';
  const wordClass = classOf(lower);
  const isContent = wordLike && !wordClass;
  const root = stem(bare);
  const isCompound = pieces.length > 1 && isContent && shape !== 'email' && shape !== 'url';
  return {
    text,
    start,
    end,
    wordLike,
    lower,
    bare,
    // `called` introduces a name, and is no form of the verb in `call Omar`.
    stem: wordClass === 'naming' ? bare : root,
    parts: isCompound ? pieces.map(stem) : [],
    shape,
    inflection: inflectionOf(lower),
    wordClass,
    isContent,
    kinds: kindsNamedBy([root]),
    operations: [],
    pair: '',
  };
}

export function tokenise(text: string): Token[] {
  const tokens = words(text).map(spell);
  const hasCase = tokens.some(({ shape }) => shape === 'lower');
  tokens.forEach((token, index) => {
    const previous = tokens[index - 1];
    const following = tokens.slice(index + 1, index + 1 + PARTICLE_REACH).map(({ lower }) => lower);
    if (hasCase && token.shape === 'Capital' && previous?.wordLike && ALSO_NAMES.has(token.wordClass))
      token.wordClass = undefined;
    if (/^(?:right|straight) (?:now|away)$/.test(`${token.lower} ${following[0]}`)) token.wordClass = 'haste';
    token.isContent = token.wordLike && !token.wordClass;
    if (token.isContent) token.operations = operationsOf(token.stem, following);
    token.pair = `${previous?.stem ?? '^'} ${token.stem}`;
  });
  return tokens;
}

/** `createUser`, `create_user` and `users.create` as words. */
export function spellOut(identifier: string): string {
  return identifier
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|[-_./:]+/gu, ' ')
    .trim()
    .toLowerCase();
}

export function stemsOf(tokens: readonly Token[]): string[] {
  return tokens.flatMap(({ stem, parts, wordLike }) => (wordLike ? [stem, ...parts] : []));
}
