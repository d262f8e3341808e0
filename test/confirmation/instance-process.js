// One instance of a service, in a process of its own. It does what its parent's messages say.
const { appendFileSync } = require('node:fs');
const { ActionRegistry, createDispatcher } = require('../../dist');

const { properties, runLog } = JSON.parse(process.argv[2]);
const caller = { principal: 'alice' };

const registry = new ActionRegistry().define(
  { name: 'pay', description: 'Pay someone.', arguments: [{ key: 'to', description: 'Who is paid.' }] },
  ({ to }, { pendingId }) => {
    appendFileSync(runLog, `${pendingId ?? to}\n`);
    if (to !== 'nobody') return `paid ${to}`;
    process.send({ event: 'stuck' });
    return new Promise(() => {});
  },
);

const opening = createDispatcher({
  registry,
  preload: false,
  logger: { debug() {}, info() {}, warn() {}, error() {} },
  properties: { 'typesafe.routing.allowed-actions': 'pay', ...properties },
});

const outcomeOf = (attempt) =>
  attempt.then(
    ({ status }) => status,
    (error) => error.code ?? error.stack,
  );

async function inLanes(items, work) {
  const results = [];
  let next = 0;
  const lane = async () => {
    for (let index; (index = next++) < items.length;) results[index] = await work(items[index]);
  };
  await Promise.all([lane(), lane(), lane(), lane()]);
  return results;
}

const hold = async (dispatcher, to) =>
  (await dispatcher.call('pay', { to }, { ...caller, hold: true })).pendingId;

const commands = {
  ready: (dispatcher) => dispatcher.ping(),
  hold: (dispatcher, payees) => inLanes(payees, (to) => hold(dispatcher, to)),
  decide: (dispatcher, decisions) =>
    inLanes(decisions, ([verb, id]) => outcomeOf(dispatcher[verb](id, caller))),
  payOnce: (dispatcher, payees) =>
    inLanes(payees, (to) => outcomeOf(dispatcher.call('pay', { to }, { ...caller, idempotencyKey: to }))),
  holdForever: (dispatcher) =>
    inLanes({ length: Infinity }, async () =>
      process.send({ event: 'held', id: await hold(dispatcher, 'Bob') }),
    ),
  close: (dispatcher) => dispatcher.close(),
};

process.on('message', async ({ command, input }) => {
  process.send({ event: 'done', output: await commands[command](await opening, input) });
});
