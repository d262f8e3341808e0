/** From a reading to a call in the making. */
import type { Signature } from '../actions/signature';
import type { Heard } from '../dispatch/pipeline';
import { purposeOf } from '../dispatch/check/guards/stated-call';
import { speltConstants } from '../engines/spelt-constants';
import { spansOf } from './changes';
import { type Draft, has, type Reader } from './state';

/** A runner-up below this is not worth offering. */
const PLAUSIBLE = 0.02;
const DELETES = /\b(?:delete|destroy|erase|purge|wipe|drop)/;

export function isDestructive(signature: Signature): boolean {
  return signature.effect === 'destructive' || DELETES.test(purposeOf(signature));
}

export function unread(words: string, rivals?: readonly string[]): Draft {
  return { words, values: {}, problems: [], unhonoured: [], rivals };
}

export function draftOf(words: string, heard: Heard, reader: Reader): Draft {
  const { signature, draft, judgements } = heard;
  if (!signature) return unread(words);
  const rivals = heard.ranking.flatMap(({ action, probability }) =>
    action !== signature.name && probability >= PLAUSIBLE ? action : [],
  );
  // Doubt about a required value that is not there is settled by asking for it.
  const asked = signature.parameters.filter(({ key, optional }) => !optional && !has(draft.values, key));
  const confidence = Math.min(
    ...judgements.map(({ kind, name, probability }) =>
      kind === 'argument' && asked.some(({ key }) => key === name) ? 1 : probability,
    ),
  );
  const isSure = confidence >= reader.minimumFor(signature.name) && heard.unhonoured.length === 0;
  const likelier = isDestructive(signature)
    ? likelierThanDeleting(words, heard, signature, reader)
    : undefined;
  if (likelier && (!isSure || likelier.length > 0))
    return unread(words, [...new Set([...likelier, ...rivals, signature.name])]);
  return {
    words,
    action: signature.name,
    values: draft.values,
    problems: draft.problems,
    unhonoured: heard.unhonoured.map(({ text }) => text),
    ...(isSure ? { certainty: { ...heard.certainty, confidence } } : { isDoubtful: true, rivals }),
  };
}

/**
 * People agree to what is put first, so a deletion is not, where the sentence points elsewhere: the "admin" of
 * "remove John as admin" is a value of other actions. Gives those, or undefined where nothing speaks against it.
 */
function likelierThanDeleting(
  words: string,
  heard: Heard,
  own: Signature,
  reader: Reader,
): string[] | undefined {
  const frame = spansOf(heard).reduce(
    (text, { start, end }) => text.slice(0, start) + ' '.repeat(end - start) + text.slice(end),
    words,
  );
  const declared = [own.name, own.description, ...own.examples].join(' ');
  const isNamed = ({ parameters }: Signature): boolean =>
    parameters.some(({ constants }) => {
      const spelt = speltConstants(constants, frame);
      return speltConstants(spelt, declared).length < spelt.length;
    });
  const others = isNamed(own) ? [] : reader.actions.filter(isNamed).map(({ name }) => name);
  const isGuess = (heard.ranking[0]?.probability ?? 0) < reader.minimumFor(own.name);
  const isPartial = heard.unhonoured.length > 0 && heard.draft.problems.length === 0;
  return others.length > 0 || isGuess || isPartial ? others : undefined;
}
