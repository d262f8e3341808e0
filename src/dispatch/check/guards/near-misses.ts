/** A name that is nearly a constant's is the name of something else: `billing-worker` is not `billing-api`. */
import { distance } from 'fastest-levenshtein';

import { wordsOf } from '../../../actions/meaning';
import type { Constant, Parameter } from '../../../actions/signature';
import { takesSeveral } from '../../../actions/types';
import { matchesOf, overlaps, type Span } from '../../../text/span';
import { shapeOf } from '../../../text/words';
import { contradiction, doubt, type Finding, placesOf, type StatedCall, type Value } from './stated-call';

const WORD = /[\p{L}\d]+(?:[-_][\p{L}\d]+)*/gu;
/** These make an adjective of a constant, as in `admin-level`, and leave it what it is. */
const ENDING =
  /^(?:level|based|only|style|type|wide|sized?|class|tier|grade|side|facing|specific|related|bound)$/;
const SMALL =
  /^(?:the|an?|my|our|this|that|to|for|from|in|into|on|at|of|with|by|as|and|or|is|has|up|down|off|out|back|again|now|today|please|pls|thanks|asap)$/;
/** Among more constants than this, one that is a letter or two away is as likely unknown as mistyped. */
const MANY_CONSTANTS = 40;
const NEAR_MISS = 'was read from a name that is only like one of its values';

export function nearMisses(call: StatedCall): Finding[] {
  const constants = call.values.filter(({ kind }) => kind === 'constant');
  const misread = constants.flatMap((value) => misreading(call, value) ?? []);
  const flags = call.values.flatMap((value) => (value.kind === 'flag' && otherFlag(call, value)) || []);
  return [
    ...misread,
    ...flags,
    ...call.signature.parameters.flatMap((parameter) => unread(call, parameter) ?? []),
  ];
}

function misreading(call: StatedCall, value: Value): Finding | undefined {
  const constant = value.parameter.constants.find(({ name }) => name === value.name);
  if (!constant) return undefined;
  const words = matchesOf(WORD, call.input);
  const spelt = placesOf(constant, call.input);
  if (spelt.length > 0) {
    const hosts = spelt.map((place) => words.find((word) => isInside(call, place, word)));
    return hosts[0] && hosts.every(Boolean)
      ? contradiction(value, hosts[0], 'was read from a part of a longer name')
      : undefined;
  }

  const others = call.values.filter((other) => other !== value).flatMap(({ places }) => places);
  const free = words.filter((word) => !others.some((place) => overlaps(place, word)));
  const renumbered = withOtherDigits(constant, call.input).find(
    (span) => !others.some((place) => overlaps(place, span)),
  );
  const alike = renumbered ?? free.find((word) => isVariant(word.text, constant));
  if (alike) return (isCode(constant.name) ? contradiction : doubt)(value, alike, NEAR_MISS);
  const isLarge = value.parameter.constants.length > MANY_CONSTANTS;
  const near =
    namesake(call, constant, free) ?? (isLarge ? free.find((word) => isSlip(word, constant)) : undefined);
  return near && doubt(value, near, NEAR_MISS.replace('was', 'may have been'));
}

/** `high-priority` is HIGH where the action speaks of priority, and `en-fr` two values. `extra-large` is not LARGE. */
function isInside(call: StatedCall, place: Span, word: Span): boolean {
  if (!overlaps(place, word)) return false;
  const places = call.values.flatMap((value) => value.places);
  return matchesOf(/[\p{L}\d]+/gu, word.text).some(({ text, start, end }) => {
    const part = { start: word.start + start, end: word.start + end };
    const isExplained =
      ENDING.test(text.toLowerCase()) || text === 'to' || (!/\d/.test(text) && call.declares(text));
    return !isExplained && !places.some((other) => overlaps(other, part));
  });
}

/** `BAG-4003`, `bag 4003` or `bag4003`, for `BAG-4002`. */
function withOtherDigits({ name }: Constant, input: string): Span[] {
  const parts = partsOf(name);
  if (!/\d/.test(name) || !/\p{L}/u.test(name)) return [];
  const pattern = parts.map((part) => (/\d/.test(part) ? String.raw`\d+` : part)).join(String.raw`[\s_.-]?`);
  return matchesOf(new RegExp(String.raw`(?<![\p{L}\d])${pattern}(?![\p{L}\d])`, 'giu'), input).filter(
    ({ text }) => partsOf(text).join() !== parts.join(),
  );
}

/** A compound that has some of a constant's parts, and not just those. */
function isVariant(word: string, { name, synonyms }: Constant): boolean {
  const stated = partsOf(word);
  if (stated.length < 2 || !/[-_\d]/.test(word)) return false;
  const spellings = [name, ...synonyms].map(partsOf).filter(({ length }) => length > 1);
  const isSame = (parts: string[]): boolean => parts.toSorted().join() === stated.toSorted().join();
  return !spellings.some(isSame) && spellings.some((parts) => stated.some((part) => parts.includes(part)));
}

/** `billing worker` for `billing-api`, or `Sam Jones` for `Sam Smith`: another word stands where a part should. */
function namesake(call: StatedCall, { name }: Constant, words: readonly Span[]): Span | undefined {
  if (!isCode(name) && !/^\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)+$/u.test(name)) return undefined;
  const parts = partsOf(name);
  for (const [index, word] of words.entries()) {
    const at = parts.indexOf(word.text.toLowerCase());
    const beside = at < 0 ? [] : [at > 0 && words[index - 1], at < parts.length - 1 && words[index + 1]];
    const other = beside.find((near) => {
      if (
        !near ||
        !/^ +$/.test(call.input.slice(Math.min(near.end, word.end), Math.max(near.start, word.start)))
      )
        return false;
      const text = near.text.toLowerCase();
      return (
        near.start > 0 &&
        !SMALL.test(text) &&
        !parts.some((part) => part.startsWith(text)) &&
        !call.declares(text)
      );
    });
    if (other)
      return other.start < word.start ? call.around(word, other.text) : call.around(word, '', other.text);
  }
  return undefined;
}

/** `VAT registered` is not `vatExempt`. */
function otherFlag(call: StatedCall, value: Value): Finding | undefined {
  const [first = '', second, more] = wordsOf(value.parameter.key).split(' ');
  if (
    !second ||
    more ||
    !/^[a-z]{3,}$/.test(first) ||
    /^(?:has|with|use|send|allow|enable|include|needs?|show|can|per)$/.test(first)
  )
    return undefined;
  if (second === 'only' || call.input.toLowerCase().includes(second.slice(0, 4))) return undefined;
  const [words] = matchesOf(new RegExp(String.raw`\b${first} [a-z]+`, 'gi'), call.frame);
  const other = words?.text.slice(first.length + 1).toLowerCase() ?? '';
  return words && !SMALL.test(other) && !call.declares(other)
    ? doubt(value, words, 'may have been read from words that are only like its name')
    : undefined;
}

function isSlip({ text }: Span, { name }: Constant): boolean {
  const [stated, own] = [partsOf(text).join(''), partsOf(name).join('')];
  return stated.length > 3 && stated !== own && distance(stated, own) <= 2;
}

/** A word that is made like the argument's constants and that nothing took: an item that is lost, or a filter. */
function unread(call: StatedCall, parameter: Parameter): Finding | undefined {
  const isStated = call.values.some((value) => value.parameter === parameter);
  if (parameter.constants.length === 0 || (isStated ? !takesSeveral(parameter) : !parameter.optional))
    return undefined;
  const places = call.values.flatMap((value) => value.places);
  const span = matchesOf(WORD, call.frame).find(
    (word) =>
      isCode(word.text) &&
      !places.some((place) => overlaps(place, word)) &&
      isMadeLike(word.text, parameter.constants) &&
      !/\b(?:not|except|but|without|instead of) (?:_+(?:,| and| or) )*$/.test(call.clauseBefore(word)),
  );
  if (!span) return undefined;
  const { key } = parameter;
  return isStated
    ? { kind: 'contradiction', key, span, problem: 'was read without one of the items that the input lists' }
    : { kind: 'doubt', key, span, problem: 'is left out, although the input seems to name one' };
}

function isMadeLike(word: string, constants: readonly Constant[]): boolean {
  const [shape, parts] = [shapeOf(word), word.toLowerCase().split('-')];
  return constants.some(({ name }) =>
    /\d/.test(word)
      ? shapeOf(name) === shape
      : name.includes('-') &&
        name
          .toLowerCase()
          .split('-')
          .some((part) => parts.includes(part) && !SMALL.test(part)),
  );
}

/** `billing-api` or `BAG4002`, which is an identifier and has no paraphrase, unlike `IN_PROGRESS`. */
function isCode(name: string): boolean {
  return /\p{L}/u.test(name) && /^[^\s]*[-\d][^\s]*$/.test(name);
}

function partsOf(name: string): string[] {
  return wordsOf(name).match(/\p{L}+|\d+/gu) ?? [];
}
