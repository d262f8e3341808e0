/** Where no value says what a call applies to, other words may narrow it: `the old logs` are not `the logs`. */
import { wordsOf } from '../../../actions/meaning';
import { matchesOf, type Span } from '../../../text/span';
import { type Finding, isLookup, type StatedCall } from './stated-call';

const DETERMINER = 'the|all|any|every|our|my|your|those|these';
/** These leave the object whole. */
const IDLE = new RegExp(
  `^(?:${DETERMINER}|an?|this|that|some|me|us|of|to|up|out|off|on|down|whole|entire|full|complete|current|existing|new|own|usual|damn|bloody)$`,
  'i',
);
const ONLY = /\b(?:only|just) for \p{L}+|\bfor \p{L}+ only\b/giu;
const OTHER_PERIOD = /\b(?:last|previous|next) (?:night|week|month|quarter|year)\b|\byesterday\b/gi;

export function qualifiers(call: StatedCall): Finding[] {
  if (call.values.length > 0) return [];
  const narrowing = isLookup(call.signature) ? otherPeriods(call) : modifiers(call);
  return [...narrowing, ...matchesOf(ONLY, call.frame)]
    .filter(({ text }) => !call.declares(text.replace(/ .*/, '')))
    .map((span) => ({ kind: 'doubt', span, problem: 'may not be for what the action covers' }));
}

/** The words that stand right before a word of the action's name. */
function modifiers({ signature, frame }: StatedCall): Span[] {
  const named = (wordsOf(signature.name).match(/\p{L}{3,}/gu) ?? [])
    .map((word) => word.replace(/s$/, ''))
    .join('|');
  const beforeObject = new RegExp(
    String.raw`(?<=\b(?:${DETERMINER}|${named}) )\p{L}[\p{L}-]*(?= (?:${named})(?:e?s)?\b)`,
    'giu',
  );
  return named === '' ? [] : matchesOf(beforeObject, frame).filter(({ text }) => !IDLE.test(text));
}

/** In a later clause, or before an `and`, a period is a remark's. */
function otherPeriods(call: StatedCall): Span[] {
  return matchesOf(OTHER_PERIOD, call.frame).filter(
    (span) => call.clauseBefore(span) === call.before(span) && !call.after(span).startsWith(' and '),
  );
}
