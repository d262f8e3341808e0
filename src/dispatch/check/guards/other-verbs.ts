/** The action does not do what the verb asks: listing wires approves none, and checking out is not checking in. */
import { matchesOf, type Span } from '../../../text/span';
import { type Finding, isLookup, purposeOf, type StatedCall } from './stated-call';

/** Only verbs that never ask to see something. */
const CHANGES =
  /(?<=^(?:(?:please|pls|can you|could you),? )*)(?:approve|reject|accept|decline|submit|delete|remove|purge|clear|cancel|void|close|pay|refund|release|archive|rename|disable|enable|restart|reset)(?= (?:the|all|every|any|our|my|these|those)\b)/gi;
const RESUMES = /(?<=\b(?:put|turn|switch|bring|get) [^.,;]*)\bback (?:online|up|on(?! hold| pause))\b/gi;
const STOPS = /\b(?:pause|stop|disable|suspend|deactivate|mute|block|freeze|waive|remove|cancel)s?\b/;
const TURNS_OFF = /^(?:(?:turn|switch) off|hold(?= off| back| the))\b/gi;
const ENDS = /\b(?:off|hold|end|close|shut|kill|lock|silence|toggle)s?\b/;
const OPPOSITES: Partial<Record<string, string>> = {
  in: 'out',
  out: 'in',
  on: 'off',
  off: 'on',
  up: 'down',
  down: 'up',
};

export function otherVerbs(call: StatedCall): Finding[] {
  const { signature, frame } = call;
  const purpose = purposeOf(signature);
  const own = ` ${purpose} ${signature.examples.join(' ').toLowerCase()} `;
  return [
    ...(isLookup(signature) ? matchesOf(CHANGES, frame) : []),
    ...(STOPS.test(purpose) ? matchesOf(RESUMES, frame) : refusalsOfVerb(purpose, frame)),
    ...(call.values.length > 0 || STOPS.test(purpose) || ENDS.test(own) ? [] : matchesOf(TURNS_OFF, frame)),
    ...oppositeParticles(purpose, frame),
  ]
    .filter(({ text }) => !own.includes(` ${text.toLowerCase()} `))
    .map((span) => ({ kind: 'doubt', span, problem: 'may ask for something that the action does not do' }));
}

/** `no more retries`, for an action that retries. */
function refusalsOfVerb(purpose: string, frame: string): Span[] {
  const [stem] = /^[a-z]{3,}?(?=[ey]? )/.exec(purpose) ?? [];
  const refused = new RegExp(String.raw`\bno (?:more|further) (?!than)(?:\w+ )?${stem}\w*`, 'gi');
  return stem === undefined ? [] : matchesOf(refused, frame);
}

function oppositeParticles(purpose: string, frame: string): Span[] {
  const [, verb, particle = ''] = /([a-z]+) (in|out|on|off|up|down)\b/.exec(purpose) ?? [];
  const opposite = OPPOSITES[particle];
  const saysOwn = new RegExp(String.raw`\b${particle}\b`, 'i').test(frame);
  return opposite && !saysOwn
    ? matchesOf(new RegExp(String.raw`\b${verb}[ -]${opposite}\b`, 'gi'), frame)
    : [];
}
