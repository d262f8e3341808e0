// One manager's instance of a service. It works through her inbox, and logs each decision before and after making it.
const { hash } = require('node:crypto');
const { appendFileSync } = require('node:fs');
const { ActionRegistry, createDispatcher } = require('../../dist');

const { properties, runLog } = JSON.parse(process.argv[2]);
const log = (entry) => appendFileSync(runLog, `${JSON.stringify(entry)}\n`);

const registry = new ActionRegistry().define(
  {
    name: 'refund',
    description: 'Refund money.',
    arguments: [
      { key: 'amount', description: 'How much.', type: 'number' },
      { key: 'note', description: 'The order.', optional: true },
    ],
    approval: { by: 'managers', count: 2 },
  },
  (args, { pendingId, principal }) => log({ step: 'run', id: pendingId, by: principal, args }),
);

const opening = createDispatcher({
  registry,
  preload: false,
  logger: { debug() {}, info() {}, warn() {}, error() {} },
  properties: { 'typesafe.routing.allowed-actions': 'refund', ...properties },
});

async function decide(dispatcher, caller, { pendingId: id, arguments: args, amendedBy = [] }) {
  const { principal: by } = caller;
  const roll = hash('sha256', `${by} ${args.note} ${args.amount}`, 'buffer')[0] / 256;
  // Of four managers, two have to be left who may approve.
  const verb = roll < 0.06 ? 'reject' : roll < 0.2 && amendedBy.length < 2 ? 'amend' : 'confirm';
  log({ step: 'try', verb, id, by, args, amendedBy });
  const attempt =
    verb === 'amend'
      ? dispatcher.amend(id, { amount: args.amount + 1 }, caller)
      : dispatcher[verb](id, caller);
  const answer = await attempt.then(
    ({ status }) => status,
    (error) => error.code ?? error.stack,
  );
  log({ step: 'answer', verb, id, by, answer });
  process.send({ event: 'decided' });
}

const commands = {
  ready: (dispatcher) => dispatcher.ping(),
  async emptyInbox(dispatcher, caller) {
    for (;;) {
      const { pending } = await dispatcher.inbox(caller, { limit: 8 });
      if (pending.length === 0) return;
      await Promise.all(pending.map((call) => decide(dispatcher, caller, call)));
    }
  },
};

process.on('message', async ({ command, input }) => {
  process.send({ event: 'done', output: await commands[command](await opening, input) });
});
