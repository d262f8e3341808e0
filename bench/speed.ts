/** The tables of docs/performance.md. It fails if a figure misses its target. */
import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

import { messageOf } from '../src/errors';
import { type Figure, HEADING, holds, toRow } from './speed/figure';
import { http } from './speed/http';
import { jev } from './speed/jev';
import { lexical } from './speed/lexical';
import { local } from './speed/local';
import { jevMemory, localMemory } from './speed/memory';
import { scaling } from './speed/scaling';
import { startUp } from './speed/start-up';

async function main(): Promise<void> {
  const { positionals, values: flags } = parseArgs({
    allowPositionals: true,
    options: { only: { type: 'string', multiple: true }, full: { type: 'boolean', default: false } },
  });
  // npm runs a script in the package's folder, wherever it was called from.
  const corpus = positionals[0] && resolve(process.env.INIT_CWD ?? '', positionals[0]);
  const groups: Record<string, () => AsyncIterable<Figure>> = {
    'start-up': startUp,
    jev,
    lexical: () => lexical(corpus),
    local,
    http,
    scaling,
    'jev-memory': jevMemory,
    'local-memory': () => localMemory(flags.full),
  };
  const names = Object.keys(groups);
  if (flags.only?.some((name) => !names.includes(name))) {
    throw new Error(`Usage: npm run bench -- [CORPUS_FOLDER] [--only ${names.join('|')}] [--full]`);
  }

  console.log(
    `Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model ?? process.arch}\n\n${HEADING}`,
  );
  for (const [name, measure] of Object.entries(groups)) {
    if (flags.only && !flags.only.includes(name)) continue;
    try {
      for await (const figure of measure()) {
        console.log(toRow(figure));
        if (!holds(figure)) process.exitCode = 1;
      }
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
