import type { Caller } from '../actions/caller';
import { AUDIT_ENABLED, AUDIT_GROUP, type AuditSettings } from '../config/sections/events';
import { DispatcherError } from '../errors';
import { didYouMean } from '../text/suggest';
import type { Journal } from './journal';
import { type AuditEvent, auditIndex, type EventRecords, RANKS_PER_MS } from './records';

const DEFAULT_LIMIT = 100;
export const MAX_LIMIT = 1000;
export const QUERY_FIELDS = ['since', 'action', 'principal', 'cursor', 'limit'] as const;
/** A time of day needs its zone, or instances in different zones would give different pages. */
const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d))?$/;

export interface AuditQuery {
  /** Included. Epoch milliseconds, a date, or ISO 8601 text, in which a day begins at midnight UTC. */
  readonly since?: number | Date | string;
  readonly action?: string;
  /** Who asked. */
  readonly principal?: string;
  /** From the page before, with the same filters. */
  readonly cursor?: string;
  /** Default: 100. At most 1,000. */
  readonly limit?: number;
}

export interface AuditPage {
  /** Newest first. */
  readonly events: readonly AuditEvent[];
  /** Absent on the last page. */
  readonly cursor?: string;
}

/** Without a reader it is the program itself that asks, and it sees every tenant. */
export type ReadAudit = (query?: AuditQuery, reader?: Caller) => Promise<AuditPage>;

export const auditIsOff: ReadAudit = () =>
  Promise.reject(new DispatcherError('AUDIT_UNAVAILABLE', `The audit is off. Set ${AUDIT_ENABLED}=true.`));

export function auditOf(records: EventRecords, journal: Journal, settings: AuditSettings): ReadAudit {
  return async (query = {}, reader) => {
    if (reader && !mayReadAudit(reader, settings))
      throw new DispatcherError('FORBIDDEN', `The audit is for people of the group in ${AUDIT_GROUP}.`);
    const { since, action, principal, cursor, limit } = checkQuery(query);
    await journal.recover();
    const index = auditIndex({ tenant: reader && (reader.tenant ?? null), action, principal });
    const min = Math.max(since, Date.now() - settings.retentionMs) * RANKS_PER_MS;
    const { values, ...more } = await records.page(index, { min, cursor, limit });
    return { events: values.map(({ event }) => event), ...more };
  };
}

export function mayReadAudit({ groups, agent }: Caller, { group }: AuditSettings): boolean {
  return !agent && group !== undefined && groups?.includes(group) === true;
}

function checkQuery(query: AuditQuery): AuditQuery & { since: number; limit: number } {
  const { since = 0, limit = DEFAULT_LIMIT } = query;
  // A misspelt filter would give everyone's events, and they would be taken for one person's.
  const unknown = Object.keys(query).find((key) => !QUERY_FIELDS.some((field) => field === key));
  if (unknown) throw invalid(`The audit has no filter ${unknown}.${didYouMean(unknown, QUERY_FIELDS)}`);
  for (const key of ['action', 'principal', 'cursor'] as const) {
    if (query[key] !== undefined && (typeof query[key] !== 'string' || query[key] === ''))
      throw invalid(`"${key}" must be one text that is not empty.`);
  }
  if (!Number.isInteger(limit) || limit < 1 || limit > MAX_LIMIT)
    throw invalid(`"limit" must be a whole number from 1 to ${MAX_LIMIT}.`);

  const time = typeof since === 'string' ? parseTime(since.trim()) : Number(since);
  if (Number.isFinite(time)) return { ...query, since: time, limit };
  throw invalid('"since" must be like 2027-03-01 or 2027-03-01T09:30:00Z, or epoch milliseconds.');
}

function parseTime(text: string): number {
  // Fewer digits are a year, a day or seconds, and would silently mean 1970.
  if (/^(?:0|\d{12,})$/.test(text)) return Number(text);
  const day = ISO_TIME.exec(text)?.[1];
  // The parser reads 30 February as a day in March.
  return day && new Date(day).getUTCDate() === Number(day.slice(8)) ? Date.parse(text) : NaN;
}

function invalid(message: string): DispatcherError {
  return new DispatcherError('INVALID_INPUT', message);
}
