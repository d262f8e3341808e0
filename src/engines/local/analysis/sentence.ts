import type { Conventions } from '../../../text/conventions';
import { type Span, spanOf } from '../../../text/span';
import { quotedSpans } from '../../../text/quotes';
import type { EncodedText } from '../encoder/encoder';
import { addScaled, type Matrix, normalise, rowOf, similarities, zeros } from '../network/matrix';
import { clausesOf, isQuestion, leadOf, negatedScopes, shapedLikeValues, tellingClauses } from './grammar';
import { type Token, tokenise } from './tokens';

/** A run of tokens, by index, with both ends included. */
export interface Place {
  readonly first: number;
  readonly last: number;
  /** The exact text, where it need not fill its tokens: `10` in `10kg`. */
  readonly span?: Span;
}

export function covers({ first, last }: Place, index: number): boolean {
  return first <= index && index <= last;
}

export function meet(a: Place, b: Place): boolean {
  return a.first <= b.last && b.first <= a.last;
}

export interface SentenceVectors {
  readonly whole: Float32Array;
  /** The same without the words that look like values, which say little about the action. */
  readonly frame: Float32Array;
  /** A row of length 1 for each token. */
  readonly tokens: Matrix;
  readonly truncated: boolean;
}

/** The input, with all that can be known of it before any action is considered. */
export class Sentence {
  readonly tokens: readonly Token[];
  readonly quotes: readonly Place[];
  readonly quoted: readonly boolean[];
  /** By token: its shape or its quotes mark it as a name, a number or the like. */
  readonly looksLikeValue: readonly boolean[];
  /** By token: it follows a negation in its clause. */
  readonly negated: readonly boolean[];
  /** The same where another clause has a verb, as in `don't move it, cancel it`: it names what is not wanted. */
  readonly ruledOut: readonly boolean[];
  /** By token: the number of its clause. */
  readonly clauses: readonly number[];
  /** By token: its clause is likely a remark, as in `she left last week`. */
  readonly telling: readonly boolean[];
  readonly lead: number;
  readonly isQuestion: boolean;
  readonly vectors: SentenceVectors | undefined;
  readonly #similarities = new Map<Float32Array, Float32Array>();

  constructor(
    readonly input: string,
    readonly conventions: Conventions,
    encoded?: EncodedText,
  ) {
    const tokens = (this.tokens = tokenise(input));
    // Quotes around the whole input mark no value.
    this.quotes = this.locate(quotedSpans(input)).filter(({ first, last }) =>
      tokens.some(({ wordLike }, index) => wordLike && (index < first || index > last)),
    );
    const quoted = (this.quoted = new Array<boolean>(tokens.length).fill(false));
    for (const { first, last } of this.quotes) quoted.fill(true, first, last + 1);
    const negated = (this.negated = negatedScopes(tokens, quoted));
    const asksElsewhere = tokens.some(({ operations }, index) => operations.length > 0 && !negated[index]);
    this.ruledOut = asksElsewhere ? negated : [];
    this.clauses = clausesOf(tokens, quoted);
    this.telling = tellingClauses(tokens, this.clauses);
    this.lead = leadOf(tokens, this.ruledOut);
    this.isQuestion = isQuestion(tokens);
    this.looksLikeValue = shapedLikeValues(tokens).map((isValue, index) => isValue || quoted[index]!);
    this.vectors = encoded && this.#pool(encoded);
  }

  spanAt(place: Place): Span {
    return place.span ?? spanOf(this.input, this.tokens[place.first]!.start, this.tokens[place.last]!.end);
  }

  /** Each token's cosine with a vector. Undefined without the encoder. */
  similarityTo(vector: Float32Array | undefined): Float32Array | undefined {
    if (!vector || !this.vectors) return undefined;
    let found = this.#similarities.get(vector);
    if (!found) this.#similarities.set(vector, (found = similarities(vector, this.vectors.tokens)));
    return found;
  }

  /** Takes spans in order. */
  locate(spans: readonly Span[]): Place[] {
    let first = 0;
    return spans.flatMap((span) => {
      while ((this.tokens[first]?.end ?? Infinity) <= span.start) first++;
      let last = first;
      while ((this.tokens[last + 1]?.start ?? Infinity) < span.end) last++;
      return first < this.tokens.length ? [{ first, last, span }] : [];
    });
  }

  #pool({ sentence, tokens: pieces, truncated }: EncodedText): SentenceVectors {
    const tokens = zeros(this.tokens.length, sentence.length);
    const frame = new Float32Array(sentence.length);
    let next = 0;
    this.tokens.forEach(({ start, end, isContent }, index) => {
      const row = rowOf(tokens, index);
      while ((pieces[next]?.end ?? Infinity) <= start) next++;
      for (let piece = next; (pieces[piece]?.start ?? Infinity) < end; piece++)
        addScaled(row, pieces[piece]!.vector);
      normalise(row);
      if (!this.looksLikeValue[index] && !this.ruledOut[index]) addScaled(frame, row, isContent ? 1 : 0.3);
    });
    return { whole: sentence, frame: normalise(frame), tokens, truncated };
  }
}
