import type { Parameter } from '../../actions/signature';
import type { Conventions } from '../../text/conventions';
import { findDates } from '../../text/dates';
import { matchesFormat } from '../../text/formats';
import { findNumbers } from '../../text/numbers';
import { Phrases } from '../../text/phrases';
import type { Span } from '../../text/span';
import { NO_VALUE } from './keys';
import { bytesOfOption, MAX_QUESTION_BYTES, type Menu, menuOf, type Option } from './questions';

/** Leaves the other half of a question to the input and the instructions. */
const MAX_MENU_BYTES = MAX_QUESTION_BYTES / 2 - 2000;
/** How many phrases are tried against a pattern before the rest is left to per-word questions. */
const MAX_PHRASES_TRIED = 5000;

/** The values that an argument could take from the input. */
export interface Candidates {
  readonly menu: Menu;
  /** False where the menu filled up before every possible value was on it. */
  readonly isComplete: boolean;
  /** Every place where an offered value stands. */
  placesOf(text: string): Span[];
}

export function takesSpan({ type }: Parameter): boolean {
  return type === 'string' || type === 'number' || type === 'integer' || type === 'date';
}

/** The input, with what has been found in it. Nothing is looked for until an argument needs it. */
export class Sentence {
  readonly #candidates = new Map<string, Candidates>();
  readonly #mentions: { date?: Span[]; number?: Span[] } = {};
  #phrases: Phrases | undefined;

  constructor(
    readonly input: string,
    private readonly conventions: Conventions,
    private readonly maxOptions: number,
  ) {}

  get phrases(): Phrases {
    return (this.#phrases ??= new Phrases(this.input));
  }

  /** The input's dates for a date, and its numbers for a number. */
  mentionsFor({ type }: Parameter): Span[] {
    if (type === 'date') return (this.#mentions.date ??= findDates(this.input, this.conventions));
    return (this.#mentions.number ??= findNumbers(this.input, this.conventions));
  }

  candidatesFor(parameter: Parameter): Candidates {
    const kind = `${parameter.type} ${parameter.format ?? ''} ${String(parameter.pattern)}`;
    let candidates = this.#candidates.get(kind);
    if (!candidates) {
      candidates = parameter.type === 'string' ? this.#textsFor(parameter) : this.#quantitiesFor(parameter);
      this.#candidates.set(kind, candidates);
    }
    return candidates;
  }

  #quantitiesFor(parameter: Parameter): Candidates {
    const mentions = this.mentionsFor(parameter);
    return {
      ...this.#fillMenu(
        mentions.map(({ text }) => text),
        () => true,
      ),
      placesOf: (text) => mentions.filter((mention) => mention.text === text),
    };
  }

  #textsFor({ format, pattern }: Parameter): Candidates {
    const suits = (text: string): boolean =>
      (!format || matchesFormat(text, format)) && (!pattern || pattern.test(text));
    return {
      ...this.#fillMenu(this.phrases.likeliestFirst(), suits),
      placesOf: (text) => this.phrases.placesOf(text),
    };
  }

  #fillMenu(texts: Iterable<string>, suits: (text: string) => boolean): Omit<Candidates, 'placesOf'> {
    const options = new Map<string, Option>();
    let [bytes, tried, isComplete] = [0, 0, true];
    for (const text of texts) {
      const option: Option = [text, null];
      const isWanted = !options.has(text) && suits(text);
      if (isWanted) bytes += bytesOfOption(option);
      const isFull = isWanted && (options.size === this.maxOptions - 1 || bytes > MAX_MENU_BYTES);
      if (isFull || ++tried > MAX_PHRASES_TRIED) {
        isComplete = false;
        break;
      }
      if (isWanted) options.set(text, option);
    }
    return { menu: menuOf([...options.values()], [NO_VALUE, 'Not given.']), isComplete };
  }
}
