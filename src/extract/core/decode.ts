import { Aligner, type Provenance } from './align/aligner';
import { findCandidates, surroundingsOf, textAround } from './candidates';
import { getOwn, isRecord, type Json, sameJson } from './json';
import { MAX_DEPTH, MAX_DOCUMENTS, MAX_ERRORS, MAX_NOTES, MAX_REPLY_LENGTH, MAX_VALUES } from './limits';
import { Unreadable } from './parse/cursor';
import { type Tally, TOO_MANY_VALUES } from './parse/document';
import { isLooseObject, type Loose } from './parse/loose';
import { whyNoAnswer } from './remarks';
import type { Decoded } from './report';
import type { Model } from './schema/model';
import { Validator } from './schema/validate';

/** `value` is there even when it is invalid, so that two documents can be compared. */
type Aligned = Decoded<Json> & { readonly value: Json };

export function refusal(message: string): Decoded<never> {
  return { ok: false, errors: [{ path: '$', message }], repairs: [], alignments: [] };
}

/** Stages one to three on a reply's text. `envelope` is the key that the wire schema put the value under. */
export function decodeText(model: Model, text: string, envelope?: string): Decoded<Json> {
  if (text.length > MAX_REPLY_LENGTH)
    return refusal(`the reply is longer than ${MAX_REPLY_LENGTH} characters`);
  let candidates;
  try {
    candidates = findCandidates(text, model);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return refusal(
      error.reason === 'syntax' && error.offset >= 0
        ? `${error.message} ${locate(text, error.offset)}`
        : error.message,
    );
  }

  if (candidates.documents.length > MAX_DOCUMENTS)
    return refusal(`the reply holds more than ${MAX_DOCUMENTS} documents; give exactly one`);

  const readings = candidates.documents.map((document) => ({
    document,
    aligned: alignAndValidate(model, opened(document.value, envelope), { ...document, digitsKept: true }),
  }));
  const best = readings.reduce((chosen, next) => (chosen.aligned.ok ? chosen : next));
  const others = readings.filter((reading) => reading !== best);
  const documents = [best.document, ...others.map(({ document }) => document)] as const;
  const repairs = [...surroundingsOf(text, { ...candidates, documents }), ...best.document.repairs].slice(
    0,
    MAX_NOTES,
  );
  const { value, alignments } = best.aligned;
  if (!best.aligned.ok) return { ok: false, errors: best.aligned.errors, repairs, alignments };

  const agrees = ({ aligned, document }: typeof best): boolean =>
    aligned.ok
      ? sameJson(aligned.value, value)
      : document.unclosed.size === 0 && isExcerpt(aligned.value, value);
  // Where a list is wanted, equal objects may be its rows rather than repeats.
  const mayBeRows =
    others.length > 0 &&
    Array.isArray(value) &&
    readings.every(({ document }) => !Array.isArray(document.value));
  if (mayBeRows || !others.every(agrees))
    return { ...refusal('the reply holds several documents that disagree; give exactly one'), repairs };

  // A reply may quote its answer as an example, or doubt it and then repeat it: one plain statement is enough.
  const stated = readings.findLast(({ aligned }) => aligned.ok) ?? best;
  const [problem, ...rest] = [...new Set([best, stated])].map(({ document }) =>
    whyNoAnswer(value, model.root, textAround(document, text, candidates)),
  );
  if (problem && rest.every(Boolean)) return { ...refusal(problem), repairs };
  return { ok: true, value, repairs, alignments };
}

/** Stages two and three on a value that someone else has parsed, such as a tool call's arguments. */
export function decodeParsed(model: Model, value: unknown, envelope?: string): Decoded<Json> {
  const problem = whyNotJson(value, 0, { values: 0 });
  if (problem) return refusal(problem);
  const plain = JSON.parse(JSON.stringify(value)) as Json;
  const aligned = alignAndValidate(model, opened(plain, envelope), {
    unclosed: new Set(),
    digitsKept: false,
  });
  return aligned.ok
    ? aligned
    : { ok: false, errors: aligned.errors, repairs: [], alignments: aligned.alignments };
}

function alignAndValidate(model: Model, document: Loose, provenance: Provenance): Aligned {
  const validator = new Validator();
  const aligner = new Aligner(model, validator, provenance);
  const value = aligner.document(document);
  const { notes: alignments, errors: refused } = aligner.log.entries;
  // The key is dropped as unknown, and with it the news that the rest is only filling.
  const isError =
    isLooseObject(document) &&
    !!getOwn(document, 'error') &&
    isRecord(value) &&
    !Object.hasOwn(value, 'error');
  if (isError && refused.length === 0)
    refused.push({ path: '$', message: 'the reply reports an error beside its values; give only real data' });
  const explained = new Set(refused.map(({ path }) => path));
  const errors = [
    ...refused,
    ...validator.errors(value, model.rule).filter(({ path }) => !explained.has(path)),
  ];
  const notes = { value, repairs: [], alignments };
  return errors.length === 0
    ? { ok: true, ...notes }
    : { ok: false, errors: errors.slice(0, MAX_ERRORS), ...notes };
}

function opened(value: Loose, envelope: string | undefined): Loose {
  const isEnvelope = envelope !== undefined && isLooseObject(value) && Object.keys(value).join() === envelope;
  return isEnvelope ? (value[envelope] as Loose) : value;
}

/** Whether an object only quotes some members of the answer, as an explanation might. */
function isExcerpt(part: Json, whole: Json): boolean {
  if (Array.isArray(whole))
    return Array.isArray(part) && part.every((item) => whole.some((each) => isExcerpt(item, each)));
  return (
    isRecord(part) &&
    isRecord(whole) &&
    Object.entries(part).every(([key, value]) => sameJson(value, getOwn(whole, key)))
  );
}

function locate(text: string, offset: number): string {
  const line = text.slice(0, offset).split('\n').length;
  return `(line ${line}, near ${JSON.stringify(text.slice(Math.max(0, offset - 20), offset + 20))})`;
}

function whyNotJson(value: unknown, depth: number, tally: Tally): string | undefined {
  if (++tally.values > MAX_VALUES) return TOO_MANY_VALUES;
  if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value))
    return undefined;
  const isList = Array.isArray(value);
  if (!isList && Object.prototype.toString.call(value) !== '[object Object]')
    return 'the value holds something that is not JSON';
  if (depth >= MAX_DEPTH) return `the value is nested more than ${MAX_DEPTH} levels deep`;
  for (const part of isList ? (value as unknown[]) : Object.values(value as object)) {
    const problem = part === undefined && !isList ? undefined : whyNotJson(part, depth + 1, tally);
    if (problem) return problem;
  }
  return undefined;
}
