import { dirname, isAbsolute, resolve } from 'node:path';

import type { Dispatcher } from '../../dispatch/dispatcher';
import { messageOf } from '../../errors';
import { serveMcpStdio } from '../../mcp';
import type { Command } from '../command';
import { EXIT, printLines } from '../terminal';
import { CLI_CALLER, type GlobalOptions } from '../workspace';

export const mcp: Command = {
  name: 'mcp',
  description: 'Serve the allowlisted actions to an MCP client over stdio',
  async run({ workspace }) {
    const { stdin, stdout, stderr } = workspace.terminal;
    try {
      const dispatcher = await workspace.openDispatcher();
      for (const warning of warningsFor(dispatcher, workspace.configFiles)) dispatcher.logger.warn(warning);
      if (stdin.isTTY) dispatcher.logger.info('Waiting for an MCP client on stdin. Ctrl+D ends it.');
      await serveMcpStdio(dispatcher, {
        caller: CLI_CALLER,
        stdin,
        stdout,
        whereToApprove: (id) => whereToApprove(id, workspace.globals),
      });
      return EXIT.done;
    } catch (error) {
      // A client shows the person stderr, and drops whatever on stdout is not a message.
      printLines(stderr, [`[error] ${messageOf(error)}`]);
      throw error;
    }
  },
};

/** The client chose the folder and the options, so the person may not know them. A `-D` value may be a secret. */
function whereToApprove(pendingId: string, { configFiles, imports, properties }: GlobalOptions): string {
  const options = [
    ...configFiles.map((file) => `--config ${file}`),
    ...imports.map((name) => `--import ${name}`),
    ...Object.keys(properties).map((key) => `-D${key}=…`),
  ];
  const withOptions = options.length > 0 ? `, with the options ${options.join(' ')}` : '';
  return `They can run "dispatcher semantic/confirm/${pendingId}" themselves, in ${process.cwd()}${withOptions}.`;
}

function warningsFor(
  { settings: { routing, confirmation, storage } }: Dispatcher,
  configFiles: readonly string[],
): string[] {
  if (routing.allowedActions.length === 0)
    return ['No action is allowlisted, so there are no tools. Give --config the full path of your settings.'];
  if (!confirmation.enabled)
    return ["An agent's calls that need approval are refused. Set typesafe.confirmation.service=workflow."];
  if (confirmation.storeModule) return [];
  if (storage.repository === 'memory')
    return [
      'The command line cannot reach calls that are held in memory. Set typesafe.workflow.repository=file.',
    ];
  // A client starts the server in a folder of its own, where the person will not look.
  const isElsewhere =
    configFiles.length > 0 && configFiles.every((file) => resolve(dirname(file)) !== process.cwd());
  return storage.repository === 'file' && !isAbsolute(storage.directory) && isElsewhere
    ? [`Held calls go to ${resolve(storage.directory)}. Give typesafe.workflow.snapshot-dir a full path.`]
    : [];
}
