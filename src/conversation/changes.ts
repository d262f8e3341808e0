/** What a message says about a call that is already known: an answer, a correction, or both. */
import type { Parameter, Problem } from '../actions/signature';
import { typeOf } from '../actions/types';
import { parseValue, problemWith } from '../actions/values';
import type { Heard } from '../dispatch/pipeline';
import { findDates } from '../text/dates';
import type { Span } from '../text/span';
import { coreOf, isFirm } from './cues';
import { candidatesFor, guarded } from './mentions';
import { isLength, isUsualLead } from './prepositions';
import { type Draft, has, type Reader, type Values, without } from './state';
import { type Fit, fitsOf, isFreeText, isName, isProse, type Target, valueIn } from './values';

export interface Changes {
  readonly values: Values;
  readonly problems: readonly Problem[];
  readonly unhonoured: readonly string[];
  /** The message was values and nothing else, so nothing of it can have been dropped. */
  readonly isPlain?: boolean;
  /** The message is one value, which these arguments could equally take. */
  readonly tie?: readonly Fit[];
}

export const NO_CHANGES: Changes = { values: {}, problems: [], unhonoured: [] };

export function isEmpty({ values, problems, tie }: Changes): boolean {
  return Object.keys(values).length === 0 && problems.length === 0 && !tie;
}

/** Only a plain answer to a question leaves a call free to run unasked. */
export function amended(draft: Draft, changes: Changes): Draft {
  const keys = [...Object.keys(changes.values), ...changes.problems.map(({ key }) => key)];
  const isAnswer = changes.isPlain && keys.every((key) => !has(draft.values, key));
  return {
    words: draft.words,
    action: draft.action,
    values: { ...without(draft.values, keys), ...changes.values },
    problems: [...draft.problems.filter(({ key }) => !keys.includes(key)), ...changes.problems],
    unhonoured: [...draft.unhonoured, ...changes.unhonoured],
    certainty: isAnswer ? draft.certainty : undefined,
  };
}

/** A message of one value, or of several with commas between them. No engine is asked. */
export function plainChanges(message: string, target: Target, reader: Reader): Changes {
  const { context } = reader;
  const whole = fitsOf(message, target, context);
  if (whole.length > 1) return { ...NO_CHANGES, tie: whole };
  const parts = coreOf(message).split(/,? and |, /i);
  const fits = whole.length > 0 ? [whole] : parts.map((part) => fitsOf(part, target, context));
  const values = Object.fromEntries(fits.flat().map(({ parameter, value }) => [parameter.key, value]));
  if (fits.some(({ length }) => length !== 1) || Object.keys(values).length < fits.length)
    return unreadable(coreOf(message), target, reader);
  const unusual = fits.flat().flatMap(({ parameter }, index) => {
    const words = whole.length > 0 ? coreOf(message) : (parts[index] ?? '');
    return isUsualLead(words, parameter, target.signature) ? [] : { words, parameter };
  });
  const isPlain =
    isFirm(message) && unusual.length === 0 && !fits.flat().some(({ parameter }) => isFreeText(parameter));
  const unhonoured = unusual.filter(({ parameter }) => isLength(parameter)).map(({ words }) => words);
  return guarded({ ...NO_CHANGES, values, isPlain, unhonoured }, message, target, context);
}

/** "20 pesos" or "9pm" is an answer and no request, even where it will not do. */
function unreadable(words: string, { signature, key }: Target, reader: Reader): Changes {
  const asked = signature.parameters.find((one) => one.key === key);
  if (!asked || !typeOf(asked).find) return NO_CHANGES;
  const mentions = [...candidatesFor(asked, words, reader.context), ...findDates(words, reader.context)];
  return mentions.some(({ text }) => text === words || `to ${text}` === words)
    ? lastResort(words, asked, reader)
    : NO_CHANGES;
}

/** The words are taken as they stand: as the text that was asked for, or to say what is wrong with them. */
export function lastResort(words: string, asked: Parameter, { context }: Reader): Changes {
  const isSentence = isFreeText(asked) && !isProse(asked) && words.split(' ').length > 3 && !isName(words);
  if (isSentence) return NO_CHANGES;
  const value = valueIn(words, asked, undefined, context);
  if (value !== undefined) return { ...NO_CHANGES, values: { [asked.key]: value } };
  const parsed = parseValue(asked, words, context);
  const checked = parsed.ok ? typeOf(asked).check(parsed.value, asked, context) : parsed;
  return checked.ok
    ? { ...NO_CHANGES, values: { [asked.key]: checked.value } }
    : { ...NO_CHANGES, problems: [problemWith(asked.key, checked.problem)] };
}

export function spansOf({ judgements }: Pick<Heard, 'judgements'>, keys?: readonly string[]): Span[] {
  return judgements.flatMap(({ kind, name, span }) =>
    kind === 'argument' && span && (keys?.includes(name) ?? true) ? span : [],
  );
}
