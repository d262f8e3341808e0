import { ActionRegistry, type Dispatcher, type DispatcherOptions, type Engine } from 'tinystruct-typesafe';

import { dispatcherFor } from '../support/scripted-engine';

export const ann = { principal: 'ann' };
export const WORKFLOW = { 'typesafe.confirmation.service': 'workflow' };
/** A Wednesday. */
const now = new Date('2027-03-10T09:00Z');

const CUSTOMERS = [
  { name: 'Sam Smith', value: 'c-1', description: 'Leeds' },
  { name: 'Sam Smith', value: 'c-2', description: 'York' },
  { name: 'Lena Park', value: 'c-3' },
];
const ticket = { key: 'ticketId', description: 'The ticket number.', type: 'integer' } as const;
const user = { key: 'user', description: 'The name of the user.' };
const SPECS = [
  {
    name: 'refund',
    description: 'Refund an order.',
    arguments: [
      { key: 'order', description: 'The order number.', pattern: /^(?:ORD-\d+|\d{5})$/ },
      { key: 'amount', description: 'How much.', type: 'money', currency: 'EUR' },
    ],
    approval: ({ args }) => args.amount.amount > 100 && { by: 'managers' },
  },
  {
    name: 'book-room',
    description: 'Book a room.',
    arguments: [
      { key: 'room', description: 'The room.', type: 'enum', values: ['OAK', 'ELM'] },
      { key: 'day', description: 'The day.', type: 'date' },
    ],
  },
  {
    name: 'create-ticket',
    description: 'Create a ticket.',
    arguments: [{ key: 'title', description: 'Its title.' }],
  },
  { name: 'close-ticket', description: 'Close a ticket.', arguments: [ticket] },
  { name: 'escalate-ticket', description: 'Escalate a ticket.', arguments: [ticket] },
  { name: 'assign-ticket', description: 'Assign a ticket.', arguments: [ticket, user] },
  {
    name: 'archive-tickets',
    description: 'Archive tickets.',
    arguments: [{ ...ticket, key: 'ticketIds', many: true }],
  },
  { name: 'deactivate-user', description: 'Deactivate a user.', arguments: [user] },
  { name: 'unlock-user', description: 'Unlock a user.', arguments: [user] },
  { name: 'delete-user', description: 'Delete a user.', arguments: [user], effect: 'destructive' },
  {
    name: 'email-customer',
    description: 'Email a customer.',
    arguments: [
      {
        key: 'customer',
        description: 'The customer.',
        lookup: (text) => CUSTOMERS.filter(({ name }) => name.includes(text)),
      },
    ],
  },
] satisfies Parameters<ActionRegistry['define']>[0][];

const NAME = /(?<= )(?!Oak|Elm|\w+day)[A-Z][a-z]+(?: [A-Z][a-z]+)?/g;
const VALUES: Record<string, RegExp> = {
  order: /ORD-\d+|\b\d{5}\b/g,
  amount: /(?<![\w-])\d{1,3}\b(?: euros)?/g,
  room: /Oak|Elm/g,
  day: /[A-Z]\w+day/g,
  title: /(?<=about ).+/g,
  ticketId: /\b\d+\b/g,
  ticketIds: /\b\d+\b/g,
  user: NAME,
  customer: NAME,
};
const verbOf = (action: string) => action.split('-')[0];

/** It knows an action by its verb and a value by its shape, and is in doubt where the sentence has "kinda". */
export const keywordEngine: Engine = {
  name: 'keywords',
  async read({ input, actions }) {
    const placeOf = (name: string) => input.search(RegExp(`\\b${verbOf(name)}\\b`, 'i'));
    const named = actions.filter(({ name }) => placeOf(name) >= 0);
    const [action] = actions.length === 1 ? actions : named.sort((a, b) => placeOf(a.name) - placeOf(b.name));
    if (!action) return { model: 'keywords', action: null, ranking: [], gates: {}, arguments: {} };

    let isSingle = named.length < 2;
    const values = action.parameters.flatMap(({ key, many }) => {
      const items = Array.from(input.matchAll(VALUES[key]), ({ 0: text, index: start }) => ({
        span: { text, start, end: start + text.length },
        probability: 0.99,
      }));
      if (items.length === 0) return [];
      if (many) return [[key, { kind: 'spans', items }]];
      isSingle &&= items.length === 1;
      const name = items[0].span.text.toUpperCase();
      return [
        [key, key === 'room' ? { kind: 'constant', name, ...items[0] } : { kind: 'span', ...items[0] }],
      ];
    });
    const rival = actions.find(({ name }) => name !== action.name && name.endsWith(action.name.slice(-4)));
    const isDoubtful = input.includes('kinda');
    return {
      model: 'keywords',
      action: action.name,
      ranking: [
        { action: action.name, probability: isDoubtful ? 0.6 : 0.99 },
        ...(isDoubtful && rival ? [{ action: rival.name, probability: 0.3 }] : []),
      ],
      gates: { single: isSingle ? 0.99 : 0.01, request: /don't/.test(input) ? 0.01 : 0.99 },
      arguments: Object.fromEntries(values),
    };
  },
};

const opened: Dispatcher[] = [];
afterEach(async () => {
  await Promise.all(opened.splice(0).map((dispatcher) => dispatcher.close()));
});

/** A service desk whose actions note each run, as in `close-ticket 41`. Ticket 13 makes its action fail. */
export async function desk({ properties, ...options }: DispatcherOptions = {}) {
  const ran: string[] = [];
  const registry = new ActionRegistry();
  for (const spec of SPECS) {
    registry.define(spec, (args: Record<string, unknown>) => {
      ran.push(callOf({ action: spec.name, arguments: args }));
      if (args.ticketId === 13) throw new Error('Ticket 13 is locked.');
      return spec.name === 'create-ticket' ? { id: 77 } : undefined;
    });
  }
  const dispatcher = await dispatcherFor(registry, {
    engine: keywordEngine,
    preload: false,
    ...options,
    properties: { ...WORKFLOW, ...properties },
  });
  opened.push(dispatcher);

  /** Sends the messages in turn, and gives the last reply. */
  const as =
    (caller: object, id = 'chat') =>
    async (...messages: (string | object)[]) => {
      let reply: ReturnType<typeof JSON.parse>;
      for (const message of messages) reply = await dispatcher.converse(id, message, { now, ...caller });
      return reply;
    };
  return { dispatcher, ran, as, say: as(ann), preview: as({ ...ann, hold: true }) };
}

function callOf({ action, arguments: args }: { action: string | null; arguments: object }) {
  const values = Object.values(JSON.parse(JSON.stringify(args)));
  const words = values.map((value) => (typeof value === 'object' ? Object.values(value!).join(' ') : value));
  return [action ?? '?', ...words].join(' ').replace(/T00:00:00.000Z/g, '');
}

/** What a reply shows, in the form that runs are noted in. */
export function callsOf(reply: ReturnType<typeof JSON.parse>): string[] {
  return (reply.steps ?? (reply.action ? [reply] : [])).map(callOf);
}
