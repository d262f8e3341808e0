/** From a reading to a call in the making. */
import type { Signature } from '../actions/signature';
import { takesSeveral } from '../actions/types';
import type { Heard } from '../dispatch/pipeline';
import { purposeOf } from '../dispatch/check/guards/stated-call';
import { MULTIPLE_REQUESTS } from '../dispatch/refusals';
import { speltConstants } from '../engines/spelt-constants';
import { amended, NO_CHANGES, spansOf } from './changes';
import { contentWordsOf } from './cues';
import { type Draft, differences, has, type Reader, signatureOf } from './state';
import { vocabularyOf } from './verbs';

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

/** One call for drafts that differ only in a list, with the items of them all. */
export function asOneList([first, ...others]: readonly Draft[], reader: Reader): Draft | undefined {
  if (!first || others.some(({ action }) => action !== first.action)) return undefined;
  const [key = '', other] = new Set(others.flatMap(({ values }) => differences(values, first.values)));
  const list = signatureOf(first, reader)?.parameters.find((one) => one.key === key && takesSeveral(one));
  const isWhole = others.every(({ values, problems }) => has(values, key) && problems.length === 0);
  if (!list || other || !isWhole) return undefined;
  const items = [first, ...others].flatMap(({ values }) => values[key]);
  const values = Object.fromEntries(
    others.flatMap((one) => Object.entries(one.values).filter(([name]) => has(one.values, name))),
  );
  const unhonoured = others.flatMap((one) => one.unhonoured);
  return amended(first, { ...NO_CHANGES, values: { ...values, [key]: [...new Set(items)] }, unhonoured });
}

/** It asks for at least one action. */
export function isRequest(heard: Heard): heard is Heard & { readonly signature: Signature } {
  return heard.signature !== undefined && (!heard.veto || heard.veto === MULTIPLE_REQUESTS);
}

/** The engine is unsure, and the words have nothing in common with the action's own. */
export function isGuess(words: string, heard: Heard & { signature: Signature }, reader: Reader): boolean {
  const { signature, judgements } = heard;
  const minimum = reader.minimumFor(signature.name);
  const own = new Set([
    ...vocabularyOf(signature),
    ...signature.examples.flatMap((example) => contentWordsOf(example.replace(/ [\p{Lu}\d]\S*/gu, ''))),
  ]);
  const values = spansOf(heard).flatMap(({ text }) => contentWordsOf(text));
  return (
    judgements.some(({ kind, probability }) => kind !== 'argument' && probability < minimum) &&
    !contentWordsOf(words).some((word) => own.has(word) && !values.includes(word))
  );
}
