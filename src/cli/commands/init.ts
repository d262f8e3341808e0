import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';

import { codeOf, DispatcherError, messageOf } from '../../errors';
import type { Command } from '../command';
import { EXIT, printJson, printLines } from '../terminal';
import { DEFAULT_CONFIG_FILE } from '../workspace';

const ACTIONS_FILE = 'team-actions.ts';
const ALLOWED_ACTIONS = 'invite-member,remove-member';
const FIRST_SENTENCE = 'invite Ada as an editor';

const ACTIONS = `import { Action } from 'tinystruct-typesafe';

export class Team {
  @Action({
    name: 'invite-member',
    description: 'Invite a person to the team with a role.',
    examples: ['invite Priya as a viewer', 'add Marco to the team as an admin', 'send Dana an editor invitation'],
    arguments: [
      { key: 'name', description: "The person's name." },
      { key: 'role', description: 'Their role.', type: 'enum', values: ['admin', 'editor', 'viewer'] },
    ],
  })
  invite(name: string, role: 'admin' | 'editor' | 'viewer'): string {
    return \`Invited \${name} as \${role}.\`;
  }

  @Action({
    name: 'remove-member',
    description: 'Remove a person from the team.',
    examples: ['remove Priya', 'take Marco off the team', 'remove the member Dana from the team'],
    arguments: [{ key: 'name', description: "The person's name." }],
    // A destructive action always waits for a person's approval.
    effect: 'destructive',
  })
  remove(name: string): string {
    return \`Removed \${name}.\`;
  }
}
`;

const SETTINGS = `# The files that hold your actions, separated by semicolons.
default.import.applications=${ACTIONS_FILE}

# A sentence can reach only these.
typesafe.routing.allowed-actions=${ALLOWED_ACTIONS}
typesafe.routing.min-confidence=0.80

# Jev if TYPESAFE_API_KEY is set, else the embedded engine. In production, name one.
typesafe.provider=auto

# Held calls wait in workflow-snapshots/, which does not belong in version control.
typesafe.confirmation.service=workflow
typesafe.workflow.repository=file
`;

export const init: Command = {
  name: 'init',
  description: 'Write a first action and its settings in this folder',
  run({ workspace: { terminal } }) {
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
