import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { commandLine, fillCaches, runNode } from './launcher';
import { type Figure, sideBySide, timed } from './measure';
import { localEngines } from './runtimes';
import { sentence } from './sentences';
import { type StandIn, withStandIn } from './stand-in';

export function cold(): AsyncIterable<Figure> {
  return withStandIn(coldCommands);
}

/** The demo as it stands: its TypeScript modules, its file store, and an action that really runs. */
async function* coldCommands(jev: StandIn): AsyncGenerator<Figure> {
  const folder = mkdtempSync(join(tmpdir(), 'bench-'));
  const env = { DEMO_DATA_FILE: join(folder, 'demo-data.json') };
  const bareNode = timed(() => runNode(['-e', '0']), 3);
  try {
    for (const { name, properties } of [...localEngines(), { name: 'Jev', properties: jev }]) {
      fillCaches(properties);
      const settings = { ...properties, 'typesafe.workflow.snapshot-dir': folder };
      const semantic = timed(() => runNode(commandLine(settings, 'semantic', '--input', sentence(0)), env));
      yield {
        work: `A cold \`semantic\` with ${name}`,
        beside: '`node -e 0`',
        ...(await sideBySide(semantic, bareNode, 7, 1)),
      };
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
