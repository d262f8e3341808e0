import { DispatcherError, type ErrorCode, isDispatcherError, messageOf } from '../errors';
import { type Command, parseOptions } from './command';
import { callAction } from './commands/action';
import { audit } from './commands/audit';
import { check } from './commands/check';
import { corrections } from './commands/corrections';
import { evaluateCases } from './commands/eval';
import { extract } from './commands/extract';
import { fetchModel } from './commands/fetch-model';
import { init } from './commands/init';
import { mcp } from './commands/mcp';
import { amend, confirm, history, metrics, pending, reject } from './commands/records';
import { semantic } from './commands/semantic';
import { start } from './commands/start';
import { printHelp } from './help';
import { type CommandLine, splitArguments } from './split-arguments';
import { EXIT, type ExitStatus, printJson, printLines, type Terminal } from './terminal';
import { Workspace } from './workspace';

/** In the order in which help lists them. */
const COMMANDS: readonly Command[] = [
  semantic,
  confirm,
  reject,
  amend,
  pending,
  history,
  audit,
  metrics,
  init,
  check,
  evaluateCases,
  corrections,
  extract,
  fetchModel,
  start,
  mcp,
];

const USAGE_ERRORS: readonly ErrorCode[] = [
  'INVALID_USAGE',
  'INVALID_INPUT',
  'INVALID_SCHEMA',
  'INVALID_SETTINGS',
  'INVALID_DECLARATION',
  'AUDIT_UNAVAILABLE',
  'MISSING_API_KEY',
  'MISSING_DEPENDENCY',
  'MODULE_LOAD_FAILED',
  'UNKNOWN_ACTION',
];

/** Runs one command line. It never throws: a failure is printed, and shows in the exit status. */
export async function run(argv: readonly string[], terminal: Terminal): Promise<ExitStatus> {
  let workspace: Workspace | undefined;
  try {
    const line = splitArguments(argv, COMMANDS);
    workspace = new Workspace(line.globals, terminal);
    return await route(line, workspace);
  } catch (error) {
    const code = isDispatcherError(error) ? error.code : 'INTERNAL';
    if (code === 'INTERNAL' && error instanceof Error)
      printLines(terminal.stderr, error.stack?.split('\n') ?? []);
    printJson(terminal, {
      status: 'ERROR',
      code,
      message: messageOf(error),
      ...(isDispatcherError(error) && { outcome: error.outcome, steps: error.steps }),
    });
    return USAGE_ERRORS.includes(code) ? EXIT.usage : EXIT.failure;
  } finally {
    // The result is out by now, and a failure to close must not make it look undone.
    await workspace
      ?.close()
      .catch((error: unknown) => printLines(terminal.stderr, [`[warn] Closing failed: ${messageOf(error)}`]));
  }
}

async function route(line: CommandLine, workspace: Workspace): Promise<ExitStatus> {
  const { command, rest } = line;
  const path = command?.replace(/^\/|\/$/g, '');
  if (
    path === 'version' ||
    (path === undefined && rest.some((word) => word === '--version' || word === '-V'))
  ) {
    printLines(workspace.terminal.stdout, [(require('../../package.json') as { version: string }).version]);
    return EXIT.done;
  }
  if (path === 'help' && rest[0] && !rest[0].startsWith('-')) {
    return route({ ...line, command: rest[0], rest: ['--help'] }, workspace);
  }
  if (path === undefined || path === 'help') {
    const stray = rest.find((word) => !['--help', '-h', '--json'].includes(word))?.split('=')[0];
    if (stray)
      throw new DispatcherError('INVALID_USAGE', `${stray} needs a command, such as semantic. See --help.`);
    return printHelp(COMMANDS, workspace, rest.includes('--json'));
  }

  const spec = COMMANDS.find(
    ({ name, operands }) => path === name || (operands && path.startsWith(`${name}/`)),
  );
  if (!spec) return callAction(path, line, workspace, COMMANDS);
  const inPath = path === spec.name ? [] : [path.slice(spec.name.length + 1)];
  const parsed = parseOptions(spec, [...inPath, ...rest], workspace.terminal);
  return parsed ? spec.run({ ...parsed, workspace }) : EXIT.done;
}
