/** The commands for what the store holds. Each is one call of the dispatcher. */
import type { Dispatcher } from '../../dispatch/dispatcher';
import type { Command, Invocation } from '../command';
import { printResult } from '../terminal';
import { CLI_CALLER } from '../workspace';

function printing(ask: (dispatcher: Dispatcher, id: string) => Promise<object>): Command['run'] {
  return async ({ operands: [id = ''], workspace }: Invocation) =>
    printResult(workspace.terminal, await ask(await workspace.openDispatcher(), id));
}

export const confirm: Command = {
  name: 'semantic/confirm',
  operands: '<id>',
  description: 'Run a held call',
  run: printing((dispatcher, id) => dispatcher.confirm(id, CLI_CALLER)),
};

export const reject: Command = {
  name: 'semantic/reject',
  operands: '<id>',
  description: 'Cancel a held call',
  run: printing((dispatcher, id) => dispatcher.reject(id, CLI_CALLER)),
};

export const pending: Command = {
  name: 'semantic/pending',
  description: 'List your held calls with their arguments',
  run: printing((dispatcher) => dispatcher.pending(CLI_CALLER)),
};

export const history: Command = {
  name: 'semantic/history',
  description: 'List your finished calls, where they are kept',
  run: printing((dispatcher) => {
    if (!dispatcher.settings.confirmation.keepCompleted)
      dispatcher.logger.info('Finished calls are kept only with typesafe.workflow.keep-completed=true.');
    return dispatcher.history(CLI_CALLER);
  }),
};

export const metrics: Command = {
  name: 'typesafe/metrics',
  description: 'Print the counters',
  run: printing((dispatcher) => dispatcher.metrics()),
};
