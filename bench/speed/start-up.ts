import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { commandLine, fillCaches, runNode } from './launcher';
import { sentence } from './sentences';
import { type Figure, sideBySide } from './side-by-side';
import { type StandIn, withStandIn } from './stand-in';

const LOCAL = { 'typesafe.provider': 'local' };

export function startUp(): AsyncIterable<Figure> {
  return withStandIn(coldCommands);
}

/** The demo as it stands: its TypeScript modules, its file store, and an action that really runs. */
async function* coldCommands(jev: StandIn): AsyncGenerator<Figure> {
  const folder = mkdtempSync(join(tmpdir(), 'bench-'));
  const env = { DEMO_DATA_FILE: join(folder, 'demo-data.json') };
  const semantic = (properties: object): string[] =>
    commandLine(
      { ...properties, 'typesafe.workflow.snapshot-dir': folder },
      'semantic',
      '--input',
      sentence(0),
    );
  const commands = [
    { work: 'A cold `semantic` through Jev', args: semantic(jev), rounds: 15 },
    { work: 'A cold `semantic` with `local`', args: semantic(LOCAL), rounds: 9 },
  ];
  try {
    fillCaches(LOCAL);
    for (const { work, args, rounds } of commands) {
      const ratio = await sideBySide(
        () => runNode(args, env),
        () => runNode(['-e', '0'], env),
        { rounds, calls: 1 },
      );
      yield { work, beside: '`node -e 0`', ...ratio };
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
