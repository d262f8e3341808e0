import { isDate } from 'node:util/types';

import { DAY_MS, instantOf, isoDay, wallTimeOf } from '../../text/calendar';
import { type DayRange, findDateRanges, parseDateRange } from '../../text/date-ranges';
import { toDate } from '../../text/dates';
import { widened } from '../../text/span';
import { type DateRules, declarePrefer, notesOnPrefer } from './date';
import { type BaseSpec, fieldsOf, invalid, type TypeDefinition, valid } from './definition';

/** Whole days in `typesafe.time-zone`, so that `from <= moment && moment <= to` includes both. An absent end is open. */
export interface DateRange {
  /** The first moment of the first day. */
  readonly from?: Date;
  /** The last millisecond of the last day. */
  readonly to?: Date;
}

export interface DateRangeSpec extends BaseSpec, DateRules {
  readonly type: 'date-range';
  readonly values?: never;
}

const ENDS = ['from', 'to'] as const;
const NOT_A_RANGE = invalid('must be { from, to }, with at least one of them, as YYYY-MM-DD');

export const dateRange: TypeDefinition<DateRules, Pick<DayRange, keyof DayRange>> = {
  noun: 'period of days',
  reading: 'span',
  readsLike: 'date',
  control: 'period',
  takenAs: ['Object'],
  fields: ['prefer'],
  declare: declarePrefer,
  find: findDateRanges,
  widen: (span, input, _parameter, conventions) => widened(input, span, findDateRanges(input, conventions)),
  parse: (text, { prefer }, conventions) => parseDateRange(text, conventions, prefer),
  check(value, _parameter, { timeZone }) {
    const given = fieldsOf(value, ENDS) ?? {};
    const range: { from?: string; to?: string } = {};
    for (const end of ENDS.filter((name) => given[name] !== undefined)) {
      const day = dayOf(given[end], timeZone);
      if (day === undefined) return NOT_A_RANGE;
      range[end] = day;
    }
    if (range.from === undefined && range.to === undefined) return NOT_A_RANGE;
    return range.from && range.to && range.from > range.to ? invalid('ends before it starts') : valid(range);
  },
  toValue: ({ from, to }, _parameter, { timeZone }): DateRange => ({
    ...(from && { from: toDate(from, timeZone) }),
    ...(to && { to: new Date(instantOf(Date.parse(to) + DAY_MS, timeZone).getTime() - 1) }),
  }),
  schema: ({ prefer }) => ({
    shape: {
      type: 'object',
      properties: { from: { type: 'string' }, to: { type: 'string' } },
      additionalProperties: false,
    },
    notes: [
      'Give whole days as YYYY-MM-DD. Both are included; leave out an end that is open.',
      ...notesOnPrefer(prefer),
    ],
  }),
};

function dayOf(value: unknown, timeZone: string): string | undefined {
  if (isDate(value)) return Number.isNaN(value.getTime()) ? undefined : isoDay(wallTimeOf(value, timeZone));
  return typeof value === 'string' && !value.includes('T') && toDate(value, timeZone) ? value : undefined;
}
