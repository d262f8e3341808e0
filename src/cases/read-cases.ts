import { readFile, stat } from 'node:fs/promises';

import { DispatcherError, messageOf } from '../errors';
import { type Case, CaseProblem, type Entry, type LabelContext, parseJson } from './case';
import { checkCase } from './check-case';
import { spreadsheetEntries } from './spreadsheet';

const MAX_PROBLEMS_SHOWN = 10;
const MAX_FILE_BYTES = 50_000_000;
const BLANK_OR_COMMENT = /^\s*($|#|\/\/)/;

/** Reads JSON Lines or a spreadsheet's CSV. It fails, naming their lines, unless every case is sound. */
export function readCases(file: string, context: LabelContext): Promise<Case[]> {
  return readEntries(file, context, checkCase);
}

export async function readEntries<T>(
  file: string,
  context: LabelContext,
  check: (entry: Entry, context: LabelContext) => T,
  { mayBeEmpty = false } = {},
): Promise<T[]> {
  const content = await readText(file);
  const problems: string[] = [];
  const attempt = <Item>(place: string, read: () => Item[]): Item[] => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof CaseProblem)) throw error;
      problems.push(`${place}: ${error.message}`);
      return [];
    }
  };

  const cases = attempt(file, () => entriesOf(file, content, context)).flatMap((entry) =>
    attempt(`${file}, line ${entry.line}`, () => [check(entry, context)]),
  );
  if (problems.length === 0 && cases.length === 0 && !mayBeEmpty) problems.push(`${file} holds no cases.`);
  if (problems.length === 0) return cases;
  const hidden = problems.splice(MAX_PROBLEMS_SHOWN).length;
  if (hidden > 0) problems.push(`Further lines with a problem: ${hidden}.`);
  throw new DispatcherError('INVALID_INPUT', problems.join('\n'));
}

function entriesOf(file: string, content: string, context: LabelContext): Entry[] {
  if (/\.(xlsx?|ods|numbers)$/i.test(file)) throw new CaseProblem('Save the sheet as "CSV UTF-8".');
  const isJson = /\.(jsonl?|ndjson)$/i.test(file) || /^\s*\{/.test(content);
  return isJson ? jsonEntries(content) : spreadsheetEntries(content, context);
}

function jsonEntries(content: string): Entry[] {
  if (/^\s*\[/.test(content)) {
    throw new CaseProblem("It is a JSON array. Write one case a line, as jq -c '.[]' does.");
  }
  const lines = content.split(/\r\n?|\n/);
  return lines.flatMap((text, index) =>
    BLANK_OR_COMMENT.test(text) ? [] : { line: index + 1, fields: () => parseJson(text, 'The line') },
  );
}

export async function readText(file: string): Promise<string> {
  try {
    const { size } = await stat(file);
    if (size > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES / 1e6} MB`);
    const bytes = await readFile(file);
    // Excel's "Unicode Text" is UTF-16, whose byte-order mark begins with a byte that UTF-8 never has.
    return new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes);
  } catch (error) {
    throw new DispatcherError('INVALID_INPUT', `${file} cannot be read: ${messageOf(error)}.`, {
      cause: error,
    });
  }
}
