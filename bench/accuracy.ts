/** The figures of docs/accuracy.md: the embedded engines on every dev suite, through `interpret` at the default settings. */
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

import { createDispatcher, loadSettings, type Settings } from 'tinystruct-typesafe';

import { messageOf } from '../src/errors';
import { readCatalog, settingsForCatalog, ZeroShotRegistry } from '../src/evaluation/catalog';
import { evaluate, type Evaluation } from '../src/evaluation/evaluate';
import { groupTable, type Measured, type Suite, suiteTable } from './accuracy-tables';
import { dialogueSuites, dialogueTable } from './dialogues';
import { withSplit } from './taught';

const USAGE =
  'Usage: npm run accuracy -- CORPUS_FOLDER [--engine local|lexical] [--suite PATTERN] [--split fit] [--zero-shot] [--taught COUNT] [-Dkey=value]';
/** The staff and back-office suites state their relative dates from this day. */
const NOW = new Date('2027-03-10T12:00:00Z');

function findSuites(corpus: string, split: string): Suite[] {
  return (['staff', 'back-office', 'routing'] as const).flatMap((group) => {
    const parent = join(corpus, group, split);
    const names = existsSync(parent) ? readdirSync(parent).sort() : [];
    return names
      .map((name) => ({ group, name, folder: join(parent, name) }))
      .filter(({ folder }) => existsSync(join(folder, 'cases.jsonl')));
  });
}

async function measure(
  suite: Suite,
  settings: Settings,
  isZeroShot: boolean,
  taughtOfEach: number,
): Promise<Evaluation> {
  const catalog = await readCatalog(join(suite.folder, 'catalog.json'));
  return withSplit(join(suite.folder, 'cases.jsonl'), taughtOfEach, async ({ taught, rest }) => {
    const dispatcher = await createDispatcher({
      registry: isZeroShot ? new ZeroShotRegistry(catalog) : catalog,
      settings: {
        ...settingsForCatalog(settings, catalog),
        teaching: { ...settings.teaching, files: [taught] },
      },
    });
    const evaluation = await evaluate(dispatcher, rest, { caller: { now: NOW } }).finally(() =>
      dispatcher.close(),
    );
    const [error] = evaluation.errors;
    if (error) throw new Error(`${suite.name}: ${error.message}`);
    return evaluation;
  });
}

async function main(): Promise<void> {
  const { positionals, values: flags } = parseArgs({
    allowPositionals: true,
    options: {
      engine: { type: 'string', multiple: true, default: ['local', 'lexical'] },
      suite: { type: 'string', default: '' },
      split: { type: 'string', default: 'dev' },
      'zero-shot': { type: 'boolean', default: false },
      taught: { type: 'string', default: '0' },
      define: { type: 'string', short: 'D', multiple: true, default: [] },
    },
  });
  if (positionals[0] === undefined || !/^\d+$/.test(flags.taught)) throw new Error(USAGE);
  // npm runs a script in the package's folder, wherever it was called from.
  const corpus = resolve(process.env.INIT_CWD ?? '', positionals[0]);
  const suites = findSuites(corpus, flags.split).filter(({ group, name }) =>
    RegExp(flags.suite).test(`${group}/${name}`),
  );
  const dialogues = dialogueSuites(corpus, flags.split, flags.suite);
  if (suites.length + dialogues.length === 0) throw new Error(`${corpus} has no such suite.`);
  const given = Object.fromEntries(flags.define.map((pair) => pair.split(/=(.*)/s, 2) as [string, string]));

  for (const engine of flags.engine) {
    const settings = loadSettings({
      properties: { ...given, 'typesafe.provider': engine, 'typesafe.time-zone': 'UTC' },
    });
    const measured: Measured[] = [];
    for (const suite of suites) {
      if (process.stderr.isTTY) console.error(`Measuring ${engine} on ${suite.name}`);
      measured.push({
        ...suite,
        evaluation: await measure(suite, settings, flags['zero-shot'], Number(flags.taught)),
      });
    }
    console.log(`## \`${engine}\`\n`);
    if (measured.length > 0) console.log(`${suiteTable(measured)}\n\n${groupTable(measured)}\n`);
    if (dialogues.length > 0) console.log(`${await dialogueTable(dialogues, settings, NOW)}\n`);
  }
}

main().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
