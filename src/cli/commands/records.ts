/** The commands for what the store holds. Each is one call of the dispatcher. */
import type { Dispatcher } from '../../dispatch/dispatcher';
import { DispatcherError } from '../../errors';
import type { Command, Invocation } from '../command';
import { printResult } from '../terminal';
import { CLI_CALLER } from '../workspace';

function printing(
  ask: (dispatcher: Dispatcher, id: string, options: Invocation['options']) => Promise<object>,
): Command['run'] {
  return async ({ operands: [id = ''], options, workspace }: Invocation) =>
    printResult(workspace.terminal, await ask(await workspace.openDispatcher(), id, options));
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
  options: [['--reason <text>', 'why, for the record']],
  run: printing((dispatcher, id, { reason }) =>
    dispatcher.reject(id, CLI_CALLER, { reason: reason as string | undefined }),
  ),
};

export const amend: Command = {
  name: 'semantic/amend',
  operands: '<id> <key=value...>',
  description: 'Replace a held call by one with these values changed',
  async run({ operands: [id = '', ...changes], workspace }) {
    const values = new Map<string, string | null>();
    for (const change of changes) {
      const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(change) ?? [];
      if (key === undefined || values.has(key))
        throw new DispatcherError('INVALID_USAGE', 'Give each value once, as KEY=VALUE. KEY= removes one.');
      values.set(key, value === '' ? null : value);
    }
    const dispatcher = await workspace.openDispatcher();
    return printResult(
      workspace.terminal,
      await dispatcher.amend(id, Object.fromEntries(values), CLI_CALLER),
    );
  },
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
