import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeEach, type Repository, SHARED } from '../stores/repositories';
import { type PostgresServer, type RedisServer, startRedis } from '../support/servers';
import { AUDITED, newKey, sealedWith, until, usePayments } from './payments';

const fixture = (name: string) => readFileSync(join(__dirname, '../fixtures/format-1', name), 'utf8');

const restorers: Record<string, (repository: Repository) => unknown> = {
  file({ properties }) {
    for (const [name, text] of Object.entries<string>(JSON.parse(fixture('files.json')))) {
      const path = join(properties['typesafe.workflow.snapshot-dir'], name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    }
  },
  async redis({ server }) {
    for (const [name, ...args] of JSON.parse(fixture('redis.json')))
      await (server as RedisServer).command(name, ...args);
  },
  postgres: ({ server }) => (server as PostgresServer).query(fixture('postgres.sql')),
};

describeEach(SHARED, 'what format 1 wrote', (repository, kind) => {
  const open = usePayments(() => ({ properties: { ...repository.properties, ...AUDITED } }));
  beforeEach(async () => {
    await restorers[kind](repository);
  });

  describe.each([
    ['plain', {}],
    ['sealed', sealedWith(newKey(), fixture('test-key.txt').trim())],
  ])('%s', (principal, sealing) => {
    const caller = { principal };

    test('still lists, confirms and sweeps', async () => {
      const { dispatcher, runs } = await open(sealing);
      const { pending } = await dispatcher.pending(caller);
      expect(pending).toMatchObject([
        { action: 'pay', arguments: { to: 'Zoë 张三' }, state: 'waiting', expired: false },
        { arguments: { to: 'Unswept' }, state: 'waiting', expired: true },
        { arguments: { to: 'Interrupted' }, state: 'interrupted' },
      ]);
      await dispatcher.confirm(pending[0].pendingId, caller);
      expect(runs).toEqual([{ to: 'Zoë 张三', pendingId: pending[0].pendingId }]);
      await until(async () => (await dispatcher.pending(caller)).count === 1);
    });

    test('does not pass an approval rule that was added since', async () => {
      const { dispatcher, runs } = await open({ ...sealing, 'typesafe.routing.approvers.pay': 'managers' });
      const [{ pendingId }] = (await dispatcher.pending(caller)).pending;
      await expect(dispatcher.confirm(pendingId, caller)).rejects.toThrow(
        /now needs other people's approval/,
      );
      expect(runs).toEqual([]);
    });

    test('still reads as history', async () => {
      const { dispatcher } = await open({ ...sealing, 'typesafe.workflow.sweep-interval-seconds': 0 });
      expect((await dispatcher.history(caller)).history).toMatchObject([
        { outcome: 'FAILED', decidedBy: principal, error: 'pay failed: The account is closed.' },
        { outcome: 'EXPIRED', arguments: { to: 'Expired' } },
        { outcome: 'CANCELLED', decidedBy: principal },
        { outcome: 'COMPLETED', principal, decidedBy: principal, arguments: { to: 'Completed' } },
      ]);
    });
  });

  if (kind === 'redis') {
    test('a waiting call does not run again from a snapshot that is older than the upgrade', async () => {
      const caller = { principal: 'plain' };
      const snapshotting = await startRedis(['--appendonly', 'no']);
      await restorers.redis({ ...repository, server: snapshotting });
      await snapshotting.command('SAVE');
      const before = await open(snapshotting.properties);
      const [{ pendingId }] = (await before.dispatcher.pending(caller)).pending;
      await before.dispatcher.confirm(pendingId, caller);
      await before.dispatcher.close();
      await snapshotting.restart();

      const after = await open(snapshotting.properties);
      await expect(after.dispatcher.confirm(pendingId, caller)).rejects.toThrow(/unknown outcome/);
      await after.dispatcher.close();
      await snapshotting.close();
    });

    test('its waiting calls do not run once the server may have forgotten them', async () => {
      const server = repository.server as RedisServer;
      const { dispatcher } = await open();
      await server.command('CONFIG', 'SET', 'appendfsync', 'everysec');
      const [{ pendingId }] = (await dispatcher.pending({ principal: 'plain' })).pending;
      await server.restart();
      await expect(dispatcher.confirm(pendingId, { principal: 'plain' })).rejects.toThrow(/unknown outcome/);
    });
  }

  if (kind === 'postgres') {
    test('a role that cannot upgrade the tables is told what to do', async () => {
      const server = repository.server as PostgresServer;
      const grant = 'GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO app';
      await server.query(
        `CREATE ROLE app LOGIN PASSWORD 'limited'; GRANT USAGE ON SCHEMA public TO app; ${grant}`,
      );
      const { dispatcher } = await open({
        'database.url': `postgresql://app:limited@${server.host}:${server.port}/postgres`,
      });
      await expect(dispatcher.ping()).rejects.toThrow(/version 1.*as their owner/);
      await (await open()).dispatcher.ping();
      await server.query(grant);
      expect((await dispatcher.pending({ principal: 'plain' })).count).toBeGreaterThan(0);
    });
  }

  test('its counters are added to', async () => {
    const { dispatcher, hold } = await open();
    await hold();
    expect(await dispatcher.metrics()).toMatchObject({
      needsConfirmation: 15,
      confirmed: 2,
      userRejections: 2,
      // Two were stored, and reading the counters ends the call that was overdue.
      expired: 3,
      actionFailures: 2,
    });
  });
});
