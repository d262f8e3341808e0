import { parse } from 'csv-parse/sync';

import type { Signature } from '../actions/signature';
import { messageOf } from '../errors';
import { CaseProblem, type Entry, type LabelContext, parseJson } from './case';

/** Headings, the preferred one first. */
const INPUT_HEADINGS = ['input', 'sentence', 'utterance', 'text'];
const ACTION_HEADINGS = ['action', 'expectedaction', 'intent', 'expected'];
const REMARK_HEADING =
  /^(#.*|id|no\.?|notes?|comments?|remarks?|source|wants|missing|resembles|trap|cue|spans)$/;
/** Tells an argument from a column of the same name, as in `arg.action`. */
const ARGUMENT_PREFIX = /^arg(uments?|s)?[.:]/i;
const NO_ACTION = /^(|-|null|none|__none__)$/i;
/** What spreadsheets put between cells, which depends on their language. */
const DELIMITERS = [',', ';', '\t', '|'];
const MAX_TITLE_ROWS = 20;

/** `Invoice ID` is `invoice_id`. */
const fold = (heading: string): string => heading.toLowerCase().replace(/[\s_-]+/g, '');

function columnOf(headings: readonly string[], names: readonly string[]): number | undefined {
  const folded = headings.map(fold);
  return names.map((name) => folded.indexOf(name)).find((index) => index !== -1);
}

/** Rows under a header, in which an argument has a column of its own or stands in a JSON `arguments` cell. */
export function spreadsheetEntries(content: string, { actions }: LabelContext): Entry[] {
  const isHeader = (cells: readonly string[]): boolean =>
    [INPUT_HEADINGS, ACTION_HEADINGS].every((names) => columnOf(cells, names) !== undefined);
  const [header, ...rows] = readTable(content, isHeader);
  if (!header) throw new CaseProblem('It has no header row with the columns "input" and "action".');
  const headings = header.cells;
  const repeated = headings.find((name, at) => name && columnOf(headings, [fold(name)]) !== at);
  if (repeated) throw new CaseProblem(`The header on line ${header.line} has "${repeated}" twice.`);

  return rows
    .filter(({ cells }) => !headings.every((heading, at) => heading === (cells[at] ?? '')))
    .map(({ line, cells }) => ({ line, fields: () => fieldsOf(headings, cells, actions) }));
}

function fieldsOf(
  headings: readonly string[],
  cells: readonly string[],
  actions: ReadonlyMap<string, Signature>,
): Record<string, unknown> {
  const ownColumns = [INPUT_HEADINGS, ACTION_HEADINGS].map((names) => columnOf(headings, names) ?? -1);
  const [input, action] = ownColumns.map((column) => cells[column]);
  if (action === undefined) {
    throw new CaseProblem('The row ends before its action cell. Leave that empty for a sentence to refuse.');
  }
  const signature = actions.get(action);
  const fields: Record<string, unknown> = {
    input,
    action: !signature && NO_ACTION.test(action) ? null : action,
  };
  const values: [key: string, cell: string][] = [];

  for (const [column, cell] of cells.entries()) {
    if (cell === '' || ownColumns.includes(column)) continue;
    const heading = headings[column];
    if (!heading) {
      throw new CaseProblem(
        `Column ${column + 1} has no heading. Put quotes round a cell that holds a comma.`,
      );
    }
    const name = fold(heading);
    const key = heading.replace(ARGUMENT_PREFIX, '');
    const parameter = signature?.parameters.find((candidate) => fold(candidate.key) === fold(key));
    if (parameter) values.push([parameter.key, cell]);
    else if (name === 'arguments' || name === 'accept') fields[name] = parseJson(cell, `The ${name} cell`);
    else if (name === 'allowed' || name === 'kind') fields[name] = cell;
    else if (REMARK_HEADING.test(name)) continue;
    else if (isAnyArgument(key, actions)) values.push([key, cell]);
    else
      throw new CaseProblem(`No action has the argument "${key}". For a column of remarks, write "#${key}".`);
  }
  if (values.length > 0 && 'arguments' in fields) {
    throw new CaseProblem(
      'The row has arguments in its arguments cell and in columns. Use one or the other.',
    );
  }
  const labelsValues = headings.some(
    (heading, column) =>
      !ownColumns.includes(column) &&
      (fold(heading) === 'arguments' || isAnyArgument(heading.replace(ARGUMENT_PREFIX, ''), actions)),
  );
  return labelsValues ? { arguments: Object.fromEntries(values), ...fields } : fields;
}

function isAnyArgument(key: string, actions: ReadonlyMap<string, Signature>): boolean {
  return [...actions.values()].some(({ parameters }) =>
    parameters.some((each) => fold(each.key) === fold(key)),
  );
}

interface Row {
  /** Where the row begins; a quoted cell may go on over further lines. */
  readonly line: number;
  readonly cells: readonly string[];
}

/** The rows that hold anything, from the header on. The delimiter is the one with which a header appears. */
function readTable(content: string, isHeader: (cells: readonly string[]) => boolean): Row[] {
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
