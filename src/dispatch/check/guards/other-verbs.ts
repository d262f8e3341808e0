/** The action does not do what the verb asks: listing wires approves none, and pausing puts nothing back on. */
import { matchesOf } from '../../../text/span';
import { type Finding, isLookup, purposeOf, type StatedCall } from './stated-call';

/** Only verbs that never ask to see something. */
const CHANGES =
  /(?<=^(?:(?:please|pls|can you|could you),? )*)(?:approve|reject|accept|decline|submit|delete|remove|purge|clear|cancel|void|close|pay|refund|release|archive|rename|disable|enable|restart|reset)(?= (?:the|all|every|any|our|my|these|those)\b)/gi;
const RESUMES = /(?<=\b(?:put|turn|switch|bring|get) [^.,;]*)\bback (?:online|up|on(?! hold| pause))\b/gi;
const STOPS = /\b(?:pause|stop|disable|suspend|deactivate|mute|block|freeze|waive|remove|cancel)s?\b/;

export function otherVerbs(call: StatedCall): Finding[] {
  const { signature, frame } = call;
  const changes = isLookup(signature) ? matchesOf(CHANGES, frame) : [];
  const resumes = STOPS.test(purposeOf(signature)) ? matchesOf(RESUMES, frame) : [];
  return [...changes, ...resumes]
    .filter(
      ({ text }) => !signature.examples.some((example) => example.toLowerCase().includes(text.toLowerCase())),
    )
    .filter(({ text }) => !purposeOf(signature).split(' ').includes(text.toLowerCase()))
    .map((span) => ({ kind: 'doubt', span, problem: 'may ask for something that the action does not do' }));
}
