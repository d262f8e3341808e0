import { Features } from '../../src/engines/local/network/features';
import { Network } from '../../src/engines/local/network/network';
import { decodeWeights, encodeWeights } from '../../src/engines/local/network/weights-file';
import { LearningNetwork } from '../../training/learning/learning-network';
import { Survey } from '../../training/learning/survey';
import { Random } from '../../training/random';

const words = new Features();
for (const word of 'every step of a scorer'.split(' '))
  words
    .tag('word', word)
    .add('length', word.length / 3)
    .endRow();
const vectors = {
  rows: 5,
  columns: 8,
  data: Float32Array.from({ length: 40 }, (_, index) => Math.sin(index)),
};

/** Takes each kind of step once. */
function score(network: Network) {
  const rows = network.add(network.embed('words', words, 8), network.project('vectors', vectors, 8));
  const context = network.convolve('context', rows, [1, 2]);
  const mixed = network.maximum(network.gate(context, network.pool(rows)), rows);
  return network.linear('score', network.pool(mixed), 1);
}

function randomLayers() {
  const survey = new Survey();
  score(survey);
  return survey.createLayers(new Random('layers'), 1);
}

test("fitting follows the slope of the engine's own arithmetic", () => {
  const layers = randomLayers();
  const learner = new LearningNetwork(layers, new Random('dropout'), { features: 0, vectors: 0, units: 0 });
  learner.gradientOf(score(learner)).data[0] = 1;
  learner.backward();

  const nudge = 1e-3;
  for (const layer of layers.values()) {
    const slopes = learner.optimiser.stateOf(layer).gradient.data;
    expect(slopes.some((slope) => Math.abs(slope) > 0.01)).toBe(true);
    layer.data.forEach((weight, index) => {
      const scoreAt = (value: number) => {
        layer.data[index] = value;
        return score(new Network(layers)).data[0]!;
      };
      const measured = (scoreAt(weight + nudge) - scoreAt(weight - nudge)) / (2 * nudge);
      layer.data[index] = weight;
      expect(slopes[index]).toBeCloseTo(measured, 2);
    });
  }
});

test('weights score much the same after a trip through their file', () => {
  const layers = randomLayers();
  const stored = decodeWeights(encodeWeights({ encoder: 'abc', layers }));
  const expected = score(new Network(layers)).data[0]!;
  expect(stored.encoder).toBe('abc');
  expect(score(new Network(stored.layers)).data[0]! / expected).toBeCloseTo(1, 1);
});
