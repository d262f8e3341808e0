import type { Matrix } from '../../src/engines/local/network/matrix';
import type { Layer, Network } from '../../src/engines/local/network/network';
import type { Sample } from '../data/samples';
import { Random } from '../random';
import { type Dropout, LearningNetwork } from './learning-network';
import { Survey } from './survey';

const BATCH = 24;
const WARM_UP = 0.03;

export interface Example {
  readonly sample: Sample;
}

/** Gives the array to which a loss adds its slope for each of a matrix's scores. */
export type Slopes = (scores: Matrix) => Float32Array;

/** How one scorer is fitted. */
export interface Lesson<T extends Example, Scores> {
  readonly name: string;
  readonly epochs: number;
  readonly rate: number;
  readonly decay: number;
  readonly dropout: Dropout;
  readonly leastCatalogs: number;
  score(network: Network, example: T): Scores;
  addSlopes(scores: Scores, example: T, slopes: Slopes): void;
}

export function train<T extends Example, Scores>(
  lesson: Lesson<T, Scores>,
  examples: readonly T[],
): Map<string, Layer> {
  const random = new Random(lesson.name);
  const survey = new Survey();
  for (const example of examples) {
    // The invented catalogs share their words, so they count as one.
    survey.catalog = example.sample.style === 'invented' ? '' : example.sample.catalog;
    lesson.score(survey, example);
  }
  const network = new LearningNetwork(
    survey.createLayers(random, lesson.leastCatalogs),
    random,
    lesson.dropout,
  );
  const total = lesson.epochs * examples.length;
  for (let seen = 0; seen < total;) {
    for (const example of random.shuffled(examples)) {
      lesson.addSlopes(lesson.score(network, example), example, (scores) => network.gradientOf(scores).data);
      network.backward();
      if (++seen % BATCH > 0) continue;
      const progress = seen / total;
      network.optimiser.step(lesson.rate * Math.min(progress / WARM_UP, 1 - progress), lesson.decay);
    }
  }
  return network.layers;
}
