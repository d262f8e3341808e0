import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

import { folderWith, projectRoot, runCli } from '../support/cli';
import { jsonLines } from './fixture';

// Only the examples tell these two actions apart.
const catalog = JSON.stringify({
  actions: [
    { name: 'first', description: 'Do a job.', examples: ['water the tulips'] },
    { name: 'second', description: 'Do a job.', examples: ['feed the goats'] },
  ],
});
const tulips = { input: 'water the tulips', action: 'first' };
const goats = { input: 'feed the goats', action: 'second' };
const corpus = folderWith({
  'lexical.properties': 'typesafe.provider=lexical',
  'routing/dev/farm/catalog.json': catalog,
  'routing/dev/farm/cases.jsonl': jsonLines([tulips, goats]),
  'routing/dev/mislabelled/catalog.json': catalog,
  'routing/dev/mislabelled/cases.jsonl': jsonLines([{ ...goats, action: 'first' }]),
  'routing/dev/farm-de/catalog.json': catalog,
  'routing/dev/farm-de/cases.jsonl': jsonLines([goats]),
});

test('--no-examples measures the engine without them', async () => {
  const suite = join(corpus, 'routing/dev/farm');
  const accuracy = async (...args: string[]) => {
    const files = [join(suite, 'cases.jsonl'), '--catalog', join(suite, 'catalog.json')];
    const { json } = await runCli([
      'eval',
      ...files,
      '--config',
      join(corpus, 'lexical.properties'),
      ...args,
    ]);
    return json.measures.actionAccuracy.rate;
  };
  expect(await accuracy('--json')).toBe(1);
  expect(await accuracy('--json', '--no-examples')).toBeLessThan(1);
});

test('the benchmark takes the mean over suites, not over cases, and keeps other languages apart', () => {
  const argv = ['bin/run-ts.js', 'bench/accuracy.ts', corpus, '--engine', 'lexical'];
  const { stdout } = spawnSync(process.execPath, argv, { cwd: projectRoot, encoding: 'utf8' });
  expect(stdout).toContain('| farm | 100.0% (2 of 2) |');
  expect(stdout).toContain('| Public, English | 50.0% |');
  expect(stdout).toContain('| Other languages | 100.0% |');
});
