import { Writable } from 'node:stream';
import { inspect } from 'node:util';
import { setFlagsFromString } from 'node:v8';

import { messageOf } from '../errors';
import { run } from './run';
import { EXIT, printJson, printLines, type Terminal } from './terminal';

/** How long an action's leftover timers and sockets may keep a finished command alive. */
const LINGER_MS = 2000;

export function main(): void {
  // This process is ours. Left alone, V8 spends 3 s and 190 MB on optimising the encoder's start-up code.
  setFlagsFromString('--wasm-tiering-budget=1000000000');
  const stdout = reserveStdout();
  const terminal: Terminal = {
    stdout,
    stderr: process.stderr,
    // Opening stdin takes time, and most commands never read it.
    get stdin() {
      return process.stdin;
    },
  };
  // A crash or a stall in users' code must not look like success, or leave stdout without its one value.
  const fail = (message: string): void => {
    if (stdout.writableEnded) process.exit();
    printJson(terminal, { status: 'ERROR', code: 'INTERNAL', message });
    stdout.end(() => process.exit(EXIT.failure));
  };
  process.on('uncaughtException', (error: unknown) => {
    printLines(process.stderr, inspect(error).split('\n'));
    fail(`An error was left uncaught, so the outcome is not known: ${messageOf(error)}`);
  });
  process.once('beforeExit', () => {
    if (!stdout.writableEnded) fail('An action or a module waited for a promise that can never settle.');
  });

  void run(process.argv.slice(2), terminal).then((status) => {
    process.exitCode = status;
    stdout.end(() => setTimeout(() => process.exit(), LINGER_MS).unref());
  });
}

/** Gives the only way left to stdout. Whatever else is printed, by an action's `console.log` say, goes to stderr. */
function reserveStdout(): Terminal['stdout'] {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  stdout.write = stderr.write.bind(stderr);
  // A reader that has seen enough, such as `head`, is no failure.
  stdout.on('error', () => undefined);
  const reserved = new Writable({ write: (chunk: Buffer, _encoding, done) => write(chunk, () => done()) });
  return Object.assign(reserved, { isTTY: stdout.isTTY, columns: stdout.columns });
}
