import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

import { folderWith } from '../support/cli';
import { startJevServer } from '../support/jev-server';
import { describeWithRedis } from '../support/describe-with';
import { type RedisServer, startRedis } from '../support/servers';
import { launch } from './programs';
import { afterTest, bearer, error, SECRET, visitor } from './service';

const ACTIONS = `
const { appendFileSync } = require('node:fs');
exports.setup = ({ registry }) => {
  const payee = { key: 'payee', description: 'Who is paid.' };
  registry.define({ name: 'pay', description: 'Pay someone.', arguments: [payee], effect: 'destructive' }, ({ payee }) =>
    appendFileSync(process.env.LEDGER, payee + '\\n'),
  );
};`;

describeWithRedis('two instances with the production settings', () => {
  let redis: RedisServer;
  beforeAll(async () => (redis = await startRedis()));
  afterAll(() => redis.close());

  test('act as one, through a crash and an outage', async () => {
    const jev = await startJevServer({ read: () => ({ action: 'pay', arguments: { payee: 'Acme' } }) });
    afterTest(jev.close);
    const folder = folderWith({ 'actions.js': ACTIONS, ledger: '' });
    const paid = () => readFileSync(join(folder, 'ledger'), 'utf8').split('\n').filter(Boolean);
    const args = [
      ...[
        'bin/dispatcher',
        '--config',
        'config/production.properties',
        '--import',
        join(folder, 'actions.js'),
      ],
      ...[
        '-Dtypesafe.routing.allowed-actions=pay',
        `-Dtypesafe.endpoint=${jev.endpoint}`,
        'start',
        '--host',
        '127.0.0.1',
      ],
    ];
    const env = {
      PORT: '0',
      PUBLIC_HOSTS: 'ops.example.com',
      JWT_SECRET: SECRET,
      REDIS_URL: redis.url,
      TYPESAFE_API_KEY: 'test',
      TYPESAFE_ENCRYPTION_KEY: randomBytes(32).toString('base64'),
      LEDGER: join(folder, 'ledger'),
    };
    const first = await launch(args, env);
    const second = await launch(args, env);
    const headers = { ...(await bearer({ sub: 'ada' })), host: 'ops.example.com' };
    const [one, other] = [visitor(first.url, headers), visitor(second.url, headers)];

    const payees = Array.from({ length: 30 }, (_, index) => `payee-${index}`);
    const statuses = await Promise.all(
      payees.map(async (payee) => {
        const { pendingId } = (await one.post(`/actions/pay/${payee}`)).json;
        const rivals = await Promise.all(
          [one, other].map(({ post }) => post(`/semantic/confirm/${pendingId}`)),
        );
        return rivals.map(({ status }) => status).sort();
      }),
    );
    expect(statuses).toEqual(payees.map(() => [200, 409]));
    expect(paid().sort()).toEqual(payees.toSorted());

    const { pendingId } = (await one.say('pay Acme')).json;
    await first.stop('SIGKILL');

    await redis.stop();
    expect(await other.get('/health')).toMatchObject(error(503, 'STORE_UNAVAILABLE'));
    expect(await other.post(`/semantic/confirm/${pendingId}`)).toMatchObject(error(503, 'STORE_UNAVAILABLE'));
    await redis.start();
    while ((await other.get('/health')).status !== 200) await setTimeout(50);

    expect((await other.post(`/semantic/confirm/${pendingId}`)).json.status).toBe('EXECUTED');
    expect(paid().slice(payees.length)).toEqual(['Acme']);
    expect((await other.get('/semantic/history')).json.count).toBe(payees.length + 1);
    expect(await second.stop()).toBe(0);
  });
});
