import { join } from 'node:path';
import { drawSamples, type Sample } from './data/samples';
import { readSuites, type Suite } from './data/suite';
import { inventSuites } from './grammar/invent-suites';

export interface Corpus {
  readonly samples: readonly Sample[];
  /** The suites of minimal pairs, as they were written. */
  readonly pairs: readonly Suite[];
}

/** All that is fitted on: the project's own catalogs, and the `fit` suites of a corpus folder. */
export function readCorpus(folder: string, { withTools = false } = {}): Corpus {
  const pairs = [...readSuites(join(folder, 'staff', 'fit')), ...readSuites(join(__dirname, 'pairs'))];
  const tools = withTools ? readSuites(join(folder, 'tools', 'fit')).map(withoutPlans) : [];
  const samples = drawSamples({
    commands: readSuites(join(__dirname, 'sentences')),
    pairs,
    invented: inventSuites(),
    assistant: [...readSuites(join(folder, 'routing', 'fit')), ...tools],
  });
  return { samples, pairs };
}

function withoutPlans(suite: Suite): Suite {
  return { ...suite, cases: suite.cases.filter(({ about }) => about !== undefined) };
}
