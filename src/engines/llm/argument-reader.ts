import type { Parameter, Signature } from '../../actions/signature';
import { takesSpan } from '../../actions/types';
import { parseValue } from '../../actions/values';
import type { Conventions } from '../../text/conventions';
import { overlaps, type Span } from '../../text/span';
import type { ArgumentReading, Item, Reading } from '../engine';
import { assignSpans, freeIfAny, placeItems, spansOf } from '../places';
import { Locator } from './locator';
import type { ArgumentAnswer, Exactness } from './questions';

/** A value, or one item of a list. */
interface Quotation {
  readonly parameter: Parameter;
  readonly text: string;
  /** Undefined where the input does not have it. */
  readonly span: Span | undefined;
}

const NOT_IN_INPUT =
  'is not in the message as whole words. Copy it letter for letter, or leave it out if the message does not state it';

/** Turns the model's answers about one action's arguments into places in the input. */
export class ArgumentReader {
  readonly #locator: Locator;

  constructor(
    private readonly signature: Signature,
    input: string,
    private readonly conventions: Conventions,
  ) {
    this.#locator = new Locator(input, conventions);
  }

  /** What is the model's to mend. A value that the message really has, and the action refuses, is not. */
  problemsWith(answer: ArgumentAnswer): { path: string[]; message: string }[] {
    const quotations = this.#locate(answer);
    return quotations.flatMap((quotation, index) => {
      const message = this.#problemWith(quotation, quotations.slice(0, index));
      return message ? { path: ['arguments', quotation.parameter.key], message } : [];
    });
  }

  read(answer: ArgumentAnswer): Reading['arguments'] {
    const quotations = this.#locate(answer);
    const readings = this.signature.parameters.map(
      (parameter) => [parameter.key, this.#readOne(parameter, answer, quotations)] as const,
    );
    return Object.fromEntries(readings);
  }

  /** Words that the model misquotes cannot be named, but still count against the call. */
  readExactness({ unhonoured: quotes = [] }: Exactness): { exact: number; unhonoured: Span[] } {
    const given = quotes.filter((quote) => quote.trim() !== '');
    const unhonoured = given.flatMap((quote) => this.#locator.placesOf(quote).slice(0, 1));
    return { exact: Number(given.length === 0), unhonoured };
  }

  #readOne(parameter: Parameter, answer: ArgumentAnswer, quotations: readonly Quotation[]): ArgumentReading {
    const value = valueFor(parameter, answer);
    const probability = answer.confidence;
    if (value === undefined) return { kind: 'absent', probability };
    if (typeof value === 'boolean') return { kind: 'flag', value, probability };
    if (takesSpan(parameter)) {
      // A span that is nowhere is the dispatcher's to refuse, as it is from any engine.
      const items = quotations
        .filter((quotation) => quotation.parameter.key === parameter.key)
        .map(({ text, span = { text, start: 0, end: 0 } }) => ({ span, probability }));
      return parameter.many ? { kind: 'spans', items } : { kind: 'span', ...(items[0] as Item) };
    }
    if (typeof value === 'string')
      return { kind: 'constant', name: value, probability, span: this.#placeOfConstant(parameter, value) };
    // A member's probability decides whether it belongs, so the model's doubt is left to the `complete` gate.
    return { kind: 'members', members: value.map((name) => ({ name, probability: 1 })) };
  }

  /** Words that occur twice can serve two arguments, each from a place of its own. Lists choose first. */
  #locate(answer: ArgumentAnswer): Quotation[] {
    const items: Quotation[] = [];
    const taken = (): Span[] => items.flatMap(({ span }) => span ?? []);
    const singles: Omit<Quotation, 'span'>[] = [];
    for (const parameter of this.signature.parameters.filter(takesSpan)) {
      const value = valueFor(parameter, answer);
      if (typeof value === 'string') singles.push({ parameter, text: value });
      if (typeof value !== 'object') continue;
      const spans = placeItems(
        value.map((text) => this.#locator.placesFor(parameter, text)),
        taken(),
      );
      items.push(...value.map((text, index) => ({ parameter, text, span: spans[index] })));
    }
    const picks = assignSpans(
      singles.map(({ parameter, text }) => {
        const places = freeIfAny(this.#locator.placesFor(parameter, text), taken());
        return places.map((span, rank) => ({ kind: 'span', span, probability: 1 / (rank + 1) }));
      }),
    );
    const spans = picks.map((pick) => spansOf(pick)[0]);
    const placed = singles.map((single, index) => ({ ...single, span: spans[index] }));
    return [...items, ...placed];
  }

  #problemWith({ parameter, span }: Quotation, earlier: readonly Quotation[]): string | undefined {
    if (!span) return NOT_IN_INPUT;
    const rival = earlier.find((other) => other.span && overlaps(other.span, span));
    if (rival)
      return `uses the same words as ${rival.parameter.key}. Each word can belong to one argument only`;
    const parsed = parseValue({ ...parameter, many: false }, span.text, this.conventions);
    const isMisquoted = !parsed.ok && !this.#locator.isMention(parameter, span);
    return isMisquoted ? `${parsed.problem}. Copy only the words of the value itself` : undefined;
  }

  #placeOfConstant({ constants }: Parameter, name: string): Span | undefined {
    const { synonyms = [] } = constants.find((constant) => constant.name === name) ?? {};
    return [name, name.replaceAll('_', ' '), ...synonyms].flatMap((text) => this.#locator.placesOf(text))[0];
  }
}

/** Models also say "not stated" with an empty text or list. */
function valueFor(
  { key }: Parameter,
  answer: ArgumentAnswer,
): ArgumentAnswer['arguments'][string] | undefined {
  const value = Object.hasOwn(answer.arguments, key) ? answer.arguments[key] : undefined;
  const isEmpty =
    typeof value === 'string' ? value.trim() === '' : typeof value === 'object' && value.length === 0;
  return isEmpty ? undefined : value;
}
