import type { Handler } from '../command';
import { EXIT, printJson } from '../terminal';

export const metrics: Handler = async ({ workspace }) => {
  const dispatcher = await workspace.openDispatcher();
  printJson(workspace.terminal, await dispatcher.metrics());
  return EXIT.done;
};
