/** One measured line of the table. */
export interface Figure {
  readonly work: string;
  readonly beside: string;
  readonly value: number;
  readonly unit: '×' | ' MB';
  readonly target: { readonly atMost: number } | { readonly atLeast: number };
  /** What the value was worked out from. */
  readonly detail: string;
}

export const HEADING = '| Work | Beside | Measured | Target | Holds | From |\n|---|---|--:|--:|---|---|';

export function holds({ value, target }: Figure): boolean {
  return 'atMost' in target ? value <= target.atMost : value >= target.atLeast;
}

export function toRow(figure: Figure): string {
  const { work, beside, value, unit, target, detail } = figure;
  const measured = value.toFixed(unit === '×' ? 2 : 0) + unit;
  const bound = 'atMost' in target ? `≤ ${target.atMost}` : `≥ ${target.atLeast}`;
  return `| ${[work, beside, measured, bound + unit, holds(figure) ? 'yes' : 'NO', detail].join(' | ')} |`;
}
