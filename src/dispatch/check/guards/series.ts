/** Values that are said in a row: none drops out, and none changes places. */
import { isIdentifier, meaningOf } from '../../../actions/meaning';
import { takesSeveral, typeOf } from '../../../actions/types';
import { speltConstants } from '../../../engines/spelt-constants';
import { quantityAt } from '../../../text/quantities';
import { overlaps, type Span, spanOf } from '../../../text/span';
import { looksLikeId, shapeOf, words } from '../../../text/words';
import { doubt, type Finding, isLookup, type PlacedValue, placesOf, type StatedCall } from './stated-call';

const JOINT = /^ ?(?:[,/&+]|(?:, )?(?:and|plus) ) ?$/i;
/** In `close 41, 3 people agree` the second number begins a remark. */
const ENDS_A_LIST = /^(?: *$| (?:and|to|for|on|in|at|as|with|from|please|too|respectively)\b)/;
const AND_OTHERS =
  /^,? (?:and|plus|&) (?:the rest|(?:all )?the others?|(?:every|any)(?:one|body|thing) else|all other|so on)\b/;
const SEVERAL = 'takes one value, and the input lists several';
const TIMES = /^ ?(?:[x×]|by) ?$/i;
const SIDE = /\b(?:width|height|length|depth|rows|columns)\b/;

export function series(call: StatedCall): Finding[] {
  return [...lostMembers(call), ...lostValues(call), ...swappedSides(call), ...undirected(call)];
}

/** `between payroll and reserve` does not say which way. */
function undirected(call: StatedCall): Finding[] {
  return call.placed('constant', 'text').flatMap((value) => {
    const [lead] = /\bbetween (?:the )?$/.exec(call.before(value.span)) ?? [];
    const isSource = /^(?:from|source|src)\b/.test(meaningOf(value.parameter));
    return lead && isSource && !isLookup(call.signature)
      ? doubt(
          value,
          call.around(value.span, lead),
          'is where it comes from, and the input gives no direction',
        )
      : [];
  });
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

/** `41 and 42` is neither of them, nor is `van 12 and van 14`, `SH-1 and SH-2` or `7am and 8am`. */
function lostValues(call: StatedCall): Finding[] {
  const { input, values } = call;
  const taken = values.flatMap(({ places }) => places);
  return call.placed('number', 'date', 'period', 'text').flatMap((value) => {
    const { span } = value;
    if (value.kind === 'text' && namesSeveral(call, value)) return doubt(value, span, SEVERAL);
    const [more] = value.parameter.many ? [] : (AND_OTHERS.exec(call.after(span)) ?? []);
    if (more) return doubt(value, call.around(span, '', more), SEVERAL);
    const label = /\b(?!and )\p{L}+ $/u.exec(input.slice(0, span.start))?.[0] ?? '';
    const gapOf = (first: Span, second: Span): string =>
      input.slice(first.end, second.start).replace(label, '');
    const lost = lookalikesOf(call, value)
      .filter((other) => !taken.some((place) => overlaps(place, other)))
      .find((other) =>
        other.start > span.start
          ? JOINT.test(gapOf(span, other)) && ENDS_A_LIST.test(call.clauseAfter(other))
          : /^,? (?:and|&) $/i.test(gapOf(other, span)),
      );
    return lost ? doubt(value, lost, SEVERAL) : [];
  });
}

/** `SH-101/102` or `3101-3125`, unless the declaration writes its values so. */
function namesSeveral({ signature }: StatedCall, { parameter, span }: PlacedValue): boolean {
  const [first = '', ...others] = span.text.split('/');
  const isList = /^\p{L}+-\d+$/u.test(first) && others.some((other) => isLike(other, first));
  const [, from = '', to = ''] = /^(?:\p{L}+-?)?(\d{2,})[-–](\d+)$/u.exec(span.text) ?? [];
  const isRange = isIdentifier(parameter) && from.length === to.length && from[0] === to[0] && from < to;
  const isUsual = [parameter.description, ...signature.examples].some((text) => /\d[-/]\d/.test(text));
  return (isList && (!isUsual || others.some(looksLikeId))) || (isRange && !isUsual);
}

function lookalikesOf({ input, conventions }: StatedCall, { parameter, kind, span }: PlacedValue): Span[] {
  if (parameter.many) return [];
  if (kind === 'text')
    return looksLikeId(span.text) ? words(input).filter(({ text }) => isLike(text, span.text)) : [];
  const mentions = typeOf(parameter).find?.(input, conventions) ?? [];
  return kind === 'number' ? mentions.map((mention) => quantityAt(input, mention, conventions)) : mentions;
}

/** `INV-2042`, or just `2042`, for `INV-2041`. */
function isLike(word: string, id: string): boolean {
  return (
    shapeOf(word) === shapeOf(id) || (/^\d{3,}$/.test(word) && /\d+$/.exec(id)?.[0].length === word.length)
  );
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
