/** One turn: what a message means, given what is on the table. */
import type { Signature } from '../actions/signature';
import type { Message } from '../dispatch/replies';
import { DispatcherError } from '../errors';
import { amended, NO_CHANGES } from './changes';
import { choose, fillIn, pickIn, skip } from './choices';
import {
  afterDropping,
  contentWordsOf,
  isFirm,
  isPlainNo,
  isPlainYes,
  isSkip,
  stalls,
  withdrawnIn,
} from './cues';
import { followUp } from './follow-ups';
import { meaningOfAll, present, shown } from './questions';
import { asEarlier } from './references';
import { begin } from './requests';
import { ASK_AGAIN, type Move, parameterAsked, type Reader, type State, type Table } from './state';

const CANCEL: Move = { kind: 'cancel' };

export async function nextMove({ table, earlier }: State, message: Message, reader: Reader): Promise<Move> {
  if (message.fields) return fillIn(table, message, reader);
  if (message.choice !== undefined) {
    const pick = table?.picks[message.choice];
    if (table && pick) return choose(table, pick, earlier, reader);
    throw new DispatcherError('INVALID_INPUT', 'The last question has no such choice.');
  }
  const text = message.text?.trim() ?? '';
  if (!table) return begin(text, earlier, reader);

  if (isPlainYes(text) && table.expects === 'yes-no')
    return table.isHeld ? { kind: 'confirm' } : accept(table, reader);

  const asked = parameterAsked(table, reader);
  const canSkip = table.expects !== 'yes-no' && (asked?.optional === true || table.drafts.length > 1);
  if (isSkip(text) && canSkip) return skip(table, asked?.optional ? asked.key : undefined, reader);

  const isFalse = asked?.type === 'boolean' && /^(?:no|n|nope|nah)\b/i.test(text);
  if (isPlainNo(text) && !isFalse) return CANCEL;

  if (withdraws(text, table, reader)) return CANCEL;
  if (stalls(text)) return ASK_AGAIN;

  const pick = pickIn(text, table);
  if (pick) return choose(table, { ...pick, isHedged: !isFirm(text) }, earlier, reader);

  const instead = afterDropping(text);
  if (instead === undefined) return followUp({ text, table, earlier, reader });
  if (instead === '') return CANCEL;
  // Nothing of a dropped request carries over, unless the person points at it: "never mind, just unlock him".
  const meant = /\b(?:it|him|his|her|them|their)\b/i.test(instead) ? asEarlier(table.drafts) : [];
  return { ...(await begin(instead, meant, reader)), drops: true };
}

/** "Cancel the refund" takes it back, unless an action could be meant by those very words. */
function withdraws(text: string, { drafts }: Table, reader: Reader): boolean {
  const named = withdrawnIn(text);
  const isOwn = (word: string): boolean =>
    drafts.every(({ action = '' }) => contentWordsOf(action).includes(word));
  const [verb = ''] = /cancel|withdraw|forget|scrap|drop|abort/i.exec(text) ?? [];
  const isAction = ({ name }: Signature): boolean =>
    [verb.toLowerCase(), ...(named ?? [])].every((word) => contentWordsOf(name).includes(word));
  return !!named?.every(isOwn) && !reader.actions.some(isAction);
}

/** A yes to a call that is not held. It is a call by name, and is shown again if it has come to mean something else. */
async function accept({ drafts, meaning }: Table, reader: Reader): Promise<Move> {
  const agreed = drafts.map((draft) => amended(draft, NO_CHANGES));
  const [draft, other] = agreed;
  const assessment = draft && !other ? await reader.check(draft, true) : undefined;
  if (!assessment?.call || assessment.refusal || meaningOfAll([assessment]) !== meaning)
    return present(agreed, reader);
  return { kind: 'settle', assessment, table: shown(agreed, [assessment], reader) };
}
