import type { JsonArguments } from '../../actions/signature';
import type { Judgement } from '../../dispatch/results';
import type { Evaluation } from '../evaluation';
import type { Failure, Problem } from '../failures';
import { countsMistakes, MEASURE_NAMES, type Measures } from '../measures';
import { thresholdsSection } from './advice';
import { type Block, counted, paragraph, percent, type Section, table } from './document';

const MAX_CONFUSIONS_SHOWN = 20;
const MAX_RANKS_SHOWN = 3;

const MEANINGS: Readonly<Record<keyof Measures, string>> = {
  actionAccuracy: 'the right action is ranked first',
  wholeCall: 'the action and every argument are right',
  automated: 'wholly right, and runs at once',
  wrongRuns: 'runs at once, and should not',
  trapped: 'a trap runs at once, and wrongly',
};

const PROBLEM_NAMES: Readonly<Record<Problem, string>> = {
  WRONG_RUN: 'wrong run',
  WRONG_ACTION: 'wrong action or none',
  WRONG_ARGUMENTS: 'wrong arguments',
  RIGHT_BUT_REFUSED: 'right but refused',
};

/** The conclusions, beginning with the measures, and then the details behind them. */
export function sectionsOf(evaluation: Evaluation): { summary: Section[]; details: Section[] } {
  const { recommendation, repeated, confusions, kinds, failures, warnings, errors } = evaluation;
  const pairs = confusions
    .slice(0, MAX_CONFUSIONS_SHOWN)
    .map(({ expected, actual, count }) => [expected ?? '(refuse)', actual, count]);
  const byKind = kinds.map(({ kind, cases, runs, wrongRuns }) => [kind, cases, runs, wrongRuns]);
  const atLine = ({ line, message }: { line: number; message: string }): Block =>
    paragraph(`Line ${line}: ${message}`);
  return {
    summary: [
      measuresSection(evaluation),
      ...(recommendation ? [thresholdsSection(recommendation, repeated)] : []),
    ],
    details: [
      { title: 'Cases that the engine did not answer', blocks: errors.map(atLine) },
      { title: 'Labels to check', blocks: warnings.map(atLine) },
      { title: 'Confused actions', blocks: tableOf(['Expected', 'Ranked first', 'Cases'], pairs, 2) },
      { title: 'By kind', blocks: tableOf(['Kind', 'Cases', 'Runs', 'Wrong runs'], byKind, 1) },
      { title: `Failures (${failures.length})`, blocks: failures.map(failureRecord) },
    ].filter(({ blocks }) => blocks.length > 0),
  };
}

function tableOf(head: string[], rows: (string | number)[][], labelColumns: number): Block[] {
  return rows.length > 0 ? [table(head, rows, labelColumns)] : [];
}

function measuresSection(evaluation: Evaluation): Section {
  const { model, cases, mustRefuse, unanswered, held, minConfidence, autoConfidence, calibration } =
    evaluation;
  const rows = (Object.keys(MEANINGS) as (keyof Measures)[]).map((name) => {
    const { rate, count, of } = evaluation.measures[name];
    return [MEASURE_NAMES[name], MEANINGS[name], percent(rate), `${count} of ${of}`];
  });
  rows.push([
    'Calibration error',
    'mean gap between confidence and accuracy',
    percent(calibration.error),
    counted(calibration.calls, 'call'),
  ]);
  const remarks = [
    held > 0 && `${counted(held, 'call')} would wait for confirmation.`,
    evaluation.warnings.length > 0 &&
      `These figures include ${counted(evaluation.warnings.length, 'doubtful label')}. See "Labels to check".`,
    unanswered > 0 &&
      `FAILED: the engine did not answer ${counted(unanswered, 'case')}, which these figures leave out.`,
    ...evaluation.floors.map(({ measure, limit, rate, met }) => {
      const side = countsMistakes(measure) ? 'at most' : 'at least';
      return `${met ? 'Passed' : 'FAILED'}: ${MEASURE_NAMES[measure]} ${percent(rate)}, and must be ${side} ${percent(limit)}.`;
    }),
  ];
  return {
    title: 'Measures',
    blocks: [
      paragraph(
        `${counted(cases, 'case')}, ${mustRefuse} of them to refuse. Model ${model}, min-confidence ${minConfidence}, auto-confidence ${autoConfidence ?? 'off'}.`,
      ),
      table(['Measure', 'Counts where', 'Share', 'Cases'], rows, 2),
      ...remarks.filter((remark) => remark !== false).map(paragraph),
    ],
  };
}

function failureRecord({
  line,
  input,
  kind,
  problem,
  expected,
  actual,
  wrongArguments,
  weakest,
}: Failure): Block {
  const keys = wrongArguments.length > 0 ? ` (${wrongArguments.join(', ')})` : '';
  const fields: [string, string][] = [
    ['Input', input],
    ['Expected', callText(expected) + (kind === undefined ? '' : ` (${kind})`)],
    ['Read as', callText(actual)],
    ['Decision', `${actual.code ?? actual.decision}, confidence ${actual.confidence.toFixed(3)}`],
  ];
  if (actual.action !== expected.action && actual.ranking.length > 0) {
    const best = actual.ranking.slice(0, MAX_RANKS_SHOWN);
    fields.push(['Ranking', best.map((rank) => `${rank.action} ${rank.probability.toFixed(3)}`).join(', ')]);
  }
  if (weakest) fields.push(['Weakest', judgementText(weakest)]);
  return { kind: 'record', heading: `Line ${line}: ${PROBLEM_NAMES[problem]}${keys}`, fields };
}

function callText(call: { action: string | null; arguments: JsonArguments }): string {
  if (call.action === null) return 'no action';
  const values = Object.entries(call.arguments).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  return [call.action, ...values].join(' ');
}

function judgementText({ kind, name, member, stated, probability, span }: Judgement): string {
  const subject = `${kind} ${name}${member === undefined ? '' : `.${member}`}`;
  const finding = stated === false ? ' is not stated' : span ? ` at ${JSON.stringify(span.text)}` : '';
  return `${subject}${finding}, ${probability.toFixed(3)}`;
}
