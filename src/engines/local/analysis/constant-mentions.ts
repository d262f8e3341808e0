import { isClipping, isTypo } from '../language/spelling';
import { constantsToCompare } from './large-enums';
import { type ConstantProfile, namesAction, type ParameterProfile } from './parameter-profile';
import { meet, type Place, type Sentence } from './sentence';
import type { Token } from './tokens';

/** Ways for words to name a constant, and how surely each does. */
const STRENGTH = {
  exact: 1,
  stem: 0.9,
  part: 0.8,
  typo: 0.7,
  clipped: 0.6,
  initials: 0.5,
  word: 0.4,
  verb: 0.35,
};
const MAX_MENTIONS = 100;
const MAX_MENTIONS_OF_ONE_CONSTANT = 3;

/** Words of the input that name a constant. */
export interface ConstantMention extends Place {
  readonly constant: ConstantProfile;
  readonly manner: keyof typeof STRENGTH;
  readonly strength: number;
}

const found = new WeakMap<Sentence, Map<ParameterProfile, ConstantMention[]>>();

export function findMentions(sentence: Sentence, parameter: ParameterProfile): readonly ConstantMention[] {
  if (parameter.constants.length === 0) return [];
  const byParameter = found.get(sentence) ?? new Map<ParameterProfile, ConstantMention[]>();
  let mentions = byParameter.get(parameter);
  if (!mentions) {
    const isOwnWord = ({ manner, first, last }: ConstantMention): boolean =>
      manner !== 'exact' && first === last && namesAction(sentence.tokens[first]!, parameter);
    const all = constantsToCompare(parameter, sentence.tokens)
      .flatMap((constant) => mentionsOf(constant, sentence.tokens))
      .filter((mention) => !isOwnWord(mention));
    mentions = all.sort((a, b) => b.strength - a.strength).slice(0, MAX_MENTIONS);
    found.set(sentence, byParameter.set(parameter, mentions));
  }
  return mentions;
}

/** Those of every argument of an action. */
export function findAllMentions(
  sentence: Sentence,
  parameters: readonly ParameterProfile[],
): ConstantMention[] {
  return parameters.flatMap((parameter) => findMentions(sentence, parameter));
}

function mentionsOf(constant: ConstantProfile, tokens: readonly Token[]): ConstantMention[] {
  const mentions: ConstantMention[] = [];
  const add = (first: number, last: number, manner: ConstantMention['manner']): void => {
    mentions.push({ first, last, constant, manner, strength: STRENGTH[manner] });
  };
  for (const wording of constant.wordings) {
    const bare = wording.map((token) => (token.wordLike ? token.bare : '')).join('') || wording[0]!.bare;
    tokens.forEach((token, first) => {
      const last = endOfSpelling(tokens, first, bare);
      if (last !== undefined) return add(first, last, 'exact');
      if (wording.every(({ stem }, offset) => tokens[first + offset]?.stem === stem)) {
        return add(first, first + wording.length - 1, 'stem');
      }
      const manner = token.isContent && looseManner(token, wording, bare, constant);
      if (manner) add(first, first, manner);
    });
  }
  mentions.sort((a, b) => b.strength - a.strength);
  const distinct: ConstantMention[] = [];
  for (const mention of mentions) {
    const isNew = !distinct.some((other) => meet(other, mention));
    if (isNew && distinct.length < MAX_MENTIONS_OF_ONE_CONSTANT) distinct.push(mention);
  }
  return distinct;
}

/** The last of the tokens from `first` on that together spell a word, as `read only` spells `readonly`. */
function endOfSpelling(tokens: readonly Token[], first: number, bare: string): number | undefined {
  for (let last = first, offset = 0; last < tokens.length; last++) {
    const token = tokens[last]!;
    if (!token.wordLike && last > first && /^(?:[-&'’./]|['’]s)$/.test(token.text) && token.bare !== 's')
      continue;
    if (!bare.startsWith(token.bare, offset)) return undefined;
    offset += token.bare.length;
    if (offset === bare.length) return last;
  }
  return undefined;
}

function looseManner(
  token: Token,
  wording: readonly Token[],
  bare: string,
  constant: ConstantProfile,
): ConstantMention['manner'] | undefined {
  const only = wording.length === 1 ? wording[0] : undefined;
  if (token.shape === 'email' || token.shape === 'url') return undefined;
  if (only && token.parts.includes(only.stem)) return 'part';
  // `A-17` is no slip for `A-18`, and `Depot 12` is not `Depot 120` cut short.
  if (/\p{N}/u.test(token.bare))
    return wording.some(({ bare: word }) => word === token.bare) ? 'word' : undefined;
  if (isTypo(token.bare, bare)) return 'typo';
  if (only && (isClipping(token.stem, only.stem) || (token.bare.length === 3 && bare.startsWith(token.bare))))
    return 'clipped';
  if (
    !only &&
    token.bare.length === wording.length &&
    wording.every((word, at) => word.bare[0] === token.bare[at])
  )
    return 'initials';
  const isWord = ({ stem, isContent }: Token): boolean =>
    isContent && (stem === token.stem || token.parts.includes(stem) || isClipping(stem, token.stem));
  if (wording.some(isWord) || constant.description.has(token.stem)) return 'word';
  return token.operations.some((operation) => wording[0]!.operations.includes(operation))
    ? 'verb'
    : undefined;
}
