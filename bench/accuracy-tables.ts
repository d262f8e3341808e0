import type { Evaluation } from '../src/evaluation/evaluate';
import { percent } from '../src/evaluation/report/document';

export interface Suite {
  readonly group: 'staff' | 'back-office' | 'routing';
  readonly name: string;
  readonly folder: string;
}

export interface Measured extends Suite {
  readonly evaluation: Evaluation;
}

const MEASURES = ['actionAccuracy', 'wholeCall', 'automated', 'wrongRuns', 'trapped'] as const;
const HEADINGS = ['Action accuracy', 'Whole call', 'Automated', 'Wrong runs', 'Trapped', 'Calibration error'];

/** The staff suites that were written from known faults stand apart, and so does bfcl, which has no examples. */
function groupOf({ group, name }: Suite): string {
  if (/^(shop|operations|bfcl)$/.test(name)) return `\`${name}\``;
  if (group !== 'routing') return group === 'staff' ? 'Staff' : 'Back office';
  return /-(?!en)[a-z]{2}$/.test(name) ? 'Other languages' : 'Public, English';
}

export function suiteTable(measured: readonly Measured[]): string {
  const rows = measured.map(({ name, evaluation: { measures, calibration } }) => [
    name,
    ...MEASURES.map((measure) => measures[measure]).map(
      ({ rate, count, of }) => `${percent(rate)} (${count} of ${of})`,
    ),
    percent(calibration.error),
  ]);
  return markdown(['Suite', ...HEADINGS], rows);
}

/** Means over suites. A suite that has no such share, as of wrong runs where nothing runs, is left out of that mean. */
export function groupTable(measured: readonly Measured[]): string {
  const mean = (shares: readonly (number | null)[]): string => {
    const known = shares.filter((share) => share !== null);
    return percent(known.length > 0 ? known.reduce((sum, share) => sum + share) / known.length : null);
  };
  const rows = [...new Set(measured.map(groupOf))].map((group) => {
    const own = measured.filter((suite) => groupOf(suite) === group).map(({ evaluation }) => evaluation);
    return [
      group,
      ...MEASURES.map((measure) => mean(own.map(({ measures }) => measures[measure].rate))),
      mean(own.map(({ calibration }) => calibration.error)),
    ];
  });
  return markdown(['Suites', ...HEADINGS], rows);
}

function markdown(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
