import { takesSeveral } from '../../../actions/types';
import { isNegated } from '../analysis/grammar';
import type { Match } from '../analysis/match';
import { findMentions, type ConstantMention } from '../analysis/constant-mentions';
import {
  type ConstantProfile,
  MAX_CONSTANTS_BY_MEANING,
  namesAction,
  namesKey,
  type ParameterProfile,
} from '../analysis/parameter-profile';
import { covers, meet, type Place, type Sentence } from '../analysis/sentence';
import type { Token } from '../analysis/tokens';
import type { WordClass } from '../language/word-classes';
import { Features } from '../network/features';
import { dot, largest, rowOf } from '../network/matrix';
import type { Choice, ChoiceQuestion } from './choice-scorer';

const PREPOSITIONS = new Set<WordClass | undefined>(['from', 'to', 'preposition', 'particle']);
const PREPOSITION_REACH = 3;

/** A constant's cosine with the whole sentence, and with the token that is most like it. */
interface Meaning {
  readonly whole: number;
  readonly token: number;
  readonly at: number | undefined;
}

/** Offers each mention of a constant, and each constant that no word names. */
export function askConstant(match: Match, profile: ParameterProfile): ChoiceQuestion {
  const { sentence, relations } = match;
  const mentions = findMentions(sentence, profile);
  const others = match.profile.parameters.filter((other) => other !== profile);
  const twin = others.find((other) => shareConstants(other, profile));
  const otherMentions = others.flatMap((other) => (other === twin ? [] : findMentions(sentence, other)));
  const side = twin && sideOf(profile, twin, match.profile.parameters);
  const named = new Set(mentions.map(({ constant }) => constant));
  const unnamed =
    profile.constants.length > MAX_CONSTANTS_BY_MEANING
      ? []
      : profile.constants.filter((constant) => !named.has(constant));
  const meanings = new Map(
    [...named, ...unnamed].map((constant) => [
      constant,
      meaningOf(
        sentence,
        profile,
        constant.vector ?? vectorOfMention(sentence, constant, mentions),
        otherMentions,
      ),
    ]),
  );
  const best = {
    token: largest(Array.from(meanings.values(), ({ token }) => token)),
    whole: largest(Array.from(meanings.values(), ({ whole }) => whole)),
    strength: largest(mentions.map(({ strength }) => strength)),
  };
  const mentionsKey = sentence.tokens.some((token) => token.isContent && namesKey(token, profile));
  const many = takesSeveral(profile.parameter) ? 'many' : '';
  const features = new Features();

  const describe = (constant: ConstantProfile, mention?: ConstantMention): void => {
    const { token, whole } = meanings.get(constant)!;
    const strength = mention?.strength ?? 0;
    features
      .tag('manner', mention?.manner ?? 'none', many)
      .tag('required', String(!profile.parameter.optional), mention ? 'named' : '')
      .tagged('outdone', many, best.strength - strength)
      .addAll({
        strength,
        mentionsKey,
        constants: Math.log(Math.min(profile.constants.length, MAX_CONSTANTS_BY_MEANING)) / 2,
        token: 3 * token,
        whole: 3 * whole,
        tokenBehind: 6 * (best.token - token),
        wholeBehind: 6 * (best.whole - whole),
      });
  };
  const offerNamed = (mention: ConstantMention): Choice => {
    describe(mention.constant, mention);
    // Where two arguments share their constants, a second mention is expected, and the words before each tell whose it is.
    for (const [name, value] of Object.entries(rivalry(mention, mentions, otherMentions)))
      features.tagged(name, side ?? '', Number(value));
    const preposition = prepositionBefore(sentence, mention);
    if (side) features.tag('side', side, preposition?.lower).tag('sideClass', side, preposition?.wordClass);
    if (twin) features.tag('owners', ownersAround(sentence, mention, mentions, profile, twin));
    const isReplaced =
      preposition?.wordClass === 'from' &&
      mentions.some(
        (other) => other.first > mention.last && prepositionBefore(sentence, other)?.wordClass === 'to',
      );
    if (isReplaced && !side) features.add('replaced').tag('replaced', many);
    addSurroundings(features, match, profile, mention).endRow();
    const { constant, strength, manner } = mention;
    return { value: constant.name, place: mention, strength, isPart: manner === 'part' };
  };
  const offerUnnamed = (constant: ConstantProfile): Choice => {
    describe(constant);
    const { token, at } = meanings.get(constant)!;
    const place = at !== undefined && token === best.token ? { first: at, last: at } : undefined;
    if (place) {
      const likestIsNamed = mentions.some((mention) => meet(mention, place));
      features.tag('likestRelation', relations[place.first]!).addAll({ likestIsNamed });
    }
    // What the fitted sentences show a constant's name to go with, such as `yearly` with `annual`.
    for (const { stem, isContent } of sentence.tokens) {
      if (isContent) features.tag('suggests', stem, constant.wordings[0]?.[0]?.stem);
    }
    features.endRow();
    return { value: constant.name, place, strength: 0 };
  };
  return { profile, features, choices: [...mentions.map(offerNamed), ...unnamed.map(offerUnnamed)] };
}

function shareConstants(a: ParameterProfile, b: ParameterProfile): boolean {
  const names = new Set(a.constants.map(({ name }) => name));
  return b.constants.filter(({ name }) => names.has(name)).length > 1;
}

/** Which end of a move an argument is. Where the texts of neither say, the one declared first is likely the source. */
function sideOf(own: ParameterProfile, twin: ParameterProfile, all: readonly ParameterProfile[]): string {
  if (own.direction === twin.direction) return all.indexOf(own) < all.indexOf(twin) ? 'first' : 'second';
  return own.direction ?? (twin.direction === 'source' ? 'target' : 'source');
}

/**
 * Which of two twin arguments is named next before a mention and next after it, and whether names or values lead.
 * That tells `oak top, pine legs` from `legs oak, top pine`.
 */
function ownersAround(
  { tokens }: Sentence,
  mention: Place,
  mentions: readonly Place[],
  own: ParameterProfile,
  twin: ParameterProfile,
): string {
  const marks = tokens.map((token, index) => {
    if (mentions.some((other) => covers(other, index))) return 'value';
    if (!token.isContent || namesKey(token, own) === namesKey(token, twin)) return undefined;
    return namesKey(token, own) ? 'own' : 'twin';
  });
  const [before, after] = [marks.slice(0, mention.first), marks.slice(mention.last + 1)];
  return `${before.findLast(Boolean)} ${after.find(Boolean)} ${marks.find(Boolean) === 'value'}`;
}

/** The small word that a mention hangs on, past an article or an owner: `from` in `from her savings`. */
function prepositionBefore({ tokens }: Sentence, { first }: Place): Token | undefined {
  return tokens
    .slice(Math.max(0, first - PREPOSITION_REACH), first)
    .findLast(({ wordClass, text }) => PREPOSITIONS.has(wordClass) || /^[,>→]$/.test(text));
}

/** The constants of a long list are not encoded, so the word that spells one stands in for it. */
function vectorOfMention(
  { vectors }: Sentence,
  constant: ConstantProfile,
  mentions: readonly ConstantMention[],
): Float32Array | undefined {
  const mention = mentions.find((one) => one.constant === constant);
  return mention && vectors && rowOf(vectors.tokens, mention.first);
}

function meaningOf(
  sentence: Sentence,
  profile: ParameterProfile,
  vector: Float32Array | undefined,
  taken: readonly Place[],
): Meaning {
  let token = 0;
  let at: number | undefined;
  sentence.similarityTo(vector)?.forEach((cosine, index) => {
    const word = sentence.tokens[index]!;
    if (cosine <= token || !word.isContent || namesAction(word, profile)) return;
    if (!taken.some((place) => covers(place, index))) [token, at] = [cosine, index];
  });
  return { token, at, whole: vector && sentence.vectors ? dot(vector, sentence.vectors.whole) : 0 };
}

function rivalry(
  mention: ConstantMention,
  mentions: readonly ConstantMention[],
  ofOtherArguments: readonly ConstantMention[],
): Record<string, number | boolean> {
  const overlaps = (other: ConstantMention): boolean => other !== mention && meet(other, mention);
  const size = ({ first, last, strength }: ConstantMention): number => (last - first + 1) * strength;
  const rivals = mentions.filter(
    ({ constant, strength }) => constant !== mention.constant && strength >= mention.strength,
  );
  return {
    withinBetter: mentions.some((other) => overlaps(other) && size(other) > size(mention)),
    sharesWords: mentions.some((other) => overlaps(other) && size(other) === size(mention)),
    namesAnother: largest(ofOtherArguments.filter(overlaps).map(({ strength }) => strength)),
    rivalBefore: rivals.some(({ last }) => last < mention.first),
    rivalAfter: rivals.some(({ first }) => first > mention.last),
  };
}

function addSurroundings(
  features: Features,
  { sentence, relations }: Match,
  profile: ParameterProfile,
  { first, last }: Place,
): Features {
  const { tokens } = sentence;
  const label = (index: number): string => {
    const token = tokens[index];
    if (!token?.wordLike) return token?.text ?? 'edge';
    if (token.isContent && namesKey(token, profile)) return 'key';
    return token.wordClass ?? (sentence.looksLikeValue[index] ? 'value' : 'word');
  };
  const before = tokens[first - 1]?.wordClass === 'article' ? first - 2 : first - 1;
  const many = takesSeveral(profile.parameter) ? 'many' : '';
  const direction = profile.keyKinds.find((kind) => kind === 'source' || kind === 'target');
  return features
    .tag('before', label(before))
    .tag('before', label(before), direction ?? many)
    .tag('twoBefore', label(before - 1))
    .tag('after', label(last + 1))
    .tag('twoAfter', label(last + 2))
    .tag('relation', relations[first]!)
    .tag('shape', tokens[first]!.wordClass ? 'small' : tokens[first]!.shape)
    .add('quoted', sentence.quoted[first])
    .add('lead', first === sentence.lead)
    .tagged('negated', many, Number(isNegated(tokens, first)));
}
