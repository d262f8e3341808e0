// Takes a call through its life, and kills itself at one point of it.
const { ActionRegistry, createDispatcher } = require('../../dist');
const { createFileStore } = require('../../dist/stores/file-store');
const { createPostgresStore } = require('../../dist/stores/postgres-store');
const { createRedisStore } = require('../../dist/stores/redis-store');
const { loadSettings } = require('../../dist/config/settings');

const { properties, step, when } = JSON.parse(process.argv[2]);
const die = () => process.kill(process.pid, 'SIGKILL');
const alice = { principal: 'alice' };

async function main() {
  const settings = loadSettings({ properties: { 'typesafe.routing.allowed-actions': 'pay', ...properties } });
  const { repository, directory, redis, database } = settings.storage;
  const store = {
    file: () => createFileStore({ directory }),
    redis: () => createRedisStore(redis),
    database: () => createPostgresStore(database),
  }[repository]();
  const spec = { name: 'pay', description: 'Pay.', arguments: [{ key: 'to', description: 'Who is paid.' }] };
  const registry = new ActionRegistry().define(spec, die);
  const dispatcher = await createDispatcher({ registry, settings, store, preload: false });

  const hold = () => dispatcher.call('pay', { to: 'Bob' }, { ...alice, hold: true });
  const { pendingId } = step === 'run' || step === 'hold' ? {} : await hold();
  for (const method of when ? ['insert', 'replace'] : []) {
    const write = store[method].bind(store);
    store[method] = async (...values) => die(when === 'after' && (await write(...values)));
  }
  await {
    run: () => dispatcher.call('pay', { to: 'Bob' }, alice),
    hold,
    confirm: () => dispatcher.confirm(pendingId, alice),
    approve: () => dispatcher.confirm(pendingId, { principal: 'maria', groups: ['managers'] }),
    reject: () => dispatcher.reject(pendingId, alice),
    amend: () => dispatcher.amend(pendingId, { to: 'Cy' }, alice),
    expire: () => dispatcher.metrics(),
  }[step]();
}

void main();
