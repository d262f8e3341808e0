import type { Command } from '../command';
import { EXIT, printLines } from '../terminal';

export const corrections: Command = {
  name: 'corrections',
  description: 'Print the calls that people corrected, as cases to review and teach',
  async run({ workspace }) {
    const { terminal, settings, logger } = workspace;
    const found = await (await workspace.openDispatcher()).corrections();
    const lines = found.map((correction) => JSON.stringify(correction));
    if (lines.length > 0) printLines(terminal.stdout, lines);
    else if (settings.storage.repository === 'memory' && !settings.confirmation.storeModule)
      logger.warn("Another process's corrections are in its memory. Set typesafe.workflow.repository.");
    else logger.info('Nothing has been corrected.');
    return EXIT.done;
  },
};
