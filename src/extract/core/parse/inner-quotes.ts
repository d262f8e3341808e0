import type { Cursor } from './cursor';

/** What may follow a finished string: punctuation, a line break, a comment, a fence or the end. */
const AFTER_STRING =
  /[^\S\r\n]*(?:[,}\])\r\n]|```|$)|[^\S\r\n]+(?:\/[/*]|#)|\/[/*]\s|(?:\/\/|#)[^"'\n]{0,200}\n|\/\*[^*"]{0,200}\*\/\s*[,}\]]|，\s*["“]|;\s*"[^"\n]{1,80}"\s*:/y;
/** What follows when only a comma is missing. */
const NEXT_KEY = /[ \t]*(?:["'“][^"'”\n]{1,80}["'”]\s*:)|[ \t]+[A-Za-z_]\w*:\s*["'\d[{]/y;
const NEXT_ITEM = /[ \t]+["'“[{]/y;
/** After a quoted word, these show that it was a key or a list item, and that a quote is missing before it. */
const KEY_TAIL = /\s*:\s*(?:["'“[{]|(?:-?[\d.]+|true|false|null)\s*[,}\n])/y;
const ITEM_TAIL = /\s*,\s*["'“]/y;

const WORD_CHARACTER = /[\p{L}\p{N}]/u;
/** Scripts that put no space before an opening quote. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/**
 * Tells the quote that ends a string from quotes that the writer forgot to escape. Those are believed only
 * as an apostrophe, an inch mark or a well-formed pair; anything else could be a lost comma or a lost quote.
 */
export class QuotePairs {
  #openedAt: number | undefined;
  #embeddedUntil = 0;

  constructor(
    private readonly cursor: Cursor,
    private readonly inList: boolean,
  ) {}

  endsString(at: number): boolean {
    const { cursor } = this;
    if (at < this.#embeddedUntil) return false;
    if (this.#openedAt === undefined && this.#isFollowedLikeAString(at)) return true;

    const [before, mark, after] = [
      cursor.text.charAt(at - 1),
      cursor.text.charAt(at),
      cursor.text.charAt(at + 1),
    ];
    const isSingle = mark === "'" || mark === '’';
    const followsWord = WORD_CHARACTER.test(before) && !UNSPACED.test(before);
    if (isSingle && followsWord && WORD_CHARACTER.test(after)) return this.#keep(at);
    if (isSingle && !followsWord && cursor.match(/\d0s\b(?!['’]\s)/y, at + 1)) return this.#keep(at);
    if (before === '{' && this.#openedAt === undefined) {
      this.#embeddedUntil = embeddedObjectEnd(cursor, at - 1);
      if (this.#embeddedUntil > at) return this.#keep(at);
    }

    if (this.#openedAt !== undefined) {
      const opensInstead = WORD_CHARACTER.test(after) && !UNSPACED.test(after) && !followsWord;
      const isStructure = cursor.match(KEY_TAIL, at + 1) ?? (this.inList && cursor.match(ITEM_TAIL, at + 1));
      if (opensInstead || isStructure) this.#refuse(at);
      this.#openedAt = undefined;
    } else if (!followsWord && after !== ' ') this.#openedAt = at;
    else if (!(isSingle ? /s/i : /\d/).test(before) || after === mark) this.#refuse(at);
    return this.#keep(at);
  }

  #isFollowedLikeAString(at: number): boolean {
    const { cursor } = this;
    // `"He said "` at the very end may be a quotation that had only just begun.
    if (at === cursor.text.length - 1 && cursor.text.charAt(at - 1) === ' ' && cursor.at > 0) return false;
    const next =
      cursor.match(AFTER_STRING, at + 1) ?? cursor.match(this.inList ? NEXT_ITEM : NEXT_KEY, at + 1);
    return next !== undefined && (this.inList || !next.endsWith(')'));
  }

  #keep(at: number): false {
    this.cursor.note('unescaped', 'kept a quote inside a string', at);
    return false;
  }

  #refuse(at: number): never {
    this.cursor.at = at;
    return this.cursor.fail('cannot tell where a string ends; escape the quotes inside it');
  }
}

const EMBEDDED_LENGTH = 5_000;

/** The end of a strict JSON object that was pasted into a string with no escapes at all, or 0. */
function embeddedObjectEnd(cursor: Cursor, start: number): number {
  if (!cursor.match(/\{"[^"\\\n]{1,80}"\s*:/y, start)) return 0;
  const text = cursor.text.slice(start, start + EMBEDDED_LENGTH);
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"[^"\\]*"|[{}\\]/g)) {
    if (token === '\\') break;
    if (token === '{') depth++;
    else if (token === '}' && --depth === 0) return isJson(text.slice(0, index + 1)) ? start + index + 1 : 0;
  }
  return 0;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
