/** A follow-up that is more than bare values. The engine reads it for this action alone, and code adds what it passed over. */
import { isIdentifier } from '../actions/meaning';
import type { Parameter, Problem, Signature } from '../actions/signature';
import { isReadable, takesSeveral } from '../actions/types';
import type { Heard } from '../dispatch/pipeline';
import { overlaps, type Span } from '../text/span';
import { type Changes, isEmpty, lastResort, NO_CHANGES, spansOf } from './changes';
import { contentWordsOf, coreOf, corrects, saysNothing, withoutIntroduction, withoutOpeners } from './cues';
import { keepingTheRest } from './dates';
import { candidatesFor, guarded } from './mentions';
import { has, isSame, type Reader } from './state';
import { fitsOf, isFreeText, isProse, type Target, valueIn } from './values';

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

/** The engine's reading, without what it took from the lead, from words that name nothing, or from a "don't". */
function foundBy(heard: Heard, input: string, from: number, target: Target, { context }: Reader): Changes {
  const { signature, values: old, key: asked } = target;
  const values: Record<string, unknown> = {};
  const problems: Problem[] = [];
  const passedOver: string[] = [];
  for (const parameter of signature.parameters) {
    const { key } = parameter;
    const spans = spansOf(heard, [key]);
    const isText = isFreeText(parameter);
    if (spans.some(({ start, text }) => start < from || (isText && saysNothing(text)))) continue;
    if (key === asked || !isText) problems.push(...heard.draft.problems.filter((one) => one.key === key));

    const [value, span] = [heard.draft.values[key], spans[0]];
    if (value === undefined || (span && !isText && FORBIDS.test(input.slice(from, span.start)))) continue;
    const isStrayNumber =
      !!span &&
      /\d/.test(span.text) &&
      !isSame(value, old[key]) &&
      isSettled(parameter, heard, input.slice(from), target);
    // The 4 of the postcode "LS1 4AP".
    const isPartOfAWord =
      !!span && has(old, key) && /^\d+$/.test(span.text) && /^\p{Lu}{2}/u.test(input.slice(span.end));
    if (isStrayNumber || isPartOfAWord) passedOver.push(span.text);
    else
      values[key] =
        parameter.type === 'date' ? keepingTheRest(value, span?.text ?? '', old[key], context) : value;
  }
  const taken = Object.values(values).flat();
  const unhonoured = heard.unhonoured.filter(
    ({ start, text }) => start >= from && !saysNothing(text) && !taken.includes(text),
  );
  return { values, problems, unhonoured: [...passedOver, ...unhonoured.map(({ text }) => text)] };
}

/** Unless it corrects, an answer changes a given value only beside the one that was asked for, and an id only by name. */
function isSettled(
  parameter: Parameter,
  { draft }: Heard,
  message: string,
  { values, key }: Target,
): boolean {
  if (key === undefined || !has(values, parameter.key) || corrects(message)) return false;
  const isNamed = contentWordsOf(parameter.key).some((word) => contentWordsOf(message).includes(word));
  return !has(draft.values, key) || (isIdentifier(parameter) && !isNamed);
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
