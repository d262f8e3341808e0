import { Command, CommanderError } from 'commander';

import { DispatcherError, type ErrorCode, isDispatcherError, messageOf } from '../errors';
import { didYouMean } from '../text/suggest';
import type { CommandSpec, Invocation } from './command';
import { COMMANDS } from './command-table';
import { type CommandLine, splitArguments } from './split-arguments';
import { EXIT, type ExitStatus, printJson, printLines, type Terminal } from './terminal';
import { Workspace } from './workspace';

const USAGE_ERRORS: readonly ErrorCode[] = [
  'INVALID_USAGE',
  'INVALID_INPUT',
  'INVALID_SCHEMA',
  'INVALID_SETTINGS',
  'INVALID_DECLARATION',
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
    printJson(terminal, { status: 'ERROR', code, message: messageOf(error) });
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
    return (require('./help') as typeof import('./help')).printHelp(workspace, rest.includes('--json'));
  }

  const spec = COMMANDS.find(
    ({ name, operands }) => path === name || (operands && path.startsWith(`${name}/`)),
  );
  if (!spec)
    return (require('./commands/action') as typeof import('./commands/action')).callAction(
      path,
      line,
      workspace,
    );
  const parsed = parse(
    spec,
    [...(path === spec.name ? [] : [path.slice(spec.name.length + 1)]), ...rest],
    workspace.terminal,
  );
  return parsed ? spec.load()({ ...parsed, workspace }) : EXIT.done;
}

/** Undefined where help was asked for, and has been printed. */
function parse(
  spec: CommandSpec,
  words: string[],
  { stdout }: Terminal,
): Omit<Invocation, 'workspace'> | undefined {
  const command = new Command(`dispatcher ${spec.name}`)
    .description(spec.description)
    .showSuggestionAfterError(false)
    .exitOverride()
    .configureOutput({ writeOut: (text) => stdout.write(text), outputError: () => undefined });
  if (spec.operands) command.arguments(spec.operands);
  for (const [flags, description] of spec.options ?? []) command.option(flags, description);

  const named = words.filter((word) => word.startsWith('--')).map((word) => word.split('=')[0] ?? '');
  const repeated = named.find((flag, index) => named.indexOf(flag) !== index);
  if (repeated) throw new DispatcherError('INVALID_USAGE', `${repeated} is given twice. Give it once.`);
  try {
    // A command that prints JSON in any case takes `--json` as read.
    const hasJsonOption = command.options.some(({ long }) => long === '--json');
    command.parse(hasJsonOption ? words : words.filter((word) => word !== '--json'), { from: 'user' });
    return { operands: command.args, options: command.opts() };
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return undefined;
    throw new DispatcherError('INVALID_USAGE', explain(error, spec));
  }
}

function explain({ message, code }: CommanderError, { name, options = [] }: CommandSpec): string {
  // An unknown option's value is left out, since it may be a sentence.
  const problem = message.replace(/^error: |\.$/g, '').replace(/=.*/s, "'");
  const flags = options.map(([flag]) => flag.replace(/ .*/, ''));
  const hint = code === 'commander.unknownOption' ? didYouMean(problem.split("'")[1] ?? '', flags) : '';
  const isLooseSentence = name === 'semantic' && code === 'commander.excessArguments';
  const advice = isLooseSentence ? ' Put the sentence in quotes after --input.' : ` See ${name} --help.`;
  return `${name}: ${problem}.${hint || advice}`;
}
