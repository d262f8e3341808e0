/** A message that asks for something new. */
import { problemWith } from '../actions/values';
import type { Heard } from '../dispatch/pipeline';
import { MULTIPLE_REQUESTS } from '../dispatch/refusals';
import { matchesOf, overlaps } from '../text/span';
import { quotedSpans } from '../text/quotes';
import { amended, isEmpty, plainChanges, readChanges, spansOf } from './changes';
import { adds, withoutCourtesies } from './cues';
import { draftOf } from './drafts';
import { isVerb, stepsIn } from './plans';
import { withReferences } from './references';
import type { Draft, Earlier, Reader } from './state';

const SLIP =
  /(?:\s*[,.;…—–(]+|\s-+)\s*(?:(?:oh|er|um|no|wait)[ ,]+)*(?:sorry|oops|no|wait|actually|correction|(?:or )?rather(?! than)|i meant?|make (?:it|that))\b[ ,.:!—–-]*(?=\S)/gi;

/** The calls that a sentence asks for. None, where its refusal is one that no answer would mend. */
export async function draftsIn(
  text: string,
  heard: Heard,
  earlier: readonly Earlier[],
  reader: Reader,
): Promise<Draft[]> {
  const mended = await withoutSlip(text, heard, reader);
  if (mended) return [withReferences(mended, earlier, reader)];
  const steps = await stepsIn(text, heard, earlier, reader);
  if (steps) return steps;
  if (!heard.veto) return [withReferences(draftOf(text, heard, reader), earlier, reader)];

  // The "also" of "also reset his password" joins it to an earlier turn, and makes it no second request.
  const rest = withoutCourtesies(text);
  const again = adds(text) && rest !== text && rest !== '' ? await reader.read(rest) : heard;
  if (again.veto) return [];
  return [{ ...withReferences(draftOf(rest, again, reader), earlier, reader), certainty: undefined }];
}

/** "refund 45 on ORD-918, sorry, 54" is a request and its correction. "close 41, no, escalate it" is the second request. */
async function withoutSlip(text: string, heard: Heard, reader: Reader): Promise<Draft | undefined> {
  const kept = [...quotedSpans(text), ...(heard.veto ? [] : spansOf(heard))];
  const [slip] = matchesOf(SLIP, text).filter((words) => !kept.some((span) => overlaps(span, words)));
  if (!slip || slip.start === 0) return undefined;
  const [head, tail] = [text.slice(0, slip.start), text.slice(slip.end)];
  const first = await reader.read(head);
  const draft = draftOf(head, first, reader);
  if (!first.signature || first.veto || !draft.action || adds(tail)) return undefined;

  if (isVerb(tail, reader)) {
    const second = await reader.read(tail);
    const before = { action: draft.action, values: draft.values, result: {} };
    return second.veto
      ? undefined
      : { ...withReferences(draftOf(tail, second, reader), [before], reader), certainty: undefined };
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
