import type { Share } from '../measures';
import { type Block, counted, paragraph, percent, type Section, table } from '../report/document';
import type { DialogueEvaluation, DialogueFailure, TabledCall } from './evaluate';

export function dialogueSections(evaluation: DialogueEvaluation): { summary: Section[]; details: Section[] } {
  const { status, dialogues, unanswered, measures, kinds, failures, errors } = evaluation;
  const of = ({ count, of, rate }: Share): string => (of === 0 ? '-' : `${percent(rate)} (${count}/${of})`);
  const rows = [...kinds, { kind: 'all', ...measures }].map(({ kind, onTheTable, ranUnasked }) => [
    kind,
    of(onTheTable),
    ranUnasked.count,
  ]);
  const blocks = [
    table(['Kind', 'On the table', 'Ran unasked'], rows),
    ...errors.map(({ line, message }) => paragraph(`Line ${line}: ${message}`)),
    paragraph(
      `${status}: ${counted(dialogues, 'dialogue')}${unanswered > 0 ? `, and ${unanswered} unanswered` : ''}.`,
    ),
  ];
  return {
    summary: [{ title: 'Dialogues', blocks }],
    details: failures.length > 0 ? [{ title: 'Failures', blocks: failures.map(recordOf) }] : [],
  };
}

function recordOf({ line, turns, expected, actual, reply, ranUnasked }: DialogueFailure): Block {
  const listed = (calls: readonly TabledCall[]): string =>
    calls
      .map(({ action, arguments: args }) => `${action ?? '(not read)'} ${JSON.stringify(args)}`)
      .join('; ') || 'nothing';
  return {
    kind: 'record',
    heading: `Line ${line}${ranUnasked ? ': something ran unasked' : ''}`,
    fields: [
      ...turns.map((turn) => ['typed', turn] as const),
      ['expected', listed(expected)],
      ['got', listed(actual)],
      ['reply', reply],
    ],
  };
}
