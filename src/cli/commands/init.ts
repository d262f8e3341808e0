import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';

import { codeOf, DispatcherError, messageOf } from '../../errors';
import type { Command } from '../command';
import * as scaffold from '../scaffold';
import { EXIT, printJson, printLines } from '../terminal';
import { DEFAULT_CONFIG_FILE } from '../workspace';

const { ACTIONS_FILE, CASES_FILE, TEST_FILE } = scaffold;

export const init: Command = {
  name: 'init',
  description: 'Write a first action, its settings, labelled sentences and a test in this folder',
  run({ workspace: { terminal } }) {
    const files = Object.entries({
      [ACTIONS_FILE]: scaffold.ACTIONS,
      [DEFAULT_CONFIG_FILE]: scaffold.SETTINGS,
      [CASES_FILE]: scaffold.CASES,
      [TEST_FILE]: scaffold.TEST,
    });
    const created = files.filter(([name, content]) => createIfAbsent(name, content)).map(([name]) => name);
    const kept = files.map(([name]) => name).filter((name) => !created.includes(name));

    // Settings that were there before do not know the scaffold, so the commands have to say what they would.
    const isWired = readFileSync(resolve(DEFAULT_CONFIG_FILE), 'utf8').includes(ACTIONS_FILE);
    const wiring = isWired
      ? ''
      : ` --import ${ACTIONS_FILE} -Dtypesafe.provider=auto -Dtypesafe.routing.allowed-actions=${scaffold.ALLOWED_ACTIONS}`;
    const next = `npx dispatcher semantic --input "${scaffold.FIRST_SENTENCE}"${wiring}`;
    const measure = `npx dispatcher eval ${CASES_FILE}${wiring}`;
    const test = `node --test ${TEST_FILE}`;

    printLines(terminal.stderr, [
      ...created.map((name) => `Created ${name}.`),
      ...kept.map((name) => `Kept ${name} as it is.`),
      'Try it, measure it and test it:',
      ...[next, measure, test].map((command) => `  ${command}`),
    ]);
    printJson(terminal, { status: 'INITIALIZED', created, kept, next, measure, test });
    return EXIT.done;
  },
};

function createIfAbsent(name: string, content: string): boolean {
  try {
    writeFileSync(resolve(name), content, { flag: 'wx' });
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw new DispatcherError(
      'INVALID_USAGE',
      `Cannot create ${name}: ${messageOf(error)}. Run init in a folder of your own.`,
      { cause: error },
    );
  }
}
