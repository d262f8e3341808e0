/** A taught sentence with its values as slots, and the sentences that fill them. */
import type { MarkedValue, TaughtCall } from '../../actions/examples';
import type { Parameter, Signature } from '../../actions/signature';
import { takesConstants } from '../../actions/types';
import type { Conventions } from '../../text/conventions';
import { overlaps, type Span, spanOf } from '../../text/span';
import type { Token } from '../local/analysis/tokens';
import { Mentions } from '../mentions';
import { constantMentions } from '../spelt-constants';
import { isFiller, type Wording, wordingOf } from './wording';

/**
 * How far a sentence's values are from the taught ones:
 * - `checked`: the same, or numbers, dates and constants, which code can tell from other words;
 * - `shaped`: text that looks like the taught text, as names, codes and quotations do;
 * - `plain`: ordinary words, which could be something else than a value.
 */
export const DISTANCES = ['checked', 'shaped', 'plain'] as const;
export type Distance = (typeof DISTANCES)[number];

/** Past this a sentence is more value than wording, and there are too many ways to divide it. */
const MAX_TOKENS = 60;
/** A name may have a surname that the taught one lacks. */
const LEAST_TEXT_TOKENS = 2;

interface Slot {
  readonly parameter: Parameter;
  readonly taught: MarkedValue;
  readonly tokens: readonly Token[];
  readonly isQuoted: boolean;
}

export interface Template {
  readonly parts: readonly (string | Slot)[];
  /** The choices that its wording implies. */
  readonly implied: readonly MarkedValue[];
  readonly onlyAsks: boolean;
}

export interface Filling {
  readonly values: readonly MarkedValue[];
  readonly distance: Distance;
}

/** Undefined where it is not clear which words are the values, or where all of them are. */
export function templateOf({ input, values }: TaughtCall, { parameters }: Signature): Template | undefined {
  const { tokens, onlyAsks } = wordingOf(input);
  const slots = new Map<Token | undefined, Slot>();
  for (const taught of values) {
    const { span, key } = taught;
    if (!span) continue;
    const own = tokens.filter((token) => overlaps(token, span));
    const parameter = parameters.find((one) => one.key === key);
    const fillsTokens = own[0]?.start === span.start && own.at(-1)?.end === span.end;
    const isRepeated = tokens.some(
      (token, at) => token !== own[0] && isSame(tokens.slice(at, at + own.length), own),
    );
    if (!parameter || !fillsTokens || isRepeated) return undefined;
    const isQuoted = /^["“'‘]["”'’]$/.test(input.charAt(span.start - 1) + input.charAt(span.end));
    slots.set(own[0], { parameter, taught, tokens: own, isQuoted });
  }
  const inSlots = new Set([...slots.values()].flatMap((slot) => slot.tokens));
  const frame = tokens.filter((token) => !inSlots.has(token) && !isFiller(token));
  if (!frame.some(({ wordLike }) => wordLike)) return undefined;
  const parts = tokens.flatMap<string | Slot>(
    (token) => slots.get(token) ?? (frame.includes(token) ? token.lower : []),
  );
  return { parts, implied: values.filter(({ span }) => !span), onlyAsks };
}

/** One sentence, to be tried against many templates. */
export class Filler {
  readonly #words: ReadonlySet<string>;
  readonly #mentions: Mentions;

  constructor(
    private readonly sentence: Wording,
    conventions: Conventions,
  ) {
    this.#words = new Set(sentence.tokens.map(({ lower }) => lower));
    this.#mentions = new Mentions(sentence.input, conventions);
  }

  /** Every way in which the sentence is the template. */
  fillings({ parts, implied, onlyAsks }: Template, action: Signature): Filling[] {
    const { tokens } = this.sentence;
    if (tokens.length > MAX_TOKENS || (onlyAsks !== this.sentence.onlyAsks && action.effect !== 'read'))
      return [];
    if (!parts.every((part) => typeof part !== 'string' || this.#words.has(part))) return [];

    const known = new Map<number, Filling[]>();
    const from = (index: number, at: number): Filling[] => {
      const key = index * (MAX_TOKENS + 1) + at;
      // Two are enough to show that there is more than one.
      if (!known.has(key)) known.set(key, search(index, at).slice(0, 2));
      return known.get(key)!;
    };
    const search = (index: number, at: number): Filling[] => {
      const [part, token] = [parts[index], tokens[at]];
      if (!part || !token) return (part ?? token) ? [] : [{ values: implied, distance: 'checked' }];
      const skipping = isFiller(token) ? from(index, at + 1) : [];
      if (typeof part === 'string') return token.lower === part ? from(index + 1, at + 1) : skipping;
      const filled = tokens.slice(at).flatMap((_, more) => {
        const rests = from(index + 1, at + more + 1);
        const own = rests.length > 0 && this.#fill(part, tokens.slice(at, at + more + 1), action);
        return own ? rests.map((rest) => joined(own, rest)) : [];
      });
      return [...filled, ...skipping];
    };
    return from(0, 0);
  }

  #fill(slot: Slot, tokens: readonly Token[], action: Signature): Filling | undefined {
    const { parameter, taught } = slot;
    const { input } = this.sentence;
    const span = spanOf(input, tokens[0]!.start, tokens.at(-1)!.end);
    const isHere = (other: Span): boolean => other.start === span.start && other.end === span.end;
    const as = (distance: Distance, choice = taught.choice): Filling => ({
      values: [{ key: parameter.key, span, ...(choice !== undefined && { choice }) }],
      distance,
    });
    if (takesConstants(parameter)) {
      const [named, other] = constantMentions(parameter.constants, input).filter((one) => isHere(one.span));
      return named && !other ? as('checked', named.name) : undefined;
    }
    if (isSame(tokens, slot.tokens)) return as('checked');
    const mentions = this.#mentions.of(parameter);
    if (mentions)
      return mentions.some((one) => isHere(this.#mentions.withUnit(one, parameter)))
        ? as('checked')
        : undefined;

    if (slot.isQuoted)
      return /["“”]|(?<!\p{L})['‘’]|['‘’](?!\p{L})/u.test(span.text) ? undefined : as('shaped');
    const namesConstant = action.parameters.some(
      ({ constants }) => constantMentions(constants, span.text).length > 0,
    );
    const isTooLong = tokens.length > Math.max(slot.tokens.length, LEAST_TEXT_TOKENS);
    if (isTooLong || namesConstant || !tokens.every(({ isContent }) => isContent)) return undefined;
    const shapes = slot.tokens.map(shapeOf);
    const isShaped = tokens.every(
      (token, index) => shapeOf(token) !== undefined && shapeOf(token) === shapes[index],
    );
    if (isShaped) return as('shaped');
    // `Freeze failed` tells, where `freeze Bob` asks.
    if (
      tokens.some(
        ({ inflection }, index) =>
          /past|ing/.test(inflection) && inflection !== slot.tokens[index]?.inflection,
      )
    )
      return undefined;
    // A word beside a code is no part of it.
    return new Set([...tokens, ...slot.tokens].map(({ text }) => /[\d@]/.test(text))).size === 1
      ? as('plain')
      : undefined;
  }
}

function joined(first: Filling, rest: Filling): Filling {
  const distance = DISTANCES.findLast((one) => one === first.distance || one === rest.distance)!;
  return { values: [...first.values, ...rest.values], distance };
}

function isSame(a: readonly Token[], b: readonly Token[]): boolean {
  return (
    a.length === b.length && a.every(({ text }, index) => text.toLowerCase() === b[index]!.text.toLowerCase())
  );
}

/** `INV-20` looks like `INV-3041`, and not like `TCK-20`. Undefined for an ordinary word. */
function shapeOf({ shape, lower }: Token): string | undefined {
  if (shape === 'lower' || shape === 'script' || shape === 'mark') return undefined;
  return shape === 'code' || shape === 'figure' ? lower.replace(/\d+/g, '9') : shape;
}
