/** A message that is nothing but a value, such as "15 euros" or "no, make it Tuesday". Code alone reads it. */
import { isIdentifier, meaningOf, wordsOf } from '../actions/meaning';
import type { Parameter, Signature } from '../actions/signature';
import { takesConstants, takesSeveral, typeOf } from '../actions/types';
import { parseValue } from '../actions/values';
import type { ValueContext } from '../config/settings';
import { speltConstants } from '../engines/spelt-constants';
import type { DayRange } from '../text/date-ranges';
import { unitsOfQuantity } from '../text/quantities';
import { quotedSpans } from '../text/quotes';
import { unitCountedBy } from '../text/units';
import { looksLikeId } from '../text/words';
import { contentWordsOf, coreOf, corrects, isPlainNo, isPlainYes, saysNothing } from './cues';
import { keepingTheRest, keepsAnEnd, withNewEnd } from './dates';
import { isLength, leadOf, sideOf } from './prepositions';
import { has, isSame, textOf, type Values } from './state';

/** One argument that the words could be the value of. */
export interface Fit {
  readonly parameter: Parameter;
  readonly value: unknown;
}

/** The call that the words are about. */
export interface Target {
  readonly signature: Signature;
  readonly values: Values;
  /** The argument that was asked for. */
  readonly key?: string | undefined;
  /** The request, where the message answers a question about it. */
  readonly words?: string;
  /** The message may correct a value and not answer the question: "sorry, 5002". */
  readonly mayCorrect?: boolean;
}

const LINK = /^(?:(?:for|to|on|in|at|as|with|by|from|the|an?) )+/i;
/** "54, not 45", "not 45 but 54" and "change 45 to 54". */
const SWAPS = [
  /^(?<next>.+?),? (?:not|instead of|rather than) (?<old>.+)$/i,
  /^not (?<old>.+?)(?:,? but|,| [-–—]) (?<next>.+)$/i,
  /^(?:change|replace|swap) (?<old>.+?) (?:to|with|by|for) (?<next>.+)$/i,
  /^(?<old>.+?) should (?:be|have been) (?<next>.+)$/i,
];
const LIST_EDITS = [
  /^(?:(?:leave|take) (?:out|off)|drop|remove|skip|exclude|without|except|not) (?<old>.+)$/i,
  /^(?:leave|take) (?<old>.+) (?:out|off)$/i,
  /^(?:add|include) (?<next>.+)$/i,
];
/** "the amount should be 54" and "wrong ticket, it's 14". */
const LABELLED = [
  /^wrong (?<label>[\p{L} ]{2,30}?)(?:[,.:;]| [-–—]) (?:(?:it['’]?s|it is|(?:it )?should be|i meant?) )?(?<next>.+)$/iu,
  /^(?:(?:change|set|make|update) )?(?:(?:the|its|his|her|their|my) )?(?<label>[\p{L} -]{2,30}?)(?: (?:is|was|should be|to|as) |['’]s |\s*[:=]\s*)(?<next>.+)$/iu,
];
const PROSE =
  /\b(?:title|subject|message|text|notes?|reason|comment|body|description|summary|query|content|question|details?|memo|problem)\b/;
const SHAPES = [
  /^\S+@\S+$/,
  /^\S*\d\S*$/,
  /^\p{Lu}\S*(?: \p{Lu}\S*){0,3}$/u,
  /^[\p{Ll}\p{Lo}]\S*(?: \S+)?$/u,
];
const MAX_NAME_WORDS = 4;

/** Any words at all would pass its check. */
export function isFreeText(parameter: Parameter): boolean {
  return parameter.type === 'string' && !parameter.pattern && !parameter.format;
}

/** Free text that is written in sentences, and is no name. */
export function isProse(parameter: Parameter): boolean {
  return isFreeText(parameter) && (parameter.multiline ?? PROSE.test(meaningOf(parameter)));
}

/** The arguments that the whole message is likeliest to be the value of: none, one, or several that tie. */
export function fitsOf(message: string, target: Target, context: ValueContext): Fit[] {
  const { signature, key } = target;
  const asked = signature.parameters.find((parameter) => parameter.key === key);
  if (asked?.type === 'boolean' && (isPlainYes(message) || isPlainNo(message)))
    return [{ parameter: asked, value: isPlainYes(message) }];
  const core = coreOf(message) || message;
  return (
    [editedLists, swapped, labelled, likeliest]
      .map((read) => read(core, { ...target, mayCorrect: corrects(message) }, context))
      .find((fits) => fits.length > 0) ?? []
  );
}

function fitsAmong(
  parameters: readonly Parameter[],
  words: string,
  { values }: Target,
  context: ValueContext,
): Fit[] {
  return parameters.flatMap((parameter) => {
    const value = valueIn(words, parameter, values[parameter.key], context);
    return value === undefined ? [] : { parameter, value };
  });
}

/** An item is replaced, taken out or added, and the others stay. */
function editedLists(words: string, target: Target, context: ValueContext): Fit[] {
  const { old, next } = groupsIn(words, [...SWAPS, ...LIST_EDITS]);
  return target.signature.parameters.filter(takesSeveral).flatMap((parameter) => {
    const items: unknown = target.values[parameter.key];
    if (!Array.isArray(items) || !(old ?? next)) return [];
    const itemsIn = (text?: string): unknown[] | undefined =>
      text ? (valueIn(coreOf(text), parameter, items, context) as unknown[] | undefined) : [];
    const [gone, added] = [itemsIn(old), itemsIn(next)];
    if (!added || !gone?.every((one) => items.some((item) => isSame(one, item)))) return [];
    if (isFreeText(parameter) && !added.every((item) => isName(String(item)))) return [];
    const isGone = (item: unknown): boolean => gone.some((one) => isSame(one, item));
    const kept = items.filter((item) => !isGone(item));
    const value = [...new Set(kept.toSpliced(old ? items.findIndex(isGone) : kept.length, 0, ...added))];
    return value.length > 0 ? { parameter, value } : [];
  });
}

/** The old value says which argument is meant. */
function swapped(words: string, target: Target, context: ValueContext): Fit[] {
  const { old = '', next = '' } = groupsIn(words, SWAPS);
  const holders = fitsAmong(target.signature.parameters, old, target, context).flatMap(
    ({ parameter, value }) => (isSame(value, target.values[parameter.key]) ? parameter : []),
  );
  return fitsAmong(holders, coreOf(next), target, context);
}

function labelled(words: string, target: Target, context: ValueContext): Fit[] {
  const { label = '', next = '' } = groupsIn(words, LABELLED);
  const name = next.replace(/^(?:called|named|spel(?:t|led)) /i, '');
  return fitsAmong(namedBy(label, target.signature), name, target, context).filter(
    ({ parameter }) => !isFreeText(parameter) || isProse(parameter) || isName(name),
  );
}

function likeliest(words: string, target: Target, context: ValueContext): Fit[] {
  const fits = fitsAmong(target.signature.parameters, words, target, context);
  const scores = fits.map((one) => scoreOf(one, words, target));
  const best = Math.max(1, ...scores);
  const isSlip = ({ parameter, value }: Fit): boolean =>
    !!target.mayCorrect &&
    target.key !== undefined &&
    isIdentifier(parameter) &&
    isAsLong(value, target.values[parameter.key]);
  return fits.filter((fit, index) => scores[index] === best || (scores[index] !== 0 && isSlip(fit)));
}

function groupsIn(words: string, patterns: readonly RegExp[]): Partial<Record<string, string>> {
  return patterns.map((pattern) => pattern.exec(words)?.groups).find(Boolean) ?? {};
}

/** How much speaks for an argument. Zero rules it out. */
function scoreOf(
  { parameter, value }: Fit,
  words: string,
  { signature, values, key, mayCorrect }: Target,
): number {
  const isAsked = parameter.key === key;
  const old = has(values, parameter.key) ? values[parameter.key] : undefined;
  const isNamed = words.replace(LINK, '') !== withoutLabel(words, parameter);
  const side = sideOf(parameter, signature);
  const lead = leadOf(words);
  if (side && /^(?:from|to)$/.test(lead) && lead !== side) return 0;
  if (isFreeText(parameter)) {
    // Any words fit free text, so only their likeness to the old value speaks for it.
    const mayChange = key === undefined || (mayCorrect && looksLikeId(textOf(value)));
    const alike = mayChange && !isProse(parameter) ? likeness(textOf(value), textOf(old)) : 0;
    return alike && alike + 2 * Number(isNamed);
  }
  const isUnsettled = old === undefined ? !parameter.optional : key === undefined;
  const isTextAsked = signature.parameters.some((one) => one.key === key && isFreeText(one));
  if (isTextAsked && typeof value === 'number' && !isNamed && !isUnsettled) return 0;
  // People correct an amount more often than an id, and an id by one of its own length.
  const isLikely = !isIdentifier(parameter) || isAsLong(value, old);
  const isLedIn = lead === side || (lead === 'for' && isUnsettled && isLength(parameter));
  return (
    2 + 8 * Number(isNamed || isLedIn) + 4 * Number(isAsked) + 2 * Number(isUnsettled) + Number(isLikely)
  );
}

function isAsLong(value: unknown, old: unknown): boolean {
  return JSON.stringify(value).length === JSON.stringify(old ?? '').length;
}

/** Above zero where both are addresses, codes, capitalised names, or a word or two in lower case. */
function likeness(text: string, old: string): number {
  const shapeOf = (words: string): number => SHAPES.findIndex((shape) => shape.test(words));
  if (!isName(text) || shapeOf(text) < 0 || shapeOf(text) !== shapeOf(old)) return 0;
  if (/^[\d.]+$/.test(text) && /\p{L}/u.test(old) && !new RegExp(String.raw`\D\d{${text.length}}$`).test(old))
    return 0;
  return (/\d/.test(text) ? 5 : 1) + Number(text.includes('-') === old.includes('-')) / 2;
}

/** A few words, each of which names something. */
export function isName(text: string): boolean {
  const words = text.split(' ');
  return words.length <= MAX_NAME_WORDS && !/[,;]|\w{3}[.!?] /.test(text) && !words.some(saysNothing);
}

/** The value that these words are as a whole. What they leave open, such as a currency, stays as in `old`. */
export function valueIn(words: string, parameter: Parameter, old: unknown, context: ValueContext): unknown {
  const type = typeOf(parameter);
  if (words === '' || type.reading === 'flag' || type.reading === 'none') return undefined;
  const [quoted] = quotedSpans(words).filter(({ text }) => text.length >= words.length - 2);
  const bare = withoutLabel(words, parameter);
  const attempts = isFreeText(parameter)
    ? [isProse(parameter) ? words : bare]
    : parameter.type === 'date-range' && /^(?:from|to) /i.test(words)
      ? [words]
      : [words, bare, bare.replace(/^#/, '')];
  // `#5002` measures nothing, and `20%` names nothing.
  if (bare.startsWith('#') && (parameter.type === 'money' || unitCountedBy(parameter))) return undefined;
  if (type.find && isIdentifier(parameter) && unitsOfQuantity(bare).length > 0) return undefined;
  if (keepsAnEnd(parameter, words, old)) return withNewEnd(words, parameter, old as DayRange, context);
  const currency = parameter.type === 'money' && (old as { currency?: string } | undefined)?.currency;
  for (const text of quoted ? [quoted.text] : attempts) {
    const items = takesSeveral(parameter) ? text.replace(/,? (?:and|&) /gi, ', ') : text;
    const parsed = takesConstants(parameter)
      ? { ok: true, value: constantsIn(items, parameter) }
      : parseValue(currency ? { ...parameter, currency } : parameter, items, context);
    // A value that is out of range is still this argument's, and its check will say why. One of another format is not.
    const lenient = { ...parameter, min: undefined, max: undefined, schema: undefined };
    if (parsed.ok && type.check(parsed.value, lenient, context).ok)
      return parameter.type === 'date' ? keepingTheRest(parsed.value, text, old, context) : parsed.value;
  }
  return undefined;
}

function constantsIn(text: string, parameter: Parameter): string | (string | undefined)[] | undefined {
  const fold = (name: string): string => wordsOf(name).replaceAll(' ', '');
  const nameOf = (words: string): string | undefined => {
    const spelt = speltConstants(parameter.constants, words);
    const [only, rival] = spelt.filter(({ name, synonyms }) =>
      [name, ...synonyms].map(fold).includes(fold(words)),
    );
    return spelt.find(({ name }) => name === words)?.name ?? (rival ? undefined : only?.name);
  };
  return takesSeveral(parameter) ? text.split(/, */).map(nameOf) : nameOf(text);
}

/** The "42" of "for ticket 42", and the "high" of "high priority". */
function withoutLabel(words: string, parameter: Parameter): string {
  const own = contentWordsOf(isFreeText(parameter) ? parameter.key : meaningOf(parameter));
  const spelt = speltConstants(parameter.constants, words).flatMap(({ name }) => contentWordsOf(name));
  const isLabel = (word = ''): boolean =>
    /^\p{L}+$/u.test(word) && contentWordsOf(word).some((one) => own.includes(one) && !spelt.includes(one));
  const parts = words.replace(LINK, '').split(' ');
  while (parts.length > 1 && isLabel(parts[0])) parts.shift();
  while (parts.length > 1 && isLabel(parts.at(-1)) && !isFreeText(parameter)) parts.pop();
  return parts.join(' ');
}

/** The arguments whose key, or else whose description, has every word of the label. */
function namedBy(label: string, { parameters }: Signature): Parameter[] {
  const words = contentWordsOf(label);
  const having = (textOf: (parameter: Parameter) => string): Parameter[] =>
    parameters.filter(
      (one) => words.length > 0 && words.every((word) => contentWordsOf(textOf(one)).includes(word)),
    );
  const abbreviated = parameters.filter(({ key }) => abbreviates(label, key));
  return [having(({ key }) => key), having(meaningOf)].find(({ length }) => length > 0) ?? abbreviated;
}

/** "dept" and "qty": the key's first letter, and then others of its letters in order. */
function abbreviates(label: string, key: string): boolean {
  return /^[a-z]{3,}$/i.test(label) && RegExp(`^${Array.from(label).join('.*')}`, 'i').test(key);
}
