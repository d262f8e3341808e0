/** A message that asks for something new. */
import type { Heard } from '../dispatch/pipeline';
import { matchesOf, overlaps } from '../text/span';
import { quotedSpans } from '../text/quotes';
import { amended, isEmpty, plainChanges, readChanges, spansOf } from './changes';
import { draftOf } from './drafts';
import { stepsIn } from './plans';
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
  return heard.veto ? [] : [withReferences(draftOf(text, heard, reader), earlier, reader)];
}

/** "refund 45 on ORD-918, sorry, 54" is a request and its correction. */
async function withoutSlip(text: string, heard: Heard, reader: Reader): Promise<Draft | undefined> {
  const kept = [...quotedSpans(text), ...(heard.veto ? [] : spansOf(heard))];
  const [slip] = matchesOf(SLIP, text).filter((words) => !kept.some((span) => overlaps(span, words)));
  if (!slip || slip.start === 0) return undefined;
  const [head, tail] = [text.slice(0, slip.start), text.slice(slip.end)];
  const first = await reader.read(head);
  const draft = draftOf(head, first, reader);
  if (!first.signature || first.veto || !draft.action) return undefined;

  const target = { signature: first.signature, values: draft.values };
  const plain = plainChanges(tail, target, reader);
  if (plain.tie) {
    const problems = plain.tie.map(({ parameter: { key } }) => ({
      key,
      message: `Parameter '${key}' may have been corrected.`,
    }));
    return amended(draft, { ...plain, problems });
  }
  const isSameRequest = heard.signature?.name === draft.action && !heard.veto;
  const changes = isEmpty(plain) && isSameRequest ? await readChanges(tail, target, reader) : plain;
  return isEmpty(changes) ? undefined : amended(draft, { ...changes, isPlain: false });
}
