import { findNamings, type Naming } from '../analysis/namings';
import {
  type ConstantProfile,
  MAX_CONSTANTS_BY_MEANING,
  type ParameterProfile,
} from '../analysis/parameter-profile';
import { covers, type Place, type Sentence } from '../analysis/sentence';
import { takesSpan } from '../analysis/span-candidates';
import { isClipping, type Token } from '../analysis/tokens';
import { Features } from '../network/features';
import { dot, largest, type Matrix } from '../network/matrix';
import type { Network } from '../network/network';
import type { Match } from './action-scorer';
import { namesKey } from './span-scorer';

const HIDDEN_UNITS = 24;
/** How many tokens back a `not` or a `without` is looked for. */
const NEGATION_REACH = 4;

export interface Choice {
  /** A constant's name, or a boolean. */
  readonly value: string | boolean;
  /** The words that suggest it, where any do. */
  readonly place?: Place | undefined;
  /** How surely those words do. */
  readonly strength: number;
}

export interface ChoiceQuestion {
  readonly profile: ParameterProfile;
  readonly choices: readonly Choice[];
  /** A row for each choice. */
  readonly features: Features;
}

export function takesMany({ parameter }: ParameterProfile): boolean {
  return parameter.type === 'enum-set' || parameter.type === 'enum-list';
}

/** One for each argument that is an enum, a set, a list or a boolean. */
export function choiceQuestions(match: Match): ChoiceQuestion[] {
  return match.profile.parameters
    .filter(({ parameter }) => !takesSpan(parameter))
    .map((profile) =>
      profile.parameter.type === 'boolean' ? askFlag(match, profile) : askConstant(match, profile),
    );
}

/** A score for each choice, where "not stated" scores 0. */
export function scoreChoices(network: Network, { profile, features }: ChoiceQuestion): Matrix {
  return network.perceptron(
    profile.parameter.type === 'boolean' ? 'flag' : 'constant',
    features,
    HIDDEN_UNITS,
    1,
  );
}

function askConstant(match: Match, profile: ParameterProfile): ChoiceQuestion {
  const { sentence, profile: action } = match;
  const namings = findNamings(sentence, profile);
  const unnamed =
    profile.constants.length > MAX_CONSTANTS_BY_MEANING
      ? []
      : profile.constants.filter((constant) => !namings.some((naming) => naming.constant === constant));
  const otherNamings = action.parameters.flatMap((other) =>
    other === profile ? [] : findNamings(sentence, other),
  );
  const isFree = (index: number): boolean =>
    sentence.tokens[index]!.isContent && !otherNamings.some((naming) => covers(naming, index));
  const meanings = new Map(
    profile.constants.map((constant) => [constant, meaningOf(sentence, constant, isFree)]),
  );
  const bestMeaning = largest([...meanings.values()].map(({ token }) => token));
  const bestOverall = largest([...meanings.values()].map(({ whole }) => whole));
  const strongest = largest(namings.map(({ strength }) => strength));
  const mentionsKey = sentence.tokens.some((token) => token.isContent && namesKey(token, profile));
  const many = takesMany(profile) ? 'many' : '';
  const choices: Choice[] = [];
  const features = new Features();

  const offer = (constant: ConstantProfile, naming?: Naming): void => {
    const { token, whole, at } = meanings.get(constant)!;
    const strength = naming?.strength ?? 0;
    features
      .tag('manner', naming?.manner ?? 'none', many)
      .tag('required', String(!profile.parameter.optional), naming ? 'named' : '')
      .add('strength', strength)
      .tagged('outdone', many, strongest - strength)
      .add('constants', Math.log(profile.constants.length) / 2)
      .add('mentionsKey', mentionsKey)
      .add('token', 3 * token)
      .add('whole', 3 * whole)
      .add('tokenBehind', 6 * (bestMeaning - token))
      .add('wholeBehind', 6 * (bestOverall - whole));
    if (naming) {
      addRivalry(features, naming, namings, otherNamings);
      addSurroundings(features, match, profile, naming, many);
    } else if (at >= 0 && token === bestMeaning) {
      features.tag('likestEcho', match.echoes[at]!).add(
        'likestIsNamed',
        namings.some((other) => covers(other, at)),
      );
    }
    // What the fitted sentences show a constant's name to go with, such as `urgent` with `high`.
    for (const { stem, isContent } of naming ? [] : sentence.tokens) {
      if (isContent) features.tag('suggests', stem, constant.wordings[0]?.[0]?.stem);
    }
    features.endRow();
    const suggested = at >= 0 && token === bestMeaning ? { first: at, last: at } : undefined;
    choices.push({ value: constant.name, place: naming ?? suggested, strength });
  };
  for (const naming of namings) offer(naming.constant, naming);
  for (const constant of unnamed) offer(constant);
  return { profile, choices, features };
}

function meaningOf(
  sentence: Sentence,
  { vector }: ConstantProfile,
  isFree: (index: number) => boolean,
): { token: number; whole: number; at: number } {
  let [token, at] = [0, -1];
  sentence.similarityTo(vector)?.forEach((cosine, index) => {
    if (cosine > token && isFree(index)) [token, at] = [cosine, index];
  });
  return { token, at, whole: vector && sentence.vectors ? dot(vector, sentence.vectors.whole) : 0 };
}

function addRivalry(
  features: Features,
  naming: Naming,
  namings: readonly Naming[],
  ofOthers: readonly Naming[],
): void {
  const meets = (other: Naming): boolean =>
    other !== naming && other.first <= naming.last && naming.first <= other.last;
  const size = ({ first, last, strength }: Naming): number => (last - first + 1) * strength;
  const rivals = namings.filter(
    (other) => other.constant !== naming.constant && other.strength >= naming.strength,
  );
  features
    .add(
      'withinBetter',
      namings.some((other) => meets(other) && size(other) > size(naming)),
    )
    .add(
      'sharesWords',
      namings.some((other) => meets(other) && size(other) === size(naming)),
    )
    .add('namesAnother', largest(ofOthers.filter(meets).map(({ strength }) => strength)))
    .add(
      'rivalBefore',
      rivals.some(({ last }) => last < naming.first),
    )
    .add(
      'rivalAfter',
      rivals.some(({ first }) => first > naming.last),
    );
}

function addSurroundings(
  features: Features,
  { sentence, echoes }: Match,
  profile: ParameterProfile,
  { first, last }: Place,
  sort: string,
): void {
  const { tokens } = sentence;
  const label = (index: number): string => {
    const token = tokens[index];
    if (!token) return 'edge';
    if (token.isContent && namesKey(token, profile)) return 'key';
    return token.wordLike
      ? (token.wordClass ?? (sentence.looksLikeValue[index] ? 'value' : 'word'))
      : token.text;
  };
  const before = tokens[first - 1]?.wordClass === 'article' ? first - 2 : first - 1;
  const direction = profile.keyKinds.find((kind) => kind === 'source' || kind === 'target') ?? '';
  features
    .tag('before', label(before))
    .tag('before', label(before), direction || sort)
    .tag('twoBefore', label(before - 1))
    .tag('after', label(last + 1))
    .tag('twoAfter', label(last + 2))
    .tag('echo', echoes[first]!)
    .tag('shape', tokens[first]!.wordClass ? 'small' : tokens[first]!.shape)
    .add('quoted', sentence.quoted[first])
    .add('lead', first === sentence.lead)
    .tagged('negated', sort, Number(isNegated(tokens, first)));
}

function isNegated(tokens: readonly Token[], at: number): boolean {
  for (let index = at - 1; index >= Math.max(0, at - NEGATION_REACH); index--) {
    const { wordClass, lower, text } = tokens[index]!;
    if (/^[,;.]$/.test(text) || lower === 'but' || lower === 'with') return false;
    if (wordClass === 'negation' || wordClass === 'exception' || lower === 'skip') return true;
  }
  return false;
}

const NEGATING_PREFIX = /^(?:un|non|dis|in|no)(?=.{4})/;

function askFlag(match: Match, profile: ParameterProfile): ChoiceQuestion {
  const { sentence, profile: action } = match;
  const { tokens } = sentence;
  const key = [...profile.key];
  const toKey = sentence.similarityTo(profile.vectors?.key);
  const toWhole = sentence.similarityTo(profile.vectors?.whole);
  const cues = tokens.flatMap((token, index) => {
    if (!token.isContent) return [];
    const unprefixed = token.stem.replace(NEGATING_PREFIX, '');
    const isOpposite =
      !namesKey(token, profile) && key.some((stem) => stem === unprefixed || isClipping(stem, unprefixed));
    const isOwn =
      !action.name.has(token.stem) &&
      !action.parameters.some((other) => other !== profile && namesKey(token, other));
    const isDescribed =
      profile.description.has(token.stem) || token.parts.some((part) => profile.description.has(part));
    const isAlike = profile.defining.some(({ operations }) =>
      operations.some((one) => token.operations.includes(one)),
    );
    const spelled = isOpposite || namesKey(token, profile) ? 1 : isDescribed ? 0.6 : isAlike ? 0.3 : 0;
    const strength = spelled * (isOwn ? 1 : 0.3);
    return [{ index, isOpposite, strength, rank: strength + (isOwn ? (toKey?.[index] ?? 0) : 0) }];
  });
  const cue = cues.reduce(
    (best, other) => (other.rank > (best?.rank ?? 0) ? other : best),
    undefined as (typeof cues)[number] | undefined,
  );
  const place = cue && { first: cue.index, last: cue.index };
  const features = new Features();
  const keyIsNegative = profile.defining
    .slice(0, key.length)
    .some(
      ({ wordClass, lower }) => wordClass === 'negation' || wordClass === 'exception' || lower === 'skip',
    );
  const isDenied =
    cue !== undefined &&
    (cue.isOpposite ||
      isNegated(tokens, cue.index) ||
      tokens
        .slice(cue.index + 1, cue.index + 4)
        .some(({ lower }) => /^(?:off|false|no|not|disabled)$/.test(lower)));
  for (const value of [true, false]) {
    const side = String(value);
    const agrees = String(value === (isDenied === keyIsNegative));
    features
      .tag('value', side, profile.parameter.optional ? '' : 'required')
      .tag('agrees', agrees)
      .tagged('strength', agrees, cue?.strength ?? 0)
      .tagged(
        'keyShare',
        agrees,
        key.filter((stem) => tokens.some((token) => token.stem === stem)).length / (key.length || 1),
      )
      .tagged('toKey', agrees, 3 * (toKey?.[cue?.index ?? -1] ?? 0))
      .tagged('toWhole', agrees, 3 * (toWhole?.[cue?.index ?? -1] ?? 0))
      .tagged('denied', side, Number(isDenied));
    if (cue)
      features.tag('echo', match.echoes[cue.index]!).add('inValue', sentence.looksLikeValue[cue.index]);
    for (const token of tokens) {
      if (!token.wordLike || token.shape === 'digits') continue;
      for (const operation of token.operations) features.tag('operation', operation, side);
      if (token.wordClass) features.tag('class', token.wordClass, side);
      features.tag('word', token.lower, side);
    }
    features.endRow();
  }
  return {
    profile,
    features,
    choices: [true, false].map((value) => ({ value, place, strength: cue?.strength ?? 0 })),
  };
}
