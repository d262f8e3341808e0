import { Action, Argument } from 'tinystruct-typesafe';

import { conflict, named, notFound, Role, type User, withRecords } from './records';

const NAME = { key: 'name', description: "The user's name.", maxLength: 100 } as const;

export class UserManagement {
  @Action({
    name: 'create-user',
    description: 'Create a new user account with a name and a role.',
    examples: [
      'add Ines as a new editor',
      'set up a viewer login for Tomas Berg',
      'new user Yuki with the support role',
    ],
  })
  createUser(
    @Argument(NAME) name: string,
    @Argument({ key: 'role', description: 'The role of the new account.', type: 'enum', values: Role })
    role: Role,
  ): object {
    return withRecords(({ users }) => {
      const existing = users.find(named(name));
      // Asking again for the very same account is safe, as a retry should be.
      if (existing?.active && hasOnly(existing, role))
        return {
          action: 'create-user',
          name: existing.name,
          role,
          created: false,
          note: 'This account already exists.',
        };
      if (existing) conflict(`There is already a user named ${existing.name}.`);
      users.push({ name, roles: [role], active: true });
      return { action: 'create-user', name, role, created: true };
    });
  }

  @Action({
    name: 'assign-roles',
    description:
      'Give an existing user one or more further roles or access rights. It does not create an account.',
    examples: [
      'grant Priya admin and support rights',
      'make Marco an editor',
      'assign the support role to Dana',
    ],
  })
  assignRoles(
    @Argument(NAME) name: string,
    @Argument({ key: 'roles', description: 'The roles to give.', type: 'enum-set', values: Role })
    roles: Set<Role>,
  ): object {
    return withRecords(({ users }) => {
      const user = findUser(users, name);
      const added = [...roles].filter((role) => !user.roles.includes(role));
      if (added.length === 0) conflict(`${user.name} already has ${user.roles.join(', ')}.`);
      user.roles.push(...added);
      return { action: 'assign-roles', ...user };
    });
  }

  @Action({
    name: 'change-role',
    description: "Change a user's role to another, which replaces the roles that they had.",
    examples: [
      "change Dana's role to viewer",
      'switch Marco to the support role',
      'demote Priya to readonly',
    ],
  })
  changeRole(
    @Argument(NAME) name: string,
    @Argument({ key: 'role', description: 'The new role.', type: 'enum', values: Role }) role: Role,
  ): object {
    return withRecords(({ users }) => {
      const user = findUser(users, name);
      if (hasOnly(user, role)) conflict(`${user.name}'s role is already ${role}.`);
      user.roles = [role];
      return { action: 'change-role', ...user };
    });
  }

  @Action({
    name: 'deactivate-user',
    description: "Disable a user's account so that they cannot sign in. The account is kept.",
    examples: ["suspend Priya's account", 'lock Marco out for now', 'deactivate the user Dana'],
  })
  deactivateUser(@Argument(NAME) name: string): object {
    return withRecords(({ users }) => {
      const user = findUser(users, name);
      if (!user.active) conflict(`${user.name} is already deactivated.`);
      user.active = false;
      return { action: 'deactivate-user', ...user };
    });
  }

  @Action({
    name: 'delete-user',
    description: 'Delete a user account for good.',
    examples: ['remove the user Priya', "delete Marco's account", "erase Dana's login permanently"],
    effect: 'destructive',
  })
  deleteUser(@Argument(NAME) name: string): object {
    return withRecords(({ users }) => {
      const user = findUser(users, name);
      users.splice(users.indexOf(user), 1);
      return { action: 'delete-user', name: user.name, deleted: true };
    });
  }
}

function findUser(users: readonly User[], name: string): User {
  return users.find(named(name)) ?? notFound(`user named ${name}`);
}

function hasOnly({ roles }: User, role: Role): boolean {
  return roles.length === 1 && roles[0] === role;
}
