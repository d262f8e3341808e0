import { RELATION_STRENGTH } from './relations';
import type { Match } from './match';
import { findAllMentions } from './constant-mentions';
import { covers, type Place } from './sentence';

/** A constant that is named less surely than this explains none of its words. */
const EXPLAINING_STRENGTH = 0.7;

/** The stretches of a sentence that the action's own texts do not explain, which is where its values mostly are. */
export interface Gaps {
  /** Unexplained words that stand side by side. */
  readonly tight: readonly Place[];
  /** The same, joined across small words. */
  readonly loose: readonly Place[];
}

export function findGaps({ sentence, profile, relations }: Match): Gaps {
  const { tokens, looksLikeValue, lead } = sentence;
  const mentions = findAllMentions(sentence, profile.parameters).filter(
    ({ strength }) => strength >= EXPLAINING_STRENGTH,
  );
  const unexplained = tokens.flatMap(({ isContent, operations }, index) => {
    if (!isContent || mentions.some((mention) => covers(mention, index))) return [];
    const isVerb = index === lead && operations.length > 0;
    return looksLikeValue[index] || (RELATION_STRENGTH[relations[index]!] === 0 && !isVerb) ? index : [];
  });
  const isSmall = (from: number, to: number): boolean =>
    tokens.slice(from, to).every(({ isContent, text }) => !isContent && !/^[,;:.!?]$/.test(text));
  return {
    tight: joinPlaces(unexplained, (from, to) => from === to),
    loose: joinPlaces(unexplained, isSmall),
  };
}

export function joinPlaces(
  indexes: readonly number[],
  bridges: (from: number, to: number) => boolean,
): Place[] {
  const places: { first: number; last: number }[] = [];
  for (const index of indexes) {
    const previous = places.at(-1);
    if (previous && bridges(previous.last + 1, index)) previous.last = index;
    else places.push({ first: index, last: index });
  }
  return places;
}
