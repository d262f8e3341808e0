/** The table of docs/accuracy.md on conversations: each suite of dialogues, through `converse`. */
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';

import { createDispatcher, createMemoryStore, type Settings } from 'tinystruct-typesafe';

import { readCatalog, settingsForCatalog } from '../src/evaluation/catalog';
import { evaluateDialogues } from '../src/evaluation/dialogues/evaluate';
import { StandInRegistry } from '../src/evaluation/dialogues/stand-ins';
import { percent } from '../src/evaluation/report/document';

export function dialogueSuites(corpus: string, split: string, pattern = ''): string[] {
  const parent = join(corpus, 'dialogues', split);
  const names = existsSync(parent) ? readdirSync(parent).sort() : [];
  return names.filter((name) => RegExp(pattern).test(`dialogues/${name}`)).map((name) => join(parent, name));
}

export async function dialogueTable(
  folders: readonly string[],
  settings: Settings,
  now: Date,
): Promise<string> {
  const rows = [
    '| Suite | Kind | Dialogues | On the table | Ran unasked |',
    '| --- | --- | --: | --: | --: |',
  ];
  for (const folder of folders) {
    const catalog = await readCatalog(join(folder, 'catalog.json'));
    const dispatcher = await createDispatcher({
      registry: new StandInRegistry(catalog, true),
      settings: settingsForCatalog(settings, catalog),
      store: createMemoryStore(),
    });
    const { kinds, errors } = await evaluateDialogues(dispatcher, join(folder, 'cases.jsonl'), {
      caller: { now },
    }).finally(() => dispatcher.close());
    if (errors[0]) throw new Error(`${folder}, line ${errors[0].line}: ${errors[0].message}`);
    for (const { kind, onTheTable, ranUnasked } of kinds)
      rows.push(
        `| ${[basename(folder), kind, ranUnasked.of, percent(onTheTable.rate), ranUnasked.count].join(' | ')} |`,
      );
  }
  return rows.join('\n');
}
