/** A list is read whole or not at all: `A, B and C` never runs as `A, C`, nor `4 to 7` as `4, 7`. */
import type { Parameter, Signature } from '../../actions/signature';
import { typeOf } from '../../actions/types';
import { leansOnAnother, SAID_ONCE } from '../../actions/types/many';
import type { Conventions } from '../../text/conventions';
import { matchesFormat } from '../../text/formats';
import { quotedSpans } from '../../text/quotes';
import { matchesOf, overlaps, type Span } from '../../text/span';
import { type Word, words } from '../../text/words';

export interface ListReading {
  readonly signature: Signature;
  readonly parameter: Parameter;
  /** In the order of the input. */
  readonly items: readonly Span[];
  /** Every place that some argument was read from, these items included. */
  readonly claims: readonly Span[];
}

const AND = /^(?:and|n|&|\+|plus|or|also|和|与|及)$/i;
const LONG_AND = /\b(?:(?:along|together) with|as well as)\b/gi;
const COMMA = /^[,;，；、/]$/;
/** Marks that stand around an item. */
const WRAPPING = /^["'`“”‘’«»#*•-]$/;
const SEPARATOR = /[;、\n]|[,，](?!\d)|\s(?:and|&|\+|plus|or)\s/i;
/** Two tickets, or a hundred thousand. */
const ONE_OR_SEVERAL = /^[1-9]\d\d(?:,[1-9]\d\d)+$/;
const RANGE = /^\s*(?:to|through|thru|till|until|up to|[-–—~]|\.{2,}|…)\s*#?$/i;
const OPEN_END = /^[\s,]*(?:etc\b|and so on\b|onwards?\b|and (?:up|above|below|later)\b|\.{3}|…)/i;
/** These add an item from anywhere in the sentence. */
const ADDITION = new RegExp(
  String.raw`${LONG_AND.source}|\band(?=(?: [^\s,.]+){1,3},? (?:too|as well)\b)`,
  'gi',
);
/** What may follow `and` in a clause of its own, as in `and mark them resolved`. */
const OBJECT = /^(?:it|them|him|her|me|us|the|a|an|these|those|this|that)$/i;
/** Words that are never an item. */
const SMALL = new RegExp(
  String.raw`^(?:please|pls|plz|thanks?|thx|cheers|hi|hello|hey|ok|okay|so|ahead|now|asap|then|both|all|` +
    String.raw`(?:i|we|you|he|she|it|they)(?:['’]\w+)?|these|those|them|following|can|could|would|` +
    String.raw`is|are|was|were|to|for|from|in|on|at|with|by|as|since|because)$`,
  'i',
);

/** What is wrong with the list as it was read, to follow "Parameter 'name'". */
export function listProblem(list: ListReading, input: string, conventions: Conventions): string | undefined {
  if (joinsItems(list, input)) return 'was read with several items as one; put each item in double quotes';
  if (list.items.some(({ text }) => ONE_OR_SEVERAL.test(text)))
    return 'has a comma that may or may not stand between two items; put a space after it, or leave it out';
  if (
    leansOnAnother(
      list.items.map(({ text }) => text),
      typeOf(list.parameter),
      list.parameter,
    )
  )
    return SAID_ONCE;
  if (opensWithItsCount(list, input)) return 'was read with the count of its items as one of them';
  if (isRange(list, input)) return 'is given as a range or with an open end; name each item';
  return new Leftovers(list, input, conventions).holdAnItem()
    ? 'was read without one of the items that the input lists'
    : undefined;
}

/** Where every item has a comma, as in `Paris, France and Rome, Italy`, it is their own. */
function joinsItems({ parameter, items }: ListReading, input: string): boolean {
  if (typeOf(parameter).find ?? parameter.format) return false;
  const quoted = quotedSpans(input);
  const bare = items.filter(
    (item) => !quoted.some(({ start, end }) => start === item.start && end === item.end),
  );
  const areAlike = items.length > 1 && items.every(({ text }) => /^[^,;]+, [^,;]+$/.test(text));
  const areApart = items
    .slice(1)
    .every(({ start }, index) => input.slice(items[index]?.end, start).trim() !== ',');
  return !(areAlike && areApart) && bare.some(({ text }) => SEPARATOR.test(text.replace(/(?<=\d),/g, ';')));
}

/** `these 2 tickets, 41 and 52`. */
function opensWithItsCount({ items: [first, ...others] }: ListReading, input: string): boolean {
  return (
    others.length > 0 &&
    Number(first?.text) === others.length &&
    /^(?: \p{L}+){1,2}s[,:]/u.test(input.slice(first?.end))
  );
}

function isRange({ parameter, items }: ListReading, input: string): boolean {
  const areOrdered = typeOf(parameter).find !== undefined || items.every(({ text }) => /\d/.test(text));
  const hasSpan = items
    .slice(1)
    .some(({ start }, index) => RANGE.test(input.slice(items[index]?.end, start)));
  const isBetween = /\bbetween #?$/i.test(input.slice(0, items[0]?.start));
  return (areOrdered && (hasSpan || isBetween)) || OPEN_END.test(input.slice(items.at(-1)?.end));
}

/** The words that no argument was read from. */
class Leftovers {
  readonly #words: Word[];
  readonly #mentions: Span[] | undefined;
  /** The words of the action's name and keys, as the `order` of `order 1 and order 2`. */
  readonly #labels: Set<string>;

  constructor(
    private readonly list: ListReading,
    private readonly input: string,
    conventions: Conventions,
  ) {
    const { signature, parameter } = list;
    const names = [signature.name, ...signature.parameters.map(({ key }) => key)];
    const plain = input.replace(LONG_AND, (phrase) => '&'.padEnd(phrase.length));
    this.#words = words(plain).filter(({ text }) => !WRAPPING.test(text));
    this.#mentions = typeOf(parameter).find?.(input, conventions);
    this.#labels = new Set(names.flatMap((name) => name.split(/[^\p{L}\d]+|(?=\p{Lu})/u)).map(singular));
  }

  holdAnItem(): boolean {
    const { items } = this.list;
    const isClosed = AND.test(this.#beside(items.at(-1) as Span, -1)[0]?.text ?? '');
    return (
      items.some((item) => this.#continues(item, -1, false) || this.#continues(item, 1, isClosed)) ||
      matchesOf(ADDITION, this.input).some((phrase) => this.#isAdded(this.#beside(phrase, 1))) ||
      items.slice(1).some((item, index) => this.#enumerates(items[index] as Span, item)) ||
      this.#words.some((word) => this.#isFree(word) && this.#isTwin(word))
    );
  }

  /** Whether the enumeration goes on beside this item. After `A and B`, a comma may begin an aside. */
  #continues(item: Span, direction: 1 | -1, isClosed: boolean): boolean {
    const beside = this.#beside(item, direction);
    const at = beside.findIndex(
      (word) => !AND.test(word.text) && !COMMA.test(word.text) && !this.#isLabel(word),
    );
    const next = beside[at];
    if (!next) return false;
    const joiners = beside.slice(0, at).filter((word) => !this.#isLabel(word));
    if (joiners.some(({ text }) => AND.test(text)))
      return direction === 1 ? this.#isAdded(beside.slice(at)) : this.#isFree(next);

    if (!this.#isFree(next)) return false;
    // In `these 2 tickets, 41 and 52`, the label is the count's, and not an item's.
    const isCounted = direction === -1 && at > 0 && this.#isLabel(beside[at - 1] as Word);
    // In `she has left, remove Ann`, the comma ends a clause.
    const isClauseEnd = direction === -1 && /^\p{Ll}+$/u.test(next.text) && this.#isVerb(beside[0] as Word);
    if (isCounted || (isClauseEnd && !beside.slice(at).some((word) => this.#isVerb(word)))) return false;
    if (this.#mentions) return this.#mentions.some((mention) => overlaps(mention, next));
    const gap = this.input.slice(Math.min(item.end, next.end), Math.max(item.start, next.start));
    if (joiners.length === 0 && !gap.includes('\n')) return false;
    const { format, pattern } = this.list.parameter;
    if (/[\d@]/.test(next.text)) return true;
    const isClause =
      beside.slice(at, at + 3).filter((word) => this.#isFree(word) && !AND.test(word.text)).length === 3;
    const isAside = isClosed && (isClause || this.list.items.every(({ text }) => /[\d@]/.test(text)));
    return !isAside && (!format || matchesFormat(next.text, format)) && (pattern?.test(next.text) ?? true);
  }

  /** Whether two items have something between them that is itself set off, as in `Kim Park, Lee and Max`. */
  #enumerates(first: Span, second: Span): boolean {
    const between = this.#beside(first, 1).filter(({ end }) => end <= second.start);
    const opening = between.findIndex(({ text }) => COMMA.test(text) || AND.test(text));
    const closing = between.findLastIndex(({ text }) => COMMA.test(text) || AND.test(text));
    return (
      !this.#mentions &&
      between
        .slice(opening + 1, Math.max(closing, 0))
        .some((word) => this.#isFree(word) && !this.#isLabel(word))
    );
  }

  /** Whether the words after `and` are one more item, and not another argument or another clause. */
  #isAdded(rest: readonly Word[]): boolean {
    const named = rest.filter((word) => !this.#isLabel(word));
    const [first, second] = /^(?:the|an?)$/i.test(named[0]?.text ?? '') ? named.slice(1) : named;
    return this.#isFree(first) && (/[\d@]/.test(first.text) || !OBJECT.test(second?.text ?? ''));
  }

  /** A code, an address or a long number that has the very shape of an item is one, wherever it stands. */
  #isTwin({ text }: Word): boolean {
    const shapeOf = (code: string): string =>
      code.includes('@') ? '@' : code.replace(/\p{L}+/gu, 'a').replace(/\d/g, '9');
    const shape = shapeOf(text);
    const isTelling = /@|999|a.*9/.test(shape);
    const { items } = this.list;
    return (
      isTelling &&
      items.some((item) => shapeOf(item.text) === shape) &&
      !items.some((item) => item.text === text)
    );
  }

  /** The words on one side of a span, nearest first. */
  #beside({ start, end }: Span, direction: 1 | -1): Word[] {
    return direction === 1
      ? this.#words.filter((word) => word.start >= end)
      : this.#words.filter((word) => word.end <= start).reverse();
  }

  #isFree(word: Word | undefined): word is Word {
    return (
      !!word?.wordLike && !SMALL.test(word.text) && !this.list.claims.some((claim) => overlaps(claim, word))
    );
  }

  #isVerb({ text }: Word): boolean {
    return text.toLowerCase() === /^\p{L}\p{Ll}*/u.exec(this.list.signature.name)?.[0].toLowerCase();
  }

  #isLabel({ text }: Word): boolean {
    return this.#labels.has(singular(text));
  }
}

function singular(word: string): string {
  return word.toLowerCase().replace(/s$/, '');
}
