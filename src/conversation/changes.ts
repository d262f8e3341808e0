/** What a message says about a call that is already known: an answer, a correction, or both. */
import { isIdentifier } from '../actions/meaning';
import type { Parameter, Problem, Signature } from '../actions/signature';
import type { Heard } from '../dispatch/pipeline';
import { isReadable, takesSeveral, typeOf } from '../actions/types';
import { parseValue, problemWith } from '../actions/values';
import { findDates } from '../text/dates';
import { overlaps, type Span } from '../text/span';
import {
  contentWordsOf,
  coreOf,
  corrects,
  isFirm,
  saysNothing,
  withoutIntroduction,
  withoutOpeners,
} from './cues';
import { keepingTheRest } from './dates';
import { candidatesFor, guarded } from './mentions';
import { isLength, isUsualLead } from './prepositions';
import { type Draft, has, isSame, type Reader, type Values, without } from './state';
import { type Fit, fitsOf, isFreeText, isName, isProse, type Target, valueIn } from './values';

export interface Changes {
  readonly values: Values;
  readonly problems: readonly Problem[];
  readonly unhonoured: readonly string[];
  /** The message was values and nothing else, so nothing of it can have been dropped. */
  readonly isPlain?: boolean;
  /** The message is one value, which these arguments could equally take. */
  readonly tie?: readonly Fit[];
}

export const NO_CHANGES: Changes = { values: {}, problems: [], unhonoured: [] };
const WISH = /^i(?:['’]d| would)? (?:like|want) to\b/i;
const NEGATED =
  /(?:\b(?:not|no|never|except|without|than|of|unless|if|until|before|after)|n['’]t)(?: \S+)? $/i;

const FORBIDS =
  /\b(?:don['’]?t|do not|never) (?!mind|know|care|worry|forget)(?:(?!but\b)[\p{L}'’]+ ){0,4}\p{Sc}?$/iu;

/** A fragment names few of an action's arguments. Engines index a signature by its identity, so each has one copy. */
const relaxedCopies = new WeakMap<Signature, Map<string | undefined, Signature>>();

function relaxed(signature: Signature, asked?: string): Signature {
  const copies = relaxedCopies.get(signature) ?? new Map<string | undefined, Signature>();
  const parameters = signature.parameters
    .filter(isReadable)
    .map((one) => ({ ...one, optional: one.key !== asked }));
  if (!copies.has(asked)) relaxedCopies.set(signature, copies.set(asked, { ...signature, parameters }));
  return copies.get(asked) ?? signature;
}

export function isEmpty({ values, problems, tie }: Changes): boolean {
  return Object.keys(values).length === 0 && problems.length === 0 && !tie;
}

/** Only a plain answer to a question leaves a call free to run unasked. */
export function amended(draft: Draft, changes: Changes): Draft {
  const keys = [...Object.keys(changes.values), ...changes.problems.map(({ key }) => key)];
  const isAnswer = changes.isPlain && keys.every((key) => !has(draft.values, key));
  return {
    words: draft.words,
    action: draft.action,
    values: { ...without(draft.values, keys), ...changes.values },
    problems: [...draft.problems.filter(({ key }) => !keys.includes(key)), ...changes.problems],
    unhonoured: [...draft.unhonoured, ...changes.unhonoured],
    certainty: isAnswer ? draft.certainty : undefined,
  };
}

/** A message of one value, or of several with commas between them. No engine is asked. */
export function plainChanges(message: string, target: Target, reader: Reader): Changes {
  const { context } = reader;
  const whole = fitsOf(message, target, context);
  if (whole.length > 1) return { ...NO_CHANGES, tie: whole };
  const parts = coreOf(message).split(/,? and |, /i);
  const fits = whole.length > 0 ? [whole] : parts.map((part) => fitsOf(part, target, context));
  const values = Object.fromEntries(fits.flat().map(({ parameter, value }) => [parameter.key, value]));
  if (fits.some(({ length }) => length !== 1) || Object.keys(values).length < fits.length)
    return unreadable(coreOf(message), target, reader);
  const unusual = fits.flat().flatMap(({ parameter }, index) => {
    const words = whole.length > 0 ? coreOf(message) : (parts[index] ?? '');
    return isUsualLead(words, parameter, target.signature) ? [] : { words, parameter };
  });
  const isPlain =
    isFirm(message) && unusual.length === 0 && !fits.flat().some(({ parameter }) => isFreeText(parameter));
  const unhonoured = unusual.filter(({ parameter }) => isLength(parameter)).map(({ words }) => words);
  return guarded({ ...NO_CHANGES, values, isPlain, unhonoured }, message, target, context);
}

/** "20 pesos" or "9pm" is an answer and no request, even where it will not do. */
function unreadable(words: string, { signature, key }: Target, reader: Reader): Changes {
  const asked = signature.parameters.find((one) => one.key === key);
  if (!asked || !typeOf(asked).find) return NO_CHANGES;
  const mentions = [...candidatesFor(asked, words, reader.context), ...findDates(words, reader.context)];
  return mentions.some(({ text }) => text === words || `to ${text}` === words)
    ? lastResort(words, asked, reader)
    : NO_CHANGES;
}

/** Any other message. The engine reads it for this action alone, and code adds what the engine passed over. */
export async function readChanges(message: string, target: Target, reader: Reader): Promise<Changes> {
  const asked = target.signature.parameters.find(({ key }) => key === target.key);
  if (saysNothing(message)) return NO_CHANGES;
  if (asked && isProse(asked) && !WISH.test(withoutOpeners(message)))
    return proseAnswer(message, asked, target, reader);

  const changes = await engineChanges(message, target, reader);
  return asked && isEmpty(changes)
    ? lastResort(coreOf(message), asked, reader)
    : guarded(changes, message, target, reader.context);
}

async function engineChanges(message: string, target: Target, reader: Reader): Promise<Changes> {
  const { signature, key } = target;
  // A fragment alone is no request, so the action's own description leads it in.
  const lead = `${signature.description.replace(/[.!?](?:\s.*)?$/s, '')}: `;
  const text = lead + (withoutIntroduction(message) || message);
  const heard = await reader.read(text, relaxed(signature, key));
  const found = foundBy(heard, text, lead.length, target, reader);
  const values: Record<string, unknown> = { ...found.values };
  const claimed = spansOf(heard, Object.keys(values));

  // An answer may give any value that is missing, and a correction any that is there.
  const wanted = signature.parameters
    .filter(
      (one) =>
        one.key === key ||
        (key ? !one.optional && !has(target.values, one.key) : has(target.values, one.key)),
    )
    .filter((one) => !has(values, one.key) && !found.problems.some((problem) => problem.key === one.key))
    .toSorted((a, b) => Number(b.key === key) - Number(a.key === key));
  for (const parameter of wanted) {
    const [only, other] = mentionsOf(parameter, text, lead.length, claimed, target, reader);
    if (!only || other) continue;
    values[parameter.key] = only.value;
    claimed.push(only.span);
  }
  return { ...found, values, isPlain: isWholly(heard, message, { ...found, values }, reader) };
}

/** The words are taken as they stand: as the text that was asked for, or to say what is wrong with them. */
function lastResort(words: string, asked: Parameter, { context }: Reader): Changes {
  const isSentence = isFreeText(asked) && !isProse(asked) && words.split(' ').length > 3 && !isName(words);
  if (isSentence) return NO_CHANGES;
  const value = valueIn(words, asked, undefined, context);
  if (value !== undefined) return { ...NO_CHANGES, values: { [asked.key]: value } };
  const parsed = parseValue(asked, words, context);
  const checked = parsed.ok ? typeOf(asked).check(parsed.value, asked, context) : parsed;
  return checked.ok
    ? { ...NO_CHANGES, values: { [asked.key]: checked.value } }
    : { ...NO_CHANGES, problems: [problemWith(asked.key, checked.problem)] };
}

/** A title or a reason is the whole answer, but for a last clause that is another argument's value. */
function proseAnswer(message: string, asked: Parameter, target: Target, { context }: Reader): Changes {
  const [, head = message, tail = ''] = /^(.+)(?:[,;.]| [-–—]) (?:and )?(.+)$/s.exec(message) ?? [];
  const [other, rival] = fitsOf(tail, target, context).filter(
    ({ parameter }) => !has(target.values, parameter.key),
  );
  const isApart = other && !rival && other.parameter !== asked;
  const prose = (isApart ? head : message).replace(/^(?:(?:call|title|name) it|just say|say):? |\.$/gi, '');
  const value = valueIn(prose, asked, undefined, context) ?? prose;
  return {
    ...NO_CHANGES,
    values: { [asked.key]: value, ...(isApart && { [other.parameter.key]: other.value }) },
  };
}

/** The engine's reading, without what it took from the lead or from words that name nothing. */
function foundBy(
  heard: Heard,
  input: string,
  from: number,
  { signature, values: old, key }: Target,
  { context }: Reader,
): Changes {
  const isStray = (name: string): boolean =>
    spansOf(heard, [name]).some(({ start, text }) => start < from || (saysNothing(text) && isText(name)));
  const isText = (name: string): boolean =>
    signature.parameters.some((one) => one.key === name && isFreeText(one));
  const message = input.slice(from);
  // Unless it corrects, an answer changes a given value only beside the one that was asked for, and the target only by name.
  const isSettled = (name: string): boolean =>
    key !== undefined &&
    has(old, name) &&
    !corrects(message) &&
    (!has(heard.draft.values, key) ||
      (signature.parameters.some((one) => one.key === name && isIdentifier(one)) &&
        !contentWordsOf(name).some((word) => contentWordsOf(message).includes(word))));
  const passedOver: string[] = [];
  const values = Object.entries(heard.draft.values).flatMap(([name, value]) => {
    const { text = '', start = from } = spansOf(heard, [name])[0] ?? {};
    if (text !== '' && start >= from && !isText(name) && FORBIDS.test(input.slice(from, start))) return [];
    const isPartOfAWord =
      has(old, name) && /^\d+\p{Lu}{2}/u.test(input.slice(start)) && /^\d+$/.test(text) && key !== undefined;
    if ((isSettled(name) || isPartOfAWord) && /\d/.test(text) && start >= from && !isSame(value, old[name])) {
      passedOver.push(text);
      return [];
    }
    const isDate = signature.parameters.some((one) => one.key === name && one.type === 'date');
    if (value === undefined || isStray(name)) return [];
    return [[name, isDate ? keepingTheRest(value, text, old[name], context) : value] as const];
  });
  return {
    values: Object.fromEntries(values),
    problems: heard.draft.problems.filter(
      (one) => !isStray(one.key) && (one.key === key || !isText(one.key)),
    ),
    unhonoured: [
      ...passedOver,
      ...heard.unhonoured.flatMap(({ start, text }) =>
        start < from || saysNothing(text) || values.some(([, value]) => [value].flat().includes(text))
          ? []
          : text,
      ),
    ],
  };
}

export function spansOf({ judgements }: Pick<Heard, 'judgements'>, keys?: readonly string[]): Span[] {
  return judgements.flatMap(({ kind, name, span }) =>
    kind === 'argument' && span && (keys?.includes(name) ?? true) ? span : [],
  );
}

/** Where the text has a new value of the argument's type, which nothing else has taken and no word rules out. */
function mentionsOf(
  parameter: Parameter,
  text: string,
  from: number,
  claimed: readonly Span[],
  { values, key }: Target,
  { context }: Reader,
): { span: Span; value: unknown }[] {
  // Too much could be free text, unless it is what was asked for.
  if (takesSeveral(parameter) || (isFreeText(parameter) && parameter.key !== key)) return [];
  return candidatesFor(parameter, text, context)
    .filter((span) => span.start >= from && !claimed.some((other) => overlaps(other, span)))
    .filter(({ start }) => ![NEGATED, FORBIDS].some((words) => words.test(text.slice(from, start))))
    .map((span) => ({ span, value: valueIn(span.text, parameter, values[parameter.key], context) }))
    .filter(({ value }) => value !== undefined && !isSame(value, values[parameter.key]));
}

/** The message is one text and no more, and the engine is sure where it begins and ends. */
function isWholly(heard: Heard, message: string, { values, unhonoured }: Changes, reader: Reader): boolean {
  const [[key, value] = [], other] = Object.entries(values);
  const judgement = heard.judgements.find(({ kind, name }) => kind === 'argument' && name === key);
  const isSure = (judgement?.probability ?? 0) >= reader.minimumFor(heard.signature?.name ?? '');
  return (
    !other &&
    unhonoured.length === 0 &&
    value === message &&
    isSure &&
    /^\p{Lu}\S*(?: \p{Lu}\S*)*$/u.test(message)
  );
}
