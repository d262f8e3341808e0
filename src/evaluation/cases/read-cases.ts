import { DispatcherError } from '../../errors';
import { readText } from '../read-text';
import { type Case, CaseProblem, type Entry, type LabelContext } from './case';
import { checkCase } from './check-case';
import { jsonEntries } from './json-lines';
import { spreadsheetEntries } from './spreadsheet';

const MAX_PROBLEMS_SHOWN = 10;

/** Reads JSON Lines or a spreadsheet's CSV. It fails, naming their lines, unless every case is sound. */
export async function readCases(file: string, context: LabelContext): Promise<Case[]> {
  const content = await readText(file);
  const problems: string[] = [];
  const attempt = <T>(place: string, read: () => T[]): T[] => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof CaseProblem)) throw error;
      problems.push(`${place}: ${error.message}`);
      return [];
    }
  };

  const cases = attempt(file, () => entriesOf(file, content, context)).flatMap((entry) =>
    attempt(`${file}, line ${entry.line}`, () => [checkCase(entry, context)]),
  );
  if (problems.length === 0 && cases.length === 0) problems.push(`${file} holds no cases.`);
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
