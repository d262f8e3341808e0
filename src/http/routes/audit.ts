import { type AuditQuery, QUERY_FIELDS } from '../../events/audit';
import { CSV_CONTENT_TYPE, toCsv } from '../../events/audit-csv';
import { invalidInput } from '../failures';
import { fieldsOf } from '../input';
import type { Exchange, Reply } from '../route';

export async function readAudit(exchange: Exchange): Promise<Reply> {
  const { dispatcher, caller } = exchange;
  const { format = 'json', ...fields } = fieldsOf(exchange);
  if (format !== 'json' && format !== 'csv') throw invalidInput('The field "format" must be json or csv.');
  // A form sends the filters that were left blank too.
  const filled = Object.entries(fields).filter(([key, value]) => value !== '' || !isFilter(key));
  const query: AuditQuery = Object.fromEntries(
    filled.map(([key, value]) => [key, key === 'limit' ? Number(value) : value]),
  );
  const page = await dispatcher.audit(query, caller);

  // What an action or a server threw is withheld here as it was when it failed.
  const events = page.events.map((event) =>
    event.type === 'failed' && !event.recovered && !dispatcher.settings.http.exposeErrors
      ? { ...event, reason: 'The cause is not shown over HTTP.' }
      : event,
  );
  if (format === 'json') return { json: { ...page, events } };
  const headers = { 'content-type': CSV_CONTENT_TYPE, ...(page.cursor && { 'next-cursor': page.cursor }) };
  return { headers, body: toCsv(events, query.cursor === undefined) };
}

function isFilter(key: string): boolean {
  return QUERY_FIELDS.some((field) => field === key);
}
