import { isClipping, isTypo } from '../language/spelling';
import type { Operation } from '../language/operations';
import type { Profile } from './profile';
import type { Token } from './tokens';

/** How a word of the input relates to an action's texts: where they have it, or what they have like it. Strongest first. */
export type Relation =
  | 'name' | 'description' | 'examples' | 'example' | 'synonym' | 'exampleSynonym' | 'argument' | 'near' | 'excluded' | 'opposite' | 'none'; // prettier-ignore

/** How far each relation accounts for a word. */
export const RELATION_STRENGTH: Readonly<Record<Relation, number>> = {
  name: 1,
  description: 1,
  examples: 1,
  example: 0.8,
  synonym: 0.8,
  exampleSynonym: 0.5,
  argument: 0.6,
  near: 0.7,
  excluded: 0,
  opposite: 0,
  none: 0,
};

const REVERSING_PREFIX = /^(?:un|de|dis|re)(?=.{3})/;

function sharesOperation({ operations }: Token, others: ReadonlySet<Operation>): boolean {
  return operations.some((operation) => others.has(operation));
}

function isIn({ stem, parts }: Token, stems: ReadonlySet<string>): boolean {
  // `un-assign` is not `assign`.
  return stems.has(stem) || parts.some((part) => parts[0]!.length > 3 && stems.has(part));
}

export function relationOf(token: Token, profile: Profile): Relation {
  if (!token.wordLike) return 'none';
  if (isIn(token, profile.name)) return 'name';
  if (isIn(token, profile.description)) return 'description';
  const examples = profile.exampleWords.get(token.stem) ?? 0;
  if (examples > 0) return examples > 1 ? 'examples' : 'example';
  if (!token.isContent) return 'none';
  if (profile.excluded.has(token.stem)) return 'excluded';
  if (sharesOperation(token, profile.operations)) return 'synonym';
  if (sharesOperation(token, profile.opposites) || reversesVerb(token, profile)) return 'opposite';
  if (sharesOperation(token, profile.exampleOperations)) return 'exampleSynonym';
  if (isIn(token, profile.argumentWords)) return 'argument';
  const isNear = (word: string): boolean =>
    word.charCodeAt(0) === token.bare.charCodeAt(0) &&
    (isTypo(word, token.bare) || isClipping(word, token.bare));
  // A verb that is spelled rightly is no typo: `resend` does not mean `rescind`.
  if (token.operations.length > 0) return 'none';
  return profile.spellings.some(isNear) || abbreviatesVerb(token, profile) ? 'near' : 'none';
}

function abbreviatesVerb({ bare, shape }: Token, { verbs }: Profile): boolean {
  return bare.length === 3 && shape === 'lower' && verbs.some(({ token }) => token.bare.startsWith(bare));
}

function reversesVerb({ stem }: Token, { verbs }: Profile): boolean {
  return verbs.some(({ token }) => {
    if (!token.stem.endsWith(stem.slice(-3))) return false;
    return token.stem.replace(REVERSING_PREFIX, '') === stem.replace(REVERSING_PREFIX, '');
  });
}
