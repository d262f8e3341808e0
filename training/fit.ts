// Fits the embedded engines' weights: node bin/run-ts.js training/fit.ts CORPUS [OPTIONS]
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type Variant, weightsPath } from '../src/engines/local/embedded-engine';
import { loadEncoder } from '../src/engines/local/encoder/load-encoder';
import { DEFAULT_ENCODER } from '../src/engines/local/encoder/obtain-model';
import { chooseRuntime } from '../src/engines/local/encoder/runtime';
import { decodeWeights, encodeWeights, type Weights } from '../src/engines/local/network/weights-file';
import { readCorpus } from './corpus';
import { rememberingEncoder } from './data/remembering-encoder';
import { ExampleFolders } from './example-folders';
import { fitVariant } from './fit-variant';
import { FITTING_FOLDER, writeFolds } from './folds-file';
import { comparedProbes, fingerprintFeatures, probeExamples, pytorchScoresPath } from './probes';
import { layersToJson, python } from './python';
import { report } from './report';

const VARIANTS: readonly Variant[] = ['lexical', 'local'];
const USAGE =
  'Usage: training/fit.ts CORPUS [--only lexical|local] [--base ENCODER] [--folds 2 or more] [--seed NUMBER]';

/** Writes the weights with the fingerprint of their features, and what PyTorch makes of them. */
async function save(variant: Variant, exact: Weights, work: string): Promise<void> {
  // The file rounds the weights, and later features depend on earlier scores.
  const weights = decodeWeights(encodeWeights(exact));
  const probes = await probeExamples(weights);
  writeFileSync(weightsPath(variant), encodeWeights({ ...exact, features: fingerprintFeatures(probes) }));
  const folders = new ExampleFolders(join(work, 'probes'));
  for (const { scorer, columns } of comparedProbes(probes)) folders.add(scorer, columns);
  const layers = join(work, 'layers.json');
  writeFileSync(layers, JSON.stringify(layersToJson(weights.layers)));
  writeFileSync(pytorchScoresPath(variant), python('score_examples.py', layers, ...folders.close()));
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      only: { type: 'string' },
      base: { type: 'string', default: DEFAULT_ENCODER },
      folds: { type: 'string', default: '3' },
      seed: { type: 'string', default: '0' },
    },
  });
  const variants = VARIANTS.filter((variant) => variant === (values.only ?? variant));
  const [folds, seed] = [Number(values.folds), Number(values.seed)];
  if (!positionals[0] || variants.length === 0 || ![folds, seed].every(Number.isInteger) || folds < 2)
    throw new Error(USAGE);
  const { samples } = readCorpus(positionals[0]);
  for (const variant of variants) {
    const encoder =
      variant === 'local'
        ? rememberingEncoder(
            await loadEncoder({ model: values.base, runtime: chooseRuntime(undefined, console) }),
            FITTING_FOLDER,
          )
        : undefined;
    const work = join(FITTING_FOLDER, variant);
    const log = (message: string): void =>
      console.error(`${Math.round(process.uptime())} s, ${variant}: ${message}`);
    const { layers, foldOf, heldOut } = await fitVariant(samples, { encoder, folds, seed, work, log });
    await save(variant, { encoder: encoder?.fingerprint, layers: layers.at(-1)! }, work);
    if (encoder) writeFolds(encoder.fingerprint, layers.slice(0, -1), foldOf);
    await encoder?.close();
    log('done. On catalogs held out from the fit:');
    console.table(report(heldOut));
  }
}

main().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});
