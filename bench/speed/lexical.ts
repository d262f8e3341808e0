import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import type { Signature } from 'tinystruct-typesafe';

import { readCatalog } from '../../src/evaluation/catalog';
import { dispatcherOver } from './dispatchers';
import type { Figure } from './figure';
import { sideBySide } from './side-by-side';

/** nlp.js has no declarations, so what is used of it is declared here. */
interface Nlp {
  addDocument(language: string, text: string, intent: string): void;
  train(): Promise<unknown>;
  process(language: string, text: string): Promise<unknown>;
}

const { dockStart } = require('@nlpjs/basic') as {
  dockStart: (config: object) => Promise<{ get(name: 'nlp'): Nlp }>;
};

export async function* lexical(corpus: string | undefined): AsyncGenerator<Figure> {
  if (corpus === undefined) {
    console.error('The lexical row is left out, since it needs a corpus folder with routing/dev/clinc-150.');
    return;
  }
  const suite = join(corpus, 'routing/dev/clinc-150');
  const registry = await readCatalog(join(suite, 'catalog.json'));
  const lines = readFileSync(join(suite, 'cases.jsonl'), 'utf8').trim().split('\n');
  const inputs = lines.map((line) => (JSON.parse(line) as { input: string }).input);
  const inputAt = (turn: number): string => inputs[turn % inputs.length] as string;

  const dispatcher = await dispatcherOver(registry, { properties: { 'typesafe.provider': 'lexical' } });
  const nlp = await trainedOn(registry.list());
  yield {
    work: `A warm \`lexical\` dispatch, ${registry.list().length} actions`,
    beside: 'nlp.js on the same suite',
    target: { atMost: 1 },
    ...(await sideBySide(
      (turn) => dispatcher.dispatch(inputAt(turn)),
      (turn) => nlp.process('en', inputAt(turn)),
      { rounds: 91, calls: 50 },
    )),
  };
  await dispatcher.close();
}

async function trainedOn(actions: readonly Signature[]): Promise<Nlp> {
  const settings = { nlp: { languages: ['en'], autoSave: false, autoLoad: false, nlu: { log: false } } };
  const nlp = (await dockStart({ settings, use: ['Basic', 'LangEn'] })).get('nlp');
  for (const { name, description, examples } of actions) {
    for (const text of [description, ...examples]) nlp.addDocument('en', text, name);
  }
  await nlp.train();
  return nlp;
}
