import { findNumbers, parseNumber } from '../../text/numbers';
import { type BaseSpec, expect, invalid, type TypeDefinition, valid } from './definition';

export interface NumberRules {
  /** Inclusive, like `max`. */
  readonly min?: number;
  readonly max?: number;
}

export interface NumberSpec extends BaseSpec, NumberRules {
  readonly type: 'number' | 'integer';
  readonly values?: never;
}

export const number = numeric('number');
export const integer = numeric('integer');

function numeric(type: NumberSpec['type']): TypeDefinition<NumberRules, number> {
  return {
    noun: type === 'integer' ? 'whole number' : 'number',
    reading: 'span',
    control: 'text',
    takenAs: ['Number'],
    fields: ['min', 'max'],
    declare({ min, max }: NumberSpec) {
      const areNumbers = [min, max].every((bound) => bound === undefined || Number.isFinite(bound));
      expect(areNumbers, 'needs numbers as `min` and `max`');
      expect((min ?? -Infinity) <= (max ?? Infinity), 'has a `min` above its `max`');
      return { min, max };
    },
    find: findNumbers,
    parse: (text, _parameter, conventions) => parseNumber(text, conventions),
    check(value, { min, max }) {
      if (typeof value !== 'number' || !Number.isFinite(value)) return invalid('is not a valid number');
      if (type === 'integer' && !Number.isInteger(value)) return invalid('is not a whole number');
      if (type === 'integer' && !Number.isSafeInteger(value)) return invalid('is too large to be exact');
      if (min !== undefined && value < min) return invalid(`must be at least ${min}`);
      if (max !== undefined && value > max) return invalid(`must be at most ${max}`);
      return valid(value);
    },
    schema: ({ min, max }) => ({
      shape: { type },
      limits: { ...(min !== undefined && { minimum: min }), ...(max !== undefined && { maximum: max }) },
    }),
  };
}
