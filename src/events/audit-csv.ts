import type * as CsvStringify from 'csv-stringify/sync';

import { lazy } from '../lazy';
import type { AuditEvent } from './records';

const csv = lazy<typeof CsvStringify>(() => require('csv-stringify/sync'));

export const CSV_CONTENT_TYPE = 'text/csv; charset=utf-8';

const COLUMNS = [
  ...[
    'at',
    'type',
    'action',
    'arguments',
    'principal',
    'tenant',
    'decidedBy',
    'approvals',
    'code',
    'reason',
    'input',
  ],
  ...[
    'pendingId',
    'step',
    'replaces',
    'replacedBy',
    'stage',
    'agent',
    'operator',
    'confidence',
    'model',
    'id',
  ],
];

/** Tabs, line breaks and spaces in front of a sign do not stop every spreadsheet from seeing a formula. */
const FORMULA = /(?<=^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;

/** The first page has the header, and the byte order mark without which Excel misreads UTF-8. */
export function toCsv(events: readonly AuditEvent[], isFirstPage = true): string {
  const rows = events.map((event) => ({ ...event, at: new Date(event.at).toISOString() }));
  return csv().stringify(rows, {
    columns: COLUMNS,
    header: isFirstPage,
    bom: isFirstPage,
    record_delimiter: 'windows',
    quoted_string: true,
    cast: { boolean: String, string: asText, object: (value) => asText(JSON.stringify(value)) },
  });
}

/** Where the list separator is a semicolon, a spreadsheet also begins a cell after one, whatever the quotes. */
function asText(text: string): string {
  return text.replace(FORMULA, "'");
}
