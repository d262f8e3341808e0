/** Answers that point at what was offered: a choice, "skip", or a form. */
import { parseValues } from '../actions/values';
import type { Message } from '../dispatch/replies';
import { DispatcherError } from '../errors';
import { amended, NO_CHANGES } from './changes';
import { contentWordsOf, coreOf, positionIn } from './cues';
import { unread } from './drafts';
import { amend, present } from './questions';
import { withReferences } from './references';
import {
  type Draft,
  draftAsked,
  type Earlier,
  isSame,
  type Move,
  type Pick,
  type Reader,
  signatureOf,
  type Table,
  without,
} from './state';

/** By its place, by its name, or by words that only one choice has: "the one in sales". */
export function pickIn(text: string, { picks, expects }: Table): Pick | undefined {
  if (expects === 'value' && /^no (?!the\b)/i.test(text)) return undefined;
  const bare = text.replace(/[.!]$/, '');
  const core = coreOf(text) || bare;
  const only = (test: (pick: Pick) => boolean): Pick | undefined => {
    const [pick, other] = picks.filter(test);
    return other ? undefined : pick;
  };
  // Among choices that are numbers, "2" is one of them and no place.
  const isValue = /^#?\d+$/.test(core) && picks.some(({ name }) => /^\d/.test(name));
  const place = isValue ? undefined : (positionIn(core, picks.length) ?? positionIn(bare, picks.length));
  const named =
    picks[place ?? -1] ?? only(({ name, alias }) => isSame(core, name) || isSame(core, alias?.split(' ')[0]));
  if (named) return named;

  const words = contentWordsOf(core);
  if (expects === 'value' || words.length === 0 || /\bnot\b|n['’]t\b|\bother\b/i.test(text)) return undefined;
  return only(({ name, alias = '' }) =>
    words.every((word) => contentWordsOf(`${name} ${alias}`).includes(word)),
  );
}

export async function choose(
  table: Table,
  pick: Pick & { readonly isHedged?: boolean },
  earlier: readonly Earlier[],
  reader: Reader,
): Promise<Move> {
  const draft = draftAsked(table);
  const chosen =
    'key' in pick
      ? withValue(draft, pick, pick.key === table.key)
      : withReferences(await asAction(draft, pick.action, reader), earlier, reader);
  return amend(table.drafts.with(table.step, pick.isHedged ? amended(chosen, NO_CHANGES) : chosen), reader);
}

function withValue(draft: Draft, { key, value }: { key: string; value: unknown }, wasAsked: boolean): Draft {
  const open = wasAsked ? { ...draft, values: without(draft.values, [key]) } : draft;
  return amended(open, { ...NO_CHANGES, values: { [key]: value }, isPlain: wasAsked });
}

/** Another action reads the words afresh, so it has no value but what they give to it. */
async function asAction(draft: Draft, action: string, reader: Reader): Promise<Draft> {
  if (action === draft.action) return amended(draft, NO_CHANGES);
  const { words } = draft;
  const signature = signatureOf({ action }, reader);
  const heard = signature && words ? await reader.read(words, signature) : undefined;
  if (!heard?.signature) return { ...unread(words), action };
  const { values, problems } = heard.draft;
  return { words, action, values, problems, unhonoured: heard.unhonoured.map(({ text }) => text) };
}

/** Leaves out the optional argument `key`, or else the step that was asked about. */
export function skip(table: Table, key: string | undefined, reader: Reader): Promise<Move> {
  const { drafts, step } = table;
  const draft = draftAsked(table);
  const left =
    key === undefined
      ? drafts.toSpliced(step, 1)
      : drafts.with(step, {
          ...draft,
          values: without(draft.values, [key]),
          problems: draft.problems.filter((problem) => problem.key !== key),
        });
  return amend(
    left.map((one) => amended(one, NO_CHANGES)),
    reader,
  );
}

/** A form is shown as a call before it runs, like anything else that changes the table. */
export function fillIn(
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
