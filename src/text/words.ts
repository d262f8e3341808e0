import type { Span } from './span';

export interface Word extends Span {
  /** False for punctuation, symbols and the possessive `'s`. */
  readonly wordLike: boolean;
}

/** Intl.Segmenter takes time that is quadratic in the length of its input. */
const SEGMENTER_CHUNK = 256;

/** A letter of a script that puts no spaces between words, as a class for the `v` flag. */
export const UNSPACED_LETTER = String.raw`[[\u3099-\u309a\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ーｰﾞﾟ]&&[\p{L}\p{M}\p{N}]]`;
/** Any other letter or digit, likewise. */
export const SPACED_LETTER = String.raw`[[\p{L}\p{M}\p{N}_]--${UNSPACED_LETTER}]`;

const POSSESSIVE = `['’][sS](?!${SPACED_LETTER})`;
const URL_CHARACTER = String.raw`[[!-~]--[<>"]]|${SPACED_LETTER}|(?<=[\/=#])${UNSPACED_LETTER}+`;
const ADDRESS = String.raw`(?:[a-zA-Z]{2,10}:\/\/|www\.)(?:${URL_CHARACTER})+`;
const JOINER = String.raw`[\-.\/&@+\u00ad．]|\u200c|\u200d|(?!${POSSESSIVE})['’]|(?<=\p{Nd})[,:](?=\p{Nd})`;
const NUMBER_START = String.raw`(?<!${SPACED_LETTER}|[\-.])[\-+−]?\.?(?=\p{Nd})`;
const COMPOUND = `(?:${NUMBER_START})?${SPACED_LETTER}+(?:(?:${JOINER})${SPACED_LETTER}+)*`;
const SYMBOL = String.raw`\p{RI}{2}|\S(?:[\p{M}\p{Emoji_Modifier}]|\u200d\p{Extended_Pictographic})*`;
const TOKEN = new RegExp(
  `(${ADDRESS})|(${COMPOUND})|(${UNSPACED_LETTER}{1,${SEGMENTER_CHUNK}})|(?<=\\S)${POSSESSIVE}|${SYMBOL}`,
  'gv',
);

let segmenter: Intl.Segmenter | undefined;

/**
 * The input's words and punctuation, in order, without its white space. E-mails, URLs, `feature/login`,
 * `INV-2041` and `-5` are one word each; `Bob's`, `name:Bob`, `#42` and `Bob.` are split.
 */
export function words(input: string): Word[] {
  const found: Word[] = [];
  const add = (text: string, start: number, wordLike: boolean): void => {
    found.push({ text, start, end: start + text.length, wordLike });
  };
  for (let match = TOKEN.exec(input); match; match = TOKEN.exec(input)) {
    const [text, url, compound, unspaced] = match;
    if (url) {
      const address = withoutTrailingPunctuation(url);
      add(address, match.index, true);
      TOKEN.lastIndex = match.index + address.length;
    } else if (unspaced) {
      // Only these scripts need the segmenter's dictionary, which costs more than all the rest.
      segmenter ??= new Intl.Segmenter('und', { granularity: 'word' });
      for (const { segment, index } of segmenter.segment(unspaced)) add(segment, match.index + index, true);
    } else {
      add(text, match.index, compound !== undefined);
    }
  }
  return found;
}

/** A closing bracket belongs to a URL only if the URL opened it. */
function withoutTrailingPunctuation(url: string): string {
  let unopened = url.split(/[)\]]/).length - url.split(/[([]/).length;
  let end = url.length;
  for (; ; end--) {
    const last = url.charAt(end - 1);
    const isStray = ')]'.includes(last) ? unopened-- > 0 : ".,;:!?'`".includes(last);
    if (!isStray) return url.slice(0, end);
  }
}

/** One word with a digit or an `@` in it, as ids and addresses are. */
export function looksLikeId(text: string): boolean {
  return /^\S*[\d@]\S*$/.test(text);
}

/** The same for `INV-20` and `SH-3041`, and for any two addresses. */
export function shapeOf(code: string): string {
  return code.includes('@') ? '@' : code.replace(/\p{L}+/gu, 'a').replace(/\d+/g, '9');
}
