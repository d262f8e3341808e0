/** Where a message names a value, and whether the words around it mean something else. */
import { meaningOf } from '../actions/meaning';
import type { Parameter } from '../actions/signature';
import { takesConstants, takesSeveral, typeOf } from '../actions/types';
import type { ValueContext } from '../config/settings';
import { detachedWords, guardArguments } from '../dispatch/check/guards';
import { placesOf } from '../dispatch/check/guards/stated-call';
import type { ArgumentReading } from '../engines/engine';
import { speltConstants } from '../engines/spelt-constants';
import { findDates } from '../text/dates';
import { matchesOf, type Span } from '../text/span';
import { words } from '../text/words';
import type { Changes } from './changes';
import { withoutOpeners } from './cues';
import { keepsAnEnd } from './dates';
import { has, isSame, type Values, without } from './state';
import { isFreeText, type Target, valueIn } from './values';

/** Capitalised words, other than at the start of a sentence, unless they are all of it. */
const PROPER_NAME =
  /(?<=: )\p{Lu}\S*(?: \p{Lu}\S*)+$|(?<=(?:\p{Ll}|,) )(?!I\b)\p{Lu}[\p{L}\p{N}'’-]*(?: \p{Lu}[\p{L}\p{N}'’-]*)*/gu;

export function candidatesFor(parameter: Parameter, text: string, context: ValueContext): Span[] {
  if (takesConstants(parameter))
    return speltConstants(parameter.constants, text).flatMap((constant) => placesOf(constant, text));
  if (isFreeText(parameter))
    return /\b(?:date|day|time)\b/.test(meaningOf(parameter))
      ? findDates(text, context)
      : matchesOf(PROPER_NAME, text);
  const type = typeOf(parameter);
  return (
    type.find?.(text, context).map((span) => type.widen?.(span, text, parameter, context) ?? span) ??
    words(text)
  );
}

/** Values that code read in a message pass the same guards as an engine's: "by 10" is no rate, and "no spa" no spa. */
export function guarded(changes: Changes, message: string, target: Target, context: ValueContext): Changes {
  // The "no" of "no Tuesday" rules it out in an answer, and introduces it in a correction.
  const isCorrection = Object.keys(changes.values).every((key) => has(target.values, key));
  const input = isCorrection ? withoutOpeners(message) : message;
  const { problems, doubts, unhonoured } = guardArguments(...asRead(changes.values, input, target, context));
  // "In April" and then "the 18th" is not the coming 18th.
  const saidBefore =
    target.words && !isCorrection
      ? detachedWords(...asRead(changes.values, `${target.words}, ${input}`, target, context))
      : [];
  const doubted = [...(doubts.length > 0 ? unhonoured : []), ...saidBefore];
  return {
    ...changes,
    values: without(
      changes.values,
      problems.map(({ key }) => key),
    ),
    problems: [...changes.problems, ...problems],
    unhonoured: [...changes.unhonoured, ...doubted.map(({ text }) => text)],
  };
}

/** As if an engine had read these values, for an action that has no others. */
function asRead(
  values: Values,
  input: string,
  { signature, values: old }: Target,
  context: ValueContext,
): Parameters<typeof guardArguments> {
  const readings = new Map<string, ArgumentReading>();
  for (const parameter of signature.parameters.filter(({ key }) => has(values, key))) {
    const { key } = parameter;
    const reading = readingOf(parameter, values[key], input, old[key], context);
    // Of two equal values, each finds the other's words.
    const isTaken =
      reading?.kind === 'span' && [...readings.values()].some((other) => isSame(other, reading));
    if (reading && !isTaken) readings.set(key, reading);
  }
  const parameters = signature.parameters.filter(({ key }) => readings.has(key));
  return [
    { ...signature, parameters },
    Object.fromEntries(readings),
    { input, conventions: context, setThreshold: 0.5 },
  ];
}

/** Undefined where no words of the message are that value by themselves, as after "the same time, but Friday". */
function readingOf(
  parameter: Parameter,
  value: unknown,
  input: string,
  old: unknown,
  context: ValueContext,
): ArgumentReading | undefined {
  if (takesConstants(parameter)) {
    const members = [value].flat().map((name) => ({ name: String(name), probability: 1 }));
    const added = members.filter(({ name }) => ![old].flat().includes(name));
    return takesSeveral(parameter)
      ? { kind: 'members', members: added }
      : members[0] && { kind: 'constant', ...members[0] };
  }
  if (!typeOf(parameter).find || parameter.many || keepsAnEnd(parameter, input, old)) return undefined;
  const span = candidatesFor(parameter, input, context).findLast(({ text }) =>
    isSame(valueIn(text, parameter, old, context), value),
  );
  return span && { kind: 'span', span, probability: 1 };
}
