/** Keeps the scorers that were fitted without each fold, since the checker learns from their mistakes. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { userCacheDirectory } from '../src/config/user-cache';
import { type Layers, Network } from '../src/engines/local/network/network';
import { decodeWeights, encodeWeights } from '../src/engines/local/network/weights-file';
import type { Sample } from './data/samples';

export const FITTING_FOLDER = join(userCacheDirectory(), 'fitting');

const folderFor = (encoder: string): string => join(FITTING_FOLDER, `folds-${encoder.slice(0, 16)}`);

export function writeFolds(
  encoder: string,
  folds: readonly Layers[],
  foldOf: ReadonlyMap<string, number>,
): void {
  const folder = folderFor(encoder);
  mkdirSync(folder, { recursive: true });
  folds.forEach((layers, fold) =>
    writeFileSync(join(folder, `local-${fold}.bin`), encodeWeights({ encoder, layers })),
  );
  writeFileSync(join(folder, 'folds.json'), JSON.stringify(Object.fromEntries(foldOf)));
}

/** Gives scorers that have not seen a sample's catalog. For one that was in no fold, any will do. */
export function readStrangers(encoder: string): (sample: Sample) => Network {
  const folder = folderFor(encoder);
  if (!existsSync(folder)) throw new Error('Fit the scorers for this encoder first, with training/fit.ts.');
  const foldOf = JSON.parse(readFileSync(join(folder, 'folds.json'), 'utf8')) as Record<string, number>;
  const networks: Network[] = [];
  return ({ catalog }) => {
    const fold = foldOf[catalog] ?? 0;
    return (networks[fold] ??= new Network(
      decodeWeights(readFileSync(join(folder, `local-${fold}.bin`))).layers,
    ));
  };
}
