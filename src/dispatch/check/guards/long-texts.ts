/** A postal address, or text over several lines, is not cut short. */
import { wordsOf } from '../../../actions/meaning';
import { addressPartOf, findAddresses } from '../../../text/addresses';
import { matchesOf, overlaps, spanOf } from '../../../text/span';
import { doubt, type Finding, type StatedCall } from './stated-call';

const SIGN_OFF = /^(?:(?:many )?thanks?(?: you)?|thx|cheers|please|regards)\W*$/i;

export function cutTexts(call: StatedCall): Finding[] {
  return [...cutAddresses(call), ...cutLines(call)];
}

function cutAddresses(call: StatedCall): Finding[] {
  const parts = call.placed('text').filter(({ parameter }) => addressPartOf(parameter));
  const places = call.values.flatMap((value) => value.places);
  return (parts.length > 0 ? findAddresses(call.input) : []).flatMap(({ whole, parts: named }) => {
    const value = parts.find(({ span }) => overlaps(span, whole));
    // What follows a postcode may be a country, which an action for one country has no use for.
    const isSplit = parts.some(({ parameter }) => addressPartOf(parameter) === 'postcode');
    const hasCountry = /^(?:UK|USA?)$/.test(named?.country?.text ?? '');
    const { end } = (isSplit && hasCountry ? named?.postcode : undefined) ?? whole;
    const [lost] = matchesOf(/[\p{L}\d]+/gu, call.input.slice(0, end)).filter(
      (word) => word.start >= whole.start && !places.some((place) => overlaps(place, word)),
    );
    return value && lost ? doubt(value, lost, 'may have been read without a part of the address') : [];
  });
}

/** The line after the text is nothing else's. */
function cutLines(call: StatedCall): Finding[] {
  const places = call.values.flatMap((value) => value.places);
  return call.placed('text').flatMap((value) => {
    const { span, parameter } = value;
    const [, gap = '', line] = /^([^\n"”]*\n\s*)(\S.*)/.exec(call.input.slice(span.end)) ?? [];
    if (!parameter.multiline || line === undefined || SIGN_OFF.test(line)) return [];
    const next = spanOf(call.input, span.end + gap.length, span.end + gap.length + line.length);
    const isTaken =
      places.some((place) => place.start >= span.end && place.start < next.end) ||
      call.signature.parameters.some(({ key }) => wordsOf(line).startsWith(`${wordsOf(key)}:`));
    return isTaken ? [] : doubt(value, next, 'may go on in the next line');
  });
}
