/** What `init` writes. */

export const ACTIONS_FILE = 'team-actions.ts';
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
typesafe.routing.min-confidence=0.80

# Jev if TYPESAFE_API_KEY is set, else the embedded engine. In production, name one.
typesafe.provider=auto

# Held calls wait in workflow-snapshots/, which does not belong in version control.
typesafe.confirmation.service=workflow
typesafe.workflow.repository=file
`;
