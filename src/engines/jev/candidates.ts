import type { Parameter } from '../../actions/signature';
import { typeOf } from '../../actions/types';
import type { Conventions } from '../../text/conventions';
import { matchesFormat } from '../../text/formats';
import { Phrases } from '../../text/phrases';
import type { Span } from '../../text/span';
import { Mentions } from '../mentions';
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

/** The input, with what has been found in it. */
export class Sentence {
  readonly phrases: Phrases;
  readonly #candidates = new Map<string, Candidates>();
  readonly #mentions: Mentions;

  constructor(
    readonly input: string,
    conventions: Conventions,
    private readonly limits: Limits,
  ) {
    this.phrases = new Phrases(input);
    this.#mentions = new Mentions(input, conventions);
  }

  /** The input's dates for a date, its numbers for a number, and so on. Nothing for text, which any words may be. */
  mentionsFor(parameter: Parameter): Span[] | undefined {
    const mentions = this.#mentions.of(parameter);
    if (!mentions || parameter.many) return mentions;
    // An option is only its words, so the two fives of "mute 5 alerts for 5 hours" need their units.
    const counts = new Map<string, number>();
    for (const { text } of mentions) counts.set(text, (counts.get(text) ?? 0) + 1);
    return mentions.map((mention) =>
      counts.get(mention.text) === 1 ? mention : this.#mentions.withUnit(mention, parameter),
    );
  }

  /** Every place where one of an argument's candidates stands. */
  placesOf(parameter: Parameter, text: string): Span[] {
    return (
      this.mentionsFor(parameter)?.filter((mention) => mention.text === text) ?? this.phrases.placesOf(text)
    );
  }

  candidatesFor(parameter: Parameter): Candidates {
    // Only the phrases are many, and the same for every argument of a kind.
    if (typeOf(parameter).find) return this.#findCandidates(parameter);
    const kind = `${parameter.format ?? ''} ${String(parameter.pattern)}`;
    const candidates = this.#candidates.get(kind) ?? this.#findCandidates(parameter);
    this.#candidates.set(kind, candidates);
    return candidates;
  }

  #findCandidates(parameter: Parameter): Candidates {
    const { format, pattern } = parameter;
    const found = this.mentionsFor(parameter)?.map(({ text }) => text) ?? this.phrases.likeliestFirst();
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
