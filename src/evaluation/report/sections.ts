import type { JsonArguments } from '../../actions/signature';
import type { Judgement } from '../../dispatch/results';
import type { Evaluation } from '../evaluate';
import type { Failure, Problem } from '../failures';
import { countsMistakes, type Measures } from '../measures';
import { type Candidate, CONFIDENCE_LEVEL, type Recommendation } from '../statistics/thresholds';
import { type Block, counted, paragraph, percent, type Section, table } from './document';

const MAX_CONFUSIONS_SHOWN = 20;
const MAX_RANKS_SHOWN = 3;
const MAX_LINES_SHOWN = 10;

const MEASURES: Readonly<Record<keyof Measures, readonly [name: string, meaning: string]>> = {
  actionAccuracy: ['Action accuracy', 'the right action is ranked first'],
  wholeCall: ['Whole call', 'the action and every argument are right'],
  automated: ['Automated', 'wholly right, and runs at once'],
  wrongRuns: ['Wrong runs', 'runs at once, and should not'],
  trapped: ['Trapped', 'a trap runs at once, and wrongly'],
};

const PROBLEM_NAMES: Readonly<Record<Problem, string>> = {
  WRONG_RUN: 'wrong run',
  WRONG_ACTION: 'wrong action or none',
  WRONG_ARGUMENTS: 'wrong arguments',
  RIGHT_BUT_REFUSED: 'right but refused',
};

const SEVERAL_MODELS: Section = {
  title: 'Several models answered',
  blocks: [
    paragraph('A threshold holds for one version, so none is recommended. Pin one, and measure again.'),
  ],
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
      ...(evaluation.model.includes(', ') ? [SEVERAL_MODELS] : []),
      ...(recommendation ? [thresholdsSection(recommendation, repeated, evaluation.pin)] : []),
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
  const rows = (Object.keys(MEASURES) as (keyof Measures)[]).map((name) => {
    const { rate, count, of } = evaluation.measures[name];
    return [...MEASURES[name], percent(rate), `${count} of ${of}`];
  });
  rows.push([
    'Calibration error',
    'mean gap between confidence and accuracy',
    percent(calibration.error),
    counted(calibration.calls, 'call'),
  ]);
  const { alsoExamples, folds } = evaluation;
  const lines =
    alsoExamples.slice(0, MAX_LINES_SHOWN).join(', ') + (alsoExamples.length > MAX_LINES_SHOWN ? ', …' : '');
  const remarks = [
    folds !== undefined && `Cross-validated in ${folds} parts: each was read with the others as examples.`,
    alsoExamples.length > 0 &&
      `The engine has ${counted(alsoExamples.length, 'case')} as examples (line ${lines}). That flatters these figures, and no threshold rests on those. Use --folds 5 to measure each without its own lesson.`,
    held > 0 && `${counted(held, 'call')} would wait for confirmation.`,
    evaluation.warnings.length > 0 &&
      `These figures include ${counted(evaluation.warnings.length, 'doubtful label')}. See "Labels to check".`,
    unanswered > 0 &&
      `FAILED: the engine did not answer ${counted(unanswered, 'case')}, which these figures leave out.`,
    ...evaluation.floors.map(({ measure, limit, rate, met }) => {
      const side = countsMistakes(measure) ? 'at most' : 'at least';
      return `${met ? 'Passed' : 'FAILED'}: ${MEASURES[measure][0]} ${percent(rate)}, and must be ${side} ${percent(limit)}.`;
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

function failureRecord(failure: Failure): Block {
  const { line, input, kind, problem, expected, actual, wrongArguments, weakest } = failure;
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

function thresholdsSection(recommendation: Recommendation, repeated: number, pin?: string): Section {
  const rows = recommendation.candidates.map(({ threshold, runs, wrong, bound }) => [
    threshold,
    runs,
    wrong,
    percent(bound),
  ]);
  return {
    title: `Thresholds for at most ${Number((recommendation.targetError * 100).toPrecision(6))}% wrong runs`,
    blocks: [
      ...advice(recommendation, pin),
      table(['Threshold', 'Runs', 'Wrong', 'Upper bound'], rows),
      paragraph(
        `The bounds are exact, and hold together with ${CONFIDENCE_LEVEL * 100}% confidence for sentences drawn as these were.`,
      ),
      ...(repeated > 0 ? [paragraph(`They leave out ${counted(repeated, 'repeated sentence')}.`)] : []),
    ],
  };
}

function advice(recommendation: Recommendation, pin?: string): Block[] {
  const evidence = describe(recommendation.evidence);
  switch (recommendation.status) {
    case 'RECOMMENDED': {
      const { minConfidence, autoConfidence } = recommendation;
      const lines = [
        `typesafe.routing.min-confidence=${minConfidence}`,
        `typesafe.routing.auto-confidence=${autoConfidence}`,
        ...(pin ? [pin] : []),
      ];
      const between = ' Calls between the two thresholds were mostly right, and wait for confirmation.';
      return [
        { kind: 'settings', lines },
        paragraph(evidence + (minConfidence < autoConfidence ? between : '')),
      ];
    }
    case 'MORE_CASES_NEEDED':
      return [
        paragraph(
          `No threshold can be recommended yet. ${evidence} It takes about ${counted(recommendation.moreCases, 'more case')} that go as these did.`,
        ),
      ];
    case 'OUT_OF_REACH': {
      const { moreRightRuns } = recommendation;
      const needed =
        moreRightRuns === null
          ? ''
          : ` It would take ${counted(moreRightRuns, 'more case')} that all run and are right.`;
      return [
        paragraph(
          `No threshold meets the target on these cases. ${evidence}${needed} Improve the descriptions and examples, try another engine, or have such calls confirmed.`,
        ),
      ];
    }
  }
}

function describe({ threshold, runs, wrong, bound }: Candidate): string {
  return `At ${threshold}, ${wrong} of ${counted(runs, 'run')} would be wrong, so the true share is at most ${percent(bound)}.`;
}
