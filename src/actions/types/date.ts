import { isDate } from 'node:util/types';

import { findDates, parseDate, toDate } from '../../text/dates';
import { type BaseSpec, invalid, type TypeDefinition, valid } from './definition';

export interface DateSpec extends BaseSpec {
  readonly type: 'date';
  readonly values?: never;
}

export const date: TypeDefinition<unknown, string> = {
  noun: 'date, with its time if any,',
  reading: 'span',
  control: 'date',
  takenAs: ['Date'],
  fields: [],
  find: findDates,
  parse: (text, _parameter, conventions) => parseDate(text, conventions),
  check(value, _parameter, { timeZone }) {
    const text = isDate(value) ? (value.toJSON() as string | null) : value;
    const moment = typeof text === 'string' && toDate(text, timeZone);
    if (!moment) return invalid('is not a date as YYYY-MM-DD or a full ISO time');
    return valid(text.includes('T') ? moment.toISOString() : text);
  },
  toValue: (json, _parameter, { timeZone }) => toDate(json, timeZone),
  schema: () => ({
    shape: { type: 'string' },
    notes: ['Give YYYY-MM-DD or, if the time matters, an ISO 8601 time such as 2027-03-04T09:30:00Z.'],
  }),
};
