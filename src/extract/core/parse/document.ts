import { setOwn } from '../json';
import { MAX_DEPTH, MAX_VALUES } from '../limits';
import { Char, Cursor, END, Unreadable } from './cursor';
import { type Loose, type LooseObject, Numeral, Repeated, Word } from './loose';
import { readScalar } from './scalars';
import { closersOf, readPrefixedString, readString } from './strings';

const BARE_KEY = /[\p{L}\p{N}_$][\p{L}\p{N}_$.-]*(?:(?: \p{L}{1,30}){1,3}(?=:))?/uy;
/** A last paragraph with nothing of JSON in it. */
const CLOSING_REMARK = /(?<=\n\r?\n)\p{Lu}[^{}[\]":]*$/uy;
const REMARK_LENGTH = 1_000;
const KEYS_KEPT = 32;

export interface Tally {
  values: number;
}

export const TOO_MANY_VALUES = `the reply has more than ${MAX_VALUES} values`;

/** Reads one value tolerantly, noting each departure from JSON. It throws `Unreadable` rather than guess. */
export class DocumentReader extends Cursor {
  /** Containers that were still open at the end, or whose comments speak of omissions. Only the schema can say whether they are whole. */
  readonly unclosed = new Set<object>();
  /** The first keys and the count of items read, which say what a broken document was about. */
  readonly keys: string[] = [];
  items = 0;
  hasMismatchedCloser = false;
  /** The closer that each open container waits for. */
  readonly #awaited: number[] = [];
  readonly #elidedDepths = new Set<number>();

  /** `tally` is shared by all the readers of one reply. */
  constructor(
    text: string,
    at: number,
    private readonly tally: Tally,
  ) {
    super(text, at);
  }

  protected get isInList(): boolean {
    return this.#awaited.at(-1) !== Char.closeBrace;
  }

  protected sawElision(): void {
    this.#elidedDepths.add(this.#awaited.length);
  }

  value(place: 'member' | 'item' = 'member'): Loose {
    if (++this.tally.values > MAX_VALUES) throw new Unreadable('limit', TOO_MANY_VALUES, this.at);
    const char = this.peek();
    if (char === Char.quote) return readString(this, place);
    if (char === Char.openBrace) return this.#object();
    if (char === Char.openBracket) return this.#list(Char.closeBracket);
    if (char === Char.openParen) return this.#tuple();
    if (this.#isAtEnd(char)) return this.cut('where a value is due');
    if (closersOf(char)) return readString(this, place);
    return readPrefixedString(this, char, place) ?? readScalar(this);
  }

  #object(): LooseObject {
    const object: LooseObject = {};
    this.#open(Char.closeBrace);
    if (this.#closes(this.peek(), object)) return object;
    for (;;) {
      const keyOffset = this.at;
      const key = this.#key();
      const value = this.value();
      const earlier = Object.hasOwn(object, key) ? object[key] : undefined;
      if (earlier === undefined) setOwn(object, key, value);
      else {
        this.note('duplicate-key', 'a key is repeated', keyOffset);
        if (earlier instanceof Repeated) earlier.values.push(value);
        else setOwn(object, key, new Repeated([earlier, value]));
      }
      if (!this.#continues(object, value)) return object;
    }
  }

  #key(): string {
    const char = this.peek();
    let key: string;
    if (char === Char.quote || closersOf(char)) key = readString(this, 'key');
    else {
      key = this.match(BARE_KEY) ?? this.fail('expected a key');
      this.note('unquoted-key', 'read a key that has no quotes');
      this.at += key.length;
    }
    const next = this.peek();
    if (this.keys.length < KEYS_KEPT && (next === Char.colon || closersOf(char))) this.keys.push(key);
    if (next === END) this.cut('after a key');
    if (next === Char.wideColon) this.note('punctuation', 'read a full-width colon');
    else if (next !== Char.colon) this.fail('expected a colon after a key');
    this.at++;
    return key;
  }

  #list(closer: number): Loose[] {
    const list: Loose[] = [];
    this.#open(closer);
    if (this.#closes(this.peek(), list)) return list;
    let hasWord = false;
    for (;;) {
      const item = this.value('item');
      list.push(item);
      if (!(item instanceof Word)) this.items++;
      else hasWord = true;
      if (!this.#continues(list, item)) break;
    }
    // In `["a", "b", and so on]`, the words are the writer's own.
    if (hasWord && list.some((item) => typeof item === 'string'))
      this.fail('only some items of a list have quotes');
    return list;
  }

  #tuple(): Loose[] {
    this.note('tuple', 'read a tuple as a list');
    const list = this.#list(Char.closeParen);
    // Without a comma, (500) is a grouping, or an accountant's minus.
    if (list.length === 1 && this.match(/(?<=,\s*\))/y) === undefined) this.fail('a value is in parentheses');
    return list;
  }

  #open(closer: number): void {
    if (this.#awaited.push(closer) > MAX_DEPTH) {
      throw new Unreadable('limit', `the reply is nested more than ${MAX_DEPTH} levels deep`, this.at);
    }
    this.at++;
  }

  /** Moves past what follows a member or an item, and says whether another one comes. */
  #continues(container: Loose[] | LooseObject, last: Loose): boolean {
    const valueEnd = this.at;
    let char = this.peek();
    // Between numbers in a list, these marks may group digits or end a row.
    const isOtherMark = char === Char.wideComma || char === Char.semicolon;
    if (isOtherMark && (!Array.isArray(container) || typeof last === 'string'))
      this.note('punctuation', 'read another mark as a comma');
    else if (char !== Char.comma) {
      const mayBeCut = typeof last === 'number' || last instanceof Numeral || last instanceof Word;
      if (char === END && mayBeCut) this.cut('in a value that may have gone on');
      if (this.#closes(char, container)) return false;
      this.#supplyComma(container, last, this.text.slice(valueEnd, this.at));
      return true;
    }
    const comma = this.at++;
    char = this.peek();
    // In a list, a doubled comma may stand for a missing item.
    while (char === Char.comma && !Array.isArray(container)) {
      this.note('extra-comma', 'skipped a doubled comma', this.at++);
      char = this.peek();
    }
    if (this.#isAtEnd(char)) this.cut('after a comma');
    if (!this.#closes(char, container)) return true;
    this.note('extra-comma', 'skipped a trailing comma', comma);
    return false;
  }

  #supplyComma(container: Loose[] | LooseObject, last: Loose, gap: string): void {
    if (!gap.includes('\n')) {
      // On one line, `12 kg` and `1 000` are one thing each, and `x[0]` is code.
      const next = Array.isArray(container)
        ? /["'“[{]|(?!\d{3}\b)\d|true\b|false\b|null\b/y
        : /["'“\p{L}_]/uy;
      const isApart = gap !== '' || this.match(/(?<=[}\]])[[{"]|(?<=")"/y) !== undefined;
      if (last instanceof Word || !isApart || !this.match(next))
        this.fail('expected a comma or a closing bracket');
    }
    this.note('missing-comma', 'supplied a comma');
  }

  #closes(char: number, container: object): boolean {
    const awaited = this.#awaited;
    if (char === awaited[awaited.length - 1]) this.at++;
    else if (this.#isAtEnd(char)) {
      this.note('missing-closer', 'closed a bracket at the end of the reply');
      this.unclosed.add(container);
    } else if (awaited.length > 1 && char === awaited[awaited.length - 2]) {
      this.note('missing-closer', 'closed a bracket where its parent closes');
      this.hasMismatchedCloser = true;
    } else return false;
    if (this.#elidedDepths.size > 0 && this.#elidedDepths.delete(awaited.length))
      this.unclosed.add(container);
    awaited.pop();
    return true;
  }

  #isAtEnd(char: number): boolean {
    if (char === Char.backtick) return this.text.startsWith('```', this.at);
    if (this.text.length - this.at > REMARK_LENGTH) return false;
    return char === END || this.match(CLOSING_REMARK) !== undefined;
  }
}
