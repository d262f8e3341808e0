/** A taught refusal also covers the sentences that share what is wrong with it. */
import type { Signature } from '../../actions/signature';
import { remembered } from '../../remembered';
import { overlaps, type Span } from '../../text/span';
import { shapedLikeValues } from '../local/analysis/grammar';
import { spellOut, type Token, tokenise } from '../local/analysis/tokens';
import { isFiller, sentenceKey, wordingOf } from './wording';

/** The share of a refusal's wording that a sentence must have. */
const LEAST_SHARED = 0.6;

export class Refusals {
  readonly #keys: ReadonlySet<string>;
  readonly #frames: readonly (readonly string[])[];

  constructor(sentences: readonly string[]) {
    this.#keys = new Set(sentences.map(sentenceKey));
    this.#frames = sentences.map((sentence) => {
      const { tokens } = wordingOf(sentence);
      const isValue = shapedLikeValues(tokens);
      return wordsOf(tokens.filter((_, index) => !isValue[index]));
    });
  }

  has(input: string): boolean {
    return this.#keys.has(sentenceKey(input));
  }

  /**
   * What is wrong with `delete Ann for good` is the words that the action's own texts lack. A sentence needs all of
   * those, and not merely as its values, so `delete Bob for good` is covered and `delete Ann` is not.
   */
  cover(input: string, action: Signature, values: readonly Span[]): boolean {
    const { tokens } = wordingOf(input);
    const present = new Set(wordsOf(tokens));
    const frame = new Set(wordsOf(tokens.filter((token) => !values.some((value) => overlaps(value, token)))));
    const own = ownWordsOf(action);
    return this.#frames.some((words) => {
      if (words.filter((word) => present.has(word)).length < LEAST_SHARED * words.length) return false;
      const cues = words.filter((word) => !own.has(word));
      // `Please freeze hiring now` is `freeze hiring`, whatever is taken for its value.
      const addsNothing = tokens.every(({ isContent, lower }) => !isContent || words.includes(lower));
      return cues.every((cue) => present.has(cue)) && cues.some((cue) => addsNothing || frame.has(cue));
    });
  }
}

const ownWordsOf = remembered(({ name, description, examples, taught, parameters }: Signature) => {
  const constants = parameters.flatMap((one) =>
    one.constants.flatMap(({ name, synonyms }) => [name, ...synonyms]),
  );
  // The rest of a description may say what the action does not do.
  const [purpose = ''] = description.split(/\b(?:not|never|without)\b/i);
  const texts = [spellOut(name), purpose, ...examples, ...(taught?.sentences ?? []), ...constants];
  return new Set(wordsOf(texts.flatMap(tokenise)));
});

function wordsOf(tokens: readonly Token[]): string[] {
  return [...new Set(tokens.flatMap((token) => (token.wordLike && !isFiller(token) ? token.lower : [])))];
}
