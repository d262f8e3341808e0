import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Encoder } from '../src/engines/local/encoder/encoder';
import { type Layer, type Layers, Network } from '../src/engines/local/network/network';
import { proposeCall } from '../src/engines/local/proposed-call';
import { judge, toReading } from '../src/engines/local/reading';
import { rankActions } from '../src/engines/local/scorers/action-scorer';
import type { Sample } from './data/samples';
import { confidenceExamples, type Example, judgingExamples, readingExamples } from './examples';
import { ExampleFolders } from './example-folders';
import { type Matched, matchSamples } from './matching';
import { layersFromJson, type LayersJson, python } from './python';
import type { Outcome } from './report';

export interface FitOptions {
  readonly encoder: Encoder | undefined;
  readonly folds: number;
  readonly seed: number;
  /** A folder for the examples. */
  readonly work: string;
  readonly log: (message: string) => void;
}

export interface Fit {
  /** Fitted without each fold of the catalogs in turn, and last on them all. */
  readonly layers: readonly Layers[];
  readonly foldOf: ReadonlyMap<string, number>;
  /** Each sample as read by scorers that had not seen its catalog. */
  readonly heldOut: readonly Outcome[];
}

/**
 * A later scorer learns from the answers that the earlier ones give on catalogs held out from their fit, so it judges
 * them as they behave on a catalog that is new to them.
 */
export async function fitVariant(samples: readonly Sample[], options: FitOptions): Promise<Fit> {
  const { encoder, folds, seed, work, log } = options;
  const catalogs = [...new Set(samples.map(({ catalog }) => catalog))];
  const foldOf = new Map(catalogs.map((catalog, index) => [catalog, index % folds]));
  const layers = Array.from({ length: folds + 1 }, () => new Map<string, Layer>());
  const networks = layers.map((fitted) => new Network(fitted));
  const strangerTo = ({ catalog }: Sample): Network => networks[foldOf.get(catalog)!]!;

  const fit = <T extends { sample: Sample }>(
    items: readonly T[],
    examplesOf: (item: T) => Example[],
  ): void => {
    const folders = new ExampleFolders(work);
    for (const item of items) {
      const { style, catalog } = item.sample;
      // The invented catalogs share their words, so they count as one.
      const number = style === 'invented' ? catalogs.length : catalogs.indexOf(catalog);
      for (const { scorer, columns } of examplesOf(item))
        folders.add(scorer, columns, number, foldOf.get(catalog));
    }
    const paths = folders.close();
    log('fitting');
    python('fit_scorers.py', ...paths, `--folds=${folds}`, `--seed=${seed}`);
    for (const path of paths) {
      const fitted = JSON.parse(readFileSync(join(path, 'layers.json'), 'utf8')) as LayersJson[];
      fitted.forEach((json, fold) => layersFromJson(json).forEach((layer) => layers[fold]!.set(...layer)));
    }
    log('fitted');
  };

  log(`analysing ${samples.length} samples`);
  const matched: Matched[] = [];
  for await (const one of matchSamples(samples, encoder)) matched.push(one);
  log('analysed');
  fit(matched, readingExamples);
  const proposals = matched.map(({ sample, matches }) => {
    const network = strangerTo(sample);
    return { sample, network, call: proposeCall(network, rankActions(network, matches)) };
  });
  log('proposed');
  fit(proposals, ({ sample, call }) => judgingExamples(sample, call));
  fit(proposals, ({ sample, call, network }) => confidenceExamples(sample, call, network));
  const heldOut = proposals
    .filter(({ sample }) => sample.isOriginal)
    .map(({ sample, call, network }) => ({ sample, reading: toReading('', call, judge(network, call)) }));
  return { layers, foldOf, heldOut };
}
