/** Which samples each round of training sees, and which catalogs none does. */
import type { Corpus } from '../corpus';
import type { Sample, Style } from '../data/samples';
import type { Splitter } from '../../src/engines/local/encoder/word-pieces';
import type { Suite } from '../data/suite';
import { Random } from '../random';
import { type Example, lessonOf, listLessons } from './examples';
import { type Proposer, proposals } from './propose';

/** The public suites are few and unlike each other, so these are chosen by name: one with arguments, and one without. */
const HELD_OUT_SUITES = /^(?:sgd-events|top-outings|clinc-home|bfcl0)$/;
const HELD_OUT_SHARE = 0.12;
const MAX_HELD_OUT_OF_A_SUITE = 250;
/** The base model reads English only. */
const OTHER_LANGUAGE = /-(?:de|es|ja|zh)$/;

/** How many samples a round takes: of those as they were written, and of the variations. */
const QUOTAS: Record<Style, readonly [number, number]> = {
  pairs: [11000, 800],
  commands: [1600, 1400],
  invented: [0, 200],
  assistant: [2000, 400],
};

function isEnglish({ catalog }: Sample): boolean {
  return !OTHER_LANGUAGE.test(catalog);
}

function isHeldOut({ catalog, style }: Pick<Sample, 'catalog' | 'style'>): boolean {
  if (style === 'assistant') return HELD_OUT_SUITES.test(catalog);
  return style !== 'invented' && new Random(`held out ${catalog}`).chance(HELD_OUT_SHARE);
}

export function heldOutSuites(pairs: readonly Suite[]): Suite[] {
  return pairs.filter(({ name }) => isHeldOut({ catalog: name, style: 'pairs' }));
}

/** Written cases, of which no suite gives so many that it decides the calibration. */
export function heldOutSamples(samples: readonly Sample[]): Sample[] {
  const counts = new Map<string, number>();
  return samples
    .filter((sample) => sample.isOriginal && isEnglish(sample) && isHeldOut(sample))
    .filter(
      ({ catalog }) =>
        counts.set(catalog, (counts.get(catalog) ?? 0) + 1).get(catalog)! <= MAX_HELD_OUT_OF_A_SUITE,
    );
}

/** Each round goes on where the last one stopped, so no sample is seen twice before all its kind were seen once. */
function samplesOfRound(samples: readonly Sample[], round: number): Sample[] {
  const usable = new Random('rounds').shuffled(
    samples.filter((sample) => isEnglish(sample) && !isHeldOut(sample)),
  );
  return Object.entries(QUOTAS).flatMap(([style, quotas]) =>
    quotas.flatMap((quota, kind) => {
      const pool = usable.filter((sample) => sample.style === style && sample.isOriginal === (kind === 0));
      const length = Math.min(quota, pool.length);
      return Array.from({ length }, (_, index) => pool[(round * length + index) % pool.length]!);
    }),
  );
}

export async function lessonsOfRound(
  { samples, pairs }: Corpus,
  round: number,
  proposer: Proposer,
  split: Splitter,
): Promise<Example[][]> {
  const random = new Random(`round ${round}`);
  const heldOut = heldOutSuites(pairs);
  const lessons = pairs
    .filter((suite) => !heldOut.includes(suite))
    .flatMap((suite) => listLessons(suite, split, random));
  for await (const proposal of proposals(samplesOfRound(samples, round), proposer))
    lessons.push(lessonOf(proposal, split, random));
  return lessons.filter(({ length }) => length > 0);
}
