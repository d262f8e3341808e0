import { Action, Argument } from 'tinystruct-typesafe';

import { named, remove, Role, withRecords } from './records';

const NAME = { key: 'name', description: "The user's name.", maxLength: 100 } as const;

export class UserManagement {
  @Action({
    name: 'create-user',
    description: 'Create a new user account with a name and a role.',
    examples: [
      'add Priya as a new editor',
      'set up a viewer login for Marco Rossi',
      'new user Dana with the support role',
    ],
  })
  createUser(
    @Argument(NAME) name: string,
    @Argument({ key: 'role', description: 'The role of the new account.', type: 'enum', values: Role })
    role: Role,
  ): object {
    return withRecords(({ users }) => {
      const created = !users.some(named(name));
      if (created) users.push({ name, roles: [role], active: true });
      return { action: 'create-user', name, role, created };
    });
  }

  @Action({
    name: 'assign-roles',
    description: 'Give an existing user one or more roles or access rights. It does not create an account.',
    examples: [
      'grant Priya admin and support rights',
      'make Marco an editor',
      "change Dana's role to viewer",
    ],
  })
  assignRoles(
    @Argument(NAME) name: string,
    @Argument({ key: 'roles', description: 'The roles to give.', type: 'enum-set', values: Role })
    roles: Set<Role>,
  ): object {
    return withRecords(({ users }) => {
      const user = users.find(named(name));
      if (user) user.roles = [...new Set([...user.roles, ...roles])];
      return { action: 'assign-roles', name, roles, found: user !== undefined };
    });
  }

  @Action({
    name: 'deactivate-user',
    description: "Disable a user's account so that they cannot sign in. The account is kept.",
    examples: ["suspend Priya's account", 'lock Marco out for now', 'deactivate the user Dana'],
  })
  deactivateUser(@Argument(NAME) name: string): object {
    return withRecords(({ users }) => {
      const user = users.find(named(name));
      if (user) user.active = false;
      return { action: 'deactivate-user', name, found: user !== undefined };
    });
  }

  @Action({
    name: 'delete-user',
    description: 'Delete a user account for good.',
    examples: ['remove the user Priya', "delete Marco's account", "erase Dana's login permanently"],
  })
  deleteUser(@Argument(NAME) name: string): object {
    return withRecords(({ users }) => ({ action: 'delete-user', name, deleted: remove(users, name) }));
  }
}
