/** A sentence as several calls: "close 41 and escalate 42", "deactivate Bob and Alice". */
import type { Signature } from '../actions/signature';
import { typeOf } from '../actions/types';
import { problemWith } from '../actions/values';
import { isLookup } from '../dispatch/check/guards/stated-call';
import type { Heard } from '../dispatch/pipeline';
import { MAX_STEPS } from '../dispatch/plans';
import { speltConstants } from '../engines/spelt-constants';
import { overlaps } from '../text/span';
import { amended, NO_CHANGES, spansOf } from './changes';
import { saysNothing, withoutCourtesies } from './cues';
import { asOneList, draftOf, isGuess, isRequest, unread } from './drafts';
import { type Part, partsOf, spellOut } from './parts';
import { asEarlier, forEachMeant } from './references';
import { differences, type Draft, type Earlier, has, type Reader, signatureOf } from './state';
import { isCommand } from './verbs';

/** Each part costs a reading. */
const MAX_PARTS = 3 * MAX_STEPS;
/** A part with no verb in front must be this long to be a request, as in "Bob needs a new password". */
const MIN_STATEMENT_WORDS = 4;

const MAX_GUESSES = 3;
/** These say that a value is not simply that of each step. */
const SHARES_OUT = /\b(?:respectively|in total|altogether|between them|split)\b/i;

/** A request, with the parts that only go on with it. */
type Clause = Part[];

/** Undefined where the reading of the whole stands. A part that cannot be read is a step without an action. */
export async function stepsIn(
  text: string,
  whole: Heard,
  earlier: readonly Earlier[],
  reader: Reader,
): Promise<Draft[] | undefined> {
  const isSingle = !isSeveral(whole);
  const parts = partsOf(text, isSingle ? spansOf(whole) : [], reader.context);
  const isPlain = isSingle && !whole.veto && whole.unhonoured.length === 0;
  if (parts.length < 2 || parts.length > MAX_PARTS || (isPlain && !parts.some(({ isLinked }) => isLinked)))
    return undefined;

  const clauses = await clausesOf(parts, whole, reader);
  const steps: Draft[] = [];
  let isSpeltOut = false;
  for (const clause of clauses) {
    const words =
      clauses.length === 1 ? text : withoutCourtesies(text.slice(clause[0]?.start, clause.at(-1)?.end));
    const heard = clauses.length === 1 ? whole : await reader.read(words);
    const alike = await parallelSteps(text, clause, heard, reader);
    isSpeltOut ||= alike !== undefined;
    for (const step of alike ?? [stepOf(words, clause, heard, reader)]) {
      const last = steps.at(-1);
      if (last && !alike && restates(step, last, clause, reader)) steps.splice(-1, 1, joined(last, step));
      else steps.push(...forEachMeant(step, steps.length > 0 ? asEarlier(steps) : earlier, reader));
    }
  }
  const read = steps.filter(({ action, rivals }) => action ?? rivals).length;
  // Where the engine heard one request, it takes a second one, or a command that it passed over, to overrule it.
  const overrules = isSpeltOut || read > 1 || (steps.length > 1 && !whole.veto);
  return read > 0 && (!isSingle || overrules) ? steps : undefined;
}

function isSeveral({ judgements }: Heard): boolean {
  return judgements.some(
    ({ kind, name, probability }) => kind === 'gate' && name === 'single' && probability < 0.5,
  );
}

/** What stands before the first request, as "Bob has left" does, belongs to it. */
async function clausesOf(parts: readonly Part[], whole: Heard, reader: Reader): Promise<Clause[]> {
  const clauses: Clause[] = [[]];
  let previous: Heard | undefined;
  for (const [index, part] of parts.entries()) {
    const isApart = (parts[Math.max(index, 1)]?.isLinked ?? false) || isSeveral(whole);
    const heard = finishes(part, previous, whole)
      ? undefined
      : await requestIn(part, isApart, previous, reader);
    if (heard && previous) clauses.push([]);
    clauses.at(-1)?.push(part);
    previous = heard ?? previous;
  }
  return clauses;
}

/** In "create an account for John and make him an admin", the second part finishes the first. */
function finishes(part: Part, previous: Heard | undefined, whole: Heard): boolean {
  if (!previous?.signature || previous.signature !== whole.signature || isSeveral(whole)) return false;
  const missing = previous.signature.parameters.flatMap(({ key, optional }) =>
    optional || has(previous.draft.values, key) ? [] : key,
  );
  return spansOf(whole, missing).some((span) => overlaps(span, part));
}

/** The reading of a part that begins a request. A command that stands apart does, even if no action fits it. */
async function requestIn(
  part: Part,
  isApart: boolean,
  previous: Heard | undefined,
  reader: Reader,
): Promise<Heard | undefined> {
  const words = withoutCourtesies(part.text);
  const hasVerb = isCommand(words, reader);
  if (!hasVerb && words.split(' ').length < MIN_STATEMENT_WORDS) return undefined;
  const heard = await reader.read(words);
  if (hasVerb) return isApart || isRequest(heard) ? heard : undefined;
  const isNew = heard.signature !== previous?.signature || (part.isLinked && /^(?:i|we)\b/i.test(words));
  return isRequest(heard) && heard.confidence >= 0.5 && isNew ? heard : undefined;
}

/** A clause as one call. A part that was joined on and gave it no value is named to the person. */
function stepOf(words: string, clause: Clause, heard: Heard, reader: Reader): Draft {
  if (!isRequest(heard)) return unread(words);
  // Among other steps a wild guess would be agreed to unseen.
  if (clause.length > 0 && isGuess(words, heard, reader))
    return unread(
      words,
      heard.ranking.slice(0, MAX_GUESSES).map(({ action }) => action),
    );
  const idle = clause
    .slice(1)
    .filter((part) => (part.isLinked || isSeveral(heard)) && !isUsed(part.text, heard));
  return naming(
    idle.map(({ text }) => text),
    draftOf(words, heard, reader),
  );
}

/** One verb for several calls, or for one call with a list. */
async function parallelSteps(
  text: string,
  clause: Clause,
  heard: Heard,
  reader: Reader,
): Promise<Draft[] | undefined> {
  const { signature } = heard;
  const isSingle = !isSeveral(heard);
  if (!signature || clause.length < 2) return undefined;
  // In "close these tickets, 41 and 52" the list begins after the first part.
  const hasList = Object.values(heard.draft.values).some((value) => Array.isArray(value) && value.length > 1);
  const isExplained =
    heard.confidence >= 0.5 && clause.slice(Number(hasList)).every((part) => isUsed(part.text, heard));
  if (isSingle && (heard.veto || isExplained || !clause.slice(1).some(({ isLinked }) => isLinked)))
    return undefined;

  const steps: Draft[] = [];
  const stated: Stated[] = [];
  for (const { sentence, own } of spellOut(text, clause, signature, reader.context)) {
    const one = await reader.read(sentence, signature);
    stated.push(statedIn(sentence, one, signature, reader));
    const step = stepOf(
      sentence,
      isSeveral(one) ? partsOf(sentence, spansOf(one), reader.context) : [],
      one,
      reader,
    );
    steps.push(
      isRequest(one) ? naming(isUsed(own, one) ? [] : [own], { ...step, certainty: undefined }) : step,
    );
  }
  const [first, ...others] = steps;
  if (!first) return undefined;
  // In "a room for 2 adults and 1 child" the parts look alike, but each is another argument's.
  const replaces = ({ values }: Draft): boolean => differences(values, first.values).length > 0;
  const adds = ({ values }: Draft): boolean =>
    Object.keys(values).some((key) => has(values, key) && !has(first.values, key));
  if (isSingle && !others.every((step) => replaces(step) && !adds(step))) return undefined;
  const list = asOneList(steps, reader);
  const shared = SHARES_OUT.exec(text.slice(clause[0]?.start, clause.at(-1)?.end)) ?? [];
  return list
    ? [list]
    : steps.map((step, index) =>
        naming(shared, withoutLeaning(step, stated[index] ?? {}, stated, signature)),
      );
}

/** The words of each value, by key. */
type Stated = Partial<Record<string, string>>;

function statedIn(sentence: string, heard: Heard, { parameters }: Signature, { context }: Reader): Stated {
  return Object.fromEntries(
    parameters.flatMap((one) =>
      spansOf(heard, [one.key]).map((span) => [
        one.key,
        (typeOf(one).widen?.(span, sentence, one, context) ?? span).text,
      ]),
    ),
  );
}

/** In "101 for 2 hours and 102 for 3", the 3 is asked about. */
function withoutLeaning(step: Draft, own: Stated, all: readonly Stated[], { parameters }: Signature): Draft {
  const problems = parameters
    .filter((one) =>
      all.some(
        ({ [one.key]: other }, index) =>
          other &&
          own[one.key] &&
          typeOf(one).leansOn?.(own[one.key] ?? '', other, one, all.indexOf(own) < index),
      ),
    )
    .map(({ key }) => problemWith(key, 'lacks a unit, a prefix or a part of a date that another step has'));
  return problems.length > 0 ? amended(step, { ...NO_CHANGES, problems }) : step;
}

function isUsed(words: string, heard: Heard): boolean {
  const { signature, draft } = heard;
  const constants = (signature?.parameters ?? []).flatMap(({ key, constants: all }) =>
    all.filter(({ name }) => [draft.values[key]].flat().includes(name)),
  );
  return (
    saysNothing(words) ||
    speltConstants(constants, words).length > 0 ||
    spansOf(heard).some(({ text }) => words.includes(text) || text.includes(words))
  );
}

function naming(idle: readonly string[], draft: Draft): Draft {
  return idle.length === 0 ? draft : { ...draft, unhonoured: [...draft.unhonoured, ...idle] };
}

/** "Find me a hotel. I want one in Paris" says one thing twice. "Close 41 and close the other" does not. */
function restates(step: Draft, last: Draft, [opening]: Clause, reader: Reader): boolean {
  const signature = signatureOf(last, reader);
  if (!signature || step.action !== last.action || differences(step.values, last.values).length > 0)
    return false;
  const isComplete = signature.parameters.every(({ key, optional }) => optional || has(last.values, key));
  return isLookup(signature) || !isComplete || !opening?.isLinked;
}

function joined(first: Draft, second: Draft): Draft {
  const values = Object.fromEntries(Object.entries(second.values).filter(([, value]) => value !== undefined));
  return { ...amended(first, { ...second, values }), words: `${first.words} ${second.words}` };
}
