/** The figures of docs/performance.md. */
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';

import { messageOf } from '../src/errors';
import { audit } from './speed/audit';
import { inbox } from './speed/inbox';
import { local } from './speed/local';
import { lookup } from './speed/lookup';
import { jevMemory, localMemory } from './speed/memory';
import { scaling } from './speed/scaling';
import type { Figure } from './speed/side-by-side';
import { startUp } from './speed/start-up';

async function main(): Promise<void> {
  const { values: flags } = parseArgs({
    options: { only: { type: 'string', multiple: true }, full: { type: 'boolean', default: false } },
  });
  const groups: Record<string, () => AsyncIterable<Figure>> = {
    'start-up': startUp,
    local,
    scaling,
    lookup,
    inbox,
    audit,
    'jev-memory': jevMemory,
    'local-memory': () => localMemory(flags.full),
  };
  const names = Object.keys(groups);
  if (flags.only?.some((name) => !names.includes(name))) {
    throw new Error(`Usage: npm run bench -- [--only ${names.join('|')}] [--full]`);
  }

  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model ?? process.arch}\n`);
  console.log('| Work | Beside | Ratio | From |\n| --- | --- | --: | --- |');
  for (const [name, measure] of Object.entries(groups)) {
    if (flags.only && !flags.only.includes(name)) continue;
    try {
      for await (const { work, beside, ratio, detail } of measure())
        console.log(`| ${work} | ${beside} | ${ratio.toFixed(2)}× | ${detail} |`);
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
