/** Where no value says what a call applies to, a word before its object narrows it: `the old logs` are not `the logs`. */
import { wordsOf } from '../../../actions/meaning';
import { matchesOf } from '../../../text/span';
import { type Finding, isLookup, type StatedCall } from './stated-call';

const DETERMINER = 'the|all|any|every|our|my|your|those|these';
/** These leave the object whole. */
const IDLE = new RegExp(
  `^(?:${DETERMINER}|an?|this|that|some|me|us|of|to|up|out|off|on|down|whole|entire|full|complete|current|existing|new|own|usual|damn|bloody)$`,
  'i',
);

export function qualifiers(call: StatedCall): Finding[] {
  if (call.values.length > 0 || isLookup(call.signature)) return [];
  const named = (wordsOf(call.signature.name).match(/\p{L}{3,}/gu) ?? [])
    .map((word) => word.replace(/s$/, ''))
    .join('|');
  if (named === '') return [];
  const beforeObject = new RegExp(
    String.raw`(?<=\b(?:${DETERMINER}|${named}) )\p{L}[\p{L}-]*(?= (?:${named})(?:e?s)?\b)`,
    'giu',
  );
  return matchesOf(beforeObject, call.frame)
    .filter(({ text }) => !IDLE.test(text) && !call.declares(text))
    .map((span) => ({ kind: 'doubt', span, problem: 'may be for less than the action covers' }));
}
