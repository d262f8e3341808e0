import { isDate } from 'node:util/types';

import { leavesOpen } from '../../text/date-parts';
import { type Direction, findDates, parseDate, toDate } from '../../text/dates';
import { widened } from '../../text/span';
import { type BaseSpec, expectOneOf, invalid, type ListSpec, type TypeDefinition, valid } from './definition';

export interface DateRules {
  /** Which `Friday` or `20 December` is meant. Default: as the sentence says. */
  readonly prefer?: Direction;
}

export interface DateSpec extends BaseSpec, ListSpec, DateRules {
  readonly type: 'date';
  readonly values?: never;
}

export const date: TypeDefinition<DateRules, string> = {
  noun: 'date, with its time if any,',
  reading: 'span',
  readsLike: 'date',
  control: 'date',
  takenAs: ['Date'],
  fields: ['many', 'prefer'],
  declare: declarePrefer,
  find: findDates,
  widen: (span, input, _parameter, conventions) => widened(input, span, findDates(input, conventions)),
  leansOn: (text, other, _parameter, isBefore) => leavesOpen(text, other, isBefore),
  parse: (text, { prefer }, conventions) => parseDate(text, conventions, prefer),
  check(value, _parameter, { timeZone }) {
    const text = isDate(value) ? (value.toJSON() as string | null) : value;
    const moment = typeof text === 'string' && toDate(text, timeZone);
    if (!moment) return invalid('is not a date as YYYY-MM-DD or a full ISO time');
    return valid(text.includes('T') ? moment.toISOString() : text);
  },
  toValue: (json, _parameter, { timeZone }) => toDate(json, timeZone),
  schema: ({ prefer }) => ({
    shape: { type: 'string' },
    notes: [
      'Give YYYY-MM-DD or, if the time matters, an ISO 8601 time such as 2027-03-04T09:30:00Z.',
      ...notesOnPrefer(prefer),
    ],
  }),
};

export function declarePrefer({ prefer }: BaseSpec & DateRules): DateRules {
  expectOneOf(prefer, ['past', 'future'], 'has a `prefer` that');
  return { prefer };
}

export function notesOnPrefer(prefer: Direction | undefined): string[] {
  return prefer ? [`A weekday, or a day without its year, is in the ${prefer}.`] : [];
}
