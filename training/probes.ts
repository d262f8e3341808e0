/** Fixed sentences that tie the committed weights to the code: to its features, and to its arithmetic. */
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { tokenise } from '../src/engines/local/analysis/tokens';
import type { Variant } from '../src/engines/local/embedded-engine';
import type { Encoder } from '../src/engines/local/encoder/encoder';
import { OPERATION_VERBS } from '../src/engines/local/language/operations';
import { NOUNS_BY_KIND } from '../src/engines/local/language/value-kinds';
import { WORDS_BY_CLASS } from '../src/engines/local/language/word-classes';
import { normalise } from '../src/engines/local/network/matrix';
import { Network } from '../src/engines/local/network/network';
import type { Weights } from '../src/engines/local/network/weights-file';
import { proposeCall } from '../src/engines/local/proposed-call';
import { rankActions } from '../src/engines/local/scorers/action-scorer';
import type { Sample } from './data/samples';
import { readSuite } from './data/suite';
import { confidenceExamples, type Example, judgingExamples, readingExamples } from './examples';
import { matchSamples } from './matching';
import { Random } from './random';

const PROBED_SUITES = ['deployments', 'feature-flags'];
const COMPARED_OF_EACH_SCORER = 6;

/** Actions with dates stay out, so that reading a new form of date needs no new fit. */
export async function probeExamples({ layers, encoder }: Weights): Promise<Example[]> {
  const samples = PROBED_SUITES.flatMap((catalog) => {
    const suite = readSuite(join(__dirname, 'sentences', catalog));
    const actions = suite.actions.filter(({ parameters }) => parameters.every(({ type }) => type !== 'date'));
    return suite.cases.map((labelled): Sample => ({
      catalog,
      style: 'commands',
      labelled,
      actions,
      isOriginal: true,
    }));
  });
  const network = new Network(layers);
  const standIn = encoder ? standInEncoder(layers.get('span.vectors')!.columns) : undefined;
  const examples: Example[] = [];
  for await (const matched of matchSamples(samples, standIn)) {
    const { sample, matches } = matched;
    const call = proposeCall(network, rankActions(network, matches));
    examples.push(
      ...readingExamples(matched),
      ...judgingExamples(sample, call),
      ...confidenceExamples(sample, call, network),
    );
  }
  return examples;
}

/** A digest of the word lists, and of every feature that the scorers are given. */
export function fingerprintFeatures(probes: readonly Example[]): string {
  const digest = createHash('sha256').update(
    JSON.stringify([WORDS_BY_CLASS, OPERATION_VERBS, NOUNS_BY_KIND]),
  );
  for (const part of probes.flatMap(({ columns }) => Object.values(columns).flat())) {
    if (part && 'ids' in part)
      digest.update(JSON.stringify([part.ids, part.ends, part.values.map((value) => value.toFixed(2))]));
  }
  return digest.digest('hex').slice(0, 16);
}

/** The probes whose scores in PyTorch are kept. */
export function comparedProbes(probes: readonly Example[]): Example[] {
  const shuffled = new Random('probes').shuffled(probes);
  return [...new Set(probes.map(({ scorer }) => scorer))].flatMap((name) =>
    shuffled.filter(({ scorer }) => scorer === name).slice(0, COMPARED_OF_EACH_SCORER),
  );
}

export function pytorchScoresPath(variant: Variant): string {
  return join(__dirname, 'python', 'scores', `${variant}.json`);
}

/** A vector by chance for each text: the same on every machine, which the real encoder's are not. */
function standInEncoder(dimensions: number): Encoder {
  const vectorOf = (text: string): Float32Array => {
    const random = new Random(text);
    return normalise(new Float32Array(dimensions).map(() => random.next() - 0.3));
  };
  return {
    id: 'stand-in',
    fingerprint: '',
    dimensions,
    encode(text) {
      const tokens = tokenise(text).map(({ start, end, lower }) => ({
        start,
        end,
        vector: vectorOf(lower),
        unknown: false,
      }));
      return Promise.resolve({ sentence: vectorOf(text), tokens, truncated: false });
    },
    encodeDescriptions: (texts) => Promise.resolve(texts.map(vectorOf)),
    close: () => Promise.resolve(),
  };
}
