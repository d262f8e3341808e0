import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { userCacheDirectory } from '../../src/config/user-cache';
import { registryOf } from './dispatchers';
import { fillCaches, withServer } from './launcher';
import { compare, type Figure, median, rounded, timed } from './measure';
import { LOCAL } from './runtimes';
import { sentence } from './sentences';

const STARTS = 5;
const WARM_CALLS = 21;

/** The first start has the model but no encoded descriptions, and the later ones have both. */
export async function* firstSentence(): AsyncGenerator<Figure> {
  fillCaches(LOCAL.properties);
  const cache = mkdtempSync(join(tmpdir(), 'bench-'));
  const properties = {
    ...LOCAL.properties,
    'default.import.applications': 'bench/speed/thousand-actions.ts',
    'typesafe.routing.allowed-actions': registryOf(1000)
      .list()
      .map(({ name }) => name),
    'typesafe.local.cache-dir': cache,
  };
  const readyAfter: number[] = [];
  const pairs: [number, number][] = [];
  try {
    cpSync(join(userCacheDirectory(), 'encoders'), join(cache, 'encoders'), { recursive: true });
    for (let start = 0; start < STARTS; start++) {
      const launched = performance.now();
      await withServer(properties, async ({ send }) => {
        readyAfter.push((performance.now() - launched) / 1000);
        // Every fifth sentence has the same wording.
        const next = timed((turn) => send(sentence(start + 5 * turn)));
        const [first, warm] = [await next(0), [] as number[]];
        for (let turn = 1; turn <= WARM_CALLS; turn++) warm.push(await next(turn));
        pairs.push([first, median(warm)]);
      });
    }
  } finally {
    rmSync(cache, { recursive: true });
  }

  const [cold = NaN, ...cached] = readyAfter;
  const { ratio, detail } = compare(pairs);
  yield {
    work: `The first sentence to ${LOCAL.name} after start-up, 1,000 actions`,
    beside: 'A warm one',
    ratio,
    detail: `${detail}; start-up ${rounded(median(cached))} s, or ${rounded(cold)} s with a cold cache`,
  };
}
