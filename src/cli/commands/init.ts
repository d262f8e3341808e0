import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';

import { codeOf, DispatcherError, messageOf } from '../../errors';
import type { Handler } from '../command';
import { ACTIONS, ACTIONS_FILE, ALLOWED_ACTIONS, FIRST_SENTENCE, SETTINGS } from '../scaffold';
import { EXIT, printJson, printLines } from '../terminal';
import { DEFAULT_CONFIG_FILE } from '../workspace';

export const init: Handler = ({ workspace: { terminal } }) => {
  const files = Object.entries({ [ACTIONS_FILE]: ACTIONS, [DEFAULT_CONFIG_FILE]: SETTINGS });
  const created = files.filter(([name, content]) => createIfAbsent(name, content)).map(([name]) => name);
  const kept = files.map(([name]) => name).filter((name) => !created.includes(name));

  // Settings that were there before do not know the scaffold, so the command has to say what they would.
  const isWired = readFileSync(resolve(DEFAULT_CONFIG_FILE), 'utf8').includes(ACTIONS_FILE);
  const wiring = ` --import ${ACTIONS_FILE} -Dtypesafe.provider=auto -Dtypesafe.routing.allowed-actions=${ALLOWED_ACTIONS}`;
  const next = `npx dispatcher semantic --input "${FIRST_SENTENCE}"${isWired ? '' : wiring}`;

  printLines(terminal.stderr, [
    ...created.map((name) => `Created ${name}.`),
    ...kept.map((name) => `Kept ${name} as it is.`),
    'Try it:',
    `  ${next}`,
  ]);
  printJson(terminal, { status: 'INITIALIZED', created, kept, next });
  return Promise.resolve(EXIT.done);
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
