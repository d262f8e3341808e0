/** Where a sentence may be cut, and how a verb that is said once is spelt out for each of its targets. */
import type { Signature } from '../actions/signature';
import { placesOf } from '../dispatch/check/guards/stated-call';
import { classOf } from '../engines/local/language/word-classes';
import { speltConstants } from '../engines/spelt-constants';
import type { Conventions } from '../text/conventions';
import { findDateRanges } from '../text/date-ranges';
import { findDates } from '../text/dates';
import { findNumbers } from '../text/numbers';
import { quantityAt } from '../text/quantities';
import { quotedSpans } from '../text/quotes';
import { matchesOf, overlaps, type Span, spanOf } from '../text/span';
import { looksLikeId } from '../text/words';
import { contentWordsOf, withoutCourtesies } from './cues';
import { vocabularyOf } from './verbs';

const LINK = String.raw`(?:and|then|also|plus|as well as|after that|afterwards|finally|&)`;
const JOINT = new RegExp(
  String.raw`(?:[,;]|(?<!\b(?:mrs?|ms|dr|st|no|\p{L}))[.?!]|\n|(?= ${LINK}[ ,]))\s+(?:${LINK},?\s+)*|\n+`,
  'giu',
);
const BRACKETED = /\([^()]*\)|\[[^[\]]*\]|\{[^{}]*\}/g;
/** Capitalised words in a row are one name, and so is a town with its postcode. */
const WORD = /\p{Lu}[\p{L}-]*(?: \d*\p{Lu}[\p{L}\d-]*)+|(?<!['’])[\p{L}\p{N}](?:[^\s'’,]*[\p{L}\p{N}])?/gu;

/** The words between two joints. */
export interface Part extends Span {
  /** The joint before it is "and" or the like, and no mere comma or full stop. */
  readonly isLinked: boolean;
}

/** No cut falls inside one of the `values`, a quotation, a number or a date. */
export function partsOf(text: string, values: readonly Span[], conventions: Conventions): Part[] {
  if (text.search(JOINT) < 0) return [];
  const kept = [
    ...values,
    ...quotedSpans(text),
    ...matchesOf(BRACKETED, text),
    ...[findNumbers, findDates, findDateRanges].flatMap((find) => find(text, conventions)),
  ];
  const joints = matchesOf(JOINT, text).filter((joint) => !kept.some((span) => overlaps(span, joint)));
  const parts = [undefined, ...joints].map((joint, index) => ({
    ...spanOf(text, joint?.end ?? 0, joints[index]?.start ?? text.length),
    isLinked: /[\p{L}&;\n]/u.test(joint?.text ?? ''),
  }));
  return parts.filter((part) => withoutCourtesies(part.text) !== '');
}

/** One of the sentences that a clause stands for. */
export interface Conjunct {
  readonly sentence: string;
  /** The words that are its own, which no other sentence has. */
  readonly own: string;
}

/**
 * "Assign 41 and 42 to Maria" is "assign 41 to Maria" and "assign 42 to Maria". A part that mirrors some words of
 * the first takes their place, and what follows such a part is said of those before it too.
 */
export function spellOut(
  text: string,
  parts: readonly Part[],
  signature: Signature,
  conventions: Conventions,
): Conjunct[] {
  const unitsIn = (words: string): Unit[] => unitsOf(words, signature, conventions);
  const groups: Span[] = [];
  for (const part of parts) {
    const mirror = groups[0] && mirrorOf(unitsIn(groups[0].text), unitsIn(part.text));
    const begins = !groups[0] || (mirror && (part.isLinked || mirror.isWhole));
    groups.push(begins ? part : spanOf(text, groups.pop()?.start ?? 0, part.end));
  }
  const [first = '', ...others] = groups.map((group) => withoutCourtesies(group.text).replace(/[.!?]+$/, ''));
  const mirrors = others.flatMap((words) => {
    const mirror = mirrorOf(unitsIn(first), unitsIn(words));
    return mirror ? { words, ...mirror } : [];
  });
  const last = mirrors.at(-1);
  if (!last || mirrors.length < others.length) return [];

  const tails = mirrors.map(({ words, length, reachesEnd }) => (reachesEnd ? words.slice(length) : ''));
  const tailFrom = (index: number): string => tails.slice(index).find(Boolean) ?? '';
  const conjuncts = mirrors.map(({ words, start, end, length, isWhole }, index) => {
    const own = tails[index] ? words.slice(0, length) : words;
    return {
      own,
      sentence: joinHead(first.slice(0, start), own) + (isWhole ? first.slice(end) : '') + tailFrom(index),
    };
  });
  return [{ own: first.slice(last.start, last.end), sentence: first + tailFrom(0) }, ...conjuncts];
}

/** Without saying twice what both have, as in "close ticket" and "ticket 42". */
function joinHead(head: string, own: string): string {
  const [opening = ''] = /^(?:\p{L}+ |[#$€£])/u.exec(own) ?? [];
  if (/^(?:the|an?) $/i.test(opening)) return head.replace(/\b(?:the|an?) $/i, '') + own;
  return head.slice(0, head.length - (head.endsWith(opening) ? opening.length : 0)) + own;
}

/** A value, or a small word such as "to". */
interface Unit extends Span {
  /** `text`, `number`, `date`, the key of a constant's argument, or the small word itself. */
  readonly kind: string;
}

/** Articles and the action's own words are left out, since people repeat them or not as they like. */
function unitsOf(words: string, signature: Signature, conventions: Conventions): Unit[] {
  const units: Unit[] = [];
  const add = (kind: string, spans: readonly Span[]): void => {
    for (const span of spans) if (!units.some((unit) => overlaps(unit, span))) units.push({ ...span, kind });
  };
  add(
    'text',
    quotedSpans(words).map(({ start, end }) => spanOf(words, start - 1, end + 1)),
  );
  for (const { key, constants } of signature.parameters)
    add(
      `${key} constant`,
      speltConstants(constants, words).flatMap((constant) => placesOf(constant, words)),
    );
  add('date', findDates(words, conventions));
  add(
    'number',
    findNumbers(words, conventions).map((span) => quantityAt(words, span, conventions)),
  );

  const labels = vocabularyOf(signature);
  for (const word of matchesOf(WORD, words)) {
    const lower = word.text.toLowerCase();
    const [wordClass, content] = [classOf(lower), contentWordsOf(lower)];
    const isLabel = !wordClass && content.length === 1 && labels.has(content.join());
    if (wordClass !== 'article' && !isLabel) add(wordClass ? lower : 'text', [word]);
  }
  return units.toSorted((a, b) => a.start - b.start);
}

interface Mirror {
  /** Where the mirrored words stand in the first part. */
  readonly start: number;
  readonly end: number;
  /** How much of the other part mirrors them. */
  readonly length: number;
  /** All of the other part does. */
  readonly isWhole: boolean;
  /** Nothing follows them in the first part. */
  readonly reachesEnd: boolean;
}

/** The longest run of the first part that the other begins like. Of equals, the nearest. */
function mirrorOf(first: readonly Unit[], other: readonly Unit[]): Mirror | undefined {
  const isCapital = ({ text }: Unit): boolean => /^\p{Lu}/u.test(text);
  const runs = first.flatMap(({ start }, from) => {
    const miss = other.findIndex(({ kind }, index) => first[from + index]?.kind !== kind);
    const count = miss < 0 ? other.length : miss;
    const [own, theirs] = [first[from + count - 1], other[count - 1]];
    const hasValue = other.slice(0, count).some(({ kind, text }) => kind !== text.toLowerCase());
    // The first word is the verb. And in "unlock Bob and sing loudly", "sing" is no second user.
    if (
      !own ||
      !theirs ||
      !hasValue ||
      start === 0 ||
      (theirs.kind === 'text' && other[count]?.kind === 'text')
    )
      return [];
    // In "credit £20 on INV-1 and 2042", the number is no second amount.
    if (count === 1 && own.kind === 'number' && first.slice(from + 1).some(({ text }) => looksLikeId(text)))
      return [];
    const score = count + Number(isCapital(own) === isCapital(theirs)) / 2;
    return {
      score,
      start,
      end: own.end,
      length: theirs.end,
      isWhole: miss < 0,
      reachesEnd: from + count === first.length,
    };
  });
  return runs.toSorted((a, b) => a.score - b.score).at(-1);
}
