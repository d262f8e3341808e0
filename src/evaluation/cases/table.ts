import { parse } from 'csv-parse/sync';
import { messageOf } from '../../errors';
import { CaseProblem } from './case';

export interface Row {
  /** Where the row begins; a quoted cell may go on over further lines. */
  readonly line: number;
  readonly cells: readonly string[];
}

/** What spreadsheets put between cells, which depends on their language. */
const DELIMITERS = [',', ';', '\t', '|'];
const MAX_TITLE_ROWS = 20;

/** The rows that hold anything, from the header on. The delimiter is the one with which a header appears. */
export function readTable(content: string, isHeader: (cells: readonly string[]) => boolean): Row[] {
  for (const delimiter of DELIMITERS) {
    const top = parseRows(content, { delimiter, to: MAX_TITLE_ROWS, skip_records_with_error: true });
    const start = top.findIndex(({ cells }) => isHeader(cells));
    if (start === -1) continue;
    return parseRows(content, { delimiter })
      .slice(start)
      .filter(({ cells }) => cells.some(Boolean));
  }
  return [];
}

function parseRows(
  content: string,
  options: { delimiter: string; to?: number; skip_records_with_error?: boolean },
): Row[] {
  let records: string[][];
  try {
    records = parse(content, {
      ...options,
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      relax_quotes: true,
      ltrim: true,
    });
  } catch (error) {
    throw new CaseProblem(`It is not valid CSV. ${messageOf(error)}.`);
  }
  let next = 1;
  return records.map((cells) => {
    const line = next;
    next += cells.join().split(/\r\n?|\n/).length;
    return { line, cells: cells.map((cell) => cell.trim()) };
  });
}
