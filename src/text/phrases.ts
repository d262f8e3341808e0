import { quotedSpans } from './quotes';
import { overlaps, type Span, spanOf } from './span';
import { words } from './words';

const CLAUSE_BREAK = /[:;：；\n]|\s[-–—]\s|[,.!?](?:\s|$)|[，。！？、]/g;
const BRACKETS = new Map(Object.entries({ '(': ')', '[': ']', '{': '}', '（': '）', '【': '】' }));
const OPENING_BRACKET = /[([{（【]/;
const CLOSING_BRACKETS = new Set(BRACKETS.values());

/** Values of up to this many words are so common that they come before whole clauses. */
const SHORT_PHRASE = 3;

interface Quotation {
  readonly inside: Span;
  /** From its first word to its last, without punctuation at either end. */
  readonly words: Bounds;
  readonly withMarks: Bounds;
}

type Bounds = Pick<Span, 'start' | 'end'>;

/** The stretches of a sentence that could be a text value: any run of whole words, and any quotation. */
export class Phrases {
  readonly units: readonly Unit[];
  readonly #quotations: readonly Quotation[];
  readonly #hasBrackets: boolean;

  constructor(private readonly input: string) {
    this.units = unitsOf(input);
    this.#quotations = quotationsIn(input, this.units);
    this.#hasBrackets = OPENING_BRACKET.test(input);
  }

  /** Every phrase, some more than once. There are quadratically many, so take only as many as are needed. */
  *likeliestFirst(): Generator<string> {
    for (const { inside } of this.#quotations) yield inside.text;
    for (let length = 1; length <= Math.max(this.units.length, SHORT_PHRASE); length++) {
      for (let first = 0; first + length <= this.units.length; first++) {
        const [head, tail] = [this.units[first], this.units[first + length - 1]];
        if (!head?.mayStart || !tail?.mayEnd) continue;
        const run = spanOf(this.input, head.start, tail.end);
        // The quotation itself has been offered, and in `"Bob."` the full stop may be the sentence's.
        if (this.#quotations.some(({ inside }) => holds(inside, run))) yield this.#withBrackets(run).text;
        else if (!this.#quotations.some(({ words }) => overlaps(words, run) && !holds(run, words)))
          yield this.closed(run).text;
      }
      if (length === SHORT_PHRASE) yield* this.#clauses();
    }
  }

  /** Where a phrase stands: in quotes first, then as whole words from left to right, then anywhere. */
  placesOf(text: string): Span[] {
    const places: Span[] = [];
    for (
      let start = text ? this.input.indexOf(text) : -1;
      start >= 0;
      start = this.input.indexOf(text, start + 1)
    ) {
      places.push({ text, start, end: start + text.length });
    }
    if (places.length < 2) return places;
    const starts = new Set(this.units.map((unit) => unit.start));
    const ends = new Set(this.units.map((unit) => unit.end));
    const quoted = this.#quotations.map(({ inside }) => inside).filter((inside) => inside.text === text);
    const whole = places.filter(({ start, end }) => starts.has(start) && ends.has(end));
    return quoted.length + whole.length > 0 ? [...quoted, ...whole] : places;
  }

  /** A run of words with the bracket or quotation mark that it would otherwise leave unpaired. */
  closed(run: Span): Span {
    let { start, end } = run;
    for (const { inside, words, withMarks } of this.#quotations) {
      if (!holds(run, words)) continue;
      const whole = holds(inside, run) ? inside : withMarks;
      [start, end] = [Math.min(start, whole.start), Math.max(end, whole.end)];
    }
    return this.#withBrackets(spanOf(this.input, start, end));
  }

  /** The first place, outside those taken, that spells one of these names, whatever its case and separators. */
  firstNaming(names: readonly string[], taken: readonly Span[]): Span | undefined {
    const fold = (text: string): string => text.toLowerCase().replace(/[\s_-]+/g, '');
    const wanted = names.map(fold);
    for (const [first, { start }] of this.units.entries()) {
      for (let last = first, unit = this.units[last]; unit; unit = this.units[++last]) {
        const span = spanOf(this.input, start, unit.end);
        const spelled = fold(span.text);
        if (wanted.includes(spelled) && !taken.some((other) => overlaps(other, span))) return span;
        if (!wanted.some((name) => name.startsWith(spelled))) break;
      }
    }
    return undefined;
  }

  #withBrackets(run: Span): Span {
    if (!this.#hasBrackets) return run;
    let { start, end } = run;
    const { unclosed, unopened } = unpairedBrackets(run.text);
    for (const closing of unclosed) if (this.input[end] === closing) end++;
    for (const closing of unopened) if (BRACKETS.get(this.input.charAt(start - 1)) === closing) start--;
    return spanOf(this.input, start, end);
  }

  /** Each clause, and all that follows each break: where a long title or message usually stands. */
  *#clauses(): Generator<string> {
    const breaks = [0, ...Array.from(this.input.matchAll(CLAUSE_BREAK), ({ index }) => index + 1), Infinity];
    for (const [index, from] of breaks.entries()) {
      const head = this.units.find((unit) => unit.mayStart && unit.start >= from);
      for (const until of [breaks[index + 1] ?? Infinity, Infinity]) {
        const tail = this.units.findLast((unit) => unit.mayEnd && unit.end <= until);
        if (head && tail && head.start < tail.end)
          yield this.closed(spanOf(this.input, head.start, tail.end)).text;
      }
    }
  }
}

function holds(outer: Bounds, inner: Bounds): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

function quotationsIn(input: string, units: readonly Unit[]): Quotation[] {
  let next = 0;
  return quotedSpans(input).map((inside) => {
    while ((units[next]?.end ?? Infinity) <= inside.start) next++;
    const first = next;
    while ((units[next]?.start ?? Infinity) < inside.end) next++;
    const [head = inside, tail = head] = next > first ? [units[first], units[next - 1]] : [];
    const start = input.slice(0, inside.start).trimEnd().length - 1;
    const end = input.length - input.slice(inside.end).trimStart().length + 1;
    return { inside, words: { start: head.start, end: tail.end }, withMarks: { start, end } };
  });
}

/** The closing brackets that a text still needs, innermost first, and those that it has too many of. */
function unpairedBrackets(text: string): { unclosed: string[]; unopened: string[] } {
  const [unclosed, unopened]: [string[], string[]] = [[], []];
  for (const character of text) {
    const closing = BRACKETS.get(character);
    if (closing) unclosed.unshift(closing);
    else if (unclosed[0] === character) unclosed.shift();
    else if (CLOSING_BRACKETS.has(character)) unopened.push(character);
  }
  return { unclosed, unopened };
}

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
function unitsOf(input: string): Unit[] {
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
