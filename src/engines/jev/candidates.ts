import type { Parameter } from '../../actions/signature';
import type { Conventions } from '../../text/conventions';
import { findDates } from '../../text/dates';
import { matchesFormat } from '../../text/formats';
import { findNumbers } from '../../text/numbers';
import { Phrases } from '../../text/phrases';
import type { Span } from '../../text/span';
import { bytesOfOption, type Limits } from './questioner';

/** The options' share of a question. The rest is for the input and the instructions. */
const OPTIONS_SHARE = 0.45;
/** How many phrases are tried against a pattern before the rest is left to per-word questions. */
const MAX_PHRASES_TRIED = 5000;

/** The values that an argument could take from the input. */
export interface Candidates {
  readonly texts: ReadonlySet<string>;
  /** False where a choice would not hold every possible value. */
  readonly isComplete: boolean;
}

export function takesSpan({ type }: Parameter): boolean {
  return type === 'string' || type === 'number' || type === 'integer' || type === 'date';
}

/** The input, with what has been found in it. */
export class Sentence {
  readonly phrases: Phrases;
  readonly #candidates = new Map<string, Candidates>();
  readonly #mentions: { date?: Span[]; number?: Span[] } = {};

  constructor(
    readonly input: string,
    private readonly conventions: Conventions,
    private readonly limits: Limits,
  ) {
    this.phrases = new Phrases(input);
  }

  /** The input's dates for a date, and its numbers for a number. */
  mentionsFor({ type }: Parameter): Span[] {
    if (type === 'date') return (this.#mentions.date ??= findDates(this.input, this.conventions));
    return (this.#mentions.number ??= findNumbers(this.input, this.conventions));
  }

  /** Every place where one of an argument's candidates stands. */
  placesOf(parameter: Parameter, text: string): Span[] {
    if (parameter.type === 'string') return this.phrases.placesOf(text);
    return this.mentionsFor(parameter).filter((mention) => mention.text === text);
  }

  candidatesFor(parameter: Parameter): Candidates {
    const kind = `${parameter.type} ${parameter.format ?? ''} ${String(parameter.pattern)}`;
    if (!this.#candidates.has(kind)) this.#candidates.set(kind, this.#findCandidates(parameter));
    return this.#candidates.get(kind)!;
  }

  #findCandidates(parameter: Parameter): Candidates {
    const { type, format, pattern } = parameter;
    const found =
      type === 'string' ? this.phrases.likeliestFirst() : this.mentionsFor(parameter).map(({ text }) => text);
    const { maxOptions, maxQuestionBytes } = this.limits;
    const texts = new Set<string>();
    let [bytes, tried] = [0, 0];
    for (const text of found) {
      if (++tried > MAX_PHRASES_TRIED) return { texts, isComplete: false };
      if (texts.has(text) || (format && !matchesFormat(text, format)) || pattern?.test(text) === false)
        continue;
      bytes += bytesOfOption([text, null]);
      if (texts.size === maxOptions - 1 || bytes > OPTIONS_SHARE * maxQuestionBytes)
        return { texts, isComplete: false };
      texts.add(text);
    }
    return { texts, isComplete: true };
  }
}
