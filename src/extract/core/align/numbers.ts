import { JSON_NUMBER } from '../parse/scalars';

/** The value of a numeral, or nothing where a double would misstate it. */
export function numberFrom(numeral: string, isInteger: boolean): number | undefined {
  const text = numeral.replaceAll('_', '');
  const value = Number(text);
  // Leading zeros make it a code, an octal, or the tail of 1,000.
  if (!Number.isFinite(value) || /^[+-]?0\d/.test(text)) return undefined;
  const isWhole = /^[+-]?\d+$/.test(text);
  if (isInteger && Math.abs(value) > 2 ** 53) return undefined;
  // Surplus decimals round as they do in JSON.parse, unless that changes what kind of number it is.
  const mustBeExact = isWhole || value === 0 || (isInteger && Number.isInteger(value));
  return !mustBeExact || significantDigits(text) === significantDigits(String(value)) ? value : undefined;
}

/** The number that a string spells, if it spells it as JSON would and nothing is lost. */
export function numberFromString(written: string, isInteger: boolean): number | undefined {
  const text = written.trim();
  // As a count, "12.000" is more likely twelve thousand than twelve.
  if (!JSON_NUMBER.test(text) || (isInteger && /\.\d{3}$/.test(text))) return undefined;
  const value = numberFrom(text, isInteger);
  return value !== undefined && significantDigits(text) === significantDigits(String(value))
    ? value
    : undefined;
}

function significantDigits(numeral: string): string {
  const digits = numeral.replace(/e.*|\D/gi, '');
  let end = digits.length;
  while (digits.charAt(end - 1) === '0') end--;
  return digits.slice(0, end).replace(/^0+/, '');
}
