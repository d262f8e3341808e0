/** "Escalate it": a value from an earlier call or its result. A call that has one is always shown first. */
import { isIdentifier, meaningOf } from '../actions/meaning';
import { isRecord } from '../actions/schemas/json-schema';
import type { JsonArgument, JsonArguments, Parameter, Signature } from '../actions/signature';
import { takesSeveral, typeOf } from '../actions/types';
import type { Executed } from '../dispatch/results';
import { contentWordsOf } from './cues';
import { asOneList } from './drafts';
import {
  differences,
  type Draft,
  type Earlier,
  has,
  isSame,
  type Reader,
  signatureOf,
  textOf,
  without,
} from './state';
import { isFreeText, isProse } from './values';

const PRONOUN = 'it|its|him|his|her|hers|them|their|theirs|he|she|they|there';
const IS_REFERENCE = new RegExp(
  String.raw`^(?:(?:${PRONOUN})(?: \p{Ll}+)?|(?:that|this|those|these|the same|same)(?: \p{Ll}+)?|one)$`,
  'iu',
);
const REFERS = new RegExp(
  String.raw`\b(?:${PRONOUN}|that|this|those|these|same|the)\b|^(?:now|then|and|also)\b`,
  'i',
);
const PLURAL = /\b(?:them|their|those|these|both)\b/i;
/** These point past the latest call, and nothing says how far. */
const FURTHER_BACK = /\b(?:the|that) (?:first|second|third|other|previous|earlier|former)\b/i;
const PERSONAL = /\b(?:him|his|her|hers|he|she)\b/i;
const PERSON =
  /\b(?:user\w*|person|people|who\w*|employee|customer|member|owner|assignee|agent|recipient|staff|colleague|client|contact|patient|guest|account)\b/;
/** Words that say what kind of value a key is, and not what it is of. */
const GENERIC = ['id', 'number', 'name', 'no', 'code', 'key', 'ref', 'reference', 'identifier'];
/** A score below this is a guess. */
const TELLING = 2;
const REMEMBERED_CALLS = 3;
const MAX_FIELDS = 30;
const MAX_FIELD_LENGTH = 200;

/** What is remembered once these drafts have run. */
export function withRun(earlier: readonly Earlier[], drafts: readonly Draft[], ran?: Executed): Earlier[] {
  const latest = drafts.map(({ action = '', values }, index) => ({
    action,
    values,
    result: fieldsOf((ran?.steps?.[index] ?? ran)?.result),
    ...(drafts[index - 1]?.action === action && { joinsPrevious: true }),
  }));
  return [...latest.toReversed(), ...earlier].slice(0, Math.max(REMEMBERED_CALLS, latest.length));
}

/** The last of these drafts and those that go with it, as something to refer to although they have not run. */
export function asEarlier(drafts: readonly Draft[]): Earlier[] {
  return latestGroupOf(
    withRun(
      [],
      drafts.filter(({ action }) => action),
    ),
  );
}

function latestGroupOf(earlier: readonly Earlier[]): Earlier[] {
  return earlier.slice(0, earlier.findIndex(({ joinsPrevious }) => !joinsPrevious) + 1 || undefined);
}

/** "Assign them to Omar" is a call for each of the things that were last spoken of, or one call with a list of them. */
export function forEachMeant(draft: Draft, earlier: readonly Earlier[], reader: Reader): Draft[] {
  const each = (PLURAL.test(draft.words) ? latestGroupOf(earlier).toReversed() : [])
    .flatMap(itemsOf)
    .map((call) => withReferences(draft, [call], reader));
  const areDistinct =
    each.length > 1 &&
    each.slice(1).every(({ values }, index) => differences(values, each[index]?.values ?? {}).length > 0);
  if (!areDistinct) return [withReferences(draft, earlier, reader)];
  const list = asOneList(each, reader);
  return list ? [list] : each;
}

/** A call with one list, as a call for each item. */
function itemsOf(call: Earlier): Earlier[] {
  const [[key, items] = [], other] = Object.entries(call.values).filter(
    ([, value]) => Array.isArray(value) && value.length > 1,
  );
  if (key === undefined || other) return [call];
  return (items as unknown[]).map((item) => ({ ...call, values: { ...call.values, [key]: item } }));
}

/** A result's short fields, with those of an object or of a list's only row. A longer list names no one thing. */
function fieldsOf(result: unknown, prefix = '', depth = 2): JsonArguments {
  const single: unknown = Array.isArray(result) && result.length === 1 ? result[0] : result;
  const isShort = typeof single === 'string' && single.length <= MAX_FIELD_LENGTH;
  if (isShort || typeof single === 'number') return { [prefix || 'id']: single };
  if (!isRecord(single) || depth === 0) return {};
  const fields = Object.entries(single).flatMap(([key, value]): [string, JsonArgument][] =>
    Object.entries(fieldsOf(value, prefix ? `${prefix}.${key}` : key, depth - 1)),
  );
  return Object.fromEntries(fields.filter(([key]) => key.length <= MAX_FIELD_LENGTH).slice(0, MAX_FIELDS));
}

/** A pronoun is never a value. Where it stands for nothing known, the argument is missing. */
export function withReferences(draft: Draft, earlier: readonly Earlier[], reader: Reader): Draft {
  const signature = signatureOf(draft, reader);
  if (!signature) return draft;
  const pronouns = signature.parameters.filter(({ key, type }) => {
    const value: unknown = [draft.values[key]].flat()[0];
    return (
      type === 'string' && typeof value === 'string' && IS_REFERENCE.test(value) && !isQuoted(value, draft)
    );
  });
  const keys = pronouns.map(({ key }) => key);
  const values: Record<string, unknown> = without(draft.values, keys);

  // Words that the call leaves out may be the very value that is missing.
  const refers = REFERS.test(draft.words) && draft.unhonoured.every((words) => REFERS.test(words));
  const wanted = signature.parameters.filter(
    (one) => pronouns.includes(one) || (!one.optional && !has(values, one.key) && refers),
  );
  const referents = (FURTHER_BACK.test(draft.words) ? [] : wanted)
    .flatMap(
      (parameter) =>
        earlier.flatMap((call) => referent(parameter, signature, call, draft, reader) ?? [])[0] ?? [],
    )
    .toSorted((a, b) => b.score - a.score);
  let hasText = false;
  for (const { parameter, value, score } of referents) {
    const isTaken = Object.values(values).some((other) => isSame([value].flat(), [other].flat()));
    // "Her" is one person, so it bears out one guess at most.
    if (isTaken || (score < TELLING && hasText)) continue;
    hasText ||= isFreeText(parameter);
    values[parameter.key] = value;
    keys.push(parameter.key);
  }
  if (keys.length === 0) return draft;
  return {
    words: draft.words,
    action: draft.action,
    values,
    problems: draft.problems.filter(({ key }) => !keys.includes(key)),
    unhonoured: draft.unhonoured.filter((words) => !IS_REFERENCE.test(words)),
  };
}

function isQuoted(value: string, { words }: Draft): boolean {
  return /["“'‘]/.test(words.charAt(words.indexOf(value) - 1));
}

interface Referent {
  readonly parameter: Parameter;
  readonly value: unknown;
  readonly score: number;
}

/** The one value of an earlier call that is most like this argument, by the words of its key and description. */
function referent(
  parameter: Parameter,
  signature: Signature,
  call: Earlier,
  { words }: Draft,
  reader: Reader,
): Referent | undefined {
  // "It" is a thing. An amount, a day or a reason carries over only where the person says "the same".
  const isThing =
    parameter.type === 'string' ? !isProse(parameter) : isIdentifier(parameter) || isKeyedAsId(parameter);
  const isShared = parameter.type === 'enum' && call.action !== signature.name;
  const named = contentWordsOf(/\b(?:same|that) (\p{L}+)/iu.exec(words)?.[1] ?? '');
  const isNamed = overlap(named, contentWordsOf(meaningOf(parameter)));
  if (!isThing && !isShared && !isNamed) return undefined;

  const own = describe(parameter.key, meaningOf(parameter), signature.name);
  const source = signatureOf(call, reader);
  const candidates = [...Object.entries(call.result), ...Object.entries(call.values)].flatMap(
    ([key, given]) => {
      const value = asValueOf(parameter, given, reader);
      const declared = source?.parameters.find((one) => one.key === key);
      if (value === undefined || (declared && isProse(declared) && !isNamed)) return [];
      const theirs = describe(key, declared ? meaningOf(declared) : key, call.action);
      const isOfItsKind = !!(parameter.pattern ?? parameter.format) || (isNamed && !isThing);
      const isText =
        isFreeText(parameter) && (!declared || isFreeText(declared)) && typeof given !== 'number';
      const asPerson = isText ? personScore(own, theirs, textOf(value), words) : 0;
      return { parameter, value, score: topicScore(own, theirs) + TELLING * Number(isOfItsKind) + asPerson };
    },
  );
  const [best, ...others] = candidates.filter(({ score }) => score > 0).toSorted((a, b) => b.score - a.score);
  return others.some(({ score, value }) => score === best?.score && !isSame(value, best.value))
    ? undefined
    : best;
}

/** What is known of an argument, or of a result's field. */
interface Description {
  readonly key: string;
  /** What the value is of: "ticket" for `ticketId`, and for the `id` that `create-ticket` returned. */
  readonly topics: readonly string[];
  readonly words: readonly string[];
}

function describe(key: string, meaning: string, action: string): Description {
  const wordsIn = (text: string): string[] => contentWordsOf(text.replace(/[./:]/g, ' '));
  const specific = (text: string): string[] => wordsIn(text).filter((word) => !GENERIC.includes(word));
  const inKey = specific(key);
  const topics = inKey.length > 0 ? inKey : [...specific(meaning), ...wordsIn(action).slice(1)];
  return { key, topics, words: wordsIn(meaning) };
}

function topicScore(own: Description, theirs: Description): number {
  if (overlap(own.topics, theirs.topics))
    return (
      4 +
      2 * Number(own.key === theirs.key) +
      Number(overlap(contentWordsOf(own.key), contentWordsOf(theirs.key)))
    );
  // An `account` that is described as "the username" takes the `username` that was returned.
  if (overlap(own.words, theirs.topics) || overlap(own.topics, theirs.words)) return 3;
  return own.key === theirs.key && (own.topics.length === 0 || theirs.topics.length === 0) ? 3 : 0;
}

/** With no topic in common, "him" or "her" is still some person of the earlier call, and a name if a name is wanted. */
function personScore(own: Description, theirs: Description, value: string, words: string): number {
  const isPerson = (one: Description): boolean => PERSON.test([...one.topics, ...one.words].join(' '));
  const areNames = [own, theirs].every((one) => one.words.includes('name'));
  const arePeople = isPerson(own) && isPerson(theirs);
  if (!PERSONAL.test(words)) return Number(arePeople) * (1 + Number(areNames) / 2);
  if (!isPerson(theirs) && !/^\p{Lu}\p{Ll}|@/u.test(value)) return 0;
  return (1 + Number(isPerson(theirs)) + 2 * Number(areNames) + 2 * Number(isPerson(own))) / 4;
}

function isKeyedAsId({ key, type }: Parameter): boolean {
  return type === 'integer' && !/count|amount|quantity|number.?of|size|total|days|hours|minutes/i.test(key);
}

function overlap(some: readonly string[], others: readonly string[]): boolean {
  return some.some((word) => others.includes(word));
}

function asValueOf(parameter: Parameter, found: unknown, { context }: Reader): unknown {
  const given: unknown = Array.isArray(found) && found.length === 1 ? found[0] : found;
  const isNumber = ['integer', 'number'].includes(parameter.type) && /^\d{1,15}$/.test(String(given));
  const isText = parameter.type === 'string' && typeof given === 'number';
  const single = isNumber ? Number(given) : isText ? String(given) : given;
  const value = takesSeveral(parameter) ? [single].flat() : single;
  return typeOf(parameter).check(value, parameter, context).ok ? value : undefined;
}
