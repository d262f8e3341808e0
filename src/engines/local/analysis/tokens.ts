import { LRUCache } from 'lru-cache';
import { type Word, words } from '../../../text/words';
import { type Operation, operationsOf } from '../language/operations';
import { type Inflection, inflectionOf, stem } from '../language/stem';
import { kindsNamedBy, type ValueKind } from '../language/value-kinds';
import { classOf, type WordClass } from '../language/word-classes';

export type Shape =
  | 'mark' | 'email' | 'url' | 'digits' | 'figure' | 'code' | 'path' | 'script' | 'UPPER' | 'Capital' | 'miXed' | 'lower'; // prettier-ignore

/** What a word's spelling alone tells. */
interface Spelling {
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
  readonly trigrams: readonly string[];
}

export interface Token extends Word, Spelling {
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

const spellings = new LRUCache<string, Spelling>({ max: 5000 });

function spell({ text, wordLike }: Word): Spelling {
  const lower = text.slice(0, MAX_SPELLED_LETTERS).normalize('NFKC').toLowerCase().replaceAll('’', "'");
  const pieces = lower.split(/[^\p{L}\p{M}\p{N}]+/u).filter(Boolean);
  const bare = pieces.join('') || lower;
  const shape = wordLike ? (SHAPES.find(([, pattern]) => pattern.test(text))?.[0] ?? 'lower') : 'mark';
  const wordClass = classOf(lower);
  const isContent = wordLike && !wordClass;
  const isCompound = pieces.length > 1 && isContent && shape !== 'email' && shape !== 'url';
  const parts = isCompound ? pieces.map(stem) : [];
  const trigrams = isContent ? trigramsOf(bare, shape) : [];
  const kinds = kindsNamedBy([stem(bare)]);
  return {
    lower,
    bare,
    // `called` introduces a name, and is no form of the verb in `call Omar`.
    stem: wordClass === 'naming' ? bare : stem(bare),
    parts,
    shape,
    inflection: inflectionOf(lower),
    wordClass,
    isContent,
    kinds,
    trigrams,
  };
}

function trigramsOf(bare: string, shape: Shape): string[] {
  // One Chinese or Japanese character says as much as three letters.
  if (shape === 'script' && /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]/u.test(bare)) return Array.from(bare);
  return Array.from({ length: bare.length }, (_, index) => ` ${bare} `.slice(index, index + 3));
}

export function tokenise(text: string): Token[] {
  const found = words(text);
  const spelled = found.map((word) => {
    let spelling = spellings.get(word.text);
    if (!spelling) {
      spelling = spell(word);
      // A longer slice would keep its whole sentence in memory.
      if (word.text.length <= 12) spellings.set(word.text, spelling);
    }
    return spelling;
  });
  const lowers = spelled.map(({ lower }) => lower);
  const hasCase = spelled.some(({ shape }) => shape === 'lower');
  return found.map(({ text, start, end, wordLike }, index) => {
    const { lower, bare, stem, parts, shape, inflection, kinds, trigrams } = spelled[index]!;
    let { wordClass, isContent } = spelled[index]!;
    const isNameAfterAll =
      hasCase && shape === 'Capital' && found[index - 1]?.wordLike && ALSO_NAMES.has(wordClass);
    if (isNameAfterAll) [wordClass, isContent] = [undefined, true];
    if (/^(?:right|straight) (?:now|away)$/.test(`${lower} ${lowers[index + 1]}`))
      [wordClass, isContent] = ['haste', false];
    const operations = isContent
      ? operationsOf(stem, lowers.slice(index + 1, index + 1 + PARTICLE_REACH))
      : [];
    const pair = `${spelled[index - 1]?.stem ?? '^'} ${stem}`;
    // Spelled out, since spreading two objects costs ten times as much.
    return { text, start, end, wordLike, lower, bare, stem, parts, shape, inflection, wordClass, isContent, kinds, trigrams, operations, pair }; // prettier-ignore
  });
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
