import { recommend, upperBound } from '../../src/evaluation/statistics/thresholds';
import { calibrate, riskCurve } from '../../src/evaluation/statistics/calibration';

const calls = (confidence: number, right: number, wrong = 0) =>
  Array.from({ length: right + wrong }, (_, index) => ({ confidence, right: index < right }));

describe('the upper bound', () => {
  // Quantiles of the beta distribution, as scipy.stats.beta.ppf(1 - alpha, errors + 1, trials - errors) gives them.
  test.each([
    [0, 100, 0.05, 0.02951305],
    [3, 20, 0.025, 0.378926827],
    [7, 1000, 0.005, 0.017046932],
    [4000, 20000, 0.005, 0.207381722],
    [5, 5, 0.05, 1],
    [0, 0, 0.05, 1],
  ])('of %d in %d at %d is %d', (errors, trials, alpha, bound) => {
    expect(upperBound(errors, trials, alpha)).toBeCloseTo(bound, 7);
  });
});

describe('calibration', () => {
  test('weighs the gap in each tenth by its calls', () => {
    const { error, bins } = calibrate([...calls(1, 27, 3), ...calls(0.65, 9, 1)]);
    expect(error).toBeCloseTo((30 * 0.1 + 10 * 0.25) / 40);
    expect(bins).toMatchObject([
      { from: 0.6, calls: 10, accuracy: 0.9 },
      { from: 0.9, calls: 30, accuracy: 0.9 },
    ]);
    expect(calibrate([])).toEqual({ calls: 0, error: null, bins: [] });
  });

  test('the risk curve lets equal scores through together', () => {
    expect(riskCurve([...calls(0.9, 4), ...calls(0.555, 2, 2)], 10)).toEqual([
      { threshold: 0.9, coverage: 0.4, risk: 0 },
      { threshold: 0.55, coverage: 0.8, risk: 0.25 },
    ]);
  });
});

describe('a recommendation', () => {
  test('runs what is proved, asks about what is mostly right, and refuses the rest', () => {
    const scored = [...calls(0.96, 400), ...calls(0.75, 70, 30), ...calls(0.55, 10, 40)];
    expect(recommend(scored, 600, 0.02)).toMatchObject({
      status: 'RECOMMENDED',
      minConfidence: 0.7,
      autoConfidence: 0.95,
      evidence: { runs: 400, wrong: 0 },
    });
  });

  test('takes more cases than one threshold chosen beforehand would', () => {
    expect(upperBound(0, 262, 0.05)).toBeLessThan(0.02);
    expect(recommend(calls(0.9, 262), 262, 0.02)).toMatchObject({
      status: 'MORE_CASES_NEEDED',
      moreCases: 1,
    });
    expect(recommend(calls(0.9, 263), 263, 0.02)).toMatchObject({ status: 'RECOMMENDED' });
  });

  test('counts the further cases that would not run', () => {
    expect(recommend(calls(0.9, 50), 100, 0.02)).toMatchObject({ moreCases: (263 - 50) * 2 });
  });

  test('asks for enough cases to bear further errors at the same rate', () => {
    const { moreCases } = recommend(calls(0.9, 99, 1), 100, 0.02) as { moreCases: number };
    const total = 100 + moreCases;
    const wrong = Math.ceil(total / 100);
    expect(recommend(calls(0.9, total - wrong, wrong), total, 0.02).status).toBe('RECOMMENDED');
  });

  test('is out of reach where every threshold is wrong too often', () => {
    const result = recommend(calls(1, 90, 10), 100, 0.02) as { status: string; moreRightRuns: number };
    expect(result.status).toBe('OUT_OF_REACH');
    expect(recommend(calls(1, 90 + result.moreRightRuns, 10), 2000, 0.02).status).toBe('RECOMMENDED');
    expect(recommend([], 10, 0.02)).toMatchObject({ status: 'OUT_OF_REACH', moreRightRuns: 263 });
    expect(recommend(calls(1, 9), 9, 1e-9)).toMatchObject({ status: 'OUT_OF_REACH', moreRightRuns: null });
  });

  test('is given for at most 5% of samples when no threshold is truly good enough', () => {
    const [trials, size] = [200, 300];
    let state = 1;
    const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
    // A call is wrong 10.1% of the time, whatever its confidence.
    const draw = () => ({ confidence: 0.5 + random() / 2, right: random() >= 0.101 });
    const misled = Array.from({ length: trials }, () =>
      recommend(Array.from({ length: size }, draw), size, 0.1),
    ).filter(({ status }) => status === 'RECOMMENDED');
    expect(misled.length).toBeLessThanOrEqual(trials * 0.05);
  });
});
