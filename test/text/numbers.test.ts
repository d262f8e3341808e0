import fc from 'fast-check';

import { valuesIn } from './read-value';

const numbersIn = (text: string, locale?: string) => valuesIn(`make it ${text} please`, 'number', { locale });
const list = (texts: string) => texts.split(/\s*\|\s*/);

test.each(
  Object.entries({
    '#42': 42,
    '42.': 42,
    'no.42': 42,
    'id=42': 42,
    '007': 7,
    '$1,200.50': 1200.5,
    '1,234': 1234,
    '1.234,50': 1234.5,
    "1'000": 1000,
    '1,20,000': 120_000,
    '0.125': 0.125,
    '.5': 0.5,
    '-$5': -5,
    '–5': -5,
    'minus 5': -5,
    '1e3': 1000,
    '15%': 15,
    '10kg': 10,
    '6mm': 6,
    x3: 3,
    '2.5k': 2500,
    '1.1 million': 1_100_000,
    '2 lakh': 200_000,
    '21st': 21,
    'forty-two': 42,
    'two hundred and five': 205,
    'a thousand': 1000,
    'twelve hundred': 1200,
    'two dozen': 24,
    'one million two thousand three': 1_002_003,
    'three point one four': 3.14,
    'point five': 0.5,
    'two and a half': 2.5,
    zero: 0,
    'twenty-first': 21,
    '5 dollars and 5 cents': 5.05,
    'ten euros twenty five cents': 10.25,
    '１２３': 123,
    '٤٢': 42,
    三百五十: 350,
    一千零五: 1005,
    '3万5千': 35_000,
    '1.5万': 15_000,
    三点五: 3.5,
    负五: -5,
    二〇二七: 2027,
  }),
)('%s is %d', async (text, value) => {
  expect(await numbersIn(text)).toEqual([value]);
});

test.each(
  list(`1.234 | 1,5 | 12 345 | 1,2,3 | 40-45 | 40 or 45 | 1/2 | 1 1/2 | 1½ | 2 and 1/2 | 2m | $6mm | 5 mil | 50 K. Smith | 2 Mio
    | half a million | a quarter of a million | several hundred | one and a half million | a third | two thirds | 3 quarters
    | half of 50 | 2 hundred and 50 | twenty 5 | one twenty | thousand million million | five dollars fifty | 50 cents | 5€50
    | 10^3 | 5 squared | ±5 | 0x10 | 9007199254740993 | 0.12345678901234567890 | INV-2041 | v2.14.0 | 12:30 | 2027-03-01
    | 三四 | 两万五 | 两个半 | 三分之一 | 5割`),
)('no part of %s is taken for a number', async (text) => {
  expect(await numbersIn(text)).toEqual([]);
});

test.each([
  ['1.234', 'en-US', [1.234]],
  ['1.234', 'de-DE', [1234]],
  ['1,234', 'de-DE', [1.234]],
  ['1 234,5', 'fr-FR', [1234.5]],
  ['42 100', 'en-US', [42, 100]],
  ['2 Billion', 'de-DE', []],
  ['三千五', 'zh-CN', [3500]],
  ['三千五', 'ja-JP', [3005]],
])('%s in %s gives %j', async (text, locale, values) => {
  expect(await numbersIn(text, locale)).toEqual(values);
});

test('separate numbers stay separate', async () => {
  expect(await numbersIn('40 to 45, and 7')).toEqual([7, 40, 45]);
});

test('whatever a locale writes, it reads back', async () => {
  const locale = fc.constantFrom('en-US', 'en-IN', 'de-DE', 'de-CH', 'fr-FR', 'sv-SE', 'pt-BR', 'ja-JP');
  await fc.assert(
    fc.asyncProperty(locale, fc.integer({ min: -2e9, max: 2e9 }), async (tag, thousandths) => {
      const value = thousandths / 1000;
      expect(await numbersIn(value.toLocaleString(tag), tag)).toEqual([value]);
    }),
    { seed: 3, numRuns: 200 },
  );
});
