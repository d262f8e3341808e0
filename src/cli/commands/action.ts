import type { RegisteredAction } from '../../actions/action';
import { type Mode, MODES } from '../../actions/caller';
import { matchPath, mergeTexts } from '../../actions/paths';
import { actionsInMode } from '../../actions/registry';
import { takesSeveral } from '../../actions/types';
import { callAsOperator } from '../../dispatch/run';
import { DispatcherError } from '../../errors';
import { didYouMean } from '../../text/suggest';
import type { Command } from '../command';
import { actionHelp } from '../help';
import type { CommandLine } from '../split-arguments';
import { EXIT, type ExitStatus, printLines, printResult } from '../terminal';
import { CLI_CALLER, type Workspace } from '../workspace';

/** `ACTION/VALUE/VALUE` and `ACTION --key value`. */
export async function callAction(
  path: string,
  { rest: words, lateGlobals }: CommandLine,
  workspace: Workspace,
  commands: readonly Command[],
): Promise<ExitStatus> {
  const { terminal, settings } = workspace;
  const actions = (await workspace.application()).registry.list();
  const declared = matchPath(path, actions)?.action;
  if (!declared) throw unknownAction(path, [...commands, ...actions]);
  if (words.includes('--help') || words.includes('-h')) {
    printLines(terminal.stdout, actionHelp(declared));
    return EXIT.done;
  }

  const clash = declared.parameters.find(({ key }) => lateGlobals.includes(key))?.key;
  if (clash) {
    throw usage(
      `--${clash} is a global option too. Put that before ${declared.name}, and the argument in the path.`,
    );
  }
  const fields = toFields(words, declared);
  const ownsMode = declared.parameters.some(({ key }) => key === 'mode');
  const mode = ownsMode ? CLI_CALLER.mode : toMode(fields.get('mode')?.toString());
  if (!ownsMode) fields.delete('mode');
  const match = matchPath(path, [...actionsInMode(actions, mode).values()]);
  if (!match) {
    throw usage(`${declared.name} is declared for ${declared.mode}. Add --mode ${declared.mode} to call it.`);
  }
  const texts = mergeTexts(match.texts, Object.fromEntries(fields));
  const parts = { settings, events: await workspace.openEvents() };
  return printResult(terminal, await callAsOperator(match.action, texts, { ...CLI_CALLER, mode }, parts));
}

function toFields(
  words: readonly string[],
  { name, parameters }: RegisteredAction,
): Map<string, string | string[]> {
  const fields = new Map<string, string | string[]>();
  for (const word of words) {
    const [, key, value] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (key === undefined)
      throw usage(`Give each value in the path, as ${name}/VALUE, or as --key value. See ${name} --help.`);
    const parameter = parameters.find((declared) => declared.key === key);
    if (!parameter && key === 'json') continue;
    if (!parameter && key !== 'mode') {
      const keys = parameters.map((parameter) => `--${parameter.key}`);
      throw usage(`${name} has no option --${key}.${didYouMean(`--${key}`, keys) || ` See ${name} --help.`}`);
    }
    if (value === undefined && parameter?.type !== 'boolean') throw usage(`--${key} needs a value.`);
    const earlier = fields.get(key);
    if (earlier !== undefined && !(parameter && takesSeveral(parameter)))
      throw usage(`--${key} is given twice. Give it once.`);
    const texts = [earlier ?? [], value ?? 'true'].flat();
    // Given once for each item, a list's items may hold commas.
    fields.set(key, parameter?.many && texts.length > 1 ? texts : texts.join(','));
  }
  return fields;
}

function toMode(typed: string = CLI_CALLER.mode): Mode {
  const mode = MODES.find((name) => [name, name.replace('HTTP_', '')].includes(typed.toUpperCase()));
  if (mode) return mode;
  throw usage(`--mode must be one of ${MODES.join(', ')}.`);
}

function unknownAction(path: string, known: readonly { name: string }[]): DispatcherError {
  // What follows the name is a value, which may be personal.
  const name = path
    .split('/')
    .slice(0, /^(?:semantic|typesafe)\//.test(path) ? 2 : 1)
    .join('/')
    .slice(0, 100);
  const hint =
    didYouMean(
      name,
      known.map((each) => each.name),
    ) || ' --help lists them.';
  return new DispatcherError('UNKNOWN_ACTION', `There is no command or action named ${name}.${hint}`);
}

function usage(message: string): DispatcherError {
  return new DispatcherError('INVALID_USAGE', message);
}
