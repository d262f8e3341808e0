/** The demo's actions, but closing a ticket touches no file, so that the server is measured and not the disk. */
import { HelpDesk } from '../examples/demo/help-desk';

export { Crm } from '../examples/demo/crm';
export { UserManagement } from '../examples/demo/user-management';

export class IdleHelpDesk extends HelpDesk {
  override closeTicket(ticketId: number): object {
    return { action: 'close-ticket', ticketId, found: false };
  }
}
