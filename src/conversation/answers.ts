/** Follow-ups that are nothing but values, which code reads without an engine. */
import { isIdentifier } from '../actions/meaning';
import type { Parameter, Signature } from '../actions/signature';
import { takesSeveral, typeOf } from '../actions/types';
import { completed } from '../text/date-parts';
import { looksLikeId, shapeOf } from '../text/words';
import { amended, type Changes, isEmpty, NO_CHANGES, plainChanges } from './changes';
import * as cues from './cues';
import { amend } from './questions';
import {
  ASK_AGAIN,
  type Draft,
  draftAsked,
  type Earlier,
  isSame,
  type Move,
  parameterAsked,
  type Reader,
  signatureOf,
  type Table,
  textOf,
} from './state';
import { isFreeText, isProse, valueIn } from './values';
import { hasActionVerb } from './verbs';

export interface FollowUp {
  readonly text: string;
  readonly table: Table;
  readonly earlier: readonly Earlier[];
  readonly reader: Reader;
}

const LEAVES_OUT = /^(?:not|skip|drop|remove|leave out|except|without) (?<words>.+)$/i;
const LIST_EDIT = /^(?:add|include|remove|drop|skip) \S+$/i;
/** Several capitalised words, of which the first is no mere courtesy. */
const PROPER_NAME = /^(?!(?:ok|okay|yes|please|sorry|hi|it'?s|use|try)\b)\S+(?: \S+)+$/i;

export async function plainAnswer(turn: FollowUp, signature: Signature): Promise<Move | undefined> {
  return (
    (await withoutAStep(turn)) ??
    (await wholeName(turn)) ??
    (await restOfADate(turn, signature)) ??
    (await severalIds(turn, signature)) ??
    plainValue(turn)
  );
}

/** "15 euros", or "no, make it Tuesday". In a complete plan it must fit one step alone. */
async function plainValue({ text, table, reader }: FollowUp): Promise<Move | undefined> {
  const core = cues.coreOf(text);
  const editsAList = LIST_EDIT.test(core) && Object.values(draftAsked(table).values).some(Array.isArray);
  if (core.includes(' ') && hasActionVerb(core, reader) && !editsAList) return undefined;
  const [fit, other] = table.drafts.flatMap((draft, step) => {
    const signature = signatureOf(draft, reader);
    if (!signature || (step !== table.step && !isComplete(table))) return [];
    const changes = plainChanges(
      text,
      { signature, values: draft.values, key: table.key, words: draft.words },
      reader,
    );
    return isEmpty(changes) ? [] : { step, changes };
  });
  return other ? ASK_AGAIN : fit && change(table, fit.step, fit.changes, reader);
}

/** "Not 5002" takes its step out of a plan. */
async function withoutAStep({ text, table, reader }: FollowUp): Promise<Move | undefined> {
  const words = LEAVES_OUT.exec(cues.coreOf(text))?.groups?.words;
  if (!words || table.drafts.length < 2) return undefined;
  const kept = table.drafts.filter(
    (draft) =>
      !signatureOf(draft, reader)?.parameters.some((one) =>
        isSame(valueIn(words, one, undefined, reader.context), draft.values[one.key]),
      ),
  );
  return kept.length === table.drafts.length - 1
    ? amend(
        kept.map((draft) => amended(draft, NO_CHANGES)),
        reader,
      )
    : undefined;
}

/** The "First" of "First Group" is no word of the conversation's. */
async function wholeName({ text, table, reader }: FollowUp): Promise<Move | undefined> {
  const asked = parameterAsked(table, reader);
  const isName = PROPER_NAME.test(text) && text.split(' ').every((word) => /^\p{Lu}[\p{L}'’-]*$/u.test(word));
  if (!asked || !isFreeText(asked) || takesSeveral(asked) || !isName || cues.coreOf(text) === text)
    return undefined;
  return change(table, table.step, { ...NO_CHANGES, values: { [asked.key]: text } }, reader);
}

/** After "Friday at 4" was refused, "4pm" is not today's. */
async function restOfADate(
  { text, table, reader }: FollowUp,
  signature: Signature,
): Promise<Move | undefined> {
  const [draft, asked] = [draftAsked(table), parameterAsked(table, reader)];
  if (!asked || typeOf(asked).readsLike !== 'date' || asked.many) return undefined;
  const [open, other] = typeOf(asked).find?.(draft.words, reader.context) ?? [];
  const isOpen =
    open && !other && !signature.parameters.some((one) => one !== asked && typeOf(one).readsLike === 'date');
  const whole = isOpen && completed(open.text, cues.coreOf(text));
  const changes = whole && plainChanges(whole, { signature, values: draft.values, key: asked.key }, reader);
  return changes && !isEmpty(changes)
    ? change(table, table.step, { ...changes, isPlain: false }, reader)
    : undefined;
}

/** "41 and 42", for an argument that names one ticket, is a step for each. */
async function severalIds(
  { text, table, reader }: FollowUp,
  { parameters }: Signature,
): Promise<Move | undefined> {
  const draft = draftAsked(table);
  const items = cues.coreOf(text).split(/,? and |, /i);
  const takesThem = (one: Parameter): boolean => {
    const shape = shapeOf(one.key === table.key ? (items[0] ?? '') : textOf(draft.values[one.key]));
    const isMeant =
      one.key === table.key
        ? isIdentifier(one) || (isFreeText(one) && !isProse(one))
        : table.drafts.length === 1 && isComplete(table);
    return (
      isMeant && !takesSeveral(one) && items.every((item) => looksLikeId(item) && shapeOf(item) === shape)
    );
  };
  const [parameter, rival] = items.length > 1 ? parameters.filter(takesThem) : [];
  if (!parameter || rival) return undefined;
  const values = items.map((item) => valueIn(item, parameter, undefined, reader.context));
  if (values.includes(undefined)) return undefined;
  const steps = values.map((value) => amended(draft, { ...NO_CHANGES, values: { [parameter.key]: value } }));
  return amend(table.drafts.toSpliced(table.step, 1, ...steps), reader);
}

export function change(table: Table, step: number, changes: Changes, reader: Reader): Promise<Move> {
  const { drafts } = table;
  if (changes.tie) return amend(drafts, reader, { step, fits: changes.tie });
  const isPlain = changes.isPlain && !isComplete(table);
  return amend(drafts.with(step, amended(drafts[step] as Draft, { ...changes, isPlain })), reader);
}

export function isComplete({ expects }: Table): boolean {
  return expects === 'yes-no';
}

export function wantsProse({ table, reader }: FollowUp): boolean {
  const asked = parameterAsked(table, reader);
  return asked !== undefined && isProse(asked);
}
