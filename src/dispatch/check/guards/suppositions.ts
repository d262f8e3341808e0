/** What would happen, or would have, is no request: "had it failed, we would have closed ticket 7". */
import { matchesOf } from '../../../text/span';
import { type Finding, isLookup, type StatedCall } from './stated-call';

const UNREAL = /\b(?:(?:would|could|might)(?:n't| not| never)? have|(?:would|could|might)'ve)\b/gi;
/** A lookup may well answer this. */
const WHAT_IF = /\b(?:how (?:much|long|many)|what) (?:\w+ ){0,2}would\b/gi;

/** In "refund 7, it would have been late anyway" it is only a reason, since the values stand in another clause. */
export function suppositions(call: StatedCall): Finding[] {
  const places = call.values.flatMap((value) => value.places);
  const patterns = isLookup(call.signature) ? [UNREAL] : [UNREAL, WHAT_IF];
  return patterns
    .flatMap((pattern) => matchesOf(pattern, call.frame))
    .flatMap((span) => {
      const [start, end] = [
        span.start - call.clauseBefore(span).length,
        span.end + call.clauseAfter(span).length,
      ];
      const isAboutTheCall =
        places.length > 0 && places.every((place) => start <= place.start && place.start < end);
      return isAboutTheCall ? { kind: 'doubt', span, problem: 'may only be supposed' } : [];
    });
}
