// Fits the embedded engine's weights: node bin/run-ts.js training/fit.ts CORPUS [--only lexical|local]
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { userCacheDirectory } from '../src/config/user-cache';
import { type Variant, weightsPath } from '../src/engines/local/embedded-engine';
import { loadEncoder } from '../src/engines/local/encoder/load-encoder';
import { encodeWeights } from '../src/engines/local/network/weights-file';
import { rememberingEncoder } from './data/remembering-encoder';
import { drawSamples } from './data/samples';
import { readSuites } from './data/suite';
import { fitVariant } from './fit-variant';
import { inventSuites } from './grammar/invent-suites';
import { report } from './report';

const VARIANTS: readonly Variant[] = ['lexical', 'local'];

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      only: { type: 'string' },
      folds: { type: 'string', default: '3' },
      native: { type: 'boolean', default: false },
    },
  });
  const [corpus] = positionals;
  const variants = VARIANTS.filter((variant) => variant === (values.only ?? variant));
  const folds = Number(values.folds);
  if (corpus === undefined || variants.length === 0 || !Number.isInteger(folds) || folds < 2) {
    throw new Error('Usage: training/fit.ts CORPUS [--only lexical|local] [--folds 2 or more] [--native]');
  }
  const samples = drawSamples({
    commands: readSuites(join(__dirname, 'sentences')),
    invented: inventSuites(),
    assistant: readSuites(join(corpus, 'routing', 'fit')),
  });
  for (const variant of variants) {
    const encoder =
      variant === 'local'
        ? rememberingEncoder(
            await loadEncoder({ runtime: values.native ? 'node' : 'web' }),
            join(userCacheDirectory(), 'fitting'),
          )
        : undefined;
    const log = (message: string): void =>
      console.error(`${Math.round(process.uptime())} s, ${variant}: ${message}`);
    const { layers, heldOut } = await fitVariant(samples, { encoder, folds, log });
    const file = encodeWeights({ encoder: encoder?.fingerprint, layers });
    writeFileSync(weightsPath(variant), file);
    await encoder?.close();
    log(`wrote ${file.length} bytes. On catalogs held out from the fit:`);
    console.table(report(heldOut));
  }
}

main().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});
