/** The demo's actions with methods that do nothing, because their own write a file and would time the disk. */
import { Crm } from '../../examples/demo/crm';
import { HelpDesk } from '../../examples/demo/help-desk';
import { UserManagement } from '../../examples/demo/user-management';

function idle(service: object): object {
  const methods = Object.getOwnPropertyNames(Object.getPrototypeOf(service)).filter(
    (name) => name !== 'constructor',
  );
  return Object.assign(service, Object.fromEntries(methods.map((name) => [name, () => ({ done: true })])));
}

export const users = idle(new UserManagement());
export const crm = idle(new Crm());
export const helpDesk = idle(new HelpDesk());
