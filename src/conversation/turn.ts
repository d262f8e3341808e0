/**
 * One turn. With something on the table, a message is the first of these that it can be: a yes or a no, a choice,
 * a dropping of the request, a plain value, another request, or a change. Anything else gets the question again.
 */
import { takesSeveral } from '../actions/types';
import { parseValues } from '../actions/values';
import { isLookup } from '../dispatch/check/guards/stated-call';
import type { Accepted, Heard } from '../dispatch/pipeline';
import { MULTIPLE_REQUESTS } from '../dispatch/refusals';
import type { Message } from '../dispatch/replies';
import type { Refusal } from '../dispatch/results';
import { DispatcherError } from '../errors';
import { amended, type Changes, isEmpty, NO_CHANGES, plainChanges, readChanges } from './changes';
import * as cues from './cues';
import { unread } from './drafts';
import { isVerb } from './plans';
import { meaningOfAll, present, refuse, shown } from './questions';
import { withReferences } from './references';
import { draftsIn } from './requests';
import {
  type Draft,
  type Earlier,
  has,
  type Move,
  type Pick,
  type Reader,
  signatureOf,
  type State,
  type Table,
  without,
} from './state';
import { isFreeText, isSame } from './values';

const NOTHING_ASKED: Refusal = {
  code: 'NOT_A_REQUEST',
  reason: 'Nothing is waiting for an answer. Say what should be done.',
};
const ASK_AGAIN: Move = { kind: 'ask-again' };

export async function nextMove(state: State, message: Message, reader: Reader): Promise<Move> {
  const { table, earlier } = state;
  if (message.fields) return fillIn(table, message, reader);
  if (message.choice !== undefined) {
    const pick = table?.picks[message.choice];
    if (table && pick) return choose(table, pick, earlier, reader);
    throw new DispatcherError('INVALID_INPUT', 'The last question has no such choice.');
  }
  const text = message.text?.trim() ?? '';
  if (!table) return begin(text, earlier, reader);

  const asked = signatureOf(table.drafts[table.step] ?? {}, reader)?.parameters.find(
    ({ key }) => key === table.key,
  );
  const isAnswer = asked?.type === 'boolean' && /^(?:no|n|nope|nah)\b/i.test(text);
  if (cues.isPlainYes(text) && table.expects === 'yes-no')
    return table.isHeld ? { kind: 'confirm' } : accept(table, reader);
  if (cues.isSkip(text) && table.expects !== 'yes-no' && (asked?.optional || table.drafts.length > 1))
    return skip(table, asked?.optional ? asked.key : undefined, reader);
  if (cues.isPlainNo(text) && !isAnswer) return { kind: 'cancel' };
  const pick = pickIn(text, table);
  if (pick) return choose(table, pick, earlier, reader);
  const rest = cues.afterDropping(text);
  if (rest === undefined) return goOn(text, table, earlier, reader);
  if (rest === '') return { kind: 'cancel' };
  // Nothing of a dropped request carries over, unless the person points at it: "never mind, just unlock him".
  const meant = /\b(?:it|him|his|her|them|their)\b/i.test(rest) ? asEarlier(table) : [];
  return { ...(await begin(rest, meant, reader)), drops: true };
}

/** With nothing on the table. A request that is clear gets just what `dispatch` gives. */
async function begin(message: string, earlier: readonly Earlier[], reader: Reader): Promise<Move> {
  if (cues.isPlainYes(message) || cues.isPlainNo(message)) return refuse(NOTHING_ASKED);
  if (cues.asksForHelp(message) && !isVerb(message, reader))
    return present(
      [
        unread(
          '',
          reader.actions.map(({ name }) => name),
        ),
      ],
      reader,
    );
  const text = cues.afterDropping(message) || message;
  const repeated = await repeat(text, earlier[0], reader);
  if (repeated) return present(repeated, reader);

  const assessment = await reader.assess(text);
  const drafts = assessment.reading ? await draftsIn(text, assessment.reading, earlier, reader) : [];
  if (drafts.length === 0) return { kind: 'settle', assessment };
  const isClear = drafts.length === 1 && drafts[0]?.certainty && assessment.decision !== 'REJECT';
  return isClear && !reader.mustAsk
    ? { kind: 'settle', assessment, table: shown(drafts, [assessment], reader) }
    : present(drafts, reader, { sentence: text });
}

/** "Same for Maria", or just "and Maria": the last call again, with what the message changes. */
async function repeat(
  text: string,
  call: Omit<Earlier, 'result'> | undefined,
  reader: Reader,
): Promise<Draft[] | undefined> {
  const signature = call && signatureOf(call, reader);
  if (!signature) return undefined;
  const rest = cues.afterRepeating(text);
  const isElliptic = cues.adds(text) || /^(?:now|(?:what|how) about)\b/i.test(text);
  if (rest === undefined && (!isElliptic || isVerb(cues.coreOf(text), reader))) return undefined;

  const draft = { ...unread(text), action: call.action, values: call.values };
  const target = { signature, values: call.values };
  const words = rest ?? text;
  if (cues.saysNothing(words)) return rest === undefined ? undefined : [draft];
  const each = [[words], cues.coreOf(words).split(/,? and |, /i)]
    .map((items) => items.map((item) => plainChanges(item, target, reader)))
    .find((all) => all.every((one) => Object.keys(one.values).length > 0));
  const changes = each ?? (rest === undefined ? [] : [await readChanges(words, target, reader)]);
  if (changes.length === 0 || changes.some(isEmpty)) return undefined;
  return changes.map((one) => amended(draft, one));
}

/** Neither yes, no nor a choice. */
async function goOn(text: string, table: Table, earlier: readonly Earlier[], reader: Reader): Promise<Move> {
  const { drafts, step, key, expects } = table;
  const draft = drafts[step] as Draft;
  const signature = signatureOf(draft, reader);
  const requests = async (heard: Heard, words: string): Promise<Draft[]> =>
    draftsIn(words, heard, [...asEarlier(table), ...earlier], reader);
  if (!signature) {
    if (drafts.length === 1) return cues.saysNothing(text) ? ASK_AGAIN : begin(text, earlier, reader);
    const steps = await requests(await reader.read(text), text);
    return steps.length === 0 ? ASK_AGAIN : amend(drafts.toSpliced(step, 1, ...steps), reader);
  }
  const isComplete = expects === 'yes-no';
  const more = isComplete
    ? await repeat(text, { action: signature.name, values: draft.values }, reader)
    : undefined;
  if (more && (cues.adds(text) || cues.afterRepeating(text) !== undefined))
    return table.awaitsOthers ? present(more, reader) : amend(withMore(drafts, more, reader), reader);

  const words = cues.withoutOpeners(text);
  const hasVerb = isVerb(cues.coreOf(text), reader) && cues.coreOf(text).includes(' ');
  const plain = (isComplete ? [...drafts.keys()] : [step]).flatMap((index) => {
    const { values } = drafts[index] as Draft;
    const own = signatureOf(drafts[index] as Draft, reader);
    const changes =
      own && !hasVerb ? plainChanges(text, { signature: own, values, key }, reader) : NO_CHANGES;
    return isEmpty(changes) ? [] : { index, changes };
  });
  if (plain.length > 1) return ASK_AGAIN;
  if (plain[0]) return change(table, plain[0].index, plain[0].changes, reader);
  if (cues.saysNothing(text)) return ASK_AGAIN;

  const heard = await reader.read(words);
  const isRequest = heard.signature !== undefined && (!heard.veto || heard.veto === MULTIPLE_REQUESTS);
  const another = async (): Promise<Move> => {
    const steps = await requests(heard, words);
    if (steps.length === 0) return ASK_AGAIN;
    if (isComplete && cues.adds(text) && !table.awaitsOthers) return amend([...drafts, ...steps], reader);
    // It may have been meant as an answer, or as a yes with a proviso, so it is shown first.
    return present(
      steps.map((one) => ({ ...one, certainty: undefined })),
      reader,
      { sentence: text },
    );
  };
  if (isRequest && isAnother(text, heard, table, reader)) return another();
  if (isComplete && drafts.length > 1) return isRequest && cues.adds(text) ? another() : ASK_AGAIN;

  const changes = await readChanges(text, { signature, values: draft.values, key }, reader);
  const isNew = Object.entries(changes.values).some(([name, value]) => !isSame(value, draft.values[name]));
  if (isNew || (changes.problems.length > 0 && !(isRequest && heard.signature.name !== signature.name)))
    return change(table, step, changes, reader);
  return isRequest && heard.signature.name !== signature.name ? another() : ASK_AGAIN;
}

/** Whether a message that reads as a request is one, and no answer or correction. */
function isAnother(
  text: string,
  heard: Heard,
  { drafts, step, key, expects }: Table,
  reader: Reader,
): boolean {
  const draft = drafts[step] as Draft;
  const {
    signature,
    draft: { values },
  } = heard;
  if (!signature) return false;
  const core = cues.withoutCourtesies(cues.withoutOpeners(text));
  const hasOwnVerb = isVerb(core, { actions: [signature] }) && cues.coreOf(text).startsWith(core.slice(0, 8));
  if (signature.name === draft.action) {
    // A search is narrowed turn by turn. A second write is a call of its own, and inherits nothing.
    const hasOtherTarget = signature.parameters.some(
      (one) =>
        !one.optional &&
        has(values, one.key) &&
        has(draft.values, one.key) &&
        !isSame(values[one.key], draft.values[one.key]),
    );
    return (
      hasOwnVerb &&
      (drafts.length > 1
        ? expects === 'yes-no'
        : hasOtherTarget && !isLookup(signature) && !cues.corrects(text))
    );
  }
  const isSure = heard.confidence >= reader.minimumFor(signature.name);
  const wantsText = signatureOf(draft, reader)?.parameters.some((one) => one.key === key && isFreeText(one));
  const isChange = !cues.coreOf(text).startsWith(core.slice(0, 8));
  return hasOwnVerb || (!isChange && (isSure || (!wantsText && heard.confidence >= 0.5)));
}

/** More items join a list, and anything else is a further step. */
function withMore(drafts: readonly Draft[], more: readonly Draft[], reader: Reader): Draft[] {
  const last = drafts.at(-1) as Draft;
  const [list, other] = (signatureOf(last, reader)?.parameters ?? []).filter(({ key }) =>
    more.some(({ values }) => has(values, key) && !isSame(values[key], last.values[key])),
  );
  if (!list || other || !takesSeveral(list)) return [...drafts, ...more];
  const items = [last, ...more].flatMap(({ values }) => values[list.key] ?? []);
  return drafts.with(-1, amended(last, { ...NO_CHANGES, values: { [list.key]: [...new Set(items)] } }));
}

function asEarlier({ drafts }: Table): Earlier[] {
  return drafts.slice(-1).flatMap(({ action, values }) => (action ? { action, values, result: {} } : []));
}

async function amend(drafts: readonly Draft[], reader: Reader): Promise<Move> {
  return { ...(await present(drafts, reader)), amends: true };
}

async function change(
  { drafts, expects }: Table,
  step: number,
  changes: Changes,
  reader: Reader,
): Promise<Move> {
  if (changes.tie)
    return { ...(await present(drafts, reader, { tie: { step, fits: changes.tie } })), amends: true };
  const isPlain = changes.isPlain && expects !== 'yes-no';
  return amend(drafts.with(step, amended(drafts[step] as Draft, { ...changes, isPlain })), reader);
}

/** A yes to a call that is not held. It is a call by name, and is shown again if it has come to mean something else. */
async function accept({ drafts, meaning }: Table, reader: Reader): Promise<Move> {
  const agreed = drafts.map((draft) => amended(draft, NO_CHANGES));
  const [draft, other] = agreed;
  const assessment = draft && !other ? await reader.check(draft, true) : undefined;
  if (!assessment?.call || assessment.refusal || meaningOfAll([assessment as Accepted]) !== meaning)
    return present(agreed, reader);
  return { kind: 'settle', assessment, table: shown(agreed, [assessment], reader) };
}

function skip({ drafts, step }: Table, key: string | undefined, reader: Reader): Promise<Move> {
  const draft = drafts[step] as Draft;
  const rest = {
    ...draft,
    values: without(draft.values, [key ?? '']),
    problems: draft.problems.filter((one) => one.key !== key),
  };
  const left = key === undefined ? drafts.toSpliced(step, 1) : drafts.with(step, rest);
  return amend(
    left.map((one) => amended(one, NO_CHANGES)),
    reader,
  );
}

/** By its name, by its place, or by words that only one choice has: "the one in sales". */
function pickIn(text: string, { picks, expects }: Table): Pick | undefined {
  const core = cues.coreOf(text) || text.replace(/[.!]$/, '');
  const only = (some: readonly Pick[]): Pick | undefined => (some.length === 1 ? some[0] : undefined);
  const isNumber = /^#?\d+$/.test(core);
  const byValue = only(
    picks.filter(({ name, alias }) => [name, alias?.split(' ')[0]].some((one) => isSame(core, one))),
  );
  const place =
    cues.positionIn(core, picks.length) ?? cues.positionIn(text.replace(/[.!]$/, ''), picks.length);
  const byPlace = isNumber && picks.some(({ name }) => /^\d/.test(name)) ? undefined : picks[place ?? -1];
  if (byPlace ?? byValue) return byPlace ?? byValue;
  const words = cues.contentWordsOf(core);
  if (expects === 'value' || words.length === 0 || /\bnot\b|n['’]t\b|\bother\b/i.test(text)) return undefined;
  return only(
    picks.filter(({ name, alias = '' }) =>
      words.every((word) => cues.contentWordsOf(`${name} ${alias}`).includes(word)),
    ),
  );
}

/** Another action reads the words afresh, so it has no value but what they give to it. */
async function choose(table: Table, pick: Pick, earlier: readonly Earlier[], reader: Reader): Promise<Move> {
  const { drafts, step } = table;
  const draft = drafts[step] as Draft;
  if ('key' in pick) {
    const open = { ...draft, values: without(draft.values, pick.key === table.key ? [pick.key] : []) };
    const changes = { ...NO_CHANGES, values: { [pick.key]: pick.value }, isPlain: pick.key === table.key };
    return amend(drafts.with(step, amended(open, changes)), reader);
  }
  const { words } = draft;
  const signature = signatureOf(pick, reader);
  const heard =
    signature && words && pick.action !== draft.action ? await reader.read(words, signature) : undefined;
  const read = heard?.signature
    ? {
        values: heard.draft.values,
        problems: heard.draft.problems,
        unhonoured: heard.unhonoured.map(({ text }) => text),
      }
    : unread(words);
  const chosen =
    pick.action === draft.action ? amended(draft, NO_CHANGES) : { ...read, words, action: pick.action };
  return amend(drafts.with(step, withReferences(chosen, earlier, reader)), reader);
}

/** A form is shown as a call before it runs, like anything else that changes the table. */
function fillIn(
  table: Table | undefined,
  { fields = {}, action, step = table?.step ?? 0 }: Message,
  reader: Reader,
): Promise<Move> {
  const old = table?.drafts[step];
  const signature = signatureOf({ action: action ?? old?.action }, reader);
  if (!signature)
    throw new DispatcherError('INVALID_INPUT', 'The fields are for no call. Name an offered action.');
  const draft = {
    ...unread(old?.words ?? ''),
    action: signature.name,
    ...parseValues(signature, fields, reader.context),
  };
  return table && old && action === undefined
    ? amend(table.drafts.with(step, draft), reader)
    : present([draft], reader);
}
