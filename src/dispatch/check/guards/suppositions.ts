/** What would have happened is no request: "had it failed, we would have closed ticket 7". */
import { matchesOf } from '../../../text/span';
import type { Finding, StatedCall } from './stated-call';

const UNREAL = /\b(?:(?:would|could|might)(?:n't| not| never)? have|(?:would|could|might)'ve)\b/gi;

/** In "refund 7, it would have been late anyway" it is only a reason, since the values stand in another clause. */
export function suppositions(call: StatedCall): Finding[] {
  const places = call.values.flatMap((value) => value.places);
  return matchesOf(UNREAL, call.frame).flatMap((span) => {
    const [start, end] = [
      span.start - call.clauseBefore(span).length,
      span.end + call.clauseAfter(span).length,
    ];
    const isAboutTheCall =
      places.length > 0 && places.every((place) => start <= place.start && place.start < end);
    return isAboutTheCall ? { kind: 'doubt', span, problem: 'may only say what would have happened' } : [];
  });
}
