import { DispatcherError } from '../errors';
import type { Command } from './command';
import type { GlobalOptions } from './workspace';

export interface CommandLine {
  readonly globals: GlobalOptions;
  /** The first word that is neither an option nor an option's value. */
  readonly command: string | undefined;
  /** The command's own operands and options, each option joined to its value as `--key=value`. */
  readonly rest: readonly string[];
  /** The names of global options that follow the command, and so may have been meant for an action. */
  readonly lateGlobals: readonly string[];
}

/**
 * Takes the global options out, wherever they stand. commander would also find them in another option's
 * value, and then the sentence `--import=x.js` would load a module.
 */
export function splitArguments(argv: readonly string[], commands: readonly Command[]): CommandLine {
  const declared = commands.flatMap(({ options = [] }) => options.map(([flags]) => flags.split(' ')));
  const takesValue = new Map(declared.map(([flag, value]) => [flag, value !== undefined]));
  const globals = {
    configFiles: [] as string[],
    imports: [] as string[],
    properties: {} as Record<string, string>,
  };
  const rest: string[] = [];
  const lateGlobals: string[] = [];
  let command: string | undefined;

  const words = [...argv];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, flag, joined] = /^(-D)(.+)?$/s.exec(word) ?? /^(--[^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (command !== undefined && (flag === '--config' || flag === '--import'))
      lateGlobals.push(flag.slice(2));
    if (flag === '--config') globals.configFiles.push(required(flag, joined ?? words.shift()));
    else if (flag === '--import') globals.imports.push(required(flag, joined ?? words.shift()));
    else if (flag === '-D') Object.assign(globals.properties, toProperty(joined ?? words.shift()));
    else if (flag === undefined && command === undefined && !word.startsWith('-')) command = word;
    else if (flag === undefined || joined !== undefined || words[0] === undefined) rest.push(word);
    else {
      // After an action's name the options are its arguments, and one with no value is a boolean.
      const isBuiltIn =
        command === undefined || commands.some(({ name }) => `${command ?? ''}/`.startsWith(`${name}/`));
      const isFlag = flag === '--help' || flag === '--version';
      const hasValue =
        !isFlag && ((isBuiltIn ? takesValue.get(flag) : undefined) ?? !/^--|^-D[^=]+=/.test(words[0]));
      rest.push(hasValue ? `${flag}=${words.shift() ?? ''}` : word);
    }
  }
  return { globals, command, rest, lateGlobals };
}

function required(flag: string, value: string | undefined): string {
  if (value) return value;
  throw new DispatcherError('INVALID_USAGE', `${flag} needs the path of a file.`);
}

function toProperty(assignment = ''): Record<string, string> {
  const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
  if (key) return { [key]: value };
  throw new DispatcherError(
    'INVALID_USAGE',
    '-D needs a key and a value, as in -Dtypesafe.provider=lexical.',
  );
}
