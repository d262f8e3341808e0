import type { Evaluation } from '../src/evaluation/evaluate';
import type { Measures } from '../src/evaluation/measures';
import { percent } from '../src/evaluation/report/document';

export interface Suite {
  readonly group: 'routing' | 'back-office';
  readonly name: string;
  readonly folder: string;
}

export interface Measured extends Suite {
  readonly zeroShot: Evaluation;
  /** Undefined where the catalog has no examples. */
  readonly withExamples: Evaluation | undefined;
}

type Selection = (suite: Suite) => boolean;
type Figure = (measured: readonly Measured[]) => string;

const backOffice: Selection = ({ group }) => group === 'back-office';
const otherLanguages: Selection = ({ name }) => /-(?!en)[a-z]{2}$/.test(name);
const english: Selection = (suite) => !backOffice(suite) && !otherLanguages(suite) && suite.name !== 'bfcl';
const withArguments: Selection = ({ name }) => /^(sgd-.*|massive-en|snips|bfcl)$/.test(name);
const withArgumentsAndExamples: Selection = (suite) => withArguments(suite) && suite.name !== 'bfcl';

/** A suite in which nothing runs has no share of wrong runs, and is left out of that mean. */
function mean(selection: Selection, condition: 'zeroShot' | 'withExamples', measure: keyof Measures): Figure {
  return (measured) => {
    const rates = measured
      .filter(selection)
      .flatMap((suite) => suite[condition]?.measures[measure].rate ?? []);
    return percent(rates.length > 0 ? rates.reduce((sum, rate) => sum + rate) / rates.length : null);
  };
}

const forbiddenRuns: Figure = (measured) => {
  const kinds = measured
    .flatMap(({ withExamples }) => withExamples?.kinds ?? [])
    .filter(({ kind }) => ['negated', 'question', 'compound'].includes(kind));
  const total = (count: 'runs' | 'cases'): number => kinds.reduce((sum, kind) => sum + kind[count], 0);
  return `${total('runs')} of ${total('cases')}`;
};

const SUMMARY: readonly (readonly [measure: string, target: string, figure: Figure])[] = [
  ['English: action accuracy, zero-shot', '82%', mean(english, 'zeroShot', 'actionAccuracy')],
  ['English: action accuracy', '90%', mean(english, 'withExamples', 'actionAccuracy')],
  ['English: automated', '40%', mean(english, 'withExamples', 'automated')],
  ['English: wrong runs', 'at most 8%', mean(english, 'withExamples', 'wrongRuns')],
  ['With arguments, and bfcl: whole call, zero-shot', '55%', mean(withArguments, 'zeroShot', 'wholeCall')],
  ['With arguments: automated', '40%', mean(withArgumentsAndExamples, 'withExamples', 'automated')],
  ['With arguments: wrong runs', 'at most 8%', mean(withArgumentsAndExamples, 'withExamples', 'wrongRuns')],
  ['Back office: whole call', '88%', mean(backOffice, 'withExamples', 'wholeCall')],
  ['Back office: automated', '70% (`lexical` 45%)', mean(backOffice, 'withExamples', 'automated')],
  ['Back office: wrong runs', 'at most 2%', mean(backOffice, 'withExamples', 'wrongRuns')],
  ['Back office: negated, question or compound cases run', '0', forbiddenRuns],
  ['Other languages: action accuracy', '', mean(otherLanguages, 'withExamples', 'actionAccuracy')],
  ['Other languages: automated', '', mean(otherLanguages, 'withExamples', 'automated')],
  ['Other languages: wrong runs', 'at most 8%', mean(otherLanguages, 'withExamples', 'wrongRuns')],
];

export function summaryTable(results: ReadonlyMap<string, readonly Measured[]>): string {
  return markdown(
    ['With examples, unless zero-shot', 'Target', ...[...results.keys()].map((engine) => `\`${engine}\``)],
    SUMMARY.map(([measure, target, figure]) => [measure, target, ...[...results.values()].map(figure)]),
  );
}

export function suiteTable(measured: readonly Measured[]): string {
  const row = (name: string, examples: string, { measures, calibration }: Evaluation): string[] => [
    name,
    examples,
    ...[measures.actionAccuracy, measures.wholeCall, measures.automated].map(({ rate }) => percent(rate)),
    `${percent(measures.wrongRuns.rate)} (${measures.wrongRuns.count} of ${measures.wrongRuns.of})`,
    percent(calibration.error),
  ];
  return markdown(
    ['Suite', 'Examples', 'Action accuracy', 'Whole call', 'Automated', 'Wrong runs', 'Calibration error'],
    measured.flatMap(({ name, zeroShot, withExamples }) => [
      row(name, 'no', zeroShot),
      ...(withExamples ? [row(name, 'yes', withExamples)] : []),
    ]),
  );
}

function markdown(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
