import { isRecord, type Json } from './json';
import { fold, wordsOf } from './schema/folding';
import type { Shape, Slot } from './schema/shape';

/*
 * What a reply says about its own document. A document can be valid and still be no answer, because the
 * words around it call it an example, admit that the answer is unknown, or take it back. Only English is read.
 */

/** A pattern for whole words. `|` separates alternatives as usual, and so does a line break. */
function anyOf({ raw }: TemplateStringsArray, ...parts: RegExp[]): RegExp {
  const source = String.raw({ raw }, ...parts.map((part) => part.source));
  return new RegExp(String.raw`(?<!\w)(?:${source.trim().split(/\n\s*/).join('|')})(?!\w)`);
}

const THE_DOCUMENT = anyOf`that|this|it|these|those|the above
  (?:the|my|that|this|these|those) (?:\w+ )?(?:answer|json|output|reply|response|result|object|values?|numbers?|figures?|data)`;
const SPECIMEN = anyOf`example|sample|template|placeholder|illustration|mock-?up|skeleton|stub`;
const INVENTED = anyOf`hypothetical(?:ly)?|illustrative|fictional|fictitious|made[- ]up|invented|dummy|fake|mock|placeholder`;

/** In the sentence that leads up to the document. */
const INTRODUCES_OTHER = anyOf`
  for (?:example|instance|illustration)|e\.g|such as|to illustrate|suppose|imagine|pretend|hypothetical(?:ly)?
  (?:is|as|just|only|consider|take|see|show(?: you)?|give(?: you)?) (?:an?|one|some) (?:\w+ )?${SPECIMEN}
  ${SPECIMEN}(?: (?:answer|json|output|reply|response|result|format|object|data|values?|only))?(?=\W*$| is| (?:w|c)ould)(?<!(?:the|your|given|provided) \w+)
  (?:use|fill in|complete|here is) (?:this|the|the following) (?:template|skeleton)
  (?:an?|any) (?:\w+ ){1,3}(?:would|could|might|should|looks?)(?! not)
  (?:might|could|may) (?:look|be written)|something like|along the lines of
  (?:format|shape|structure|layout|syntax) (?:is|would be|should be|looks like)|^(?:the )?(?:expected )?format(?=\W*$)
  (?:if|once|had) (?:i|you|it|there|the \w+) (?:\w+ ){0,2}(?:had|knew|were|was|known|provided?|gave|give|sen[dt]|said|stated)\b.*\b(?:would|will|could)
  (?:previous|earlier|old|outdated|wrong|incorrect) (?:answer|value|json|output|result)(?: was| is| would be)?(?=\W*$)
  (?:is not|was not|not (?:use|return|answer)|instead of|rather than)(?=\W*$)`;

/** Anywhere in the reply. */
const DISOWNS = anyOf`
  ${THE_DOCUMENT}(?: above| below| shown| here)? (?:is|are|was|were) (?:just |only |merely |purely )?(?:an? )?(?:${SPECIMEN}s?(?! (?:of|from) )|${INVENTED}|guess)
  ${INVENTED} (?:data|values?|numbers?|figures?|answer|output|json|example)|(?:as|with|using) (?:an? )?placeholders?
  (?:just|only|merely) (?:as )?(?:an? (?:${SPECIMEN}|guess)|for illustration|to show the)|^\W*(?:${SPECIMEN}|${INVENTED})(?: only)?(?=[^\w:]*$)
  not (?:the|a|my) (?:real|actual) (?:answer|value|data|result)|not real (?:data|values)|i (?:made (?:it|this|that|these) up|guessed|am guessing)
  replace (?:\S+ ){1,3}with (?:the|your) (?:real|actual)`;

/** After the document. */
const WITHDRAWS = anyOf`
  ^\W*(?:\w+\W+){0,2}(?<!\b(?:no|any|without) )(?:correction|erratum)(?=\s*[:,.!*—–-]|$)|never ?mind|my (?:mistake|bad|error)
  (?<!\b(?:can|may|to) )(?:scratch|strike|ignore|disregard|forget|discard|cancel|not use) ${THE_DOCUMENT}(?! (?:message|note|if|unless))
  ${THE_DOCUMENT}(?: above)? (?:is|was|are|were) (?:actually |now )?(?:wrong|incorrect|mistaken|outdated|out of date|a mistake|an error|not (?:right|correct|accurate))
  i (?:was wrong|misread|miscounted|miscalculated|misspoke|mistyped|made an? (?:mistake|error)|take (?:that|it) back|retract|withdraw)
  (?:let me|i (?:need to|must|should)) (?:correct|fix|revise|redo)|^\W*(?:wait|actually)\W+no(?=[,.!]|$)`;

/** These withdraw the document only where a value follows that is not in it. */
const SECOND_THOUGHT = anyOf`
  ^\W*(?:wait|hold on|hang on|sorry|apologies|oops|whoops|oh|hmm+|no|nope|edit|update|revised|final answer)(?=\s*[,.!:*—–-]|$| wait| no| it)
  ^\W*actually|on (?:second thoughts?|reflection|closer \w+|re-?reading)|(?:looking|checking|reading|counting) (?:it )?again|i meant?|or rather
  make (?:that|it)|(?:is|are|was|were) (?:actually|really|in fact)|should (?:\w+ly )?(?:be|read|say|have been)|turns out|in fact
  the (?:correct|right|real|true|actual|final) (?:\w+ ){1,2}is|(?:change|correct|update) (?:that|it|this) to
  (?:but|however)\W+(?:\w+ )?(?:it is|there are)`;

const UNKNOWN = anyOf`
  (?:cannot|could not|unable to|not able to|impossible to|not possible to|no way to|failed to) (?:\w+ly |be )?(?:tell|say|know|determined?|find|found|answer(?:ed)?|extract(?:ed)?|identif(?:y|ied)|work out|infer(?:red)?|provide|give|help|access|read|see)
  (?:do|did) not (?:know|find|see|have)(?<=\b(?:i|we) \w+ not \w+)|no idea|(?:not enough|insufficient|no) (?:information|data|details?|context)
  (?:does not|did not|never) (?:says?|states?|mentions?|specify|gives?|contain|include|provide)|not (?:stated|mentioned|specified|given|provided)|no mention`;
/** Words that do not say which thing is unknown. */
const VAGUE = anyOf`
  i|we|you|am|is|are|was|there|the|an?|any|this|that|it|your|of|in|from|to|for|with|on|about|based|sorry|afraid|unfortunately|really|sure|here|enough
  text|document|message|input|passage|source|context|given|provided|requested|required|information|data|details?|answer|values?|question|request|number|how|many|much|what|determine|tell|say|know|extract`;

const CONDITION = /\b(?:if|unless|whether|in case|should you)\b[^,]*/g;
const DENIED = /\b(?:not|rather than|instead of) ["'`*]*([\p{L}\p{N}]+(?:[.,]\d+)*)/gu;
const NUMBER_WORDS =
  `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
  sixteen seventeen eighteen nineteen twenty`.split(/\s+/);

/** A long text or sentence is read at its two ends only, which bounds the work. */
const [TEXT_LENGTH, SENTENCE_LENGTH] = [40_000, 600];
const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length / 2)} ${text.slice(-length / 2)}` : text;

/** Why the text before and after a document shows that it is not the answer, if it does. */
export function whyNoAnswer(value: Json, root: Slot, [before, after]: [string, string]): string | undefined {
  const [leading, trailing] = [sentencesOf(before), sentencesOf(after)];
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
  if (WITHDRAWS.test(stated)) return true;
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

/** Whether text has a number, a name or a truth value that the document lacks, and could have had. */
function offersRival(text: string, { terms, fields, types }: Content): boolean {
  const asserted = text.replace(DENIED, '');
  const isNew = (term: string): boolean => !terms.has(term) && !fields.has(singular(term));
  const found = (pattern: RegExp): string[] => (asserted.match(pattern) ?? []).flatMap(termsOf);
  const numbers = termsOf(asserted.replace(/\b(?:the|this|that|which|no) one\b/gi, '')).filter((term) =>
    /^\d/.test(term),
  );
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
