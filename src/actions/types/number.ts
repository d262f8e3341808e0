import { findNumbers, parseNumber } from '../../text/numbers';
import { lacksUnitOf, parseQuantity, quantityAt } from '../../text/quantities';
import { widened } from '../../text/span';
import { unitCountedBy } from '../../text/units';
import { type BaseSpec, expect, invalid, type ListSpec, type TypeDefinition, valid } from './definition';

export interface NumberRules {
  /** Inclusive, like `max`. */
  readonly min?: number;
  readonly max?: number;
  /**
   * What it counts: `'minutes'`, `'percent'`, `'kg'`, `'USD'`. Another stated unit is converted where that is exact,
   * and refused otherwise. Default: the unit that the key or the description names.
   */
  readonly unit?: string;
}

export interface NumberSpec extends BaseSpec, ListSpec, NumberRules {
  readonly type: 'number' | 'integer';
  readonly values?: never;
}

export const number = numeric('number');
export const integer = numeric('integer');

function numeric(type: NumberSpec['type']): TypeDefinition<NumberRules, number> {
  return {
    noun: type === 'integer' ? 'whole number' : 'number',
    reading: 'span',
    readsLike: 'number',
    control: 'text',
    takenAs: ['Number'],
    fields: ['many', 'min', 'max', 'unit'],
    declare({ min, max, unit }: NumberSpec) {
      const areNumbers = [min, max].every((bound) => bound === undefined || Number.isFinite(bound));
      expect(areNumbers, 'needs numbers as `min` and `max`');
      expect((min ?? -Infinity) <= (max ?? Infinity), 'has a `min` above its `max`');
      const isUnit = unit === undefined || (typeof unit === 'string' && unit.trim() !== '');
      expect(isUnit, "needs text such as 'minutes' or 'USD' as its `unit`");
      return { min, max, unit };
    },
    find: findNumbers,
    widen: (span, input, parameter, conventions) =>
      unitCountedBy(parameter)
        ? quantityAt(input, span, conventions)
        : widened(input, span, findNumbers(input, conventions)),
    leansOn: (text, other, parameter) => lacksUnitOf(text, other, unitCountedBy(parameter)),
    parse(text, parameter, conventions) {
      const unit = unitCountedBy(parameter);
      return unit ? parseQuantity(text, unit, conventions) : parseNumber(text, conventions);
    },
    check(value, { min, max }) {
      if (typeof value !== 'number' || !Number.isFinite(value)) return invalid('is not a valid number');
      if (type === 'integer' && !Number.isInteger(value)) return invalid('is not a whole number');
      if (type === 'integer' && !Number.isSafeInteger(value)) return invalid('is too large to be exact');
      if (min !== undefined && value < min) return invalid(`must be at least ${min}`);
      if (max !== undefined && value > max) return invalid(`must be at most ${max}`);
      return valid(value);
    },
    schema: ({ min, max, unit }) => ({
      shape: { type },
      limits: { ...(min !== undefined && { minimum: min }), ...(max !== undefined && { maximum: max }) },
      notes: unit === undefined ? [] : [`Unit: ${unit}.`],
    }),
  };
}
