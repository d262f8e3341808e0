/** A message about the request on the table that is no yes, no or choice. One that fits nothing gets the question again. */
import type { Signature } from '../actions/signature';
import { isLookup } from '../dispatch/check/guards/stated-call';
import type { Heard } from '../dispatch/pipeline';
import { change, type FollowUp, isComplete, plainAnswer, wantsProse } from './answers';
import { amended, isEmpty, plainChanges, spansOf } from './changes';
import * as cues from './cues';
import { asOneList, isGuess, isRequest, unread } from './drafts';
import { amend, present } from './questions';
import { readChanges } from './read-changes';
import { asEarlier } from './references';
import { begin, draftsIn, repeat } from './requests';
import {
  ASK_AGAIN,
  differences,
  type Draft,
  draftAsked,
  has,
  isSame,
  type Move,
  type Reader,
  signatureOf,
  type Table,
} from './state';
import { hasActionVerb, vocabularyOf } from './verbs';

/** "That can wait. Unlock Tomas". */
const AFTER_AN_ASIDE = /^(?<aside>[^\d]+?)(?:[.,;:]| [-–—]) (?<request>.+)$/s;
const THEN_MORE = /^(?<value>.+?)(?:,? and(?: then| also)?|, (?:then|also)) (?<request>.+)$/is;

export async function followUp(turn: FollowUp): Promise<Move> {
  const signature = signatureOf(draftAsked(turn.table), turn.reader);
  if (!signature) return rephrasing(turn);
  return (
    (await moreOfTheSame(turn, signature)) ??
    (await plainAnswer(turn, signature)) ??
    (await valueAndMore(turn, signature)) ??
    inOtherWords(turn, signature)
  );
}

/** The question was what the person meant, by a sentence or by a part of a plan. */
async function rephrasing(turn: FollowUp): Promise<Move> {
  const { text, table, earlier, reader } = turn;
  if (cues.saysNothing(text)) return ASK_AGAIN;
  if (table.drafts.length === 1) return begin(text, earlier, reader);
  const steps = await requestsIn(text, turn);
  return steps.length === 0 ? ASK_AGAIN : amend(table.drafts.toSpliced(table.step, 1, ...steps), reader);
}

/** "And Alice too". */
async function moreOfTheSame(turn: FollowUp, { name }: Signature): Promise<Move | undefined> {
  const { text, table, reader } = turn;
  if (!isComplete(table) || (!cues.adds(text) && cues.afterRepeating(text) === undefined)) return undefined;
  const more = await repeat(text, { action: name, values: draftAsked(table).values }, reader);
  return more && (table.awaitsOthers ? present(more, reader) : extend(table, more, reader));
}

/** "30 minutes, and clean room 102" is a value and a further step. */
async function valueAndMore(turn: FollowUp, signature: Signature): Promise<Move | undefined> {
  const { text, table, reader } = turn;
  const { value = '', request = '' } = THEN_MORE.exec(text)?.groups ?? {};
  if (
    !hasActionVerb(request, reader) ||
    cues.introducesValue(request) ||
    wantsProse(turn) ||
    table.awaitsOthers
  )
    return undefined;
  const draft = draftAsked(table);
  const changes = plainChanges(value, { signature, values: draft.values, key: table.key }, reader);
  if (isEmpty(changes) || changes.tie) return undefined;
  const drafts = table.drafts.with(table.step, amended(draft, { ...changes, isPlain: false }));
  const steps = await requestsIn(request, { ...turn, table: { ...table, drafts } });
  return amend([...drafts, ...(steps.length > 0 ? steps : [unread(request)])], reader);
}

/** It takes the engine to tell another request from an answer or a correction. */
async function inOtherWords(turn: FollowUp, signature: Signature): Promise<Move> {
  const { text, table, reader } = turn;
  if (cues.saysNothing(text)) return ASK_AGAIN;
  const words = cues.withoutOpeners(text);
  const heard = await reader.read(words);
  if (isRequest(heard) && isAnother(turn, heard, signature)) return another(turn, words);

  const { aside, request = '' } = AFTER_AN_ASIDE.exec(words)?.groups ?? {};
  const others = { actions: reader.actions.filter((action) => action !== signature) };
  if (
    aside &&
    !wantsProse(turn) &&
    hasActionVerb(request, others) &&
    !hasActionVerb(request, { actions: [signature] })
  )
    return another(turn, request, [aside]);
  if (isComplete(table) && table.drafts.length > 1)
    return isRequest(heard) && cues.adds(text) ? another(turn, words) : ASK_AGAIN;

  const { values } = draftAsked(table);
  const changes = await readChanges(text, { signature, values, key: table.key }, reader);
  const isNew = Object.entries(changes.values).some(([key, value]) => !isSame(value, values[key]));
  const isOtherAction =
    isRequest(heard) &&
    heard.signature !== signature &&
    words.includes(' ') &&
    !isGuess(words, heard, reader);
  if (isNew || (changes.problems.length > 0 && !isOtherAction))
    return change(table, table.step, changes, reader);
  return isOtherAction ? another(turn, words) : ASK_AGAIN;
}

/** Whether a message that reads as a request is one, and no answer or correction. */
function isAnother(turn: FollowUp, heard: Heard & { signature: Signature }, current: Signature): boolean {
  const { text, table, reader } = turn;
  const { signature, draft } = heard;
  const words = cues.withoutCourtesies(cues.withoutOpeners(text));
  const hasOwnVerb = hasActionVerb(words, { actions: [signature] }) && !cues.introducesValue(words);
  if (signature.name === current.name) {
    if (table.drafts.length > 1 || cues.adds(text)) return hasOwnVerb && isComplete(table);
    // A search is narrowed turn by turn. A second write is a call of its own, and inherits nothing.
    const hasOtherTarget = differences(draft.values, draftAsked(table).values).some((key) =>
      signature.parameters.some((one) => one.key === key && !one.optional),
    );
    return (
      hasOwnVerb && hasOtherTarget && (!isLookup(signature) || !!table.awaitsOthers) && !cues.corrects(text)
    );
  }
  if (hasOwnVerb) return true;
  const isSure = heard.confidence >= reader.minimumFor(signature.name);
  // A title or a reason may well speak of what another action does.
  if (wantsProse(turn))
    return (
      isSure &&
      signature.parameters.every(({ key, optional }) => optional || has(draft.values, key)) &&
      spansOf(heard).length > 0
    );
  const [own, theirs] = [vocabularyOf(current), vocabularyOf(signature)];
  const speaksOfIt = cues.contentWordsOf(words).some((word) => theirs.has(word) && !own.has(word));
  return (
    !cues.introducesValue(words) &&
    (isSure || (heard.confidence >= 0.5 && (speaksOfIt || /^(?:how|what|where)/i.test(words))))
  );
}

/** It may have been meant as an answer, or as a yes with a proviso, so it is shown first. */
async function another(turn: FollowUp, words: string, passedOver: readonly string[] = []): Promise<Move> {
  const { text, table, reader } = turn;
  const steps = (await requestsIn(words, turn)).map((step) => ({
    ...step,
    certainty: undefined,
    unhonoured: [...passedOver, ...step.unhonoured],
  }));
  if (steps.length === 0) return ASK_AGAIN;
  if (isComplete(table) && cues.adds(text) && !table.awaitsOthers) return extend(table, steps, reader);
  return present(steps, reader);
}

async function requestsIn(words: string, { table, earlier, reader }: FollowUp): Promise<Draft[]> {
  return draftsIn(words, await reader.read(words), [...asEarlier(table.drafts), ...earlier], reader);
}

/** More items join a list, and anything else is a further step. */
function extend({ drafts }: Table, more: readonly Draft[], reader: Reader): Promise<Move> {
  const list = asOneList([...drafts.slice(-1), ...more], reader);
  return amend(list ? drafts.with(-1, list) : [...drafts, ...more], reader);
}
