/** Where a sentence may list the items of an argument: `A, B and C`. The engine then says whether it does. */
import type { Parameter, Signature } from '../../../actions/signature';
import type { Conventions } from '../../../text/conventions';
import { quotedSpans } from '../../../text/quotes';
import { overlaps, type Span, spanOf } from '../../../text/span';
import { Mentions } from '../../mentions';
import { spellOut, stemsOf, type Token, tokenise } from '../analysis/tokens';

/** What may be an item. */
export interface Piece extends Span {
  /** A `literal` is a number, a date, a quotation or a match of a pattern: its ends are certain. */
  readonly kind: 'literal' | 'code' | 'name' | 'word' | 'verb';
  /** Without its quotes. */
  readonly value: Span;
}

export interface Enumeration {
  readonly pieces: readonly Piece[];
  /** It may as well be one item, or an item and a remark. */
  readonly isDoubtful: boolean;
}

type Joint = 'and' | 'comma' | 'space';

const MAX_WORDS_OF_AN_ITEM = 6;
const JOINT =
  /^ *(?<comma>[,;，、/]|\r?\n)?\s*(?<and>(?:and(?: also)?|n|plus|as well as|(?:along|together) with)\s|[&+])?\s*(?:the |an? |[-*•] )?\s*#?$/i;
/** A word and what parts it from the next: `Santa Fe`, `cart:881`, `R. Okafor`. */
const IN_ONE_ITEM = /^(?:\S*[\p{L}\p{M}\p{N}_](?: +|:)|(?:\p{Lu}|Dr|Mrs?|Ms|St)\. ?)$/u;
/** After such a word, what follows `and` was a verb: `and ping the owner`. */
const OPENS_AN_OBJECT = new Set(['article', 'pronoun', 'speaker', 'pointer']);

export function findEnumerations(
  input: string,
  conventions: Conventions,
  signature: Signature,
  parameter: Parameter,
): Enumeration[] {
  const text = new Wording(input, signature);
  const mentions = new Mentions(input, conventions);
  const found = mentions.of(parameter)?.map((span) => literal(mentions.withUnit(span, parameter)));
  return text.chains(found ?? text.pieces(parameter)).flatMap((chain) => text.enumeration(chain) ?? []);
}

/** Letters and digits by their class, so that `MUG-1001` and `LMP-5007` are alike. */
export function shapeOf({ text }: Span): string {
  return text
    .replace(/\p{Lu}\p{L}*/gu, 'A')
    .replace(/\p{Ll}+/gu, 'a')
    .replace(/\d+/g, '9');
}

class Wording {
  readonly #tokens: readonly Token[];
  /** The stems of the action's name, its verb and its keys, as in `order 1 and order 2`. */
  readonly #labels: ReadonlySet<string>;

  constructor(
    private readonly input: string,
    { name, description, parameters }: Signature,
  ) {
    this.#tokens = tokenise(input);
    const names = [name, ...parameters.map(({ key }) => key)].map(spellOut);
    this.#labels = new Set(stemsOf(tokenise([...names, description.split(' ', 1)[0]].join(' '))));
  }

  /** Quotations, and runs of words that name something. */
  pieces({ pattern }: Parameter): Piece[] {
    const quotes = quotedSpans(this.input).map((value) => this.#withQuotes(value));
    const runs: Token[][] = [];
    this.#tokens.forEach((token, index) => {
      if (!this.#names(index) || quotes.some((quote) => overlaps(quote, token))) return;
      const [run = [], previous] = [runs.at(-1), runs.at(-1)?.at(-1)];
      const goesOn = previous && IN_ONE_ITEM.test(this.input.slice(previous.start, token.start));
      const standsAlone = (word: Token): boolean => pattern?.test(word.text) ?? word.shape === 'email';
      if (goesOn && !areTwins(previous, token) && !standsAlone(previous) && !standsAlone(token))
        run.push(token);
      else runs.push([token]);
    });
    return [...quotes, ...runs.map((run) => this.#piece(run))].sort((a, b) => a.start - b.start);
  }

  /** An `and` closes a chain, unless another follows. */
  chains(pieces: readonly Piece[]): Piece[][] {
    const chains: Piece[][] = [];
    let isClosed = false;
    pieces.forEach((piece, index) => {
      const previous = pieces[index - 1];
      const joint = previous && this.#joint(previous, piece);
      const isItem = previous && this.#within(previous).length <= MAX_WORDS_OF_AN_ITEM;
      if (joint && isItem && (joint === 'and' || !isClosed)) chains.at(-1)!.push(piece);
      else chains.push(joint ? [previous, piece] : [piece]);
      isClosed = joint === 'and';
    });
    return chains;
  }

  /** A chain without the words that its first and last pieces only share a run with. */
  enumeration(chain: readonly Piece[]): Enumeration | undefined {
    const [head, before, tail] = [chain[0]!, chain.at(-2), chain.at(-1)!];
    if (!before) return undefined;
    const pieces = [this.#alike(head, -1), ...chain.slice(1, -1), this.#alike(tail, 1)];
    const [last, others] = [pieces.at(-1)!, pieces.slice(0, -1)];
    const isPlain = ({ kind }: Piece): boolean => kind === 'word' || kind === 'verb';
    const standsOut = (piece: Piece): boolean =>
      isPlain(piece) && !pieces.some((other) => other !== piece && other.kind === piece.kind);
    const next = this.#tokens.find(({ start }) => start >= last.end);
    const isClause =
      isPlain(last) &&
      (OPENS_AN_OBJECT.has(next?.wordClass ?? '') ||
        (standsOut(last) &&
          (last.end < tail.end || last.kind === 'verb' || this.#joint(before, tail) !== 'and')));
    if (isClause) return this.enumeration(chain.slice(0, -1));

    const between = this.input.slice(before.end, tail.start);
    const isLonger = others.every((other) => this.#within(other).length < this.#within(last).length);
    const mayBeOne =
      pieces.length === 2 &&
      (isPlain(last) ? isLonger : last.kind === 'name' && (/[&/]/.test(between) || this.#isInverted(pieces)));
    return { pieces, isDoubtful: mayBeOne || (pieces.some(standsOut) && pieces.length > 2) };
  }

  /** `Smith, John`, or `Paris, France`. */
  #isInverted([first, second]: readonly Piece[]): boolean {
    return (
      this.input.slice(first!.end, second!.start) === ', ' && !`${first!.text}${second!.text}`.includes(' ')
    );
  }

  #joint(first: Piece, second: Piece): Joint | undefined {
    const gap = this.input.slice(first.end, second.start);
    const labels = this.#within({ start: first.end, end: second.start }).filter(({ stem }) =>
      this.#labels.has(stem),
    );
    const groups = JOINT.exec(labels.reduce((rest, { text }) => rest.replace(text, ''), gap))?.groups;
    // The 2 of `these 2 tickets, 41 and 52` is their count.
    if (!groups || (!groups.and && /^ \p{L}+s,/u.test(gap))) return undefined;
    if (groups.and ?? groups.comma) return groups.and ? 'and' : 'comma';
    const [left, right] = [this.#within(first).at(-1), this.#within(second)[0]];
    return labels.length === 0 && left && right && areTwins(left, right) ? 'space' : undefined;
  }

  /** The words at one end of a piece, 1 for its start, that are written as the outermost is. */
  #alike(piece: Piece, end: 1 | -1): Piece {
    if (piece.kind === 'literal') return piece;
    const words = this.#within(piece).filter(({ wordLike }) => wordLike);
    if (end === -1) words.reverse();
    const isLower = ({ text }: Token): boolean => /^\p{Ll}+$/u.test(text) && text !== 'of';
    const stop = words.findIndex((word) => isLower(word) !== isLower(words[0]!));
    return stop < 0 ? piece : this.#piece(words.slice(0, stop).sort((a, b) => a.start - b.start));
  }

  #names(index: number): boolean {
    const [previous, token, next] = [this.#tokens[index - 1], this.#tokens[index]!, this.#tokens[index + 1]];
    if (token.lower === 'of') return previous?.shape === 'Capital' && next?.shape === 'Capital';
    const hasCapital = /^\p{Lu}/u.test(token.text) && this.#tokens.some(({ shape }) => shape === 'lower');
    const opensSentence = !previous || /^[.!?]$/.test(previous.text);
    if (hasCapital && !opensSentence) return token.wordClass !== 'speaker' || token.shape === 'UPPER';
    const isForeign = token.wordClass === 'foreign';
    return (token.isContent || isForeign) && token.lower !== 'n' && !this.#labels.has(token.stem);
  }

  /** With the signs that touch it, as in `#general`, `/tmp` and `C++`. */
  #piece(words: readonly Token[]): Piece {
    const [first, last] = [words[0]!, words.at(-1)!];
    const [lead = ''] =
      /(?<!\S)(?:[@/.~]+|#(?=\D))(?=.$)/u.exec(this.input.slice(0, first.start + 1).slice(-8)) ?? [];
    const [trail = ''] = /^[+#]+(?![^\s,;.])/.exec(this.input.slice(last.end)) ?? [];
    const value = spanOf(this.input, first.start - lead.length, last.end + trail.length);
    return { ...value, value, kind: kindOf(first) };
  }

  #withQuotes(value: Span): Piece {
    const start = this.input.slice(0, value.start).trimEnd().length - 1;
    const end = this.input.length - this.input.slice(value.end).trimStart().length + 1;
    return { ...spanOf(this.input, start, end), value, kind: 'literal' };
  }

  #within({ start, end }: Omit<Span, 'text'>): Token[] {
    return this.#tokens.filter((token) => token.wordLike && token.start < end && token.end > start);
  }
}

function literal(value: Span): Piece {
  return { ...value, value, kind: 'literal' };
}

function kindOf({ text, operations }: Token): Piece['kind'] {
  if (/^\p{Ll}+$/u.test(text)) return operations.length > 0 ? 'verb' : 'word';
  return /^[\p{L}'’-]+$/u.test(text) && /^\p{Lu}/u.test(text) ? 'name' : 'code';
}

/** Codes that are so alike that a space is enough to list them: `T30 T31`. */
function areTwins(a: Token, b: Token): boolean {
  if (a.shape === 'email') return b.shape === 'email';
  return /\d/.test(a.text) && shapeOf(a) === shapeOf(b) && Math.abs(a.text.length - b.text.length) < 2;
}
