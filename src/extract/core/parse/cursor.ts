import { MAX_NOTES } from '../limits';
import type { RepairKind, RepairNote } from '../report';

export const END = -1;

export const Char = {
  newline: 10,
  space: 32,
  quote: 34,
  hash: 35,
  openParen: 40,
  closeParen: 41,
  comma: 44,
  slash: 47,
  colon: 58,
  semicolon: 59,
  openBracket: 91,
  backslash: 92,
  closeBracket: 93,
  backtick: 96,
  r: 114,
  u: 117,
  openBrace: 123,
  closeBrace: 125,
  wideComma: 0xff0c,
  wideColon: 0xff1a,
} as const;

/** Text that has no single safe reading. */
export class Unreadable extends Error {
  constructor(
    readonly reason: 'syntax' | 'cut' | 'limit',
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

const EXOTIC_SPACE = /[\s\u200b]/;
/** A comment that stands for content, such as `// ... 40 more rows`. */
const ELISION =
  /^\W*(?:\.{3}|…|etc\b)|\b(?:and so on|omitted|truncated|for brevity)\b|^\W*(?:add |and )?(?:\d+ )?(?:more(?! than)|remaining|(?:the )?rest of|others?|additional|further|continue[sd]?)\b/i;

/** A position in a reply, with the repairs that were needed to get there. */
export abstract class Cursor {
  readonly repairs: RepairNote[] = [];
  /** Whether some string has a backslash that escapes nothing, and whether some has an escape that a path could hold. */
  readonly backslashes = { areLiteral: false, areEscapes: false };
  readonly #kinds = new Set<RepairKind>();

  constructor(
    readonly text: string,
    public at: number,
  ) {}

  protected abstract get isInList(): boolean;

  /** Called at a comment that seems to stand for content. */
  protected abstract sawElision(): void;

  note(kind: RepairKind, detail: string, offset = this.at): void {
    // Past the limit, the first of each kind is still kept, because some kinds make a document doubtful.
    if (this.repairs.length < MAX_NOTES || !this.#kinds.has(kind))
      this.repairs.push({ kind, offset, detail });
    this.#kinds.add(kind);
  }

  fail(problem: string): never {
    throw new Unreadable('syntax', problem, this.at);
  }

  cut(inside: string): never {
    throw new Unreadable('cut', `the reply is cut off ${inside}`, this.text.length);
  }

  /** What a sticky pattern matches at an offset. */
  match(pattern: RegExp, offset = this.at): string | undefined {
    pattern.lastIndex = offset;
    return pattern.test(this.text) ? this.text.slice(offset, pattern.lastIndex) : undefined;
  }

  /** Moves past white space and comments, and gives the character that follows. */
  peek(): number {
    const { text } = this;
    for (let at = this.at; at < text.length; at++) {
      const char = text.charCodeAt(at);
      if (char === Char.space || char === Char.newline || char === 13 || char === 9) continue;
      this.at = at;
      if (char === Char.slash || char === Char.hash) {
        if (!this.#skipComment()) return char;
        at = this.at - 1;
      } else if ((char < Char.space || char > 127) && EXOTIC_SPACE.test(text.charAt(at))) {
        this.note('whitespace', 'skipped a space that JSON does not have');
      } else return char;
    }
    this.at = text.length;
    return END;
  }

  /** A remark at the end of a line, with more to follow, is about the value on that line. */
  #annotatesValue(comment: string): boolean {
    const standsAlone = this.match(/(?<=\n[ \t]*)/y) !== undefined;
    const isLast = this.match(/[\s,]*[}\])]/y, this.at + comment.length) !== undefined;
    return !standsAlone && !isLast && !/\.{3}|…|^\/\*/.test(comment);
  }

  #skipComment(): boolean {
    const isBlock = this.text.startsWith('/*', this.at);
    // `#1a2b3c` after a colon, and `#2` in a list, are values that lack their quotes.
    const toLineEnd = this.isInList ? /(?:\/\/|#(?!\w)|(?<![[,] ?)#).*/y : /(?:\/\/|#(?!\w)|(?<!: ?)#).*/y;
    const comment = this.match(isBlock ? /\/\*[^]*?\*\//y : toLineEnd);
    if (comment === undefined) return isBlock && this.cut('inside a comment');
    if (ELISION.test(comment.slice(0, 200)) && !this.#annotatesValue(comment)) this.sawElision();
    this.note('comment', 'skipped a comment');
    this.at += comment.length;
    return true;
  }
}
