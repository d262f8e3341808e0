import { resembles } from './align/relevance';
import { getOwn, isRecord, sameJson } from './json';
import { Unreadable } from './parse/cursor';
import { isLooseObject, isPlaceholder, type Loose, Numeral, Word } from './parse/loose';
import { type Document, readWhole, type ScannedReply, scanReply, type Wreck } from './parse/reply';
import type { RepairNote } from './report';
import type { Model } from './schema/model';
import type { Slot } from './schema/shape';

const MAX_COMMENT_LENGTH = 600;

export interface Candidates {
  /** Every document that may be the answer. They have to agree. */
  readonly documents: readonly [Document, ...Document[]];
  readonly reasoning: ScannedReply['reasoning'];
}

/** Picks out of a reply the documents that may be its answer, or throws `Unreadable`. */
export function findCandidates(text: string, model: Model): Candidates {
  const refuse = (problem: string): never => {
    throw new Unreadable('syntax', problem, -1);
  };
  const quoted = /^\s*"/.test(text) ? bareValue(text, 0, model.root) : undefined;
  if (quoted) return { documents: [quoted], reasoning: [] };

  const { documents, wrecks, reasoning } = scanReply(text);
  const answerStart = reasoning.at(-1)?.end ?? 0;
  const bare =
    bareValue(text, answerStart, model.root) ??
    escapedDocument(text, answerStart) ??
    (documents.length + wrecks.length === 0 ? fencedValue(text, answerStart, model.root) : undefined);
  if (bare && documents.every(({ start }) => start > bare.start)) return { documents: [bare], reasoning };
  const wreck = wrecks.find((each) => mayBeTheAnswer(each, model.root));
  if (wreck) throw wreck.problem;
  if (documents.some(({ value, unclosed }) => isEmpty(value) && unclosed.size > 0))
    refuse('the reply is cut off after an opening bracket');

  const data = documents.filter(
    (document) => !isAside(document, text) && !echoesSchema(document.value, model),
  );
  const related =
    data.length > 1 ? data.filter(({ value }) => resembles(value, model.root) && !isTemplate(value)) : data;
  const [first, ...others] = related;
  if (!first) {
    if (documents.some(({ value }) => echoesSchema(value, model)))
      refuse('the reply repeats the schema instead of filling it in');
    throw wrecks[0]?.problem ?? refuse('the reply holds no JSON value of the kind asked for');
  }
  // With every field optional, any stray object would pass.
  const isDoubtful = wrecks.length > 0 || !beginsLine(first, text);
  if (isDoubtful && !isEmpty(first.value) && !resembles(first.value, model.root)) {
    throw wrecks[0]?.problem ?? refuse('the reply holds no JSON value of the kind asked for');
  }
  return { documents: [first, ...others], reasoning };
}

/** A reply that is one value without brackets: a scalar, or a document inside a string. */
function bareValue(text: string, from: number, root: Slot): Document | undefined {
  const opening = /\s*(```[\w-]*\r?\n\s*)?/y;
  opening.lastIndex = from;
  const fence = opening.exec(text)?.[1];
  const start = opening.lastIndex;
  if (/[[{]/.test(text.charAt(start))) return undefined;
  const body = text.trimEnd();
  const document = readWhole(text, start, fence && body.endsWith('```') ? body.length - 3 : text.length);
  if (!document) return undefined;
  // A sentence may be an apology, so unquoted text is only ever read as one of a closed set of values.
  const isClosed = root.shapes.every(({ type, values }) => values !== undefined || type === 'null');
  return document.value instanceof Word && !isClosed ? undefined : document;
}

/** A scalar in the only code block of a reply. */
function fencedValue(text: string, from: number, root: Slot): Document | undefined {
  const [opening, closing] = [text.indexOf('```', from), text.lastIndexOf('```')];
  return opening >= 0 && closing > opening ? bareValue(text.slice(0, closing + 3), opening, root) : undefined;
}

/** A document whose every quote is escaped, as the content of a string. */
function escapedDocument(text: string, from: number): Document | undefined {
  const first = /[^[{]*(?=([[{](?:[[{\s]|\\n){0,100}\\")?)/y;
  first.lastIndex = from;
  if (!first.exec(text)?.[1]) return undefined;
  const [start, end] = [first.lastIndex, Math.max(text.lastIndexOf('}'), text.lastIndexOf(']')) + 1];
  const content = /[[{]/.test(text.slice(end)) ? undefined : readWhole(`"${text.slice(start, end)}"`);
  if (!content) throw new Unreadable('syntax', 'the quotes around keys must not be escaped', start);
  return { ...content, start, end, repairs: [] };
}

function mayBeTheAnswer({ problem, keys }: Wreck, root: Slot): boolean {
  if (problem.reason === 'cut') return true;
  const shapes = root.shapes.flatMap((shape) => (shape.type === 'array' ? shape.items.shapes : [shape]));
  return shapes.some((shape) => {
    if (shape.type !== 'object') return shape.type === 'any' || keys.length === 0;
    return keys.length > 0 && (shape.otherKeys === 'map' || keys.some((key) => shape.knows(key)));
  });
}

function beginsLine({ start }: Document, text: string): boolean {
  return /(?:^|[\n>]|```\w*)\s*$/.test(text.slice(Math.max(0, start - 80), start));
}

const isEmpty = (value: Loose): boolean =>
  (Array.isArray(value) || isLooseObject(value)) && Object.keys(value).length === 0;

/** Brackets that belong to a sentence or to code: `[1]`, `[ ]`, `[see below]`, `{id: someVariable}`. */
function isAside(document: Document, text: string): boolean {
  const { value, start, end, repairs } = document;
  if (Array.isArray(value) && value.length === 1 && value[0] instanceof Word) return true;
  const after = text.slice(end, end + 80);
  if (beginsLine(document, text) && /^[^\S\n]*(?:\n|$|```|<)/.test(after)) return false;
  const before = text.slice(Math.max(0, start - 80), start);
  if (/:[\s*`]*$/.test(before)) return false;
  if (isEmpty(value)) return !/^[\s.`]*$/.test(after);
  const hasWords = repairs.some(({ kind }) => kind === 'unquoted-value');
  if (isLooseObject(value)) {
    const isCode = /[(=]\s*$/.test(before) || Object.values(value).every((member) => member instanceof Word);
    return isCode && hasWords && repairs.some(({ kind }) => kind === 'unquoted-key');
  }
  if (!Array.isArray(value)) return false;
  const isFootnote = value.length === 1 && (typeof value[0] === 'number' || value[0] instanceof Numeral);
  const isIndex = /[\w)\]]$/.test(before) && !beginsLine(document, text);
  return isFootnote || isIndex || (hasWords && !value.some(isLooseObject));
}

/** Whether a document only shows the layout, with placeholders for all its values. */
function isTemplate(value: Loose): boolean {
  if (typeof value === 'string' || value instanceof Word)
    return isPlaceholder(typeof value === 'string' ? value : value.text);
  const parts = Array.isArray(value) || isLooseObject(value) ? Object.values(value) : [];
  return parts.length > 0 && parts.every(isTemplate);
}

function echoesSchema(value: Loose, { source, root }: Model): boolean {
  if (!isLooseObject(value) || !isRecord(source)) return false;
  const keyword = ['properties', 'items', 'additionalProperties', 'anyOf', 'oneOf', 'enum', '$defs'].find(
    (name) => typeof getOwn(value, name) === 'object' && typeof source[name] === 'object',
  );
  if (keyword === undefined) return false;
  if (sameJson(value, source)) return true;
  // A schema that asks for schemas is echoed only by an exact copy.
  if (root.shapes.some((shape) => shape.properties.has(keyword))) return false;
  const content = value[keyword];
  if (keyword !== 'properties' || !isLooseObject(content))
    return value.type === source.type && !Array.isArray(content);
  return Object.values(content).some(
    (member) => isLooseObject(member) && ('type' in member || '$ref' in member),
  );
}

/** Notes for the text around the chosen document. */
export function surroundingsOf(
  text: string,
  { documents: [chosen, ...others], reasoning }: Candidates,
): RepairNote[] {
  const notes: RepairNote[] = [
    ...reasoning.map(
      ({ start }) => ({ kind: 'reasoning', offset: start, detail: 'skipped reasoning' }) as const,
    ),
    ...others.map(
      ({ start }) =>
        ({ kind: 'other-document', offset: start, detail: 'skipped a document that agrees' }) as const,
    ),
  ];
  const spans = [...reasoning, chosen, ...others, { start: text.length, end: text.length }];
  let offset = 0;
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    const gap = text.slice(offset, start);
    const prose = gap.replace(/```[\w-]*/g, '');
    if (prose !== gap)
      notes.push({ kind: 'fence', offset: offset + gap.indexOf('```'), detail: 'removed a code fence' });
    if (prose.trim() !== '')
      notes.push({ kind: 'prose', offset, detail: 'skipped text outside the document' });
    offset = end;
  }
  return notes;
}

/** The reply's own words before and after a document, without its reasoning and other documents. Comments count as after. */
export function textAround(
  document: Document,
  text: string,
  { documents, reasoning }: Candidates,
): [before: string, after: string] {
  const spans = [...reasoning, ...documents].sort((a, b) => a.start - b.start);
  const gaps = [...spans, { start: text.length }].map(({ start }, index) =>
    text.slice(spans[index - 1]?.end ?? 0, start),
  );
  const at = spans.indexOf(document) + 1;
  const comments = document.repairs
    .filter(({ kind }) => kind === 'comment')
    .map(
      ({ offset }) =>
        /^(?:\/\*([^]*?)\*\/|(?:\/\/|#)(.*))/
          .exec(text.slice(offset, offset + MAX_COMMENT_LENGTH))
          ?.slice(1)
          .join('') ?? '',
    );
  return [gaps.slice(0, at).join('{}'), [...gaps.slice(at), ...comments].join('\n')];
}
