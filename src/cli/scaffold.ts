/** The files that `init` writes. */

export const ACTIONS_FILE = 'team-actions.ts';
export const CASES_FILE = 'team-cases.csv';
/** `node --test` finds this name. Jest and Vitest, which could not run the file, pass it by. */
export const TEST_FILE = 'team-actions-test.mjs';

export const ALLOWED_ACTIONS = 'invite-member,remove-member';
export const FIRST_SENTENCE = 'invite Ada as an editor';

export const ACTIONS = `import { Action } from 'tinystruct-typesafe';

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

export const SETTINGS = `# The files that hold your actions, separated by semicolons.
default.import.applications=${ACTIONS_FILE}

# A sentence can reach only these.
typesafe.routing.allowed-actions=${ALLOWED_ACTIONS}

# Below the first a sentence is refused, and from the second it runs. In between, the person is asked to confirm.
# With enough of your own sentences, this recommends both: npx dispatcher eval ${CASES_FILE} --target-error 0.05
typesafe.routing.min-confidence=0.40
typesafe.routing.auto-confidence=0.80

# Jev if TYPESAFE_API_KEY is set, else the embedded engine. In production, name one.
typesafe.provider=auto

# Held calls wait in workflow-snapshots/, which does not belong in version control.
typesafe.confirmation.service=workflow
typesafe.workflow.repository=file
`;

export const CASES = `input,action,name,role,notes
${FIRST_SENTENCE},invite-member,Ada,editor,Add what your own people type
please add Tom Berg as a viewer,invite-member,Tom Berg,viewer,
we need Yuki on the team as an admin,invite-member,Yuki,admin,
remove Omar from the team,remove-member,Omar,,
take Lena off our team,remove-member,Lena,,
don't invite Sam as an admin,,,,Without an action nothing may run
who invited Ada?,,,,
order more coffee,,,,
`;

export const TEST = `// Run it with: node --test ${TEST_FILE}
// The model is scripted, so this needs no network. To measure the real one: npx dispatcher eval ${CASES_FILE}
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { createDispatcher } from 'tinystruct-typesafe';
import { MockTypesafeClient } from 'tinystruct-typesafe/testing';

const client = new MockTypesafeClient()
  .on('${FIRST_SENTENCE}', { action: 'invite-member', arguments: { name: 'Ada', role: 'editor' } })
  .on('remove Omar', { action: 'remove-member', arguments: { name: 'Omar' } });

const dispatcher = await createDispatcher({
  client,
  properties: {
    'default.import.applications': fileURLToPath(new URL('${ACTIONS_FILE}', import.meta.url)),
    'typesafe.routing.allowed-actions': '${ALLOWED_ACTIONS}',
    'typesafe.confirmation.service': 'workflow',
  },
});
after(() => dispatcher.close());

const ann = { principal: 'ann' };

test('an invitation runs', async () => {
  const { result } = await dispatcher.dispatch('${FIRST_SENTENCE}', ann);
  assert.equal(result, 'Invited Ada as editor.');
});

test('a removal waits until it is confirmed', async () => {
  const held = await dispatcher.dispatch('remove Omar', ann);
  assert.equal(held.status, 'NEEDS_CONFIRMATION');

  const { result } = await dispatcher.confirm(held.pendingId, ann);
  assert.equal(result, 'Removed Omar.');
});
`;
