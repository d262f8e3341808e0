import { findNumbers } from '../../text/numbers';
import { lacksUnitOf, type Money, parseMoney, quantityAt } from '../../text/quantities';
import { currencyUnit, isCurrencyCode } from '../../text/units';
import { type BaseSpec, expect, fieldsOf, invalid, type TypeDefinition, valid } from './definition';

export type { Money };

export interface MoneyRules {
  /** An ISO 4217 code. It serves where none is stated, and tells which dollar `$` is. Another one is kept as stated. */
  readonly currency?: string;
  /** The least amount, in any currency. Default: 0, since a refund of -20 would be a charge. */
  readonly min?: number;
}

export interface MoneySpec extends BaseSpec, MoneyRules {
  readonly type: 'money';
  readonly values?: never;
}

export const money: TypeDefinition<MoneyRules, Pick<Money, keyof Money>> = {
  noun: 'amount of money',
  reading: 'span',
  readsLike: 'number',
  control: 'money',
  takenAs: ['Object'],
  fields: ['currency', 'min'],
  declare({ currency, min }: MoneySpec) {
    expect(
      currency === undefined || isCurrencyCode(currency),
      "needs a code such as 'EUR' as its `currency`",
    );
    expect(min === undefined || Number.isFinite(min), 'needs a number as its `min`');
    return { currency, min };
  },
  find: findNumbers,
  widen: (span, input, _parameter, conventions) => quantityAt(input, span, conventions),
  leansOn: (text, other, { currency }) =>
    lacksUnitOf(text, other, currency ? currencyUnit(currency) : undefined),
  parse: (text, { currency }, conventions) => parseMoney(text, currency, conventions),
  check(value, parameter) {
    const { amount, currency = parameter.currency } = fieldsOf(value, ['amount', 'currency']) ?? {};
    if (typeof amount !== 'number' || !Number.isFinite(amount))
      return invalid('must be { amount, currency }, with a number as its amount');
    const { min = 0 } = parameter;
    if (amount < min) return invalid(`must be at least ${min}`);
    return isCurrencyCode(currency)
      ? valid({ amount, currency })
      : invalid('needs a code such as EUR as its currency');
  },
  toValue: (json) => ({ ...json }),
  schema: ({ currency }) => ({
    shape: {
      type: 'object',
      properties: { amount: { type: 'number' }, currency: { type: 'string' } },
      required: ['amount', 'currency'],
      additionalProperties: false,
    },
    notes: [
      'Give the amount in the main unit, and the ISO 4217 code of the currency that was stated. Never convert it.',
      ...(currency ? [`Where none was stated, it is ${currency}.`] : []),
    ],
  }),
};
