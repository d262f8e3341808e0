import type { Parameter, Signature } from '../../src/actions/signature';
import { spellOut, type Token, tokenise } from '../../src/engines/local/analysis/tokens';
import { IRREGULAR_PASTS } from '../../src/engines/local/language/spelling';
import type { Case } from './suite';

/** A sentence that opens with its verb, split so that it can be put in other moods. */
export interface Command {
  readonly verb: Token;
  /** What follows the verb, with its leading space and without closing punctuation. */
  readonly rest: string;
}

const POLITE_OPENING = /^(?:(?:please|pls|kindly|go ahead and|(?:can|could|would) you),? )+/i;

export function commandOf({ input }: Case, action: Signature): Command | undefined {
  const text = input.replace(POLITE_OPENING, '').replace(/(?:,? (?:please|thanks|pls))?[.!?]*$/i, '');
  const [verb, next] = tokenise(text);
  if (!verb?.isContent || verb.inflection !== 'plain' || !next || !/^\p{L}+$/u.test(verb.text))
    return undefined;
  const ownVerb = tokenise(action.description)[0]?.stem;
  const isVerb = (verb.operations.length > 0 || verb.stem === ownVerb) && verb.lower !== 'new';
  const isOneClause = !/[;?]|\. |, (?:so|it|they|he|she|we|please)\b/.test(text) && next.text !== ':';
  const isSubject = tokenise(text)
    .slice(1, 4)
    .some(({ wordClass }) => ['be', 'wasBe', 'wish', 'auxiliary', 'modal'].includes(wordClass ?? ''));
  return isVerb && isOneClause && !isSubject ? { verb, rest: text.slice(verb.end) } : undefined;
}

const UNCHANGED_IN_PAST = new Set(['set', 'put', 'cut', 'shut', 'reset', 'split', 'read', 'let', 'quit']);

function beforeEnding(verb: string): string {
  return /^[^aeiou]*[aeiou][bdgmnpt]$|submit$|cancel$|transfer$|enrol$/.test(verb)
    ? verb + verb.slice(-1)
    : verb.replace(/e$/, '');
}

export function pastOf(verb: string): string {
  if (UNCHANGED_IN_PAST.has(verb)) return verb;
  return IRREGULAR_PASTS[verb]?.[0] ?? `${beforeEnding(verb).replace(/(?<=[^aeiou])y$/, 'i')}ed`;
}

export function participleOf(verb: string): string {
  return IRREGULAR_PASTS[verb]?.at(-1) ?? pastOf(verb);
}

export function gerundOf(verb: string): string {
  return `${beforeEnding(verb)}ing`;
}

/** An argument with the words that state it, where those stand exactly once in the sentence. */
export interface Stated {
  readonly parameter: Parameter;
  readonly before: string;
  readonly text: string;
  readonly after: string;
}

export function statedArguments({ input, arguments: values = {}, spans }: Case, action: Signature): Stated[] {
  return action.parameters.flatMap((parameter) => {
    const value = values[parameter.key];
    if (typeof value !== 'string' && typeof value !== 'number') return [];
    const wording =
      spans[parameter.key] ?? (parameter.type === 'enum' ? spellOut(String(value)) : String(value));
    const [index, ...others] = placesOf(wording.toLowerCase(), input.toLowerCase());
    if (index === undefined || others.length > 0) return [];
    const text = input.slice(index, index + wording.length);
    return [{ parameter, before: input.slice(0, index), text, after: input.slice(index + text.length) }];
  });
}

const PART_OF_A_WORD = /[\p{L}\p{N}@-]/u;

/** Where the words stand whole in a text. */
export function placesOf(words: string, text: string): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(words); at >= 0 && words; at = text.indexOf(words, at + 1)) {
    if (!PART_OF_A_WORD.test(text.charAt(at - 1) + text.charAt(at + words.length))) places.push(at);
  }
  return places;
}
