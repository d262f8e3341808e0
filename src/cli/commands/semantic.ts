import { describeApprovers } from '../../actions/approval';
import { DispatcherError } from '../../errors';
import type { Command } from '../command';
import { prompt } from '../prompt/prompt';
import { readText } from '../read-text';
import { EXIT, printJson, printResult } from '../terminal';
import { CLI_CALLER } from '../workspace';

const MAX_PIPED_BYTES = 1024 * 1024;
/** The Java version's mark for the place of the piped text. */
const PIPED = '{}';

export const semantic: Command = {
  name: 'semantic',
  description: 'Run, hold or refuse what a sentence asks for',
  options: [
    ['--input <text>', 'the sentence; without it, piped text is read, or a prompt opens'],
    ['--conversation <id>', 'take the sentence as the next turn of this conversation'],
    ['--dry-run', 'say what would happen, and do nothing'],
  ],
  async run({ options, workspace }) {
    const { terminal, settings, logger } = workspace;
    const given = options.input as string | undefined;
    const conversation = options.conversation as string | undefined;
    if (conversation !== undefined && options.dryRun)
      throw new DispatcherError(
        'INVALID_USAGE',
        'A conversation has no dry run. Leave out --dry-run or --conversation.',
      );
    const isPiped = given === undefined || given === PIPED;
    if (isPiped && terminal.stdin.isTTY) {
      if (options.dryRun)
        throw new DispatcherError('INVALID_USAGE', '--dry-run needs the sentence in --input.');
      await prompt(await workspace.openDispatcher({ preload: true }), terminal, conversation);
      return EXIT.done;
    }
    const input = isPiped ? (await readText(terminal.stdin, MAX_PIPED_BYTES)).trim() : given;
    if (input.trim() === '')
      throw new DispatcherError(
        'INVALID_INPUT',
        'There is no sentence. Give one with --input, or pipe it in.',
      );

    const dispatcher = await workspace.openDispatcher();
    if (options.dryRun) {
      printJson(terminal, await dispatcher.interpret(input, CLI_CALLER));
      return EXIT.done;
    }
    const result = await (conversation === undefined
      ? dispatcher.dispatch(input, CLI_CALLER)
      : dispatcher.converse(conversation, input, CLI_CALLER));
    const isLost = settings.storage.repository === 'memory' && !settings.confirmation.storeModule;
    if (result.status === 'NEEDS_INPUT' && isLost)
      logger.warn('The memory repository forgets this question now. Set typesafe.workflow.repository=file.');
    if (result.status === 'NEEDS_CONFIRMATION') {
      if (isLost)
        logger.warn('The memory repository forgets this call now. Set typesafe.workflow.repository=file.');
      else if (result.approvers)
        logger.info(`It waits for the approval of ${describeApprovers(result.approvers)}.`);
      else if (terminal.stderr.isTTY)
        logger.info(`To run it, use the command semantic/confirm/${result.pendingId}`);
    }
    return printResult(terminal, result);
  },
};
