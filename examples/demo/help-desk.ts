import { Action, Argument } from 'tinystruct-typesafe';

import { conflict, notFound, Priority, type Ticket, withRecords } from './records';

const TOP_TIER = 3;
const TICKET_ID = { key: 'ticketId', description: "The ticket's number.", type: 'integer', min: 1 } as const;

export class HelpDesk {
  @Action({
    name: 'create-ticket',
    description: 'Open a new support ticket with a title and a priority.',
    examples: [
      {
        input: 'raise a critical ticket for the payment outage',
        arguments: { title: 'the payment outage', priority: Priority.CRITICAL },
      },
      {
        input: 'new low priority ticket: typo on the pricing page',
        arguments: { title: 'typo on the pricing page', priority: Priority.LOW },
      },
      'log "VPN keeps dropping" as a medium issue',
    ],
  })
  createTicket(
    @Argument({ key: 'title', description: 'What the problem is, in a few words.' }) title: string,
    @Argument({ key: 'priority', description: 'How urgent it is.', type: 'enum', values: Priority })
    priority: Priority,
  ): object {
    return withRecords(({ tickets }) => {
      const ticketId = Math.max(0, ...tickets.map((ticket) => ticket.ticketId)) + 1;
      tickets.push({ ticketId, title, priority, tier: 1, open: true });
      return { action: 'create-ticket', title, priority, ticketId };
    });
  }

  @Action({
    name: 'escalate-ticket',
    description: 'Escalate an existing ticket to the next support tier.',
    examples: [
      'escalate #18',
      { input: 'send ticket 7 up to second line', arguments: { ticketId: 7 } },
      'ticket 35 needs a higher tier',
    ],
  })
  escalateTicket(@Argument(TICKET_ID) ticketId: number): object {
    return withRecords(({ tickets }) => {
      const ticket = findOpenTicket(tickets, ticketId);
      if (ticket.tier >= TOP_TIER) conflict(`Ticket ${ticketId} is already with the highest tier.`);
      ticket.tier++;
      return { action: 'escalate-ticket', ...ticket };
    });
  }

  @Action({
    name: 'close-ticket',
    description: 'Close an existing ticket as resolved.',
    examples: ['close #18', 'mark ticket 7 as resolved', 'ticket 35 is fixed, wrap it up'],
  })
  closeTicket(@Argument(TICKET_ID) ticketId: number): object {
    return withRecords(({ tickets }) => {
      const ticket = findOpenTicket(tickets, ticketId);
      ticket.open = false;
      return { action: 'close-ticket', ...ticket };
    });
  }
}

function findOpenTicket(tickets: readonly Ticket[], ticketId: number): Ticket {
  const ticket = tickets.find((each) => each.ticketId === ticketId) ?? notFound(`ticket ${ticketId}`);
  return ticket.open ? ticket : conflict(`Ticket ${ticketId} is already closed.`);
}
