/** Values that are said in a row: none drops out, and none changes places. */
import { takesSeveral, typeOf } from '../../../actions/types';
import { speltConstants } from '../../../engines/spelt-constants';
import { quantityAt } from '../../../text/quantities';
import { overlaps, spanOf } from '../../../text/span';
import { doubt, type Finding, meaningOf, placesOf, type StatedCall } from './stated-call';

const JOINT = /^ ?(?:[,/&+]|(?:, )?(?:and|plus) ) ?$/i;
/** In `close 41, 3 people agree` the second number begins a remark. */
const ENDS_A_LIST = /^(?: *$| (?:and|to|for|on|in|at|as|with|from|please|too|respectively)\b)/;
const TIMES = /^ ?(?:[x×]|by) ?$/i;
const SIDE = /\b(?:width|height|length|depth|rows|columns)\b/;

export function series(call: StatedCall): Finding[] {
  return [...lostMembers(call), ...lostValues(call), ...swappedSides(call)];
}

/** `Oregon/Sydney/Dublin` is not `Dublin`. */
function lostMembers(call: StatedCall): Finding[] {
  const { input, signature, values } = call;
  const taken = values.flatMap(({ places }) => places);
  return signature.parameters.filter(takesSeveral).flatMap((parameter) => {
    const members = call.placed('constant').filter((value) => value.parameter === parameter);
    const others = (members.length > 0 ? speltConstants(parameter.constants, input.replaceAll('/', ' ')) : [])
      .flatMap((constant) => placesOf(constant, input))
      .filter((place) => !taken.some((other) => overlaps(other, place)));
    return others.flatMap((place) => {
      const neighbour = members.find(({ span }) =>
        JOINT.test(input.slice(Math.min(span.end, place.end), Math.max(span.start, place.start))),
      );
      // In `not admin, editor`, the first is ruled out and the comma ends its clause.
      const isRuledOut = /\b(?:not|no|of|than|from|without|except) (?:an? |the )?$/.test(call.before(place));
      return neighbour && !isRuledOut
        ? doubt(neighbour, place, 'leaves out one of the values that the input lists')
        : [];
    });
  });
}

/** `41 and 42` is not `41`, nor `7am and 8am` the first of them. */
function lostValues(call: StatedCall): Finding[] {
  const { input, conventions, values } = call;
  const taken = values.flatMap(({ places }) => places);
  return call.placed('number', 'date', 'period').flatMap((value) => {
    const { parameter, span, kind } = value;
    const next = (parameter.many ? [] : (typeOf(parameter).find?.(input, conventions) ?? []))
      .map((mention) => (kind === 'number' ? quantityAt(input, mention, conventions) : mention))
      .find(({ start }) => start >= span.end && JOINT.test(input.slice(span.end, start)));
    const isLost =
      next && !taken.some((place) => overlaps(place, next)) && ENDS_A_LIST.test(call.clauseAfter(next));
    return isLost ? doubt(value, next, 'takes one value, and the input lists several') : [];
  });
}

/** The sides of `99 x 210` go to their arguments in declared order. */
function swappedSides(call: StatedCall): Finding[] {
  const sides = call.placed('number').filter(({ parameter }) => SIDE.test(meaningOf(parameter)));
  return sides.flatMap((side, index) => {
    const next = sides[index + 1]?.span;
    const isSwapped =
      next && next.end <= side.span.start && TIMES.test(call.input.slice(next.end, side.span.start));
    return isSwapped
      ? doubt(
          side,
          spanOf(call.input, next.start, side.span.end),
          'may have changed places with another side',
        )
      : [];
  });
}
