import type { Readable, Writable } from 'node:stream';

import { printable } from '../logger';

export interface Terminal {
  readonly stdin: Readable & { readonly isTTY?: boolean };
  /** Carries a command's result and nothing else. */
  readonly stdout: Writable & { readonly isTTY?: boolean; readonly columns?: number };
  readonly stderr: Writable & { readonly isTTY?: boolean };
}

export const EXIT = { done: 0, failure: 1, usage: 2, rejected: 3, waiting: 4 } as const;
export type ExitStatus = (typeof EXIT)[keyof typeof EXIT];

/** One line for a program, indented for a person. */
export function printJson({ stdout }: Terminal, value: unknown): void {
  printLines(stdout, JSON.stringify(value, undefined, stdout.isTTY ? 2 : undefined).split('\n'));
}

export function printLines(stream: Writable, lines: readonly string[]): void {
  stream.write(`${lines.map(printable).join('\n')}\n`);
}

/** Prints a result, and gives the exit status that goes with it. */
export function printResult(terminal: Terminal, result: { readonly status?: unknown }): ExitStatus {
  printJson(terminal, result);
  if (result.status === 'REJECTED') return EXIT.rejected;
  return result.status === 'NEEDS_CONFIRMATION' || result.status === 'NEEDS_INPUT' ? EXIT.waiting : EXIT.done;
}

/** Two columns, the first as wide as its longest cell allows. */
export function columns(rows: readonly (readonly [string, string])[]): string[] {
  const width = Math.min(
    40,
    rows.reduce((widest, [left]) => Math.max(widest, left.length), 0),
  );
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right.replace(/\s+/g, ' ')}`.trimEnd());
}
