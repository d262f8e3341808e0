import type { RepairNote } from '../report';
import { Unreadable } from './cursor';
import { DocumentReader, type Tally } from './document';
import type { Loose } from './loose';
import { orphanCloserEnd, REASONING_MARK, ReasoningDepth } from './reasoning';

export interface Document {
  readonly value: Loose;
  readonly start: number;
  readonly end: number;
  readonly repairs: readonly RepairNote[];
  readonly unclosed: ReadonlySet<object>;
}

/** Something that began as a document and could not be read. */
export interface Wreck {
  readonly problem: Unreadable;
  readonly keys: readonly string[];
}

export interface ScannedReply {
  readonly documents: Document[];
  readonly wrecks: Wreck[];
  /** The spans of reasoning, in order. */
  readonly reasoning: { start: number; end: number }[];
}

/** Text after a document that shows it was closed too early: another member, or the rest of a string. */
const CONTINUATION =
  /[\s}\]]{0,200},\s*(?:[[{]|["'][^"'\n]*["']\s*[:,\]]|\w+\s*:[^{[]{0,500}\}|[\w.-]+\s*[,\]][^{[\n]*(?<=\]))|\s*["'][^"'\n]*["']\s*:(?!\s*(?!true|false|null)[a-z]+ )|[^{[\n]{0,500}?["']\s?[}\]](?!["'])/y;
/** Text before a document that shows it is only a member of one whose start is lost. */
const PRECEDING_MEMBER = /(?<=["'\d\]}el]\s{0,20},\s{0,200}["'][^"'\n]{1,80}["']\s{0,5}:\s{0,5})/y;
/** The start of a type declaration, which names the right keys and is no answer. */
const DECLARATION = /\{\s*\w+\??:\s*(?:string|number|boolean)(?:\[\])?\s*[;,|\n]/y;
const STRAY_CLOSER = /\s*[}\]]/y;

/** Charged for each false start on top of the text that it read, so that scanning stays linear. */
const FALSE_START_COST = 100;

/**
 * Finds every document in a reply, outside its reasoning. Nothing inside a broken document is offered as
 * one of its own, because a fragment can fit a schema just as well as the whole.
 */
export function scanReply(text: string): ScannedReply {
  const reply: ScannedReply = { documents: [], wrecks: [], reasoning: [] };
  const landmarks = new RegExp(`${REASONING_MARK}|[[{]`, 'gi');
  const depth = new ReasoningDepth();
  const tally = { values: 0 };
  let patience = 8 * text.length + 200_000;
  let reasoningStart = 0;

  const forgetAllBefore = (end: number): void => {
    reply.documents.length = reply.wrecks.length = 0;
    reply.reasoning.splice(0, Infinity, { start: 0, end });
    landmarks.lastIndex = end;
  };

  for (let found = landmarks.exec(text); found; found = landmarks.exec(text)) {
    const { opens, closes } = found.groups ?? {};
    if (closes && !depth.isInside) forgetAllBefore(landmarks.lastIndex);
    else if (opens ?? closes) {
      if (!depth.isInside) reasoningStart = found.index;
      depth.see(found[0], opens !== undefined);
      if (!depth.isInside) reply.reasoning.push({ start: reasoningStart, end: landmarks.lastIndex });
    } else if (!depth.isInside) {
      const reader = new DocumentReader(text, found.index, tally);
      const outcome = readDocument(reader);
      if (!(outcome instanceof Unreadable)) {
        reply.documents.push(outcome);
        landmarks.lastIndex = outcome.end;
        continue;
      }
      patience -= outcome.offset - found.index + FALSE_START_COST;
      if (patience < 0) throw new Unreadable('limit', 'the reply has too many stray brackets', found.index);
      if (outcome.reason !== 'limit' && !beganAsDocument(reader, found.index, outcome)) continue;

      // Some chat templates open the reasoning in the prompt, so that the reply only closes it.
      const reasoningEnd = orphanCloserEnd(text, found.index);
      if (reasoningEnd !== undefined) forgetAllBefore(reasoningEnd);
      else if (outcome.reason === 'limit') throw outcome;
      else {
        if (!reader.match(DECLARATION, found.index))
          reply.wrecks.push({ problem: outcome, keys: reader.keys });
        landmarks.lastIndex = wreckEnd(text, found.index, outcome.offset);
        patience -= text.length - found.index;
      }
    }
  }
  if (depth.isInside) throw new Unreadable('cut', 'the reply ends inside its reasoning', text.length);
  return reply;
}

function readDocument(reader: DocumentReader): Document | Unreadable {
  const start = reader.at;
  try {
    const value = reader.value();
    const isMisclosed = reader.hasMismatchedCloser && reader.match(STRAY_CLOSER) !== undefined;
    if (isMisclosed || reader.match(CONTINUATION) !== undefined) reader.fail('the brackets close too early');
    if (reader.match(PRECEDING_MEMBER, start) !== undefined) reader.fail('an opening bracket is missing');
    return { value, start, end: reader.at, repairs: reader.repairs, unclosed: reader.unclosed };
  } catch (error) {
    if (error instanceof Unreadable) return error;
    throw error;
  }
}

/** Tells a broken document from a bracket in a sentence. */
function beganAsDocument(reader: DocumentReader, start: number, problem: Unreadable): boolean {
  if (reader.keys.length > 0 || reader.items > 0) return true;
  const opening =
    problem.reason === 'cut' ? /[[{\s]+(?:["'“]\S|["'“]?$)/y : /(?!\{\{)[[{\s]+["'“][\p{L}\p{N}]/uy;
  return reader.match(opening, start) !== undefined;
}

/** Where the brackets of a broken document balance, or the end of the reply if they never do. */
function wreckEnd(text: string, start: number, failedAt: number): number {
  const brackets = /[[\]{}()]/g;
  brackets.lastIndex = start;
  let depth = 0;
  for (let found = brackets.exec(text); found; found = brackets.exec(text)) {
    depth += '[{('.includes(found[0]) ? 1 : -1;
    if (depth <= 0 && brackets.lastIndex >= failedAt) return brackets.lastIndex;
  }
  return text.length;
}

/** Reads text that is one value and nothing else, or gives nothing. */
export function readWhole(
  text: string,
  start = 0,
  end = text.length,
  tally: Tally = { values: 0 },
): Document | undefined {
  const reader = new DocumentReader(text.slice(0, end), start, tally);
  try {
    const value = reader.value();
    reader.peek();
    if (reader.at < end || reader.unclosed.size > 0) return undefined;
    return { value, start, end, repairs: reader.repairs, unclosed: reader.unclosed };
  } catch (error) {
    if (error instanceof Unreadable) return undefined;
    throw error;
  }
}
