import type { RegisteredAction } from '../actions/action';
import { placeholdersOf } from '../actions/paths';
import type { Parameter } from '../actions/signature';
import { messageOf } from '../errors';
import type { Command } from './command';
import { columns, EXIT, type ExitStatus, printJson, printLines } from './terminal';
import type { Workspace } from './workspace';

const GLOBAL_OPTIONS = [
  ['--config FILE', 'Read settings from FILE, not application.properties; later files win'],
  ['--import MODULE', 'Load actions from a .ts or .js file'],
  ['-Dkey=value', 'Set one setting, over any file'],
  ['--help, --version', 'After a command or an action, --help explains it'],
] as const;

const LISTED_CONSTANTS = 12;

/** Help is what people try when nothing else works, so it is printed even if their actions cannot be loaded. */
export async function printHelp(
  commands: readonly Command[],
  workspace: Workspace,
  asJson: boolean,
): Promise<ExitStatus> {
  const { terminal } = workspace;
  const actions = await workspace.application().then(
    ({ registry }) => registry.list(),
    (error: unknown) => (
      printLines(terminal.stderr, [`[warn] No actions are listed. ${messageOf(error)}`]),
      []
    ),
  );
  if (asJson) {
    const listed = commands.map(({ name, description }) => ({ name, description }));
    printJson(terminal, { commands: listed, actions: actions.map(describeAction) });
    return EXIT.done;
  }
  printLines(terminal.stdout, [
    'Usage: dispatcher [OPTIONS] COMMAND',
    '',
    '  dispatcher semantic --input "what you want done"',
    '',
    'Commands:',
    ...columns(
      commands.map(({ name, operands, description }) => [usageOfCommand(name, operands), description]),
    ),
    '',
    'Options:',
    ...columns(GLOBAL_OPTIONS),
    '',
    'Actions, which an operator can also call directly, as ACTION/VALUE or ACTION --key value:',
    ...(actions.length > 0
      ? columns(actions.flatMap(rowsOf))
      : ['  None. Run `dispatcher init`, or name a module with --import.']),
  ]);
  return EXIT.done;
}

export function actionHelp(action: RegisteredAction): string[] {
  const { name, description, parameters, examples } = action;
  const inPath = placeholdersOf(name);
  const path = [name, ...parameters.flatMap(({ key }) => (inPath.includes(key) ? [] : `{${key}}`))].join('/');
  return [
    `Usage: dispatcher ${path}`,
    '',
    description,
    ...(parameters.length > 0
      ? ['', 'Arguments, in the path or by name:', ...columns(parameters.map(rowOf))]
      : []),
    ...(examples.length > 0 ? ['', 'Sentences:', ...examples.map((example) => `  ${example}`)] : []),
  ];
}

export function describeAction({ name, description, effect, mode, parameters }: RegisteredAction): object {
  const describe = ({ constants, pattern, ...parameter }: Parameter): object => ({
    ...parameter,
    pattern: pattern?.source,
    values: constants.length > 0 ? constants.map((constant) => constant.name) : undefined,
  });
  return { name, description, effect, mode, arguments: parameters.map(describe) };
}

function usageOfCommand(name: string, operands = ''): string {
  return operands && name.includes('/') ? `${name}/${operands}` : `${name} ${operands}`;
}

function rowsOf({ name, description, parameters }: RegisteredAction): [string, string][] {
  return [
    [name, description],
    ...parameters.map(rowOf).map(([flag, text]): [string, string] => [`  ${flag}`, text]),
  ];
}

function rowOf(parameter: Parameter): [string, string] {
  const { key, type, many, optional, description } = parameter;
  const flag = `--${key} <${type}>${many ? '...' : ''}`;
  return [optional ? `[${flag}]` : flag, description + choicesOf(parameter)];
}

function choicesOf({ constants }: Parameter): string {
  const names = constants.slice(0, LISTED_CONSTANTS).map(({ name }) => name);
  return names.length > 0 ? ` (${names.join(', ')}${constants.length > names.length ? ', …' : ''})` : '';
}
