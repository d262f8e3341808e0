import type { Parameter, Signature } from '../../actions/signature';
import { takesSpan } from '../../actions/types';
import { parseValue } from '../../actions/values';
import type { Conventions } from '../../text/conventions';
import { overlaps, type Span } from '../../text/span';
import { assignSpans } from '../assignment';
import type { ArgumentReading, Reading } from '../engine';
import { Locator } from './locator';
import type { ArgumentAnswer, Exactness } from './questions';

interface Quotation {
  readonly parameter: Parameter;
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
    const spans = new Map(this.#locate(answer).map(({ parameter, span }) => [parameter, span]));
    const readings = this.signature.parameters.map(
      (parameter) => [parameter.key, this.#readOne(parameter, answer, spans.get(parameter))] as const,
    );
    return Object.fromEntries(readings);
  }

  /** Words that the model misquotes cannot be named, but still count against the call. */
  readExactness({ unhonoured: quotes = [] }: Exactness): { exact: number; unhonoured: Span[] } {
    const given = quotes.filter((quote) => quote.trim() !== '');
    const unhonoured = given.flatMap((quote) => this.#locator.placesOf(quote).slice(0, 1));
    return { exact: Number(given.length === 0), unhonoured };
  }

  #readOne(parameter: Parameter, answer: ArgumentAnswer, span: Span | undefined): ArgumentReading {
    const value = valueFor(parameter, answer);
    const probability = answer.confidence;
    if (value === undefined) return { kind: 'absent', probability };
    if (typeof value === 'boolean') return { kind: 'flag', value, probability };
    // A member's probability decides whether it belongs, so the model's doubt is left to the `complete` gate.
    if (typeof value === 'object')
      return { kind: 'members', members: value.map((name) => ({ name, probability: 1 })) };
    if (!takesSpan(parameter))
      return { kind: 'constant', name: value, probability, span: this.#placeOfConstant(parameter, value) };
    // A span that is nowhere is the dispatcher's to refuse, as it is from any engine.
    return { kind: 'span', span: span ?? { text: value, start: 0, end: 0 }, probability };
  }

  /** Words that occur twice can serve two arguments, each from a place of its own. */
  #locate(answer: ArgumentAnswer): Quotation[] {
    const quoted = this.signature.parameters.flatMap((parameter) => {
      const quote = valueFor(parameter, answer);
      if (typeof quote !== 'string' || !takesSpan(parameter)) return [];
      return { parameter, places: this.#locator.placesFor(parameter, quote) };
    });
    const picks = assignSpans(
      quoted.map(({ places }) =>
        places.length === 0
          ? [{ kind: 'absent', probability: 1 }]
          : places.map((span, rank) => ({ kind: 'span', span, probability: 1 / (rank + 1) })),
      ),
    );
    return quoted.map(({ parameter }, index) => {
      const pick = picks[index];
      return { parameter, span: pick?.kind === 'span' ? pick.span : undefined };
    });
  }

  #problemWith({ parameter, span }: Quotation, earlier: readonly Quotation[]): string | undefined {
    if (!span) return NOT_IN_INPUT;
    const rival = earlier.find((other) => other.span && overlaps(other.span, span));
    if (rival)
      return `uses the same words as ${rival.parameter.key}. Each word can belong to one argument only`;
    const parsed = parseValue(parameter, span.text, this.conventions);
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
