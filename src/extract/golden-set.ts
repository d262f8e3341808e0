import { getOwn, isRecord, type Path, renderPath } from './core/json';
import { type ExtractionReport, type TokenUsage, totalUsage } from './core/report';
import { ExtractionError } from './extraction-error';
import { type ExtractOptions, extractWithReport } from './run';
import type { Infer, Schema } from './schemas/infer';

/** One place where two values differ. A side that has nothing there is `undefined`. */
export interface Difference {
  readonly path: string;
  readonly expected: unknown;
  readonly actual: unknown;
}

export interface GoldenCase<T> {
  readonly input: string;
  readonly expected: T;
}

export interface GoldenResult {
  readonly input: string;
  readonly report: ExtractionReport;
  readonly differences: readonly Difference[];
  /** Why there is no value. */
  readonly error?: ExtractionError;
}

export interface GoldenSummary {
  /** The share of cases that gave a valid value. */
  readonly successRate: number;
  /** The share that gave the expected one. */
  readonly matchRate: number;
  /** The share in which some reply needed a repair or an alignment. */
  readonly repairRate: number;
  readonly retriesPerCase: number;
  readonly usage: TokenUsage;
  readonly cases: readonly GoldenResult[];
}

/** Extracts each case in turn. A failure of the transport ends the run, since it says nothing about quality. */
export async function runGoldenSet<const S extends Schema>(
  schema: S,
  goldenCases: readonly GoldenCase<Infer<S>>[],
  options: ExtractOptions<Infer<S>>,
): Promise<GoldenSummary> {
  const cases: GoldenResult[] = [];
  for (const { input, expected } of goldenCases) {
    try {
      const { value, report } = await extractWithReport(schema, input, options);
      cases.push({ input, report, differences: diffValues(expected, value) });
    } catch (error) {
      if (!(error instanceof ExtractionError) || !error.code.startsWith('EXTRACTION_')) throw error;
      cases.push({ input, report: error.report, differences: [], error });
    }
  }
  const mean = (measure: (result: GoldenResult) => number | boolean): number =>
    cases.reduce((sum, result) => sum + Number(measure(result)), 0) / (cases.length || 1);
  return {
    successRate: mean(({ error }) => !error),
    matchRate: mean(({ error, differences }) => !error && differences.length === 0),
    repairRate: mean(({ report }) =>
      report.attempts.some(({ repairs, alignments }) => repairs.length + alignments.length > 0),
    ),
    retriesPerCase: mean(({ report }) => report.attempts.length - 1),
    usage: totalUsage(cases.map(({ report }) => report)),
    cases,
  };
}

/** Compares by structure: key order and classes are ignored, and dates, sets and maps go by their content. */
export function diffValues(expected: unknown, actual: unknown): Difference[] {
  return diffAt([], expected, actual);
}

function diffAt(path: Path, expected: unknown, actual: unknown): Difference[] {
  const [left, right] = [contentOf(expected), contentOf(actual)];
  if (Array.isArray(left) && Array.isArray(right)) {
    return [...(left.length > right.length ? left : right).keys()].flatMap((index) =>
      diffAt([...path, index], left[index], right[index]),
    );
  }
  if (isRecord(left) && isRecord(right)) {
    return Object.keys({ ...left, ...right }).flatMap((key) =>
      diffAt([...path, key], getOwn(left, key), getOwn(right, key)),
    );
  }
  return left === right ? [] : [{ path: renderPath(path), expected, actual }];
}

function contentOf(value: unknown): unknown {
  if (value instanceof Set) return [...value];
  if (value instanceof Map) return Object.fromEntries(value);
  return isRecord(value) && typeof value.toJSON === 'function'
    ? (value as { toJSON(): unknown }).toJSON()
    : value;
}
