import { type Matrix, similarities, zeros } from '../network/matrix';
import { MAX_CONSTANTS_BY_MEANING } from './parameter-profile';
import type { Profile } from './profile';
import type { Sentence } from './sentence';
import { TermIndex } from './term-index';
import type { Token } from './tokens';

/** Only so many actions get a close look, which keeps a large offer nearly as quick as a small one. */
const SHORTLIST = 8;
/** Among more actions than this, the shortlist fills with chance overlaps, and those far behind the first are dropped. */
const SMALL_OFFER = 30;
const LEAST_SHARE_OF_THE_FIRST = 0.3;

export interface Candidate {
  readonly profile: Profile;
  /** Cosines of the sentence with the action's texts, taken as bags of terms. */
  readonly overlap: { readonly words: number; readonly described: number; readonly letters: number };
  /** The cosine with the centre of the action's vectors, or 0 without the encoder. */
  readonly closeness: number;
}

function wordTerms(tokens: readonly Token[]): string[] {
  const terms: string[] = [];
  for (const { stem, parts, pair, wordLike, operations } of tokens) {
    if (!wordLike) continue;
    terms.push(stem, pair, ...parts);
    for (const operation of operations) terms.push(`=${operation}`);
  }
  return terms;
}

function describedTerms(tokens: readonly Token[]): string[] {
  const terms: string[] = [];
  for (const { stem, parts, isContent } of tokens) if (isContent) terms.push(stem, ...parts);
  return terms;
}

function letterTerms(tokens: readonly Token[]): string[] {
  const terms: string[] = [];
  for (const { trigrams } of tokens) terms.push(...trigrams);
  return terms;
}

/** The actions offered together, indexed for finding the few that a sentence may mean. */
export class Offer {
  readonly #words: TermIndex;
  readonly #described: TermIndex;
  readonly #letters: TermIndex;
  readonly #centres: Matrix | undefined;

  constructor(readonly profiles: readonly Profile[]) {
    const texts = profiles.map(({ texts: own, examples, parameters }) => {
      const details = parameters.flatMap(({ defining, constants }) => [
        defining,
        ...constants.slice(0, MAX_CONSTANTS_BY_MEANING).flatMap(({ wordings }) => wordings),
      ]);
      // The name and the description count twice.
      return { all: [...own, ...own, ...examples], described: [...own, ...own, ...details] };
    });
    this.#words = new TermIndex(texts.map(({ all }) => all.flatMap(wordTerms)));
    this.#described = new TermIndex(texts.map(({ described }) => described.flatMap(describedTerms)));
    this.#letters = new TermIndex(texts.map(({ all }) => all.flatMap(letterTerms)));
    const dimensions = profiles[0]?.vectors?.centre.length;
    const centres = (this.#centres = dimensions ? zeros(profiles.length, dimensions) : undefined);
    profiles.forEach(({ vectors }, row) => centres?.data.set(vectors!.centre, row * centres.columns));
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
    const words = this.#words.cosines(wordTerms(tokens));
    const described = this.#described.cosines(describedTerms(tokens));
    const letters = this.#letters.cosines(letterTerms(tokens));
    const closeness = vectors && this.#centres && similarities(vectors.whole, this.#centres);
    const best: { index: number; score: number }[] = [];
    for (let index = 0; index < words.length; index++) {
      const score =
        words[index]! + 0.4 * described[index]! + 0.6 * letters[index]! + 3 * (closeness?.[index] ?? 0);
      if (best.length === SHORTLIST && score <= best[SHORTLIST - 1]!.score) continue;
      best.splice(best.findLastIndex((other) => other.score >= score) + 1, 0, { index, score });
      best.length = Math.min(best.length, SHORTLIST);
    }
    const least = words.length > SMALL_OFFER ? LEAST_SHARE_OF_THE_FIRST * best[0]!.score : -Infinity;
    return best
      .filter(({ score }, place) => place < 2 || score >= least)
      .map(({ index }) => ({
        profile: this.profiles[index]!,
        overlap: { words: words[index]!, described: described[index]!, letters: letters[index]! },
        closeness: closeness?.[index] ?? 0,
      }));
  }
}
