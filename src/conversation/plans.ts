/** A sentence as several calls: "close 41 and escalate 42", "deactivate Bob and Alice". */
import type { Heard } from '../dispatch/pipeline';
import { takesSeveral } from '../actions/types';
import { isLookup } from '../dispatch/check/guards/stated-call';
import { MAX_STEPS } from '../dispatch/plans';
import { MULTIPLE_REQUESTS } from '../dispatch/refusals';
import { findDateRanges } from '../text/date-ranges';
import { findDates } from '../text/dates';
import { findNumbers } from '../text/numbers';
import { quotedSpans } from '../text/quotes';
import { matchesOf, overlaps, type Span, spanOf } from '../text/span';
import { amended, relaxed, spansOf } from './changes';
import { contentWordsOf, saysNothing, withoutCourtesies } from './cues';
import { draftOf, unread } from './drafts';
import { withReferences } from './references';
import { type Draft, type Earlier, has, type Reader, signatureOf, type Values } from './state';
import { fitsOf, isProse, isSame } from './values';

/** Each part costs a reading. */
const MAX_PARTS = 3 * MAX_STEPS;

const LINK = String.raw`(?:and|then|also|plus|as well as|after that|afterwards|finally|&)`;
const JOINT = new RegExp(
  String.raw`(?:[,;]|(?<!\b(?:mrs?|ms|dr|st|no|\p{L}))[.?!]|\n|(?= ${LINK}[ ,]))\s+(?:${LINK},?\s+)*|\n+`,
  'giu',
);
const BRACKETED = /\([^()]*\)|\[[^[\]]*\]|\{[^{}]*\}/g;
const OPENS_PHRASE =
  /^(?:[\d#$€£"“'‘]|(?:an?|the|one|another|for|to|on|in|at|as|with|by|from|of|if|when|since|because|which|it|he|she|they|his|her|their|that|this)\b)/i;

/** The words between two joints. */
interface Part extends Span {
  /** The joint before it is "and" or the like, and no mere comma or full stop. */
  readonly isLinked: boolean;
}

/** A request, with the parts that only go on with it. */
interface Clause {
  readonly parts: Part[];
  readonly isUnread?: boolean;
}

/** Undefined where the sentence is one request. A part that cannot be read is a step without an action. */
export async function stepsIn(
  text: string,
  whole: Heard,
  earlier: readonly Earlier[],
  reader: Reader,
): Promise<Draft[] | undefined> {
  const parts = partsOf(text, whole, reader);
  const isSingle = !isSeveral(whole);
  if (parts.length < 2 || parts.length > MAX_PARTS) return undefined;
  if (isSingle && !parts.some(({ isLinked }) => isLinked) && !whole.veto && whole.unhonoured.length === 0)
    return undefined;

  const steps: Draft[] = [];
  let count = 0;
  for (const clause of await clausesOf(parts, whole, reader)) {
    for (const [index, step] of (await stepsOf(text, clause, whole, reader)).entries()) {
      const last = steps.at(-1);
      const before = steps.flatMap(({ action, values }) => (action ? { action, values, result: {} } : []));
      if (last && index === 0 && restates(step, last, clause, reader))
        steps.push(joined(steps.pop() ?? last, step));
      else steps.push(withReferences(step, before.length > 0 ? before.slice(-1) : earlier, reader));
      count++;
    }
  }
  if (steps.length === 1) return count > 1 && !isSingle && steps[0]?.action ? steps : undefined;
  const read = steps.filter(({ action, rivals }) => action ?? rivals);
  const hasUnreadLink =
    read.length === 1 && parts.some(({ isLinked }) => isLinked) && whole.veto === undefined;
  return read.length > (isSingle && !hasUnreadLink ? 1 : 0) ? steps : undefined;
}

/** "Find me a hotel. I want one in Paris" says one thing twice. "Close 41 and close the other" does not. */
function restates(step: Draft, last: Draft, { parts }: Clause, reader: Reader): boolean {
  const signature = signatureOf(last, reader);
  if (!signature || step.action !== last.action) return false;
  const differs = Object.entries(step.values).some(
    ([key, value]) => value !== undefined && has(last.values, key) && !isSame(value, last.values[key]),
  );
  const isComplete = signature.parameters.every(({ key, optional }) => optional || has(last.values, key));
  return !differs && (isLookup(signature) || !isComplete || !parts[0]?.isLinked);
}

function joined(first: Draft, second: Draft): Draft {
  const values = Object.fromEntries(Object.entries(second.values).filter(([, value]) => value !== undefined));
  return { ...amended(first, { ...second, values }), words: `${first.words} ${second.words}` };
}

function isSeveral({ judgements }: Heard): boolean {
  return judgements.some(
    ({ kind, name, probability }) => kind === 'gate' && name === 'single' && probability < 0.5,
  );
}

function partsOf(text: string, whole: Heard, { context }: Reader): Part[] {
  if (text.search(JOINT) < 0) return [];
  const kept = [
    ...quotedSpans(text),
    ...matchesOf(BRACKETED, text),
    ...[findNumbers, findDates, findDateRanges].flatMap((find) => find(text, context)),
    ...(isSeveral(whole) ? [] : spansOf(whole)),
  ];
  const joints = matchesOf(JOINT, text).filter((joint) => !kept.some((span) => overlaps(span, joint)));
  const parts = [undefined, ...joints].map((joint, index) => ({
    ...spanOf(text, joint?.end ?? 0, joints[index]?.start ?? text.length),
    isLinked: /[\p{L}&;\n]/u.test(joint?.text ?? ''),
  }));
  return parts.filter((part) => withoutCourtesies(part.text) !== '');
}

async function clausesOf(parts: readonly Part[], whole: Heard, reader: Reader): Promise<Clause[]> {
  const clauses: Clause[] = [];
  let opening: Part[] = [];
  let previous: Heard | undefined;
  for (const [index, part] of parts.entries()) {
    const words = withoutCourtesies(part.text);
    const heard = words.includes(' ') || isVerb(words, reader) ? await reader.read(words) : undefined;
    // In "create an account for John and make him an admin", the second part finishes the first.
    const finishes =
      previous?.signature?.parameters.some(
        ({ key, optional }) =>
          !optional &&
          !has(previous?.draft.values ?? {}, key) &&
          spansOf(whole, [key]).some((span) => overlaps(span, part)),
      ) &&
      previous.signature.name === whole.signature?.name &&
      !isSeveral(whole);
    const last = clauses.at(-1);
    if (heard && isRequest(words, heard, previous, reader) && !finishes) {
      clauses.push({ parts: [...opening.splice(0), part] });
      previous = heard;
    } else if (
      heard?.veto &&
      (part.isLinked || (index === 0 && parts[1]?.isLinked && !/^(?:i|we)\b/i.test(words))) &&
      isCommand(words, heard, reader) &&
      !finishes
    ) {
      clauses.push({ parts: [...opening.splice(0), part], isUnread: true });
    } else if (last) last.parts.push(part);
    else opening = [...opening, part];
  }
  return opening.length > 0 ? [{ parts: opening }] : clauses;
}

function isRequest(words: string, heard: Heard, previous: Heard | undefined, reader: Reader): boolean {
  if (!heard.signature || (heard.veto && heard.veto !== MULTIPLE_REQUESTS)) return false;
  if (isCommand(words, heard, reader)) return true;
  const isOther = heard.signature.name !== previous?.signature?.name;
  return words.split(' ').length >= 4 && heard.confidence >= 0.5 && (isOther || !OPENS_PHRASE.test(words));
}

/** It begins with a verb: an action's own, or a word that is neither a value, a name nor the name of an argument. */
function isCommand(words: string, heard: Heard, reader: Reader): boolean {
  if (isVerb(words, reader)) return true;
  const [first = ''] = contentWordsOf(words.split(' ', 1).join());
  const isNoun = reader.actions.some(({ name, parameters }) =>
    contentWordsOf([name, ...parameters.map(({ key }) => key)].join(' ')).includes(first),
  );
  const isValue = !heard.veto && spansOf(heard).some(({ start }) => start === 0);
  const isPhrase = OPENS_PHRASE.test(words) || /^\S*[\d@]|^\p{Lu}\S* (?:\p{Lu}|to |as )/u.test(words);
  return (
    !isNoun && !isValue && !isPhrase && !saysNothing(words) && (!heard.veto || words.split(' ').length > 2)
  );
}

/** The first word is the first of some action's name or description. */
export function isVerb(words: string, { actions }: Pick<Reader, 'actions'>): boolean {
  const [first] = contentWordsOf(words.split(' ', 1).join());
  return actions.some(({ name, description }) =>
    [name, description].some((text) => first && contentWordsOf(text)[0] === first),
  );
}

async function stepsOf(
  text: string,
  { parts, isUnread }: Clause,
  whole: Heard,
  reader: Reader,
): Promise<Draft[]> {
  const [start = 0, end = 0] = [parts[0]?.start, parts.at(-1)?.end];
  const isWhole = end - start === text.length;
  const words = isWhole ? text : withoutCourtesies(text.slice(start, end));
  if (isUnread) return [unread(words)];
  const heard = isWhole ? whole : await reader.read(words);
  if (heard.veto && heard.veto !== MULTIPLE_REQUESTS && !isSeveral(heard)) return [unread(words)];
  const alike = parts.some(({ isLinked }, index) => index > 0 && isLinked)
    ? await parallelSteps(text, parts, heard, reader)
    : [];
  if (alike.length > 1) return alike;
  if (heard.veto && parts.length > 1) return [unread(words)];
  const draft = draftOf(words, heard, reader);
  const stated = spansOf(heard).map((span) => span.text);
  const idle = parts.filter(
    (part, index) =>
      index > 0 &&
      part.isLinked &&
      !saysNothing(part.text) &&
      !stated.some((one) => part.text.includes(one) || one.includes(part.text)),
  );
  return [{ ...draft, unhonoured: [...draft.unhonoured, ...idle.map((part) => part.text)] }];
}

/** A part's values, and where each stands in it. */
interface Item {
  readonly draft: Draft;
  readonly places: ReadonlyMap<string, number>;
}

/**
 * One verb for several calls. A part that gives an argument its second value begins a step. What stands before
 * the first such value or after the last is said of them all: "give Bob and Alice admin rights".
 */
async function parallelSteps(
  text: string,
  parts: readonly Part[],
  heard: Heard,
  reader: Reader,
): Promise<Draft[]> {
  const { signature } = heard;
  if (!signature) return [];
  const itemOf = async (words: string): Promise<Item> => {
    const { draft, judgements, unhonoured } = await reader.read(words, relaxed(signature));
    const values = Object.fromEntries(
      Object.entries(draft.values).filter(([, value]) => value !== undefined),
    );
    const places = Object.keys(values).flatMap((key) =>
      spansOf({ judgements }, [key])
        .slice(0, 1)
        .map(({ start }) => [key, start] as const),
    );
    const dropped = unhonoured.map((span) => span.text);
    return {
      draft: { words, action: signature.name, values, problems: draft.problems, unhonoured: dropped },
      places: new Map(places),
    };
  };
  const single = signature.parameters.filter((parameter) => !takesSeveral(parameter));
  const items: Item[] = [];
  const repeated = new Set<string>();
  let current = { words: withoutCourtesies(parts[0]?.text ?? ''), end: parts[0]?.end ?? 0 };
  let item = await itemOf(current.words);
  for (const part of parts.slice(1)) {
    const first = items[0] ?? item;
    const words = withoutCourtesies(part.text);
    const fits = fitsOf(words, { signature, values: first.draft.values }, reader.context);
    const [bare] = fits.toSorted(
      (a, b) => (first.places.get(b.parameter.key) ?? -1) - (first.places.get(a.parameter.key) ?? -1),
    );
    const verb = first.draft.words.slice(0, Math.min(...first.places.values(), first.draft.words.length));
    const next: Item = bare
      ? {
          draft: { ...unread(words), action: signature.name, values: { [bare.parameter.key]: bare.value } },
          places: new Map([[bare.parameter.key, 0]]),
        }
      : await itemOf(`${verb.replace(/(?: an?| the)? *["“'#$€£]?$/, '')} ${words}`);
    // Words that the whole clause gave to another argument are that argument's.
    const others = heard.judgements.filter(
      ({ span }) => span && heard.signature && part.text.includes(span.text),
    );
    const again = single.filter(
      (one) =>
        has(item.draft.values, one.key) &&
        has(next.draft.values, one.key) &&
        (bare !== undefined || !isProse(one)) &&
        (isSeveral(heard) || others.every(({ name }) => name === one.key)),
    );
    for (const { key } of again) repeated.add(key);
    if (again.length > 0) items.push(item);
    current = {
      words:
        again.length > 0
          ? bare
            ? `${verb}${words}`
            : next.draft.words
          : current.words + text.slice(current.end, part.end),
      end: part.end,
    };
    item = again.length > 0 ? next : await itemOf(current.words);
  }
  items.push(item);

  const [first = item] = items;
  const placesIn = ({ places }: Item): number[] => [...repeated].flatMap((key) => places.get(key) ?? []);
  const shared = (source: Item, isOutside: (place: number) => boolean): Values =>
    Object.fromEntries(
      Object.entries(source.draft.values).filter(([key]) => {
        const place = source.places.get(key);
        const isRequired = signature.parameters.some((one) => one.key === key && !one.optional);
        return !repeated.has(key) && (isRequired || place === undefined || isOutside(place));
      }),
    );
  const before = shared(first, (place) => place < Math.min(...placesIn(first)));
  const after = shared(item, (place) => place > Math.max(...placesIn(item)));
  return items.map(({ draft }) => ({ ...draft, values: { ...after, ...before, ...draft.values } }));
}
