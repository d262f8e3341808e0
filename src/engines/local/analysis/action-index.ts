import { dot } from '../network/matrix';
import { MAX_CONSTANTS_BY_MEANING } from './parameter-profile';
import type { Profile } from './profile';
import type { Sentence } from './sentence';
import { TermIndex } from './term-index';
import type { Token } from './tokens';

/** Only so many actions get a close look, which keeps a large offer nearly as quick as a small one. */
const SHORTLIST = 8;

export interface Candidate {
  readonly profile: Profile;
  /** Cosines of the sentence with the action's texts, taken as bags of terms. */
  readonly overlap: { readonly words: number; readonly described: number; readonly letters: number };
  /** The cosine with the centre of the action's vectors, or 0 without the encoder. */
  readonly closeness: number;
}

function wordTerms({ stem, parts, pair, wordLike, operations }: Token): string[] {
  return wordLike ? [stem, pair, ...parts, ...operations.map((operation) => `=${operation}`)] : [];
}

function describedTerms({ stem, parts, isContent }: Token): string[] {
  return isContent ? [stem, ...parts] : [];
}

function letterTerms({ bare, shape, isContent }: Token): string[] {
  if (!isContent) return [];
  // One Chinese or Japanese character says as much as three letters.
  if (shape === 'script' && /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]/u.test(bare)) return Array.from(bare);
  return Array.from({ length: bare.length }, (_, index) => ` ${bare} `.slice(index, index + 3));
}

/** The actions offered together, indexed for finding the few that a sentence may mean. */
export class ActionIndex {
  readonly #words: TermIndex;
  readonly #described: TermIndex;
  readonly #letters: TermIndex;

  constructor(readonly profiles: readonly Profile[]) {
    const texts = profiles.map(({ texts: own, examples, parameters }) => {
      const details = parameters.flatMap(({ defining, constants }) => [
        defining,
        ...constants.slice(0, MAX_CONSTANTS_BY_MEANING).flatMap(({ wordings }) => wordings),
      ]);
      // The name and the description count twice.
      return { all: [...own, ...own, ...examples], described: [...own, ...own, ...details] };
    });
    this.#words = new TermIndex(texts.map(({ all }) => all.flat().flatMap(wordTerms)));
    this.#described = new TermIndex(texts.map(({ described }) => described.flat().flatMap(describedTerms)));
    this.#letters = new TermIndex(texts.map(({ all }) => all.flat().flatMap(letterTerms)));
  }

  /** The share of the actions whose names, descriptions or examples use a stem. */
  shareUsing(stem: string): number {
    return this.#words.documentsWith(stem) / this.profiles.length;
  }

  /** Near 1 for a stem that points to one action, near 0 for one that all of them use. */
  rarityOf(stem: string): number {
    return this.#words.rarityOf(stem);
  }

  shortlist({ tokens, vectors }: Sentence): Candidate[] {
    const words = this.#words.cosines(tokens.flatMap(wordTerms));
    const described = this.#described.cosines(tokens.flatMap(describedTerms));
    const letters = this.#letters.cosines(tokens.flatMap(letterTerms));
    const candidates = this.profiles.map((profile, index) => ({
      profile,
      overlap: { words: words[index]!, described: described[index]!, letters: letters[index]! },
      closeness: vectors && profile.vectors ? dot(vectors.whole, profile.vectors.centre) : 0,
    }));
    const score = ({ overlap, closeness }: Candidate): number =>
      overlap.words + 0.4 * overlap.described + 0.6 * overlap.letters + 3 * closeness;
    return candidates.sort((a, b) => score(b) - score(a)).slice(0, SHORTLIST);
  }
}
