import type { Handler } from '../command';
import { EXIT, printJson, printResult } from '../terminal';
import { CLI_CALLER } from '../workspace';

export const confirm: Handler = async ({ operands: [id = ''], workspace }) => {
  const dispatcher = await workspace.openDispatcher();
  return printResult(workspace.terminal, await dispatcher.confirm(id, CLI_CALLER));
};

export const reject: Handler = async ({ operands: [id = ''], workspace }) => {
  const dispatcher = await workspace.openDispatcher();
  return printResult(workspace.terminal, await dispatcher.reject(id, CLI_CALLER));
};

export const pending: Handler = async ({ workspace }) => {
  const dispatcher = await workspace.openDispatcher();
  printJson(workspace.terminal, await dispatcher.pending(CLI_CALLER));
  return EXIT.done;
};

export const history: Handler = async ({ workspace }) => {
  const dispatcher = await workspace.openDispatcher();
  if (!workspace.settings.confirmation.keepCompleted) {
    workspace.logger.info('Finished calls are kept only with typesafe.workflow.keep-completed=true.');
  }
  printJson(workspace.terminal, await dispatcher.history(CLI_CALLER));
  return EXIT.done;
};
