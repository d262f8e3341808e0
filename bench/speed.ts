/** Prints the table of docs/performance.md. Here the package's name means the built package, as users get it. */
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

import { messageOf } from '../src/errors';
import { audit } from './speed/audit';
import { chatModel } from './speed/chat-model';
import { cold } from './speed/cold';
import { extraction } from './speed/extraction';
import { firstSentence } from './speed/first-sentence';
import { actions, conversations, heldCalls, input } from './speed/growth';
import { inbox } from './speed/inbox';
import { lookup } from './speed/lookup';
import { type Figure, rounded } from './speed/measure';
import { memory } from './speed/memory';
import { passes } from './speed/passes';
import { throughput } from './speed/throughput';

async function main(): Promise<void> {
  const { values: flags } = parseArgs({
    options: {
      only: { type: 'string', multiple: true },
      full: { type: 'boolean', default: false },
      llama: { type: 'string' },
      corpus: { type: 'string' },
    },
  });
  const { full, llama, corpus } = flags;
  const records = full ? 100_000 : 10_000;
  const rows: Record<string, () => AsyncIterable<Figure>> = {
    passes,
    'chat-model': () => {
      if (!llama || !corpus) throw new Error('It needs --llama URL and --corpus FOLDER.');
      // npm runs a script in the package's folder, wherever it was called from.
      return chatModel(llama, resolve(process.env.INIT_CWD ?? '', corpus), full);
    },
    throughput,
    'first-sentence': firstSentence,
    cold,
    input,
    actions,
    'held-calls': heldCalls,
    conversations,
    lookup,
    inbox: () => inbox(records),
    audit: () => audit(records),
    memory: () => memory(full),
    extraction,
  };
  const names = Object.keys(rows);
  const only = flags.only?.flatMap((list) => list.split(','));
  if (only?.some((name) => !names.includes(name)))
    throw new Error(`--only takes any of ${names.join(', ')}.`);
  const chosen = only ?? names.filter((name) => name !== 'chat-model' || (llama ?? corpus));

  const processor = cpus()[0]?.model.trim() ?? process.arch;
  console.log(`Node ${process.versions.node} on ${availableParallelism()} cores of ${processor}.\n`);
  console.log('| Work | Beside | Ratio | From |\n| --- | --- | --- | --- |');
  for (const [name, measure] of Object.entries(rows).filter(([name]) => chosen.includes(name))) {
    try {
      for await (const { work, beside, ratio, of = 'the time', detail } of measure())
        console.log(`| ${work} | ${beside} | ${rounded(ratio)}× ${of} | ${detail} |`);
    } catch (error) {
      console.error(`${name} could not be measured: ${messageOf(error)}`);
      process.exitCode = 1;
    }
  }
}

main().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
