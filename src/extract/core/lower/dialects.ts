import type { Json } from '../json';
import type { Shape } from '../schema/shape';

/** Whose rules a schema on the wire has to follow. `llama.cpp` also serves for Ollama. */
export type Dialect = 'openai' | 'anthropic' | 'llama.cpp';

/** What a wire schema holds, counted as providers count it against their limits. */
export interface Census {
  properties: number;
  optionalProperties: number;
  unionProperties: number;
  enumValues: number;
  nameCharacters: number;
  depth: number;
}

export interface DialectRules {
  /** The constraints that constrained decoding enforces. Any other is checked afterwards. */
  readonly keeps: Readonly<Record<string, (argument: Json, shape: Shape) => boolean>>;
  /** What may not stand in a key or an enum value. */
  readonly notInLiterals?: RegExp;
  /** Whether the root must be an object. */
  readonly objectRoot: boolean;
  /** If not, an optional property becomes a required one that may be null. */
  readonly optionalProperties: boolean;
  /** Maps, and values of any type. */
  readonly freeForm: boolean;
  readonly recursion: boolean;
  readonly limits: Partial<Census>;
}

const always = (): boolean => true;
const among =
  (...allowed: Json[]) =>
  (argument: Json): boolean =>
    allowed.includes(argument);
const onIntegers = (_: Json, { type }: Shape): boolean => type === 'integer';
const patternWithout =
  (feature: RegExp) =>
  (source: Json): boolean =>
    !feature.test(source as string);

const NOT_FOR_OPENAI = [
  // Lookaround, named groups and flags.
  /\(\?(?!:)/,
  // `\p{L}`, `\u{1F600}`, `\cJ` and backreferences.
  /\\(?![bBdDfnrsStvwW0]|x\p{AHex}{2}|u\p{AHex}{4})[a-zA-Z\d]/u,
  // Classes that only JavaScript reads: `[^]`, `[]` and `[\w-.]`.
  /\[\^?\]|\[[^\]]*(?:\\[dsw]-[^\]]|[^[^]-\\[dsw])/i,
  /["\p{Cc}]/u,
];

/** OpenAI compiles a pattern with Python's `re` and then as a grammar, and refuses the request if either fails. */
export function isOpenAiPattern(source: string): boolean {
  const withoutEscapedSigns = source.replace(/\\[\\()[\]-]/g, '_');
  return !NOT_FOR_OPENAI.some((feature) => feature.test(withoutEscapedSigns));
}

const FORMATS = ['date-time', 'time', 'date', 'duration', 'email', 'hostname', 'ipv4', 'ipv6', 'uuid'];

export const DIALECTS: Readonly<Record<Dialect, DialectRules>> = {
  openai: {
    keeps: {
      minimum: always,
      maximum: always,
      exclusiveMinimum: always,
      exclusiveMaximum: always,
      multipleOf: always,
      pattern: (source) => isOpenAiPattern(source as string),
      format: among(...FORMATS),
      minItems: always,
      maxItems: always,
    },
    notInLiterals: /["\\\p{Cc}]/u,
    objectRoot: true,
    optionalProperties: false,
    freeForm: false,
    recursion: true,
    limits: { properties: 5000, depth: 10, enumValues: 1000, nameCharacters: 120_000 },
  },
  anthropic: {
    keeps: {
      pattern: patternWithout(/\(\?<?[=!]|\\[1-9kbB]|\{\d*,?\d{3}/),
      format: among(...FORMATS, 'uri'),
      minItems: among(0, 1),
    },
    objectRoot: true,
    optionalProperties: true,
    freeForm: false,
    recursion: false,
    limits: { optionalProperties: 24, unionProperties: 16 },
  },
  'llama.cpp': {
    keeps: {
      minimum: onIntegers,
      maximum: onIntegers,
      exclusiveMinimum: onIntegers,
      exclusiveMaximum: onIntegers,
      minLength: always,
      maxLength: (length) => Number(length) <= 1000,
      // Its grammar compiler wants anchors, and knows no shorthand classes or special groups.
      pattern: patternWithout(/^[^^]|[^$]$|\(\?|\\[a-zA-Z\d]/),
      format: among('date', 'time', 'date-time', 'uuid'),
      minItems: always,
      maxItems: (count) => Number(count) <= 1000,
    },
    objectRoot: false,
    optionalProperties: true,
    freeForm: true,
    recursion: true,
    limits: {},
  },
};
