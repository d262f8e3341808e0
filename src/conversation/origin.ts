/** Where a request came from. It keeps that through the turns that change it. */
import type { Assessment } from '../dispatch/pipeline';
import type { Message } from '../dispatch/replies';
import type { FirstReading } from '../teaching/corrections';
import { isPlainYes } from './cues';
import type { Move, Table } from './state';

const MAX_MESSAGES = 10;

export function withOrigin(
  move: Move,
  old: Table | undefined,
  { text = '' }: Message,
  sentence: Assessment | undefined,
): Move {
  if (!('table' in move) || !move.table) return move;
  const isYes = isPlainYes(text.trim());
  const earlier = (move.amends ?? isYes) ? (old?.said ?? []) : [];
  const all = isYes || text.trim() === '' ? earlier : [...earlier, text];
  const said = all.length > MAX_MESSAGES ? all.toSpliced(1, 1) : all;
  const table = { ...move.table, said, first: firstReadingOf(move.table, old, sentence) };
  if (move.kind !== 'settle' || said.length === 0) return { ...move, table };
  return { ...move, table, assessment: { ...move.assessment, input: said.join('\n') } };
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
