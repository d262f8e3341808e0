import { isRecord, type Json } from './json';
import {
  CONDITION,
  DENIED,
  DISOWNS,
  INTRODUCES_OTHER,
  NUMBER_WORDS,
  REFERENCE,
  RESTATEMENT,
  SECOND_THOUGHT,
  UNKNOWN,
  VAGUE,
  WITHDRAWS,
} from './remark-phrases';
import { fold, wordsOf } from './schema/folding';
import type { Shape, Slot } from './schema/shape';

/*
 * What a reply says about its own document. A document can be valid and still be no answer, because the
 * words around it call it an example, admit that the answer is unknown, or take it back. Only English is read.
 */

/** A long text or sentence is read at its two ends only, which bounds the work. */
const [TEXT_LENGTH, SENTENCE_LENGTH] = [40_000, 600];
const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length / 2)} ${text.slice(-length / 2)}` : text;

/** Why the text before and after a document shows that it is not the answer, if it does. */
export function whyNoAnswer(value: Json, root: Slot, [before, after]: [string, string]): string | undefined {
  // In `{…} is only an example`, the document is the subject.
  const [leading, trailing] = [sentencesOf(before), sentencesOf(after.replace(/^(?= +(?:is|was) )/, 'This'))];
  const leadIn = leading.at(-1)?.plain.replace(/^.*[}\]]/, '') ?? '';
  const all = [...leading, ...trailing];
  if (INTRODUCES_OTHER.test(leadIn) || all.some(({ plain }) => DISOWNS.test(plain)))
    return 'the reply offers its JSON as an example, not as the answer; give only real data';

  if (trailing.length === 0 && !leading.some(({ plain }) => UNKNOWN.test(plain))) return undefined;
  const content = contentOf(value, root);
  if (all.some(({ plain }) => admitsIgnorance(plain, content)))
    return 'the reply says that it does not know a value that its JSON gives; give only real data';
  const isWithdrawn = trailing.some((sentence, index) => withdraws(sentence, trailing[index + 1], content));
  return isWithdrawn ? 'the reply corrects its JSON afterwards; give the final JSON only' : undefined;
}

interface Sentence {
  readonly written: string;
  /** In lower case, without contractions. */
  readonly plain: string;
}

function sentencesOf(text: string): Sentence[] {
  const sentences = clip(text, TEXT_LENGTH)
    .replace(/```[\w-]*/g, '\n')
    .split(/\n|(?<=[.!?;…])(?<!e\.g\.)\s/i);
  return sentences
    .filter((sentence) => /\p{L}|\d/u.test(sentence))
    .map((sentence) => {
      const written = clip(sentence, SENTENCE_LENGTH)
        .trim()
        .replace(/\bcan(?:['’]t| not)\b/gi, 'cannot')
        .replace(/n['’]t\b/gi, ' not')
        .replace(/(?<=\b(?:it|that|here|there))['’]s\b/gi, ' is')
        .replace(/['’]m\b/gi, ' am')
        .replace(/['’]d\b/gi, ' would');
      return { written, plain: written.toLowerCase() };
    });
}

/** What a value holds, for comparing with a sentence. */
interface Content {
  /** The words of the keys that have a value, in the singular. */
  readonly fields: Set<string>;
  /** The same for keys that are null, empty or left out, which is the honest way to say that a value is unknown. */
  readonly gaps: Set<string>;
  /** The words and numbers of the values. */
  readonly terms: Set<string>;
  readonly types: Set<string>;
}

function contentOf(whole: Json, root: Slot): Content {
  const [filled, empty, terms, types] = [
    new Set<string>(),
    new Set<string>(),
    new Set<string>(),
    new Set<string>(),
  ];
  const visit = (value: Json, key: string, shapes: readonly Shape[]): void => {
    if (value === null || value === '' || (Array.isArray(value) && value.length === 0)) empty.add(key);
    else if (Array.isArray(value)) {
      const items = shapes.flatMap((shape) => shape.items.shapes);
      for (const item of value) visit(item, key, [...new Set(items)]);
    } else if (isRecord(value)) {
      const declared = shapes.find((shape) =>
        Object.keys(value).every((name) => shape.knows(name)),
      )?.properties;
      for (const name of declared?.keys() ?? []) if (!Object.hasOwn(value, name)) empty.add(name);
      for (const [name, member] of Object.entries(value))
        visit(member, name, declared?.get(name)?.shapes ?? []);
    } else {
      filled.add(key);
      types.add(typeof value);
      if (/\d/.test(String(value))) types.add('number');
      for (const term of termsOf(String(value))) terms.add(term);
    }
  };
  visit(whole, 'value', root.shapes);
  const words = (keys: Set<string>): Set<string> => new Set([...keys].flatMap(wordsOf).map(singular));
  return { fields: words(filled), gaps: words(empty), terms, types };
}

const singular = (word: string): string => word.replace(/s$/, '');

/** Words in lower case, and numbers in one spelling. */
function termsOf(text: string): string[] {
  return (text.match(/\d+(?:,\d{3})*(?:\.\d+)?|\p{L}+/gu) ?? []).map((term) => {
    const spelt = NUMBER_WORDS.indexOf(term.toLowerCase());
    if (spelt >= 0) return String(spelt);
    return /^\d/.test(term) ? String(Number(term.replaceAll(',', ''))) : fold(term);
  });
}

/** "I cannot tell", or "the seats are not stated" where the value has seats. "I cannot tell who booked" is harmless. */
function admitsIgnorance(sentence: string, content: Content): boolean {
  return sentence
    .replace(CONDITION, '')
    .split(/[,:(—–]|\b(?:but|so|and|although|though|because)\b/)
    .filter(
      (clause) => UNKNOWN.test(clause) && !/\b(?:other|else|more|further|explicitly|directly)\b/.test(clause),
    )
    .some((clause) => {
      const things = wordsOf(clause.replace(UNKNOWN, ' ')).filter((word) => !VAGUE.test(word));
      const names = (fields: Set<string>): boolean => things.some((word) => fields.has(singular(word)));
      return things.length === 0 ? content.gaps.size === 0 : names(content.fields) && !names(content.gaps);
    });
}

function withdraws({ written, plain }: Sentence, next: Sentence | undefined, content: Content): boolean {
  const stated = plain.replace(CONDITION, '');
  if (WITHDRAWS.test(stated) || restatesNumber(stated, content)) return true;
  const deniesOwnValue = [...stated.matchAll(DENIED)].some(([, denied = '']) =>
    termsOf(denied).some((term) => content.terms.has(term) && (/^\d/.test(term) || content.terms.size < 10)),
  );
  const thought = SECOND_THOUGHT.test(stated) ? SECOND_THOUGHT.exec(plain) : null;
  if (!thought) return deniesOwnValue && offersRival(written, content);
  const rest = written.slice(thought.index + thought[0].length);
  // After a bare "Wait." or "Hmm, let me check.", the value comes in the next sentence.
  const isBare = termsOf(rest).length < 5 && /^\W*(?:$|let me|i |no\b)/i.test(rest);
  return deniesOwnValue || offersRival(isBare ? `${rest} ${next?.written ?? ''}` : rest, content);
}

/** "It is now 14", "there are 14 seats" or "the total is 14", where the document has seats and no 14. */
function restatesNumber(sentence: string, { fields, terms, types }: Content): boolean {
  const isField = (word: string): boolean => fields.has(singular(word));
  return [...sentence.matchAll(RESTATEMENT)].some(([, subject = '', written = '', noun]) => {
    const [number = ''] = termsOf(written);
    const isOfAnswer = isField(subject) || /^(?:it|there|total|count|number|answer|value)$/.test(subject);
    const isRival = types.has('number') && /^\d/.test(number) && !terms.has(number);
    return isOfAnswer && isRival && (noun === undefined || isField(noun));
  });
}

/** Whether text has a number, a name or a truth value that the document lacks, and could have had. */
function offersRival(text: string, { terms, fields, types }: Content): boolean {
  const asserted = text.replace(DENIED, '');
  const isNew = (term: string): boolean => !terms.has(term) && !fields.has(singular(term));
  const found = (pattern: RegExp): string[] => (asserted.match(pattern) ?? []).flatMap(termsOf);
  const numbers = termsOf(asserted.replace(REFERENCE, '')).filter((term) => /^\d/.test(term));
  const names = found(/(?<=[\p{Ll},:] )(?!I\b|JSON)\p{Lu}\p{L}*|(?<=\s["'`“])[^"'`”]+/gu);
  // As in "the status is closed", or a bare "should be closed".
  const [, subject = '', complement = ''] =
    /(?:^|(\w+) (?:is|was|be)(?: actually)?) (\p{L}+)\W*$/u.exec(asserted) ?? [];
  const isOfField = subject === '' || subject === 'be' || fields.has(singular(subject.toLowerCase()));
  const words =
    isOfField && !/^(?:correct|right|fine|ok|okay|accurate|valid|enough|all)$/.test(complement)
      ? termsOf(complement)
      : [];
  return (
    (types.has('number') && numbers.some(isNew)) ||
    (types.has('string') && [...names, ...words].some(isNew)) ||
    (types.has('boolean') && found(/\b(?:true|false)\b/gi).some(isNew))
  );
}
