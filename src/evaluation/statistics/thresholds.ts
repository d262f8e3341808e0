import { runsAt, type ScoredCall } from './calibration';

/** Fixed before any case is seen. Each further candidate would weaken the bounds of all. */
const CANDIDATES = [0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.97, 0.99, 0.995];
export const CONFIDENCE_LEVEL = 0.95;
/** Bonferroni's correction: all the bounds hold together, so the best one can be picked after looking. */
const ALPHA = (1 - CONFIDENCE_LEVEL) / CANDIDATES.length;
/** Nobody labels more than this, so a projection that needs more counts as "never". */
const MAX_PROJECTED_RUNS = 100_000;

export interface Candidate {
  readonly threshold: number;
  readonly runs: number;
  readonly wrong: number;
  /** The true share of wrong runs is at most this. */
  readonly bound: number;
}

export type Recommendation = { readonly targetError: number; readonly candidates: readonly Candidate[] } & (
  | {
      readonly status: 'RECOMMENDED';
      readonly minConfidence: number;
      readonly autoConfidence: number;
      readonly evidence: Candidate;
    }
  | {
      /** Some threshold looks good enough, and would be shown to be by `moreCases` that go as these did. */
      readonly status: 'MORE_CASES_NEEDED';
      readonly moreCases: number;
      readonly evidence: Candidate;
    }
  | {
      /** No threshold looks good enough. Even the best would need `moreRightRuns` with no wrong one. */
      readonly status: 'OUT_OF_REACH';
      readonly moreRightRuns: number | null;
      readonly evidence: Candidate;
    }
);

/** `calls` are those, among `cases` distinct cases, that a low enough threshold would let run unattended. */
export function recommend(calls: readonly ScoredCall[], cases: number, targetError: number): Recommendation {
  const candidates = CANDIDATES.map((threshold): Candidate => {
    const { runs, wrong } = runsAt(threshold, calls);
    return { threshold, runs, wrong, bound: upperBound(wrong, runs, ALPHA) };
  });
  const common = { targetError, candidates };

  const lowestSafe = candidates.find(({ bound }) => bound <= targetError);
  if (lowestSafe) {
    // Of thresholds that pass the same cases, the highest keeps out the scores that were never seen.
    const evidence = candidates.findLast(({ runs }) => runs === lowestSafe.runs) ?? lowestSafe;
    const thresholds = {
      minConfidence: worthAsking(candidates, evidence),
      autoConfidence: evidence.threshold,
    };
    return { status: 'RECOMMENDED', ...thresholds, evidence, ...common };
  }

  const casesNeeded = ({ runs, wrong }: Candidate): number => {
    if (runs === 0 || wrong / runs >= targetError) return Infinity;
    const needed = runsNeeded(runs, (total) => Math.ceil((total * wrong) / runs), targetError);
    return Math.ceil(((needed - runs) * cases) / runs);
  };
  const promising = leastBy(candidates, casesNeeded);
  if (promising.cost < Infinity) {
    return {
      status: 'MORE_CASES_NEEDED',
      moreCases: promising.cost,
      evidence: promising.candidate,
      ...common,
    };
  }
  const best = leastBy(candidates, ({ runs, wrong }) => runsNeeded(runs, () => wrong, targetError) - runs);
  const moreRightRuns = best.cost < Infinity ? best.cost : null;
  return { status: 'OUT_OF_REACH', moreRightRuns, evidence: best.candidate, ...common };
}

/** The minimum under which the calls put to a person hold the most right ones, less the wrong ones. */
function worthAsking(candidates: readonly Candidate[], auto: Candidate): number {
  const lower = candidates.filter(({ threshold }) => threshold <= auto.threshold);
  return leastBy(lower, ({ runs, wrong }) => wrong - (runs - wrong)).candidate.threshold;
}

/** A number of runs whose bound meets the target where one fewer does not, found by doubling and halving. */
function runsNeeded(from: number, wrongAmong: (runs: number) => number, targetError: number): number {
  const suffice = (runs: number): boolean => binomialTail(wrongAmong(runs), runs, targetError) <= ALPHA;
  let [tooFew, enough] = [from, from + 1];
  while (!suffice(enough)) {
    if (enough > MAX_PROJECTED_RUNS) return Infinity;
    [tooFew, enough] = [enough, enough * 2];
  }
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2);
    if (suffice(middle)) enough = middle;
    else tooFew = middle;
  }
  return enough;
}

/** A tie goes to the higher threshold. */
function leastBy(
  candidates: readonly Candidate[],
  costOf: (candidate: Candidate) => number,
): { candidate: Candidate; cost: number } {
  return candidates
    .map((candidate) => ({ candidate, cost: costOf(candidate) }))
    .reduce((least, next) => (next.cost <= least.cost ? next : least));
}

/** The chance of at most `errors` in `trials`, each with the chance `rate`. */
function binomialTail(errors: number, trials: number, rate: number): number {
  if (errors >= trials) return 1;
  const { exp, log, log1p } = Math;
  // The terms are built as logarithms, because the first ones underflow long before the sum does.
  const logOdds = log(rate) - log1p(-rate);
  let logTerm = trials * log1p(-rate);
  let sum = exp(logTerm);
  for (let count = 1; count <= errors; count++) {
    logTerm += log((trials - count + 1) / count) + logOdds;
    sum += exp(logTerm);
  }
  return sum;
}

/**
 * The exact (Clopper-Pearson) upper bound: the highest true rate under which so few errors would still be
 * seen with the chance `alpha`.
 */
export function upperBound(errors: number, trials: number, alpha: number): number {
  let [low, high] = [0, 1];
  while (high - low > 1e-9) {
    const middle = (low + high) / 2;
    if (binomialTail(errors, trials, middle) > alpha) low = middle;
    else high = middle;
  }
  return high;
}
