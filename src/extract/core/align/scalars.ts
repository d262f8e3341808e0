import type { Json } from '../json';
import { isPlaceholder, type Loose, Numeral, Word } from '../parse/loose';
import { JSON_NUMBER } from '../parse/scalars';
import type { Shape } from '../schema/shape';

/** What programs print for a value that they do not have. */
const NO_VALUE = /^(?:undefined|nan|infinity|inf|nil|null|none)$/i;

/** The text of a string, or of an unquoted word that is evidently meant as one. */
export function textOf(value: Loose): string | undefined {
  if (typeof value === 'string') return value;
  if (!(value instanceof Word)) return undefined;
  const { text } = value;
  return /^[\p{L}\p{N}]/u.test(text) && !NO_VALUE.test(text) && !isPlaceholder(text) ? text : undefined;
}

/** Whether a value already has a shape's type, so that reading it so is not a conversion. */
export function isNative(value: Loose, { type }: Shape): boolean {
  if (value instanceof Numeral || typeof value === 'number') return type === 'number' || type === 'integer';
  if (value instanceof Word) return type === 'string';
  if (value === null) return type === 'null';
  return type === (Array.isArray(value) ? 'array' : typeof value);
}

/**
 * A scalar as a shape's type, where that loses and invents nothing. `digitsKept` is false for a value that
 * someone else has parsed, where 3.10 has already become 3.1.
 */
export function convertScalar(value: Loose, shape: Shape, digitsKept: boolean): Json | undefined {
  switch (shape.type) {
    case 'string':
      if (value instanceof Numeral) return value.text;
      if (typeof value === 'number')
        return digitsKept || Number.isSafeInteger(value) ? String(value) : undefined;
      // A free text of "false" is more likely to mean that there is none.
      if (typeof value === 'boolean') return shape.values ? String(value) : undefined;
      return value instanceof Word && shape.values ? value.text : textOf(value);
    case 'integer':
    case 'number': {
      const isInteger = shape.type === 'integer';
      if (typeof value === 'number') return isInteger && Math.abs(value) > 2 ** 53 ? undefined : value;
      if (value instanceof Numeral) return numberFrom(value.text, isInteger);
      return typeof value === 'string' ? numberFromString(value, isInteger) : undefined;
    }
    case 'boolean':
      if (typeof value !== 'string') return typeof value === 'boolean' ? value : undefined;
      return /^(?:true|false)$/i.test(value.trim()) ? /t/i.test(value) : undefined;
    default:
      return value === null || value === 'null' ? null : undefined;
  }
}

/** The allowed values that a string could mean: itself, or those that differ in case and separators only. */
export function matchingValues(text: string, shape: Shape): readonly string[] {
  return !shape.values || shape.values.includes(text) ? [text] : shape.valueIndex.find(text);
}

/** Whether a lone string may be taken as a list of one, rather than as a list in disguise or as no list at all. */
export function isSingleItem(text: string): boolean {
  return (
    !/[,;|\n，、]|^\s*(?:[[{]|$)/.test(text) &&
    !/^\s*(?:none|null|n\/a|nil|nothing|empty|-)\.?\s*$/i.test(text)
  );
}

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
function numberFromString(written: string, isInteger: boolean): number | undefined {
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
