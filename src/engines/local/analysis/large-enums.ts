/** Among hundreds of constants, the few that a sentence spells are looked up, and the rest need no comparing. */
import type { Constant } from '../../../actions/signature';
import { remembered } from '../../../remembered';
import { type ConstantProfile, MAX_CONSTANTS_BY_MEANING, type ParameterProfile } from './parameter-profile';
import type { Token } from './tokens';

const MAX_WORDS_OF_A_NAME = 8;

/** Beside one that is spelt, those that only share a word with it would outweigh it by their number. */
export function constantsToCompare(
  { parameter, constants }: ParameterProfile,
  tokens: readonly Token[],
): readonly ConstantProfile[] {
  const spelt = constants.length > MAX_CONSTANTS_BY_MEANING ? speltAmong(parameter.constants, tokens) : [];
  return spelt.length > 0 ? spelt.map((place) => constants[place]!) : constants;
}

/** The places in `constants` of those whose name or synonym is some run of the tokens, and not within a longer one. */
function speltAmong(constants: readonly Constant[], tokens: readonly Token[]): number[] {
  const index = indexOf(constants);
  const words = tokens.filter(({ wordLike }) => wordLike);
  const found = new Set<number>();
  let covered = 0;
  for (let first = 0; first < words.length; first++) {
    for (
      let end = Math.min(words.length, first + MAX_WORDS_OF_A_NAME);
      end > Math.max(first, covered);
      end--
    ) {
      const spelt = index.get(
        fold(
          words
            .slice(first, end)
            .map(({ text }) => text)
            .join(''),
        ),
      );
      if (!spelt) continue;
      for (const place of spelt) found.add(place);
      covered = end;
    }
  }
  return [...found];
}

/** The name of the one constant that these words spell. */
export function constantSpeltBy(text: string, constants: readonly Constant[]): string | undefined {
  const [only, rival] = indexOf(constants).get(fold(text)) ?? [];
  return only !== undefined && rival === undefined ? constants[only]!.name : undefined;
}

const indexOf = remembered((constants: readonly Constant[]) => {
  const index = new Map<string, number[]>();
  constants.forEach(({ name, synonyms }, place) => {
    for (const spelling of new Set([name, ...synonyms].map(fold)))
      index.set(spelling, [...(index.get(spelling) ?? []), place]);
  });
  return index;
});

function fold(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '');
}
