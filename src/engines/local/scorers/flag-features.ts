import { isNegated } from '../analysis/grammar';
import type { Match } from '../analysis/match';
import { namesKey, type ParameterProfile } from '../analysis/parameter-profile';
import type { Token } from '../analysis/tokens';
import { isClipping } from '../language/spelling';
import type { WordClass } from '../language/word-classes';
import { Features } from '../network/features';
import type { ChoiceQuestion } from './choice-scorer';

const NEGATING_PREFIX = /^(?:un|non|dis|in|no)(?=.{4})/;
/** As in `notifications off` and `insured: no`. */
const DENIALS_AFTER = new Set(['off', 'false', 'no', 'not', 'disabled']);
const ALTERNATIVE = /\b(?:rather than|instead of) (\p{L}+)\.?$/iu;
const DENIAL_REACH = 3;
const ENDS_A_SETTING = new Set<WordClass | undefined>(['pronoun', 'and', 'exception']);
/** An argument with one of these in its key or description is stated by any word of haste. */
const URGENT = /^(?:rush|urgent|expedit|express)/;

/** The word that most likely speaks of the boolean. */
interface Cue {
  readonly index: number;
  /** How surely its spelling ties it to the argument. */
  readonly strength: number;
  /** It is the key with a negating prefix, as `uninsured` is. */
  readonly isOpposite: boolean;
}

export function askFlag(match: Match, profile: ParameterProfile): ChoiceQuestion {
  const { sentence, relations } = match;
  const { tokens } = sentence;
  const cue = findCue(match, profile);
  const strength = cue?.strength ?? 0;
  const isDenied = cue !== undefined && denies(tokens, cue);
  const isDeniedByKey = cue !== undefined && profile.denied.has(tokens[cue.index]!.stem);
  const keyWords = [...profile.key].filter((stem) => tokens.some((token) => token.stem === stem));
  const cosineTo = (vector?: Float32Array): number => sentence.similarityTo(vector)?.[cue?.index ?? -1] ?? 0;
  const features = new Features();

  const literal = isDenied === isDeniedByKey;
  // `At once rather than overnight` leaves no doubt about what `overnight` means.
  const alternative = ALTERNATIVE.exec(profile.parameter.description)?.[1]?.toLowerCase();
  const isDeclared = isDeniedByKey && !isDenied && tokens[cue.index]!.lower === alternative;
  const choices = [true, false].map((value) => {
    const side = String(value);
    const agrees = String(value === literal);
    features
      .tag('value', side, profile.parameter.optional ? '' : 'required')
      .tag('agrees', agrees)
      .tagged('strength', agrees, strength)
      .tagged('keyShare', agrees, keyWords.length / (profile.key.size || 1))
      .tagged('toKey', agrees, 3 * cosineTo(profile.vectors?.key))
      .tagged('toWhole', agrees, 3 * cosineTo(profile.vectors?.whole))
      .tagged('denied', side, Number(isDenied));
    if (cue)
      features.tag('relation', relations[cue.index]!).add('inValue', sentence.looksLikeValue[cue.index]);
    for (const { wordLike, shape, operations, wordClass, lower } of tokens) {
      if (!wordLike || shape === 'digits') continue;
      for (const operation of operations) features.tag('operation', operation, side);
      if (wordClass) features.tag('class', wordClass, side);
      features.tag('word', lower, side);
    }
    features.endRow();
    const place = cue && { first: cue.index, last: cue.index };
    return { value, strength, place, isRuledOut: isDeclared && value !== literal };
  });
  return { profile, features, choices };
}

function findCue({ sentence, profile: action }: Match, profile: ParameterProfile): Cue | undefined {
  const toKey = sentence.similarityTo(profile.vectors?.key);
  let best: Cue | undefined;
  let bestRank = 0;
  sentence.tokens.forEach((token, index) => {
    if (!token.isContent && !isLikeKey(token, profile)) return;
    const isOpposite = isOppositeOfKey(token, profile);
    const namesAnother = action.parameters.some((other) => other !== profile && namesKey(token, other));
    const isFree = !namesAnother && !action.name.has(token.stem);
    const strength = (isOpposite ? 1 : tieOf(token, profile)) * (isFree ? 1 : 0.3);
    const rank = strength + (isFree ? (toKey?.[index] ?? 0) : 0);
    if (rank > bestRank) [best, bestRank] = [{ index, strength, isOpposite }, rank];
  });
  return best;
}

function isOppositeOfKey(token: Token, profile: ParameterProfile): boolean {
  const positive = token.stem.replace(NEGATING_PREFIX, '');
  return (
    !namesKey(token, profile) &&
    [...profile.key].some((stem) => stem === positive || isClipping(stem, positive))
  );
}

/** Words of haste are mere courtesy, unless haste is what the argument is about. */
function isLikeKey(token: Token, { defining }: ParameterProfile): boolean {
  const isHasty = ({ wordClass, lower }: Token): boolean => wordClass === 'haste' || URGENT.test(lower);
  return isHasty(token) && defining.some(isHasty);
}

function tieOf(token: Token, profile: ParameterProfile): number {
  if (namesKey(token, profile) || isLikeKey(token, profile)) return 1;
  if ([token.stem, ...token.parts].some((stem) => profile.description.has(stem))) return 0.6;
  const isSynonym = ({ operations }: Token): boolean =>
    operations.some((one) => token.operations.includes(one));
  return profile.defining.some(isSynonym) ? 0.3 : 0;
}

function denies(tokens: readonly Token[], { index, isOpposite }: Cue): boolean {
  const following = tokens.slice(index + 1, index + 1 + DENIAL_REACH);
  // A denial past one of these is about something else: `force it off`, `insured, not signed for`.
  const end = following.findIndex(
    ({ text, wordClass }) => /^[,;.]$/.test(text) || ENDS_A_SETTING.has(wordClass),
  );
  const isSwitchedOff = following
    .slice(0, end < 0 ? undefined : end)
    .some(({ lower }) => DENIALS_AFTER.has(lower));
  return isSwitchedOff || isOpposite !== isNegated(tokens, index);
}
