/** A message that asks for something new. */
import { problemWith } from '../actions/values';
import type { Assessment, Heard } from '../dispatch/pipeline';
import { MULTIPLE_REQUESTS } from '../dispatch/refusals';
import type { Refusal } from '../dispatch/results';
import { matchesOf, overlaps } from '../text/span';
import { quotedSpans } from '../text/quotes';
import { amended, isEmpty, NO_CHANGES, plainChanges, spansOf } from './changes';
import * as cues from './cues';
import { draftOf, isRequest, unread } from './drafts';
import { orderIn } from './order';
import { stepsIn } from './plans';
import { present, refuse, shown } from './questions';
import { readChanges } from './read-changes';
import { asEarlier, forEachMeant, withReferences } from './references';
import { type Draft, type Earlier, type Move, type Reader, signatureOf } from './state';
import { hasActionVerb, isCommand } from './verbs';

const NOTHING_ASKED: Refusal = {
  code: 'NOT_A_REQUEST',
  reason: 'Nothing is waiting for an answer. Say what should be done.',
};
const SLIP =
  /(?:\s*[,.;…—–(]+|\s-+)\s*(?:(?:oh|er|um|no|wait)[ ,]+)*(?:sorry|oops|no|wait|actually|correction|(?:or )?rather(?! than)|i meant?|make (?:it|that))\b[ ,.:!—–-]*(?=\S)/gi;

/** With nothing on the table. A request that is clear gets just what `dispatch` gives. */
export async function begin(message: string, earlier: readonly Earlier[], reader: Reader): Promise<Move> {
  if (cues.isPlainYes(message) || cues.isPlainNo(message)) return refuse(NOTHING_ASKED);
  if (cues.asksForHelp(message) && !hasActionVerb(message, reader)) {
    const all = reader.actions.map(({ name }) => name);
    return present([unread('', all)], reader);
  }
  const text = cues.afterDropping(message) || message;
  const repeated = await repeat(text, earlier[0], reader);
  if (repeated) return present(repeated, reader);

  const assessment = await reader.assess(text);
  const drafts = assessment.reading ? await draftsIn(text, assessment.reading, earlier, reader) : [];
  if (drafts.length === 0) return { kind: 'settle', assessment };
  const apart = namesApart(drafts, assessment);
  if (apart) return present(apart, reader);
  const isClear = drafts.length === 1 && drafts[0]?.certainty && assessment.decision !== 'REJECT';
  return isClear && !reader.mustAsk
    ? { kind: 'settle', assessment, table: shown(drafts, [assessment], reader) }
    : present(drafts, reader);
}

/** No record is called "Bob and Alice", so they are two. */
function namesApart([draft, other]: readonly Draft[], { refusal }: Assessment): Draft[] | undefined {
  const key = refusal?.code === 'UNKNOWN_VALUE' ? refusal.problems?.[0]?.key : undefined;
  const words = key === undefined || other ? undefined : draft?.values[key];
  const names = typeof words === 'string' && / and /i.test(words) ? words.split(/,? and |, /i) : [];
  return draft && key && names.length > 1
    ? names.map((name) => amended(draft, { ...NO_CHANGES, values: { [key]: name } }))
    : undefined;
}

/** "Same for Maria", or just "and Maria": the last call again, with what the message changes. */
export async function repeat(
  text: string,
  call: Omit<Earlier, 'result'> | undefined,
  reader: Reader,
): Promise<Draft[] | undefined> {
  const signature = call && signatureOf(call, reader);
  if (!signature) return undefined;
  const rest = cues.afterRepeating(text);
  const isElliptic = cues.adds(text) || /^(?:now|(?:what|how) about)\b/i.test(text);
  if (rest === undefined && (!isElliptic || hasActionVerb(cues.coreOf(text), reader))) return undefined;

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

/** The calls that a sentence asks for. None, where its refusal is one that no answer would mend. */
export async function draftsIn(
  text: string,
  heard: Heard,
  earlier: readonly Earlier[],
  reader: Reader,
): Promise<Draft[]> {
  const mended = await withoutSlip(text, heard, reader);
  if (mended) return [withReferences(mended, earlier, reader)];
  const mendedPlan = await planWithoutSlip(text, heard, earlier, reader);
  if (mendedPlan) return mendedPlan;
  const steps =
    (await orderedSteps(text, heard, earlier, reader)) ?? (await stepsIn(text, heard, earlier, reader));
  if (steps) return steps;
  if (!heard.veto) return forEachMeant(draftOf(text, heard, reader), earlier, reader);

  // The "also" of "also reset his password" joins it to an earlier turn, and makes it no second request.
  const rest = cues.withoutAdding(text);
  const again = cues.adds(text) && rest !== text && rest !== '' ? await reader.read(rest) : heard;
  if (again.veto) return [];
  return [{ ...withReferences(draftOf(rest, again, reader), earlier, reader), certainty: undefined }];
}

async function orderedSteps(
  text: string,
  heard: Heard,
  earlier: readonly Earlier[],
  reader: Reader,
): Promise<Draft[] | undefined> {
  const order = orderIn(text);
  const isInAValue = (half: string): boolean => spansOf(heard).some((span) => span.text.includes(half));
  if (!order || order.halves.some(isInAValue)) return undefined;
  const stepsOf = async (words: string, known: readonly Earlier[]): Promise<Draft[]> => {
    const half = await reader.read(words);
    return isRequest(half) ? draftsIn(words, half, known, reader) : [];
  };
  const first = await stepsOf(order.halves[0], earlier);
  const second = await stepsOf(order.halves[1], [...asEarlier(first), ...earlier]);
  if (first.length === 0 || second.length === 0) return undefined;
  return order.isReversed ? [...second, ...first] : [...first, ...second];
}

/** "refund 45 on ORD-918, sorry, 54" is a request and its correction. "close 41, no, escalate it" is the second request. */
async function withoutSlip(text: string, heard: Heard, reader: Reader): Promise<Draft | undefined> {
  const [head, tail] = aroundSlip(text, heard) ?? [];
  if (!head || !tail) return undefined;
  const first = await reader.read(head);
  const draft = draftOf(head, first, reader);
  if (!first.signature || first.veto || !draft.action || cues.adds(tail)) return undefined;

  if (hasActionVerb(tail, reader)) {
    const second = await reader.read(tail);
    return second.veto
      ? undefined
      : {
          ...withReferences(draftOf(tail, second, reader), asEarlier([draft]), reader),
          certainty: undefined,
        };
  }
  const target = { signature: first.signature, values: draft.values };
  const plain = plainChanges(tail, target, reader);
  const problems = (plain.tie ?? []).map(({ parameter }) =>
    problemWith(parameter.key, 'may have been corrected'),
  );
  if (plain.tie) return amended(draft, { ...plain, problems });
  const mayBeValues = isEmpty(plain) && (!heard.veto || heard.veto === MULTIPLE_REQUESTS);
  const changes = mayBeValues ? await readChanges(tail, target, reader) : plain;
  return isEmpty(changes) ? undefined : amended(draft, { ...changes, isPlain: false });
}

/** "Cancel 41 and 42, sorry, 43" corrects the last step. What is not understood as a correction is asked about. */
async function planWithoutSlip(
  text: string,
  heard: Heard,
  earlier: readonly Earlier[],
  reader: Reader,
): Promise<Draft[] | undefined> {
  const [head, tail] = aroundSlip(text, heard) ?? [];
  if (!head || !tail || cues.adds(tail) || isCommand(tail, reader)) return undefined;
  const steps = (await stepsIn(head, await reader.read(head), earlier, reader)) ?? [];
  const last = steps.at(-1);
  const signature = last && signatureOf(last, reader);
  if (!signature || steps.length < 2) return undefined;
  const changes = plainChanges(tail, { signature, values: last.values }, reader);
  const isRead = !isEmpty(changes) && !changes.tie;
  return steps.with(
    -1,
    amended(last, isRead ? { ...changes, isPlain: false } : { ...NO_CHANGES, unhonoured: [tail] }),
  );
}

/** The words before "sorry" or the like, and those after. */
function aroundSlip(text: string, heard: Heard): [head: string, tail: string] | undefined {
  const kept = [...quotedSpans(text), ...(heard.veto ? [] : spansOf(heard))];
  const [slip] = matchesOf(SLIP, text).filter((words) => !kept.some((span) => overlaps(span, words)));
  return slip && [text.slice(0, slip.start), text.slice(slip.end)];
}
