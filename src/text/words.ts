import type { Span } from './span';

export interface Word extends Span {
  /** False for punctuation, symbols and the possessive `'s`. */
  readonly wordLike: boolean;
}

/** Intl.Segmenter takes time that is quadratic in the length of its input. */
const SEGMENTER_CHUNK = 256;

/** A letter of a script that puts no spaces between words, as a class for the `v` flag. */
export const UNSPACED_LETTER = String.raw`[[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ーｰﾞﾟ\u3099\u309a]&&[\p{L}\p{M}\p{N}]]`;
/** Any other letter or digit, likewise. */
export const SPACED_LETTER = String.raw`[[\p{L}\p{M}\p{N}_]--${UNSPACED_LETTER}]`;

/** The classes that tokens are made of. */
interface Alphabet {
  readonly spaced: string;
  readonly unspaced: string;
  readonly digit: string;
  readonly symbol: string;
}

const UNICODE: Alphabet = {
  spaced: SPACED_LETTER,
  unspaced: UNSPACED_LETTER,
  digit: String.raw`\p{Nd}`,
  symbol: String.raw`\p{RI}{2}|\S(?:[\p{M}\p{Emoji_Modifier}]|\u200d\p{Extended_Pictographic})*`,
};
/** The same classes cut down to ASCII. Compiling the whole ones takes half as long as Node takes to start. */
const ASCII: Alphabet = {
  spaced: String.raw`\w`,
  unspaced: '[]',
  digit: String.raw`\d`,
  symbol: String.raw`\S`,
};

const tokenPatterns = new Map<Alphabet, RegExp>();

function tokenPatternFor(input: string): RegExp {
  const alphabet = /^[ -~\t\r\n]*$/.test(input) ? ASCII : UNICODE;
  const pattern = tokenPatterns.get(alphabet) ?? tokenPattern(alphabet);
  tokenPatterns.set(alphabet, pattern);
  return pattern;
}

function tokenPattern({ spaced, unspaced, digit, symbol }: Alphabet): RegExp {
  const possessive = `['’][sS](?!${spaced})`;
  const urlCharacter = String.raw`[[!-~]--[<>"]]|${spaced}|(?<=[\/=#])${unspaced}+`;
  const url = String.raw`(?:[a-zA-Z]{2,10}:\/\/|www\.)(?:${urlCharacter})+`;
  const joiner = String.raw`[\-.\/&@+\u00ad\u200c\u200d．]|(?!${possessive})['’]|(?<=${digit})[,:](?=${digit})`;
  const numberStart = String.raw`(?<!${spaced}|[\-.])[\-+−]?\.?(?=${digit})`;
  const compound = `(?:${numberStart})?${spaced}+(?:(?:${joiner})${spaced}+)*`;
  return new RegExp(
    `(${url})|(${compound})|(${unspaced}{1,${SEGMENTER_CHUNK}})|(?<=\\S)${possessive}|${symbol}`,
    'gv',
  );
}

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
  const token = tokenPatternFor(input);
  for (let match = token.exec(input); match; match = token.exec(input)) {
    const [text, url, compound, unspaced] = match;
    if (url) {
      const address = withoutTrailingPunctuation(url);
      add(address, match.index, true);
      token.lastIndex = match.index + address.length;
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
