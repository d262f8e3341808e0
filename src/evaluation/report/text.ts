import type { DialogueEvaluation } from '../dialogues/evaluate';
import { dialogueSections } from '../dialogues/report';
import type { Evaluation } from '../evaluate';
import type { Block } from './document';
import { sectionsOf } from './sections';

/** Lines that are still to be made printable. The summary comes last, where a terminal or a CI log leaves the reader. */
export function renderText(evaluation: Evaluation | DialogueEvaluation): string[] {
  const { summary, details } =
    'dialogues' in evaluation ? dialogueSections(evaluation) : sectionsOf(evaluation);
  const paragraphs = [...details, ...summary].flatMap(({ title, blocks }) => [
    [title, '-'.repeat(title.length)],
    ...blocks.map(linesOf),
  ]);
  return paragraphs.flatMap((lines) => ['', ...lines]).slice(1);
}

function linesOf(block: Block): readonly string[] {
  switch (block.kind) {
    case 'paragraph':
      return wrap(block.text);
    case 'settings':
      return block.lines;
    case 'table':
      return align([block.head, ...block.rows], block.labelColumns);
    case 'record':
      return [block.heading, ...align(block.fields, 2).map((line) => `  ${line}`)];
  }
}

function wrap(text: string): string[] {
  return Array.from(text.matchAll(/(\S.{0,99}|\S+)(?: +|$)/gsu), ([, line = '']) => line);
}

function align(rows: readonly (readonly string[])[], labelColumns: number): string[] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, cell.length)));
  const pad = (cell: string, at: number): string =>
    at < labelColumns ? cell.padEnd(widths[at] ?? 0) : cell.padStart(widths[at] ?? 0);
  return rows.map((row) => row.map(pad).join('  ').trimEnd());
}
