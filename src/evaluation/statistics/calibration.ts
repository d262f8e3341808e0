/** A call that is complete and valid, so that its confidence alone decides whether it goes ahead. */
export interface ScoredCall {
  readonly confidence: number;
  readonly right: boolean;
}

export interface Bin {
  readonly from: number;
  readonly to: number;
  readonly calls: number;
  readonly meanConfidence: number;
  readonly accuracy: number;
}

export interface Calibration {
  readonly calls: number;
  /** The expected calibration error: the gap between confidence and accuracy, averaged over calls. */
  readonly error: number | null;
  /** The tenths of the scale that hold any call. */
  readonly bins: readonly Bin[];
}

export interface RiskPoint {
  readonly threshold: number;
  /** The share of all cases that would run. */
  readonly coverage: number;
  /** The share of those runs that would be wrong. */
  readonly risk: number;
}

const BINS = 10;

export function calibrate(calls: readonly ScoredCall[]): Calibration {
  const bins = Array.from({ length: BINS }, (_, index): Bin => {
    const members = calls.filter(
      ({ confidence }) => Math.min(Math.floor(confidence * BINS), BINS - 1) === index,
    );
    return {
      from: index / BINS,
      to: (index + 1) / BINS,
      calls: members.length,
      meanConfidence: members.reduce((sum, { confidence }) => sum + confidence, 0) / members.length,
      accuracy: members.filter(({ right }) => right).length / members.length,
    };
  }).filter((bin) => bin.calls > 0);
  const gap = bins.reduce((sum, bin) => sum + bin.calls * Math.abs(bin.accuracy - bin.meanConfidence), 0);
  return { calls: calls.length, error: calls.length > 0 ? gap / calls.length : null, bins };
}

/** A point for each hundredth at which a threshold would let more calls through, the highest first. */
export function riskCurve(calls: readonly ScoredCall[], cases: number): RiskPoint[] {
  const points: RiskPoint[] = [];
  for (let hundredths = 100; hundredths >= 0; hundredths--) {
    const threshold = hundredths / 100;
    const { runs, wrong } = runsAt(threshold, calls);
    const coverage = runs / cases;
    if (coverage > (points.at(-1)?.coverage ?? 0)) points.push({ threshold, coverage, risk: wrong / runs });
  }
  return points;
}

export function runsAt(threshold: number, calls: readonly ScoredCall[]): { runs: number; wrong: number } {
  const runs = calls.filter(({ confidence }) => confidence >= threshold);
  return { runs: runs.length, wrong: runs.filter(({ right }) => !right).length };
}
