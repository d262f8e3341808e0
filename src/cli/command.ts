import { Command as Parser, CommanderError } from 'commander';

import { DispatcherError } from '../errors';
import { didYouMean } from '../text/suggest';
import type { ExitStatus, Terminal } from './terminal';
import type { Workspace } from './workspace';

export interface Invocation {
  readonly operands: readonly string[];
  /** By camel-cased name: `--dry-run` is `dryRun`. */
  readonly options: Readonly<Partial<Record<string, string | boolean>>>;
  readonly workspace: Workspace;
}

export interface Command {
  readonly name: string;
  /** In commander's notation: `<id>`. */
  readonly operands?: string;
  readonly description: string;
  readonly options?: readonly (readonly [flags: string, description: string])[];
  run(invocation: Invocation): ExitStatus | Promise<ExitStatus>;
}

/** A built-in command's operands and options. Undefined where help was asked for, and has been printed. */
export function parseOptions(
  spec: Command,
  words: string[],
  { stdout }: Terminal,
): Omit<Invocation, 'workspace'> | undefined {
  const command = new Parser(`dispatcher ${spec.name}`)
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

function explain({ message, code }: CommanderError, { name, options = [] }: Command): string {
  // An unknown option's value is left out, since it may be a sentence.
  const problem = message.replace(/^error: |\.$/g, '').replace(/=.*/s, "'");
  const flags = options.map(([flag]) => flag.replace(/ .*/, ''));
  const hint = code === 'commander.unknownOption' ? didYouMean(problem.split("'")[1] ?? '', flags) : '';
  const isLooseSentence = name === 'semantic' && code === 'commander.excessArguments';
  const advice = isLooseSentence ? ' Put the sentence in quotes after --input.' : ` See ${name} --help.`;
  return `${name}: ${problem}.${hint || advice}`;
}
