import type { Assessment } from '../dispatch/pipeline';
import type { FirstReading } from '../teaching/corrections';
import type { Move, Table } from './state';

/** A request keeps its first reading through the turns that change it, so that the two can be compared. */
export function withFirstReading(move: Move, old: Table | undefined, sentence: Assessment | undefined): Move {
  if (!('table' in move) || !move.table) return move;
  return { ...move, table: { ...move.table, first: firstReadingOf(move.table, old, sentence) } };
}

function firstReadingOf(
  { drafts }: Table,
  old: Table | undefined,
  sentence: Assessment | undefined,
): FirstReading | undefined {
  const [draft, other] = drafts;
  if (!draft || other) return undefined;
  const { words, action = null, values, isDoubtful } = draft;
  if (!sentence) return old?.first?.input === words ? old.first : undefined;
  return sentence.input === words
    ? { input: words, call: { action, arguments: values }, isDoubtful }
    : undefined;
}
