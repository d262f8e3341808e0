import { readFileSync } from 'node:fs';
import { readWeights } from '../../src/engines/local/embedded-engine';
import { Network } from '../../src/engines/local/network/network';
import { decodeWeights, encodeWeights } from '../../src/engines/local/network/weights-file';
import type { Example } from '../../training/examples';
import { comparedProbes, fingerprintFeatures, probeExamples, pytorchScoresPath } from '../../training/probes';

describe.each(['lexical', 'local'] as const)('the %s weights', (variant) => {
  const weights = readWeights(variant);
  let probes: Example[];
  beforeAll(async () => void (probes = await probeExamples(weights)), 60_000);

  test("were fitted on today's features: if not, fit them again (docs/embedded-engine.md)", () => {
    expect(fingerprintFeatures(probes)).toBe(weights.features);
  });

  test.each(['actions', 'constants', 'flags', 'spans', 'wording', 'unhonoured', 'confidence'])(
    'score %s as they did in PyTorch',
    (name) => {
      const expected: number[] = JSON.parse(readFileSync(pytorchScoresPath(variant), 'utf8'))[name];
      const network = new Network(weights.layers);
      const scores = comparedProbes(probes)
        .filter(({ scorer }) => scorer === name)
        .flatMap((probe) => Array.from(probe.score(network)));
      expect(scores.length).toBeGreaterThan(0);
      expect(scores).toEqual(expected.map((score) => expect.closeTo(score, 2)));
    },
  );
});

test('weights are much the same after a trip through their file', () => {
  const data = Float32Array.from({ length: 16 }, (_, index) => Math.sin(index));
  const rowByFeature = new Map([123, 456].map((id, row) => [id, row]));
  const layers = new Map([['words', { rows: 2, columns: 8, data, rowByFeature }]]);
  const stored = decodeWeights(encodeWeights({ encoder: 'abc', layers }));
  expect(stored.encoder).toBe('abc');
  expect(stored.layers.get('words')!.rowByFeature).toEqual(rowByFeature);
  expect([...stored.layers.get('words')!.data]).toEqual([...data].map((one) => expect.closeTo(one, 2)));
});
