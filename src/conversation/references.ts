/** "Escalate it": a value from an earlier call or its result. A call that has one is always shown first. */
import { isRecord } from '../actions/schemas/json-schema';
import type { JsonArgument, JsonArguments, Parameter, Signature } from '../actions/signature';
import { takesSeveral, typeOf } from '../actions/types';
import { isIdentifier, meaningOf } from '../dispatch/check/guards/stated-call';
import { contentWordsOf } from './cues';
import { type Draft, type Earlier, has, type Reader, signatureOf, without } from './state';
import { isProse, isSame } from './values';

const PRONOUN = 'it|its|him|his|her|hers|them|their|theirs|he|she|they|there';
const IS_REFERENCE = new RegExp(
  String.raw`^(?:(?:${PRONOUN})(?: \p{Ll}+)?|(?:that|this|those|these|the same|same)(?: \p{Ll}+)?|one)$`,
  'iu',
);
const REFERS = new RegExp(
  String.raw`\b(?:${PRONOUN}|that|this|those|these|same|the)\b|^(?:now|then|and|also)\b`,
  'i',
);
const PERSONAL = /\b(?:him|his|her|hers|he|she)\b/i;
const PERSON =
  /\b(?:user\w*|person|people|who\w*|employee|customer|member|owner|assignee|agent|recipient|staff|colleague|client|contact|patient|guest|account)\b/;
/** Words that say what kind of value a key is, and not what it is of. */
const GENERIC = ['id', 'number', 'name', 'no', 'code', 'key', 'ref', 'reference', 'identifier'];
const MAX_FIELDS = 30;
const MAX_FIELD_LENGTH = 200;

/** A result's short fields, with those of an object or of a list's only row. A longer list names no one thing. */
export function fieldsOf(result: unknown, prefix = '', depth = 2): JsonArguments {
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

  const wanted = signature.parameters.filter(
    (one) => pronouns.includes(one) || (!one.optional && !has(values, one.key) && REFERS.test(draft.words)),
  );
  for (const parameter of wanted) {
    const value = earlier
      .map((call) => referent(parameter, signature, call, draft, reader))
      .find((found) => found !== undefined);
    if (value === undefined || Object.values(values).some((other) => isSame(value, other))) continue;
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

/** The one value of an earlier call that is most like this argument, by the words of its key and description. */
function referent(
  parameter: Parameter,
  signature: Signature,
  call: Earlier,
  draft: Draft,
  reader: Reader,
): unknown {
  // "It" is a thing. An amount, a day or a reason carries over only where the person says "the same".
  const isThing =
    parameter.type === 'string' ? !isProse(parameter) : isIdentifier(parameter) || isKeyedAsId(parameter);
  const isNamed = contentWordsOf(parameter.key).some((word) =>
    new RegExp(`(?:same|that) ${word}`, 'i').test(draft.words),
  );
  if (!isThing && !isNamed && parameter.type !== 'enum') return undefined;
  if (parameter.type === 'enum' && !isNamed && call.action === signature.name) return undefined;

  const source = signatureOf(call, reader);
  const [, ...subject] = contentWordsOf(call.action.replace(/[./:]/g, ' '));
  const own = topicsOf(parameter.key, meaningOf(parameter), contentWordsOf(signature.name).slice(1));
  const candidates = [...Object.entries(call.result), ...Object.entries(call.values)].flatMap(
    ([key, given]) => {
      const value = asValueOf(parameter, given, reader);
      const declared = source?.parameters.find((one) => one.key === key);
      if (value === undefined || (declared && isProse(declared) && !isNamed)) return [];
      const meaning = declared ? meaningOf(declared) : key;
      const theirs = topicsOf(key, meaning, subject);
      const arePeople = [meaningOf(parameter), `${meaning} ${theirs.join(' ')}`].every((text) =>
        PERSON.test(text),
      );
      const score =
        4 *
          Number(key === parameter.key && (theirs.length === 0 || own.length === 0 || overlap(own, theirs))) +
        2 * Number(overlap(own, theirs)) +
        2 * Number(parameter.pattern !== undefined || parameter.format !== undefined) +
        Number(arePeople && typeof given === 'string') * (PERSONAL.test(draft.words) ? 2 : 1);
      return {
        value,
        score: score && score + Number(overlap(contentWordsOf(key), contentWordsOf(parameter.key))),
      };
    },
  );
  const best = Math.max(1, ...candidates.map(({ score }) => score));
  const [first, ...others] = candidates.filter(({ score }) => score === best);
  return others.every(({ value }) => isSame(value, first?.value)) ? first?.value : undefined;
}

function isKeyedAsId({ key, type }: Parameter): boolean {
  return type === 'integer' && !/count|amount|quantity|number.?of|size|total|days|hours|minutes/i.test(key);
}

/** What a value is of: "ticket" for `ticketId`, and for the `id` that `create-ticket` returned. */
function topicsOf(key: string, meaning: string, subject: readonly string[]): string[] {
  const specific = (text: string): string[] =>
    contentWordsOf(text.replaceAll('.', ' ')).filter((word) => !GENERIC.includes(word));
  const inKey = specific(key);
  return inKey.length > 0 ? inKey : [...specific(meaning), ...subject];
}

function overlap(some: readonly string[], others: readonly string[]): boolean {
  return some.some((word) => others.includes(word));
}

function asValueOf(parameter: Parameter, given: unknown, { context }: Reader): unknown {
  const isNumber = ['integer', 'number'].includes(parameter.type) && /^\d{1,15}$/.test(String(given));
  const isText = parameter.type === 'string' && typeof given === 'number';
  const single = isNumber ? Number(given) : isText ? String(given) : given;
  const value = takesSeveral(parameter) ? [single].flat() : single;
  return typeOf(parameter).check(value, parameter, context).ok ? value : undefined;
}
