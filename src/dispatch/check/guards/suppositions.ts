/** What has happened, would happen or would have is no request: "had it failed, we would have closed ticket 7". */
import { matchesOf, type Span } from '../../../text/span';
import { type Finding, isLookup, purposeOf, type StatedCall } from './stated-call';

const UNREAL = /\b(?:(?:would|could|might)(?:n't| not| never)? have|(?:would|could|might)'ve)\b/gi;
/** A lookup may well answer this. */
const WHAT_IF = /\b(?:how (?:much|long|many)|what) (?:\w+ ){0,2}would\b/gi;
/** These ask for an opinion. */
const WHETHER =
  /\b(?:do you (?:think|reckon) (?:we|i)|should (?:we|i)|is it (?:worth|wise)|(?:can|could) (?:we|i) get away)\b/gi;
const FUTURE =
  /\b(?:(?<!\b(?:i|we|you) |^)will(?! you)|(?:is|are) going to|(?:promise|plan|intend)(?:s|n?e?d)? to)\b|(?<=\b(?:he|she|they))'ll\b/gi;
const RECORDS = /^(?:record|log)\b/;
const ASKS_TO_RECORD = /\b(?:record|log|note|add|enter|put)\b/i;

/** In "refund 7, it would have been late anyway" it is only a reason, since the values stand in another clause. */
export function suppositions(call: StatedCall): Finding[] {
  const patterns = isLookup(call.signature) ? [UNREAL] : [UNREAL, WHAT_IF, WHETHER];
  return patterns
    .flatMap((pattern) => matchesOf(pattern, call.frame))
    .filter((span) => isAboutTheCall(call, span))
    .map((span) => ({ kind: 'doubt', span, problem: 'may only be supposed' }));
}

/** "She will pay £70" is no payment to record, unless that is asked for. */
export function promises(call: StatedCall): Finding[] {
  const { signature, frame } = call;
  const isUsual = signature.examples.some((example) => matchesOf(FUTURE, example).length > 0);
  const isOnlyTold = RECORDS.test(purposeOf(signature)) && !ASKS_TO_RECORD.test(frame);
  return (isOnlyTold && !isUsual ? matchesOf(FUTURE, frame) : [])
    .filter((span) => isAboutTheCall(call, span))
    .map((span) => ({ kind: 'doubt', span, problem: 'may tell of something that has not happened yet' }));
}

function isAboutTheCall(call: StatedCall, span: Span): boolean {
  const places = call.values.flatMap((value) => value.places);
  const [start, end] = [
    span.start - call.clauseBefore(span).length,
    span.end + call.clauseAfter(span).length,
  ];
  return places.length > 0 && places.every((place) => start <= place.start && place.start < end);
}

/** "Credited £20 on INV-7" tells of it, unless the action's examples speak so too. */
export function reports({ signature, frame }: StatedCall): Finding[] {
  const pasts = purposeOf(signature)
    .split(' ')
    .filter((word, index, all) => (index === 0 || index === all.length - 1) && /^[a-z]{3,}$/.test(word))
    .map((verb) => `${verb.replace(/e?s$|e$/, '')}.?ed`);
  const told = new RegExp(
    String.raw`(?<=^(?:(?:i|we)(?:'ve| have)? )?(?:already |just )?)(?:${pasts.join('|')})\b`,
    'gi',
  );
  const isUsual =
    pasts.length === 0 ||
    isLookup(signature) ||
    signature.examples.some((example) => matchesOf(told, example).length > 0);
  // "Cancelled by mistake, so cancel the other" goes on to ask.
  const spans = isUsual || /[,;:.] \S/.test(frame) ? [] : matchesOf(told, frame);
  return spans.map((span) => ({ kind: 'doubt', span, problem: 'may only tell what was done' }));
}
