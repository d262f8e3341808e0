import type { Span } from './span';
import { words } from './words';

/** Chinese and Japanese values often end inside what the segmenter takes for a word. */
const WRITTEN_BY_CHARACTER = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]/u;
/** A run of katakana is one loanword or name, and stays whole. */
const CHARACTER = /[\p{sc=Kana}ーｰﾞﾟ\p{M}]+|.\p{M}*/gu;

/** Signs that may begin a value when a word follows at once: `#general`, `$5`, `/tmp`, `.env`. */
const LEADING_SIGN = /^[#@+\-~./\\*_^%\p{Sc}]$/u;
/** Signs that may end one when they follow at once: `50%`, `C++`, `docs/`, `McDonald's`. */
const TRAILING_SIGN = /^(?:[%+#*/\\°\p{Sc}]|['’]s)$/iu;
const PICTOGRAPH = /^[\p{Extended_Pictographic}\p{RI}]/u;
/** Words that may own the full stop after them: `p.m.`, `J.`, `Inc.`. */
const ABBREVIATION =
  /^(?:(?:\p{L}{1,2}\.)+\p{L}|\p{Lu}|inc|ltd|co|corp|llc|bros|jr|sr|st|ave|rd|blvd|dept|etc)$/iu;

/** A word, or a sign that a value may begin or end with. */
export interface Unit extends Span {
  readonly mayStart: boolean;
  readonly mayEnd: boolean;
}

/** The smallest pieces that a text value is made of, in order. Other punctuation stands only inside a value. */
export function unitsOf(input: string): Unit[] {
  const tokens = words(input);
  const units: Unit[] = [];
  const add = (text: string, start: number, mayStart = true, mayEnd = true): void => {
    units.push({ text, start, end: start + text.length, mayStart, mayEnd });
  };
  for (const [index, { text, start, end, wordLike }] of tokens.entries()) {
    if (wordLike && WRITTEN_BY_CHARACTER.test(text) && !text.includes('/')) {
      for (const character of text.matchAll(CHARACTER)) add(character[0], start + character.index);
    } else if (wordLike || PICTOGRAPH.test(text)) {
      add(text, start);
    } else {
      const previous = units.at(-1);
      const follows = previous?.end === start && previous.mayEnd;
      const leads = !follows && LEADING_SIGN.test(text) && tokens[index + 1]?.start === end;
      const trails =
        follows && (TRAILING_SIGN.test(text) || (text === '.' && ABBREVIATION.test(previous.text)));
      if (leads || trails) add(text, start, leads, trails);
    }
  }
  return units;
}
