/** What every guard reads: the call's values, where each stands in the sentence, and the words around it. */
import type { Constant, Parameter, Signature } from '../../../actions/signature';
import { meaningOf, wordsOf } from '../../../actions/meaning';
import { typeOf } from '../../../actions/types';
import type { Conventions } from '../../../text/conventions';
import { quantityAt } from '../../../text/quantities';
import { quotedSpans } from '../../../text/quotes';
import { matchesOf, overlaps, type Span, spanOf } from '../../../text/span';
import type { Judgement } from '../../results';

/** Words that the call as read does not honour. */
export interface Finding {
  /** A contradiction is refused. A doubt may be right, so it is left to a person. */
  readonly kind: 'contradiction' | 'doubt';
  readonly span: Span;
  /** Absent where it concerns the whole call. */
  readonly key?: string;
  /** It completes "Parameter 'key' …" or else "The request …", and never quotes the input. */
  readonly problem: string;
}

/** One value, or one member of a set or list. */
export interface Value {
  readonly parameter: Parameter;
  readonly kind: 'text' | 'number' | 'date' | 'period' | 'constant' | 'flag';
  /** A constant's name. */
  readonly name?: string;
  /** A constant may be named in several places, or in none. A number's place includes its unit. */
  readonly places: readonly Span[];
}

/** A value that stands in exactly one place. */
export type PlacedValue = Value & { readonly span: Span };

const KINDS: Partial<Record<string, Value['kind']>> = {
  number: 'number',
  integer: 'number',
  money: 'number',
  date: 'date',
  'date-range': 'period',
};
/** How far from a value the words that bear on it may stand. */
const REACH = 120;
const CLAUSE_BREAK = /[;!?()\n]|[,:.](?!\d)(?<!\b(?:mr|mrs|ms|dr|no|st)\.)|\s[-–—]+\s|—/gi;

export class StatedCall {
  readonly values: readonly Value[];
  /** The input with its quotations, texts and constants as underscores, since words inside a value bear on nothing. */
  readonly frame: string;

  constructor(
    readonly signature: Signature,
    judgements: readonly Judgement[],
    given: Readonly<Record<string, unknown>>,
    readonly input: string,
    readonly conventions: Conventions,
  ) {
    this.values = judgements.flatMap((judgement) => {
      const parameter = signature.parameters.find(({ key }) => key === judgement.name);
      if (!parameter || !judgement.stated) return [];
      return valueOf(parameter, judgement, given[parameter.key], input, conventions) ?? [];
    });
    const named = this.values.filter(({ kind }) => kind === 'text' || kind === 'constant');
    const quoted = quotedSpans(input).filter(({ text }) => text.length < input.trim().length - 2);
    this.frame = [...quoted, ...named.flatMap(({ places }) => places)].reduce(
      (frame, { start, end }) => frame.slice(0, start) + '_'.repeat(end - start) + frame.slice(end),
      input.replaceAll('’', "'").replace(/[^\S\n]/g, ' '),
    );
  }

  placed(...kinds: Value['kind'][]): PlacedValue[] {
    return this.values.flatMap((value) =>
      kinds.includes(value.kind) ? value.places.map((span) => ({ ...value, span })) : [],
    );
  }

  /** What precedes a span, in lower case and with single spaces. */
  before({ start }: Span): string {
    return plain(this.frame.slice(Math.max(0, start - REACH), start)).replace(/["'“‘#]+$/, '');
  }

  after({ end }: Span): string {
    return plain(this.frame.slice(end, end + REACH)).replace(/^["”]|^'(?!s)/, '');
  }

  clauseBefore(span: Span): string {
    return this.before(span).split(CLAUSE_BREAK).at(-1) ?? '';
  }

  clauseAfter(span: Span): string {
    return this.after(span).split(CLAUSE_BREAK)[0] ?? '';
  }

  /** A span with the words that a pattern matched in `before` and in `after`. */
  around(span: Span, lead = '', trail = ''): Span {
    const count = (text: string): number => text.match(/\S/g)?.length ?? 0;
    const before = new RegExp(String.raw`(?:\S\s*){${count(lead)}}${lead && `["'“‘#]*`}$`);
    const start =
      span.start -
      (before.exec(this.input.slice(Math.max(0, span.start - REACH), span.start))?.[0].length ?? 0);
    const after = new RegExp(String.raw`^(?:\s*\S){${count(trail)}}`).exec(this.input.slice(span.end));
    return spanOf(this.input, start, span.end + (after?.[0].length ?? 0));
  }

  /** Whether the action's declaration uses this word, in the singular or the plural. */
  declares(word: string): boolean {
    const { name, description, examples, parameters } = this.signature;
    const declared = wordsOf([name, description, ...examples, ...parameters.map(meaningOf)].join(' '));
    const stem = word
      .toLowerCase()
      .replace(/(?:ie|e)?s$|[ey]$/, '')
      .replace(/\W/g, '');
    return new RegExp(String.raw`\b${stem}(?:e|y|s|es|ies)?\b`).test(declared);
  }
}

export function contradiction({ parameter }: Value, span: Span, problem: string): Finding {
  return { kind: 'contradiction', key: parameter.key, span, problem };
}

export function doubt({ parameter }: Value, span: Span, problem: string): Finding {
  return { kind: 'doubt', key: parameter.key, span, problem };
}

export function singular(word: string): string {
  return word.toLowerCase().replace(/s?\P{L}*$/u, '');
}

/** An action's name and the verb that its description begins with. */
export function purposeOf({ name, description }: Signature): string {
  return `${wordsOf(name).replace(/[./:]/g, ' ')} ${/^\w+/.exec(wordsOf(description))?.[0] ?? ''}`;
}

const LOOKS_UP =
  /\b(?:list|show|get|find|search|view|count|display|look|lookup|fetch|query|querie|export|tell|summari[sz]e|chart)(?:s|es)?\b|\b(?:reports|returns|checks)$/;

export function isLookup(signature: Signature): boolean {
  // `write` is also the effect of an action that declares none.
  return signature.effect === 'write' ? LOOKS_UP.test(purposeOf(signature)) : signature.effect === 'read';
}

/** Every place where the input spells a constant, whatever its case and separators. */
export function placesOf({ name, synonyms }: Pick<Constant, 'name' | 'synonyms'>, input: string): Span[] {
  const spellings = [name, ...synonyms].map((spelling) =>
    wordsOf(spelling)
      .trim()
      .replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
      .replaceAll(' ', '[\\s_-]?')
      .replace(/(?<=\p{L}{3})y$/u, '(?:y|ie)')
      .replace(/(?<=\p{L}{3})s$/u, 's?'),
  );
  const pattern = spellings
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .join('|');
  if (pattern === '') return [];
  return matchesOf(
    new RegExp(String.raw`(?<![\p{sc=Latn}\d])(?:${pattern})(?:e?s)?(?![\p{sc=Latn}\d])`, 'giu'),
    input,
  );
}

function valueOf(
  parameter: Parameter,
  { span, member }: Judgement,
  given: unknown,
  input: string,
  conventions: Conventions,
): Value | undefined {
  const type = typeOf(parameter);
  if (type.reading === 'flag') {
    // Only a flag that is on can be contradicted by "without".
    const name = wordsOf(parameter.key).replace(/^(?:is|has|with|include|send|enable|allow|needs?) /, '');
    return given === true
      ? { parameter, kind: 'flag', places: placesOf({ name, synonyms: [] }, input) }
      : undefined;
  }
  const constant = parameter.constants.find(({ name }) => name === (member ?? given));
  if (constant) {
    const spelled = placesOf(constant, input);
    const isParaphrase = span && !spelled.some((place) => overlaps(place, span));
    return {
      parameter,
      kind: 'constant',
      name: constant.name,
      places: isParaphrase ? [...spelled, span] : spelled,
    };
  }
  if (!span || type.fields.includes('values')) return undefined;
  const kind = KINDS[parameter.type] ?? 'text';
  const whole =
    kind === 'number'
      ? quantityAt(input, span, conventions)
      : (type.widen?.(span, input, parameter, conventions) ?? span);
  // A date's mention may begin with its preposition, which the guards look for before it.
  const lead = kind === 'date' ? (/^(?:on|since|by|from) /i.exec(whole.text)?.[0].length ?? 0) : 0;
  return { parameter, kind, places: [spanOf(input, whole.start + lead, whole.end)] };
}

function plain(text: string): string {
  return text.toLowerCase().replace(/ {2,}/g, ' ');
}
