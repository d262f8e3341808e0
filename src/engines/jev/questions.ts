import type { SystemOneQuestion } from './system-one';

export type Option = readonly [label: string, description: string | null];

/** The options of a choice, prepared once so that several questions can share them. */
export interface Menu {
  readonly options: readonly Option[];
  /** The option that means "none of these". Without one a choice always picks something. */
  readonly wayOut: Option;
  readonly criteria: Readonly<Record<string, string | null>>;
  readonly bytes: number;
}

/** A choice if it has a menu, and otherwise a yes/no question. */
export interface Question {
  readonly key: string;
  readonly instructions: string;
  readonly menu?: Menu;
}

/** What a server takes in one request. */
export interface Limits {
  readonly maxQuestions: number;
  /** The way out counts as one. */
  readonly maxOptions: number;
}

// Jev takes 64k tokens in a request and 32k in a question, the input included. It has no public tokenizer;
// 2.3 bytes a token has been measured, and these allow for 2.
export const MAX_REQUEST_BYTES = 128_000;
export const MAX_QUESTION_BYTES = 64_000;

const QUESTION_SYNTAX_BYTES = '"":{"type":"choice","instructions":"","criteria":{}},'.length;
const OPTION_SYNTAX_BYTES = '"":null,'.length;

export function menuOf(offered: readonly Option[], wayOut: Option): Menu {
  const options = offered.filter(([label]) => label !== wayOut[0]);
  // Without a prototype, `__proto__` and `constructor` are labels like any other.
  const criteria = Object.create(null) as Record<string, string | null>;
  let bytes = 0;
  for (const option of [...options, wayOut]) {
    criteria[option[0]] = option[1];
    bytes += bytesOfOption(option);
  }
  return { options, wayOut, criteria, bytes };
}

export function bytesOfOption([label, description]: Option): number {
  return OPTION_SYNTAX_BYTES + Buffer.byteLength(label) + (description ? Buffer.byteLength(description) : 0);
}

export function bytesOf({ key, instructions, menu }: Question): number {
  return QUESTION_SYNTAX_BYTES + key.length + Buffer.byteLength(instructions) + (menu?.bytes ?? 0);
}

export function onTheWire({ instructions, menu }: Question): SystemOneQuestion {
  return menu ? { type: 'choice', instructions, criteria: menu.criteria } : { type: 'noul', instructions };
}

/** Splits a list, in order, into runs that keep within a count and a size. An item over the size stands alone. */
export function pack<T>(
  items: readonly T[],
  maxCount: number,
  maxBytes: number,
  sizeOf: (item: T) => number,
): T[][] {
  const runs: T[][] = [];
  let room = 0;
  for (const item of items) {
    const size = sizeOf(item);
    const run = runs.at(-1);
    if (run && run.length < maxCount && size <= room) {
      run.push(item);
      room -= size;
    } else {
      runs.push([item]);
      room = maxBytes - size;
    }
  }
  return runs;
}
