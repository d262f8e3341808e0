import { findNumbers } from '../../text/numbers';
import { type Money, parseMoney, quantityAt } from '../../text/quantities';
import { isCurrencyCode } from '../../text/units';
import { type BaseSpec, expect, fieldsOf, invalid, type TypeDefinition, valid } from './definition';

export type { Money };

export interface MoneyRules {
  /** An ISO 4217 code. It serves where none is stated, and tells which dollar `$` is. Another one is kept as stated. */
  readonly currency?: string;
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
  fields: ['currency'],
  declare({ currency }: MoneySpec) {
    expect(
      currency === undefined || isCurrencyCode(currency),
      "needs a code such as 'EUR' as its `currency`",
    );
    return { currency };
  },
  find: findNumbers,
  widen: (span, input, _parameter, conventions) => quantityAt(input, span, conventions),
  parse: (text, { currency }, conventions) => parseMoney(text, currency, conventions),
  check(value, parameter) {
    const { amount, currency = parameter.currency } = fieldsOf(value, ['amount', 'currency']) ?? {};
    if (typeof amount !== 'number' || !Number.isFinite(amount))
      return invalid('must be { amount, currency }, with a number as its amount');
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
