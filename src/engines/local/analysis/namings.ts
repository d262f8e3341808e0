import { isClipping, isTypo } from '../language/near-spellings';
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
const MAX_NAMINGS = 100;
const MAX_NAMINGS_OF_ONE_CONSTANT = 3;

/** Words of the input that name a constant. */
export interface Naming extends Place {
  readonly constant: ConstantProfile;
  readonly manner: keyof typeof STRENGTH;
  readonly strength: number;
}

const found = new WeakMap<Sentence, Map<ParameterProfile, Naming[]>>();

export function findNamings(sentence: Sentence, parameter: ParameterProfile): readonly Naming[] {
  if (parameter.constants.length === 0) return [];
  const byParameter = found.get(sentence) ?? new Map<ParameterProfile, Naming[]>();
  let namings = byParameter.get(parameter);
  if (!namings) {
    const isOwnWord = ({ manner, first, last }: Naming): boolean =>
      manner !== 'exact' && first === last && namesAction(sentence.tokens[first]!, parameter);
    const all = parameter.constants
      .flatMap((constant) => namingsOf(constant, sentence.tokens))
      .filter((naming) => !isOwnWord(naming));
    namings = all.sort((a, b) => b.strength - a.strength).slice(0, MAX_NAMINGS);
    found.set(sentence, byParameter.set(parameter, namings));
  }
  return namings;
}

/** Those of every argument of an action. */
export function findAllNamings(sentence: Sentence, parameters: readonly ParameterProfile[]): Naming[] {
  return parameters.flatMap((parameter) => findNamings(sentence, parameter));
}

function namingsOf(constant: ConstantProfile, tokens: readonly Token[]): Naming[] {
  const namings: Naming[] = [];
  const add = (first: number, last: number, manner: Naming['manner']): void => {
    namings.push({ first, last, constant, manner, strength: STRENGTH[manner] });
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
  namings.sort((a, b) => b.strength - a.strength);
  const distinct: Naming[] = [];
  for (const naming of namings) {
    const isNew = !distinct.some((other) => meet(other, naming));
    if (isNew && distinct.length < MAX_NAMINGS_OF_ONE_CONSTANT) distinct.push(naming);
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
): Naming['manner'] | undefined {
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
