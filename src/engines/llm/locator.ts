import type { Parameter } from '../../actions/signature';
import { typeOf } from '../../actions/types';
import { parseValue } from '../../actions/values';
import type { Conventions } from '../../text/conventions';
import { overlaps, type Span, spanOf } from '../../text/span';
import { UNSPACED_LETTER, words } from '../../text/words';
import { Mentions } from '../mentions';

const IS_UNSPACED = new RegExp(`^${UNSPACED_LETTER}`, 'v');
const IN_QUOTES = /^["'“‘«「]([^"“”«»「」]+)["'”’»」]$/u;
/** Far above any real value, and far below the size at which a regular expression fails to compile. */
const MAX_LOOSE_LENGTH = 2000;

/** Finds where a model's quotation stands in the input. The value is then the input's words, never the model's. */
export class Locator {
  /** The offsets inside a word, where no value begins or ends: `Ann` is not in `Anna`, nor `4` in `42`. */
  readonly #inside = new Set<number>();
  readonly #mentions: Mentions;

  constructor(
    private readonly input: string,
    private readonly conventions: Conventions,
  ) {
    this.#mentions = new Mentions(input, conventions);
    // Without spaces, where a word ends is only the segmenter's guess.
    for (const { start, end } of words(input).filter(({ text }) => !IS_UNSPACED.test(text))) {
      for (let offset = start + 1; offset < end; offset++) this.#inside.add(offset);
    }
  }

  /** The places that a quotation could mean, best first. */
  placesFor(parameter: Parameter, quote: string): Span[] {
    const mentions = this.#mentions.of(parameter);
    if (!mentions) return this.placesOf(quote);
    const isBare = typeOf(parameter).find?.(quote, this.conventions)[0]?.text === quote;
    const quoted = this.#valueOf(parameter, quote);
    // A model that wrote 20 for "twenty", or €15 for "15 euros", has still named a value of the input.
    const equal = mentions.filter((mention) => {
      const { text } = isBare ? mention : this.#mentions.withUnit(mention, parameter);
      return text === quote || (quoted !== undefined && this.#valueOf(parameter, text) === quoted);
    });
    return equal.length > 0
      ? exactFirst(equal, quote)
      : this.placesOf(quote).map((place) => this.#widened(place, mentions));
  }

  /** Exact matches first, then those that differ in case, spacing, the encoding of accents or the style of quotes. */
  placesOf(quote: string): Span[] {
    const wanted = quote.trim();
    const found = this.#occurrences(wanted);
    const unquoted = IN_QUOTES.exec(wanted)?.[1]?.trim();
    return found.length === 0 && unquoted ? this.#occurrences(unquoted) : found;
  }

  /** Whether these words are one number or date of the input, readable or not. */
  isMention(parameter: Parameter, { start, end }: Span): boolean {
    return !!this.#mentions.of(parameter)?.some((mention) => mention.start === start && mention.end === end);
  }

  #occurrences(text: string): Span[] {
    const { input } = this;
    if (text.length > MAX_LOOSE_LENGTH) {
      const start = input.indexOf(text);
      return start < 0 ? [] : [spanOf(input, start, start + text.length)];
    }
    const spans = Array.from(input.matchAll(patternFor(text)), ({ index, 1: matched = '' }) =>
      spanOf(input, index, index + matched.length),
    );
    return exactFirst(
      spans.filter(({ start, end }) => start < end && !this.#inside.has(start) && !this.#inside.has(end)),
      text,
    );
  }

  /** A number or date is taken whole, so that `5` cannot stand for `5 million`, or `Friday` for `next Friday`. */
  #widened(place: Span, mentions: readonly Span[]): Span {
    const parts = [place, ...mentions.filter((mention) => overlaps(mention, place))];
    return spanOf(
      this.input,
      Math.min(...parts.map(({ start }) => start)),
      Math.max(...parts.map(({ end }) => end)),
    );
  }

  /** As JSON, so that amounts and periods compare too. */
  #valueOf(parameter: Parameter, text: string): string | undefined {
    const parsed = parseValue({ ...parameter, many: false }, text, this.conventions);
    return parsed.ok ? JSON.stringify(parsed.value) : undefined;
  }
}

function exactFirst(spans: readonly Span[], text: string): Span[] {
  return spans.toSorted((a, b) => Number(b.text === text) - Number(a.text === text));
}

/** It looks ahead, so that a match inside a word does not hide one that overlaps it. */
function patternFor(text: string): RegExp {
  const source = text.replace(/\s+|.\p{M}*/gsu, (piece) => {
    if (piece.trim() === '') return String.raw`\s+`;
    if (/^['‘’]$/.test(piece)) return `['‘’]`;
    if (/^["“”]$/.test(piece)) return '["“”]';
    const forms = new Set([piece, piece.normalize('NFC'), piece.normalize('NFD')]);
    return `(?:${Array.from(forms, (form) => form.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')).join('|')})`;
  });
  return new RegExp(`(?=(${source}))`, 'giu');
}
