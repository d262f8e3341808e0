import type { Constant } from '../actions/signature';
import { words } from '../text/words';

/** The constants whose name or synonym stands in the input as whole words, whatever its case and separators. */
export function speltConstants(constants: readonly Constant[], input: string): Constant[] {
  const pieces = words(input).map(({ text }) => fold(text));
  const folded = pieces.join('');
  let offset = 0;
  const boundaries = new Set([0, ...pieces.map(({ length }) => (offset += length))]);
  const isSpelt = (name: string): boolean => {
    for (let at = name ? folded.indexOf(name) : -1; at >= 0; at = folded.indexOf(name, at + 1)) {
      if (boundaries.has(at) && boundaries.has(at + name.length)) return true;
    }
    return false;
  };
  return constants.filter(({ name, synonyms }) => [name, ...synonyms].map(fold).some(isSpelt));
}

function fold(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]+/g, '');
}
