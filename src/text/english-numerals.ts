const BELOW_TWENTY =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen';
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety';
const IRREGULAR_ORDINALS = { first: 1, second: 2, third: 3, fifth: 5, eighth: 8, ninth: 9, twelfth: 12 };

/** Powers of ten. */
export const ENGLISH_SCALES = { hundred: 2, thousand: 3, million: 6, billion: 9, trillion: 12 };

const CARDINALS = new Map([
  ...BELOW_TWENTY.split(' ').map((word, index) => [word, index] as const),
  ...TENS.split(' ').map((word, index) => [word, 20 + 10 * index] as const),
  ...Object.entries(ENGLISH_SCALES).map(([word, power]) => [word, 10 ** power] as const),
]);
const ORDINALS = new Map([
  ...[...CARDINALS]
    .filter(([, value]) => !Object.values(IRREGULAR_ORDINALS).includes(value))
    .map(([word, value]) => [`${word.replace(/y$/, 'ie')}th`, value] as const),
  ...Object.entries(IRREGULAR_ORDINALS),
]);

const CARDINAL = `(?:${[...CARDINALS.keys(), 'dozen'].join('|')})\\b`;
const ORDINAL = `(?:${[...ORDINALS.keys()].join('|')})\\b`;
const SCALE = `(?:${[...Object.keys(ENGLISH_SCALES), 'dozen'].join('|')})\\b`;
const FRACTION = String.raw`(?:half|halves|thirds|quarters?|fourths|fifths|tenths)\b`;
const BEFORE_SCALE = String.raw`(?:(?:a|half|quarter|(?<=(?:half|quarter)\s)of|couple(?:\sof)?|few|several|many)\s){1,4}`;
const GAP = String.raw`(?:\s{1,3}|-)`;
const LINK = String.raw`(?:(?<=${SCALE}),?\s(?:and\s)?|${GAP}(?:(?:point|oh)${GAP})?)`;

/** What may follow digits or words and change their value: `2 million`, `two and a half`. */
export const ENGLISH_TAIL = String.raw`(?:${GAP}(?:${SCALE}|grand\b|and\sa\s${FRACTION}))*`;
/** A whole run of number words, whether or not it makes a number, so that no part is taken for the whole. */
export const ENGLISH_NUMERAL = String.raw`(?:${BEFORE_SCALE}(?=${SCALE})|point\s)?${CARDINAL}(?:${LINK}${CARDINAL})*(?:${LINK}${ORDINAL}|${GAP}${FRACTION})?${ENGLISH_TAIL}|(?:a\s(?!first|second))?${ORDINAL}`;

/** `forty-two`, `two hundred and five`, `three point five`, `twenty-first`, as plain decimal text. */
export function readEnglishNumeral(text: string): string | undefined {
  // "A twenty second delay" is not the twenty-second.
  if (/\ssecond$/.test(text)) return undefined;
  const [whole = '', decimals, ...extra] = text
    .replace(/^a\s(?=\S)/, 'one ')
    .replace(/^point\s/, 'zero point ')
    .replace(/[\s,-]+/g, ' ')
    .replace(/(?<!hundred|thousand|illion|dozen) and a half$/, ' point five')
    .split(' point ');
  const integer = readInteger(whole);
  if (integer === undefined || extra.length > 0) return undefined;
  if (decimals === undefined) return String(integer);
  const digits = decimals.split(' ').map((word) => CARDINALS.get(word) ?? Infinity);
  return digits.every((digit) => digit < 10) ? `${integer}.${digits.join('')}` : undefined;
}

function readInteger(text: string): number | undefined {
  if (text === 'zero') return 0;
  if (text.endsWith(' dozen')) {
    const dozens = readInteger(text.slice(0, -' dozen'.length));
    return dozens === undefined ? undefined : dozens * 12;
  }
  const parts = text.replace(/(?<=hundred|thousand|illion) and /g, ' ').split(' ');
  let total = 0;
  let group = 0;
  let lastScale = Infinity;
  for (const [index, word] of parts.entries()) {
    const value = CARDINALS.get(word) ?? (index === parts.length - 1 ? ORDINALS.get(word) : undefined);
    if (!value) return undefined;
    const multiplier = index === 0 ? 1 : group;
    if (value >= 1000) {
      if (multiplier === 0 || multiplier * value >= lastScale) return undefined;
      [total, group, lastScale] = [total + multiplier * value, 0, value];
    } else if (value === 100) {
      if (multiplier === 0 || multiplier >= 100 || multiplier * value >= lastScale) return undefined;
      group = multiplier * value;
    } else {
      const followsTens = value < 10 && group % 10 === 0 && group % 100 >= 20;
      if (group % 100 !== 0 && !followsTens) return undefined;
      group += value;
    }
  }
  return total + group;
}
