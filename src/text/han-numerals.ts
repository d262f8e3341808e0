const DIGITS = ['〇零', '一壹', '二两兩贰貳', '三叁參', '四肆', '五伍', '六陆陸', '七柒', '八捌', '九玖'];
const POWERS = new Map(
  Object.entries({ 十: 1, 拾: 1, 百: 2, 佰: 2, 千: 3, 仟: 3, 万: 4, 萬: 4, 亿: 8, 億: 8 }),
);
const DIGIT = `[${DIGITS.join('')}]`;
const UNIT = `[${[...POWERS.keys()].join('')}]`;

/** What may follow Arabic digits and change their value: `3万`, `1万5000`. */
export const HAN_TAIL = String.raw`(?:${UNIT}(?:${DIGIT}|${UNIT}|\p{Nd})*)?`;
export const HAN_NUMERAL = `[负負]?(?:${DIGIT}|${UNIT})+(?:[点點]${DIGIT}+(?![十分])${UNIT}*)?`;

const IS_DIGIT = new RegExp(DIGIT, 'g');
const SCALED = new RegExp(String.raw`^(\d+\.\d+)(${UNIT})$`);
const TERM = new RegExp(String.raw`(\d*)(${UNIT}|$)`, 'gy');

/** Chinese and Japanese numerals, mixed with ASCII digits or not, as text that `Number` reads. */
export function readHanNumeral(text: string, language: string | undefined): string | undefined {
  const digits = text
    .replace(/^第/, '')
    .replace(IS_DIGIT, (digit) => String(DIGITS.findIndex((forms) => forms.includes(digit))))
    .replace(/[点點]/, '.');
  // 三四 means "three or four", but 二〇二七 is read digit by digit.
  if (new RegExp(`(?<!${DIGIT}|[点點])(?:(?![〇零])${DIGIT}){2}(?!${DIGIT})`).test(text)) return undefined;
  if (/^\d+(?:\.\d+)?$/.test(digits)) return digits;
  const [, mantissa, unit = ''] = SCALED.exec(digits) ?? [];
  if (mantissa) return `${mantissa}e${POWERS.get(unit) ?? 0}`;
  const [, whole = '', decimals = ''] = /^([^.]+)(\.\d+)?$/.exec(digits) ?? [];
  const integer = readInteger(whole, language);
  return integer === undefined ? undefined : `${integer}${decimals}`;
}

function readInteger(text: string, language: string | undefined): bigint | undefined {
  const terms = [...text.matchAll(TERM)].filter(([term]) => term !== '');
  if (text === '' || terms.map(([term]) => term).join('') !== text) return undefined;
  let total = 0n;
  let section = 0n;
  let lastPower = Infinity;
  let lastSectionPower = Infinity;
  for (const [, count = '', unit = ''] of terms) {
    let power = POWERS.get(unit) ?? 0;
    if (power === 0 && count.length === 1 && lastPower > 1) {
      // 三千五 is 3,500 in Chinese and 3,005 in Japanese.
      if (language === 'zh') power = lastPower - 1;
      else if (language !== 'ja') return undefined;
    }
    if (unit !== '' && power >= 4) {
      const multiplier = section + BigInt(count);
      if (multiplier === 0n || power >= lastSectionPower) return undefined;
      total += multiplier * 10n ** BigInt(power);
      [section, lastSectionPower] = [0n, power];
    } else {
      const value = BigInt(count || 1) * 10n ** BigInt(power);
      if (lastPower < Infinity && value >= 10n ** BigInt(lastPower)) return undefined;
      section += value;
    }
    lastPower = power;
  }
  return total + section;
}
