import { Char, type Cursor } from './cursor';
import { QuotePairs } from './inner-quotes';

/** For each mark that can open a string, the marks that can close it. */
const CLOSERS = new Map(
  Object.entries({ '"': '"', "'": "'", '`': '`', '“': '“”', '”': '“”', '„': '“”', '‘': '‘’', '’': '‘’' }).map(
    ([opener, closers]) => [opener.charCodeAt(0), closers],
  ),
);

/** Most strings have no escape or control character, and a value is followed directly by punctuation. */
const PLAIN_KEY = /"[ !#-[\]-\uffff]*"(?!")|'[ -&(-[\]-\uffff]*'(?!')/y;
const PLAIN_VALUE = new RegExp(`(?:${PLAIN_KEY.source})(?=[,}\\]\\n])`, 'y');

export const ESCAPES: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

export function closersOf(opener: number): string | undefined {
  return CLOSERS.get(opener);
}

/** Reads the string at the cursor. Unescaped quotes are forgiven in values, never in keys. */
export function readString(cursor: Cursor, place: 'key' | 'member' | 'item'): string {
  if (cursor.text.charCodeAt(cursor.at) !== Char.quote)
    cursor.note('quotes', 'read other quotes as double quotes');
  const plain = cursor.match(place === 'key' ? PLAIN_KEY : PLAIN_VALUE);
  if (plain === undefined) return readIrregular(cursor, place);
  cursor.at += plain.length;
  return plain.slice(1, -1);
}

/** Python's u'…' and r'…'. */
export function readPrefixedString(
  cursor: Cursor,
  char: number,
  place: 'member' | 'item',
): string | undefined {
  const raw = char === Char.r ? cursor.match(/r(?:'[^'\n]*'|"[^"\n]*")(?<!\\.)(?=\s*[,}\])])/y) : undefined;
  if (raw === undefined && !(char === Char.u && cursor.match(/u["']/y))) return undefined;
  cursor.note('quotes', 'read a string that has a prefix');
  cursor.at += raw?.length ?? 1;
  return raw?.slice(2, -1) ?? readString(cursor, place);
}

function readIrregular(cursor: Cursor, place: 'key' | 'member' | 'item'): string {
  const { text, at: start } = cursor;
  const triple = cursor.match(/"""|'''/y);
  const closers = closersOf(text.charCodeAt(start)) ?? '';
  const [first, last] = [closers.charCodeAt(0), closers.charCodeAt(closers.length - 1)];
  const body = new StringBody(cursor, start + (triple?.length ?? 1), place === 'key');
  const pairs = new QuotePairs(cursor, place === 'item');
  if (triple) cursor.note('quotes', 'read a triple-quoted string');

  for (let at = body.from; at < text.length; at++) {
    const char = text.charCodeAt(at);
    if (char === Char.backslash) at = body.escape(at, closers) - 1;
    else if (char < Char.space) body.control(at);
    else if (char === first || char === last) {
      if (triple ? text.startsWith(triple, at) : place === 'key' || pairs.endsString(at)) {
        cursor.at = at + (triple?.length ?? 1);
        return body.finish(at);
      }
    }
  }
  return cursor.cut('inside a string');
}

/** The content of one string, with its escapes decoded. */
class StringBody {
  #decoded = '';
  #hasControl = false;
  #hasStrayBackslash = false;

  constructor(
    private readonly cursor: Cursor,
    public from: number,
    private readonly isKey: boolean,
  ) {}

  /** Takes the escape at an offset, and gives the offset after it. */
  escape(at: number, closers: string): number {
    const { cursor } = this;
    const letter = cursor.text.charAt(at + 1);
    if (letter === '"' || letter === '/' || closers.includes(letter)) return this.#replace(at, 2, letter);
    if (letter === "'") {
      cursor.note('unescaped', "read \\' as an apostrophe", at);
      return this.#replace(at, 2, letter);
    }
    const simple = letter === '\\' ? letter : ESCAPES[letter];
    if (simple !== undefined) {
      cursor.backslashes.areEscapes = true;
      return this.#replace(at, 2, simple);
    }
    // Python and JavaScript, which give themselves away by their quotes, have more numeric escapes.
    const numeric = closers === '"' ? /u[\da-fA-F]{4}/y : /u[\da-fA-F]{4}|x[\da-fA-F]{2}|U000[\da-fA-F]{5}/y;
    const code = cursor.match(numeric, at + 1);
    if (code) return this.#replace(at, code.length + 1, String.fromCodePoint(parseInt(code.slice(1), 16)));
    if (cursor.match(/u[\d{]|x[\da-fA-F]{2}|U000|[\r\n]/y, at + 1)) {
      cursor.fail('a string holds an escape that JSON does not have');
    }
    if (!this.#hasStrayBackslash) cursor.note('unescaped', 'kept a backslash that escapes nothing', at);
    this.#hasStrayBackslash = true;
    // In a key, `unit\_price` is Markdown's escape, and says nothing about the values.
    if (!this.isKey || letter !== '_') cursor.backslashes.areLiteral = true;
    return at + 1;
  }

  control(at: number): void {
    if (!this.#hasControl) this.cursor.note('unescaped', 'kept a raw line break or control character', at);
    this.#hasControl = true;
  }

  finish(end: number): string {
    const { areLiteral, areEscapes } = this.cursor.backslashes;
    // In "C:\data\new", nothing says whether \n is a line break. Nor does it in "C:\new" beside "C:\data".
    if (areLiteral && areEscapes)
      this.cursor.fail('escapes are mixed with bare backslashes; write each backslash as \\\\');
    return this.#decoded + this.cursor.text.slice(this.from, end);
  }

  #replace(at: number, length: number, character: string): number {
    this.#decoded += this.cursor.text.slice(this.from, at) + character;
    this.from = at + length;
    return this.from;
  }
}
