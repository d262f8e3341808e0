/**
 * The tables of docs/accuracy.md: the embedded engines on every dev suite, through `interpret` at the default
 * settings, and then the Jev engine's reach. `--engine` and `--suite` narrow the run, and leave the reach out.
 */
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

import { createDispatcher, loadSettings, type Settings } from 'tinystruct-typesafe';

import { messageOf } from '../src/errors';
import { readCatalog, settingsForCatalog, ZeroShotRegistry } from '../src/evaluation/catalog';
import { evaluate, type Evaluation } from '../src/evaluation/evaluate';
import { type Measured, type Suite, suiteTable, summaryTable } from './accuracy-tables';
import { dialogueSuites, dialogueTable } from './dialogues';

const USAGE =
  'Usage: npm run accuracy -- CORPUS_FOLDER [--engine local|lexical] [--suite PATTERN] [--split fit] [-Dkey=value]';
/** The back-office corpus states its relative dates from this day. */
const NOW = new Date('2027-03-10T12:00:00Z');

function findSuites(corpus: string, split: string): Suite[] {
  return (['back-office', 'routing'] as const).flatMap((group) => {
    const parent = join(corpus, group, split);
    const names = existsSync(parent) ? readdirSync(parent).sort() : [];
    return names
      .map((name) => ({ group, name, folder: join(parent, name) }))
      .filter(({ folder }) => existsSync(join(folder, 'cases.jsonl')));
  });
}

async function measureSuite(suite: Suite, settings: Settings): Promise<Measured> {
  const catalog = await readCatalog(join(suite.folder, 'catalog.json'));
  const measure = async (registry: typeof catalog): Promise<Evaluation> => {
    const dispatcher = await createDispatcher({ registry, settings: settingsForCatalog(settings, catalog) });
    const evaluation = await evaluate(dispatcher, join(suite.folder, 'cases.jsonl'), {
      caller: { now: NOW },
    }).finally(() => dispatcher.close());
    const [error] = evaluation.errors;
    if (error) throw new Error(`${suite.name}, line ${error.line}: ${error.message}`);
    return evaluation;
  };
  const zeroShot = await measure(new ZeroShotRegistry(catalog));
  const hasExamples = catalog.list().some(({ examples }) => examples.length > 0);
  return { ...suite, zeroShot, withExamples: hasExamples ? await measure(catalog) : undefined };
}

async function main(): Promise<void> {
  const { positionals, values: flags } = parseArgs({
    allowPositionals: true,
    options: {
      engine: { type: 'string', multiple: true },
      suite: { type: 'string' },
      split: { type: 'string', default: 'dev' },
      define: { type: 'string', short: 'D', multiple: true, default: [] },
    },
  });
  if (positionals[0] === undefined) throw new Error(USAGE);
  // npm runs a script in the package's folder, wherever it was called from.
  const corpus = resolve(process.env.INIT_CWD ?? '', positionals[0]);
  const suites = findSuites(corpus, flags.split).filter(({ name }) => RegExp(flags.suite ?? '').test(name));
  const dialogues = dialogueSuites(corpus, flags.split, flags.suite);
  if (suites.length + dialogues.length === 0)
    throw new Error(`${corpus} has no such suite in routing or back-office.`);
  const given = Object.fromEntries(flags.define.map((pair) => pair.split(/=(.*)/s, 2) as [string, string]));

  const results = new Map<string, Measured[]>();
  for (const engine of flags.engine ?? ['local', 'lexical']) {
    const properties = { ...given, 'typesafe.provider': engine, 'typesafe.time-zone': 'UTC' };
    const measured: Measured[] = [];
    for (const suite of suites) {
      if (process.stderr.isTTY) console.error(`Measuring ${engine} on ${suite.name}`);
      measured.push(await measureSuite(suite, loadSettings({ properties })));
    }
    if (dialogues.length > 0)
      console.log(
        `## \`${engine}\` in conversation\n\n${await dialogueTable(dialogues, loadSettings({ properties }), NOW)}\n`,
      );
    if (suites.length === 0) continue;
    results.set(engine, measured);
    console.log(`## \`${engine}\` by suite\n\n${suiteTable(measured)}\n`);
  }
  if (results.size > 0) console.log(`## Mean over suites\n\n${summaryTable(results)}\n`);

  if (flags.engine ?? flags.suite) return;
  console.log('## Reach of the Jev engine\n');
  const reach = [join(__dirname, '../bin/run-ts.js'), join(__dirname, 'reach.ts'), corpus];
  const { status } = spawnSync(process.execPath, [...reach, '--split', flags.split], { stdio: 'inherit' });
  process.exitCode = status ?? 1;
}

main().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
