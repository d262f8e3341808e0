import { SchemaProblem } from '../../../actions/schemas/json-schema';
import { fingerprint, type Json, type JsonObject } from '../json';
import { DESCRIPTIVE_FORMATS, FORMATS, toRegExp } from './formats';
import { type Constraint } from './rule';

type Builder = (argument: unknown, pointer: string) => Omit<Constraint, 'keyword' | 'argument'> | undefined;

/** Builds a keyword whose argument is a number. `#` in the demand stands for it. */
function bound(
  appliesTo: Constraint['appliesTo'],
  demand: string,
  test: (limit: number) => Constraint['holds'],
): Builder {
  return (limit, pointer) => {
    if (typeof limit !== 'number' || !Number.isFinite(limit))
      throw new SchemaProblem(pointer, 'Expected a number');
    return { appliesTo, demand: demand.replace('#', String(limit)), holds: test(limit) };
  };
}

function codePoints(text: string): number {
  return text.replace(/[\ud800-\udbff][\udc00-\udfff]/g, '_').length;
}

/** Works on the decimal digits, because 19.99 / 0.01 is not whole in binary. */
function isMultiple(value: number, step: number): boolean {
  if (Number.isInteger(value) && Number.isInteger(step)) return value % step === 0;
  const [a, b] = [decimal(value), decimal(step)];
  const exponent = Math.min(a.exponent, b.exponent);
  return (
    (a.digits * 10n ** BigInt(a.exponent - exponent)) % (b.digits * 10n ** BigInt(b.exponent - exponent)) ===
    0n
  );
}

function decimal(value: number): { digits: bigint; exponent: number } {
  const [mantissa = '', power = ''] = value.toExponential().split('e');
  const [whole = '', fraction = ''] = mantissa.split('.');
  return { digits: BigInt(whole + fraction), exponent: Number(power) - fraction.length };
}

export function readPattern(source: unknown, pointer: string): RegExp {
  const pattern = typeof source === 'string' ? toRegExp(source) : undefined;
  if (!pattern) throw new SchemaProblem(pointer, 'Expected a regular expression');
  return pattern;
}

const multipleOf = bound(
  'number',
  'be a multiple of #',
  (step) => (value: number) => isMultiple(value, step),
);
const size = (value: JsonObject): number => Object.keys(value).length;

export const CONSTRAINTS = new Map<string, Builder>(
  Object.entries<Builder>({
    minimum: bound('number', 'be at least #', (limit) => (value: number) => value >= limit),
    maximum: bound('number', 'be at most #', (limit) => (value: number) => value <= limit),
    exclusiveMinimum: bound('number', 'be more than #', (limit) => (value: number) => value > limit),
    exclusiveMaximum: bound('number', 'be less than #', (limit) => (value: number) => value < limit),
    multipleOf: (step, pointer) => {
      if (Number(step) <= 0) throw new SchemaProblem(pointer, 'Expected a number above 0');
      return multipleOf(step, pointer);
    },
    minLength: bound(
      'string',
      'have at least # characters',
      (limit) => (value: string) => value.length >= 2 * limit || codePoints(value) >= limit,
    ),
    maxLength: bound(
      'string',
      'have at most # characters',
      (limit) => (value: string) => value.length <= limit || codePoints(value) <= limit,
    ),
    pattern: (source, pointer) => {
      const pattern = readPattern(source, pointer);
      return {
        appliesTo: 'string',
        demand: `match /${pattern.source}/`,
        holds: (value: string) => pattern.test(value),
      };
    },
    format: (name, pointer) => {
      if (DESCRIPTIVE_FORMATS.has(String(name))) return undefined;
      const format = FORMATS.get(String(name));
      if (!format) {
        const known = [...FORMATS.keys()].join(', ');
        throw new SchemaProblem(
          pointer,
          `The format "${String(name)}" cannot be enforced. Use a pattern, or one of ${known}`,
        );
      }
      return {
        appliesTo: 'string',
        demand: `be a valid ${String(name)}, like ${format.example}`,
        holds: format.test,
      };
    },
    minItems: bound('array', 'have at least # items', (limit) => (value: Json[]) => value.length >= limit),
    maxItems: bound('array', 'have at most # items', (limit) => (value: Json[]) => value.length <= limit),
    uniqueItems: (isOn) => {
      const holds = (value: Json[]): boolean => new Set(value.map(fingerprint)).size === value.length;
      return isOn ? { appliesTo: 'array', demand: 'have no repeated items', holds } : undefined;
    },
    minProperties: bound(
      'object',
      'have at least # keys',
      (limit) => (value: JsonObject) => size(value) >= limit,
    ),
    maxProperties: bound(
      'object',
      'have at most # keys',
      (limit) => (value: JsonObject) => size(value) <= limit,
    ),
  }),
);
