import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { alice, AUDITED, failureOf, until, usePayments } from '../confirmation/payments';
import { describeWithPostgres, describeWithRedis } from '../support/describe-with';
import {
  type RedisServer,
  startPostgres,
  startRedis,
  startStandby,
  type TestServer,
} from '../support/servers';
import { times } from './records';

const AS_IT_COMES = ['--appendonly', 'no'];
const UNKNOWN = {
  code: 'PENDING_CONFLICT',
  outcome: 'INTERRUPTED',
  message: expect.stringMatching(/unknown outcome/),
};

const open = usePayments(() => ({}));
type Payments = Awaited<ReturnType<typeof open>>;
const statesOf = async ({ dispatcher }: Payments) =>
  (await dispatcher.pending(alice)).pending.map(({ state }) => state);

const started: TestServer[] = [];
const track = async <T extends TestServer>(starting: Promise<T>) => (started.push(await starting), starting);
afterEach(async () => {
  jest.restoreAllMocks();
  await Promise.all(started.splice(0).map((server) => server.close()));
});

/** The call is listed as unknown and does not run, and one that is held from now on does. */
async function expectForgotten(payments: Payments, id: string) {
  const { dispatcher, hold, runs } = payments;
  const before = runs.length;
  expect(await statesOf(payments)).toEqual(['interrupted']);
  expect(await failureOf(dispatcher.confirm(id, alice))).toMatchObject(UNKNOWN);
  await dispatcher.confirm(await hold('Later'), alice);
  expect(runs.slice(before)).toMatchObject([{ to: 'Later' }]);
}

describeWithRedis('a Redis that may have forgotten', () => {
  async function replicate(replica: RedisServer, primary: RedisServer) {
    await primary.command('CONFIG', 'SET', 'repl-diskless-sync-delay', 0);
    await replica.command('CONFIG', 'SET', 'masterauth', primary.password);
    await replica.command('REPLICAOF', primary.host, primary.port);
    await until(async () =>
      `${await replica.command('INFO', 'replication')}`.includes('master_link_status:up'),
    );
  }

  test('is not taken for one because a connection was lost while it was asked', async () => {
    const redis = await track(startRedis());
    const { dispatcher, hold, runs } = await open(redis.properties);
    const id = await hold();
    jest.spyOn(Redis.prototype, 'config').mockRejectedValueOnce(new Error('Connection is closed.'));
    await dispatcher.ping().catch(() => undefined);
    await redis.restart();
    await until(() =>
      dispatcher.ping().then(
        () => true,
        () => false,
      ),
    );
    await dispatcher.confirm(id, alice);
    expect(runs).toHaveLength(1);
  });

  test('after a crash, no call that was confirmed or rejected since the snapshot runs', async () => {
    const redis = await track(startRedis(AS_IT_COMES));
    const first = await open(redis.properties);
    const ids = await Promise.all(times(20, () => first.hold()));
    await redis.command('SAVE');
    await Promise.all(ids.map((id, index) => first.dispatcher[index % 2 ? 'confirm' : 'reject'](id, alice)));
    await redis.restart();

    const second = await open({ ...redis.properties, ...AUDITED });
    expect(await statesOf(second)).toEqual(times(20, () => 'interrupted'));
    for (const { dispatcher } of [second, first])
      for (const id of ids) expect(await failureOf(dispatcher.confirm(id, alice))).toMatchObject(UNKNOWN);
    expect([first.runs.length, second.runs.length]).toEqual([10, 0]);
    expect((await failureOf(second.dispatcher.reject(ids[0], alice))).message).toMatch(/now dismissed/);
    expect((await second.dispatcher.history(alice)).history).toMatchObject([{ outcome: 'INTERRUPTED' }]);
  });

  test('a confirm that read the call before the crash does not run it either', async () => {
    const redis = await track(startRedis(AS_IT_COMES));
    const rival = await open(redis.properties);
    const id = await rival.hold();
    await redis.command('SAVE');
    let meanwhile: Promise<void> | undefined;
    const authorize = async () => {
      await (meanwhile ??= rival.dispatcher.confirm(id, alice).then(() => redis.restart()));
      return true;
    };
    const slow = await open(redis.properties, { authorize });
    expect(await failureOf(slow.dispatcher.confirm(id, alice))).toMatchObject(UNKNOWN);
    expect([rival.runs.length, slow.runs.length, await statesOf(slow)]).toEqual([1, 0, ['interrupted']]);
  });

  test('such a call is never said to have expired', async () => {
    const redis = await track(startRedis(AS_IT_COMES));
    const id = await (await open(redis.properties)).hold();
    await redis.command('SAVE');
    await redis.restart();
    jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 3_600_000);
    const sweeper = await open(redis.properties);
    await statesOf(sweeper);
    await sweeper.dispatcher.close();
    expect(await redis.command('HGET', `typesafe:{workflow}:call:${id}`, 'state')).toBe('running');
    expect(await statesOf(await open(redis.properties))).toEqual(['interrupted']);
  });

  test('a process that was running the call records how it really ended', async () => {
    const redis = await track(startRedis(AS_IT_COMES));
    const { dispatcher, hold, behaviour } = await open(redis.properties);
    const id = await hold();
    await redis.command('SAVE');
    behaviour.during = () => redis.restart();
    await dispatcher.confirm(id, alice);
    await dispatcher.close();
    const later = await open(redis.properties);
    expect(await failureOf(later.dispatcher.confirm(id, alice))).toMatchObject({ outcome: 'COMPLETED' });
  });

  test.each([
    ['syncs every write', [], {}, 'waiting'],
    ['syncs every second', ['--appendfsync', 'everysec'], {}, 'interrupted'],
    ['hides its settings', ['--rename-command', 'CONFIG', ''], {}, 'interrupted'],
    [
      'hides them, and is vouched for',
      ['--rename-command', 'CONFIG', ''],
      { 'redis.appendfsync': 'always' },
      'waiting',
    ],
    ['is vouched for wrongly', ['--appendfsync', 'no'], { 'redis.appendfsync': 'always' }, 'interrupted'],
  ])('a restart of one that %s', async (_, args, properties, state) => {
    const redis = await track(startRedis(args));
    await (await open({ ...redis.properties, ...properties })).hold();
    await redis.restart();
    expect(await statesOf(await open({ ...redis.properties, ...properties }))).toEqual([state]);
  });

  test('a new replica changes nothing, but a failover and the way back do', async () => {
    const [primary, replica] = [await track(startRedis()), await track(startRedis())];
    const payments = await open(primary.properties);
    const id = await payments.hold();
    await replicate(replica, primary);
    await replica.command('REPLICAOF', 'NO', 'ONE');
    await payments.dispatcher.confirm(id, alice);

    await replicate(primary, replica);
    await primary.command('REPLICAOF', 'NO', 'ONE');
    await expectForgotten(await open(primary.properties), id);
    await expectForgotten(await open(replica.properties), id);
  });

  test('a durable one that is restored from a snapshot', async () => {
    const [original, restored] = [await track(startRedis()), await track(startRedis(AS_IT_COMES))];
    const id = await (await open(original.properties)).hold();
    await original.command('SAVE');
    await restored.stop();
    cpSync(join(original.directory, 'dump.rdb'), join(restored.directory, 'dump.rdb'));
    await (await restored.start()).command('CONFIG', 'SET', 'appendonly', 'yes');
    await expectForgotten(await open(restored.properties), id);
  });

  test.each(['an instance that saw it', 'the documented command'])(
    'a restored log is found out by %s',
    async (how) => {
      const redis = await track(startRedis());
      const payments = await open(redis.properties);
      const id = await payments.hold();
      const [log, backup] = ['appendonlydir', 'backup'].map((name) => join(redis.directory, name));
      cpSync(log, backup, { recursive: true });
      await payments.dispatcher.confirm(id, alice);
      await redis.stop();
      rmSync(log, { recursive: true });
      cpSync(backup, log, { recursive: true });
      await redis.start();
      if (how === 'an instance that saw it') return expectForgotten(payments, id);
      await redis.command('DEL', 'typesafe:{workflow}:document:epoch');
      await expectForgotten(await open(redis.properties), id);
    },
  );
});

describeWithPostgres('a PostgreSQL that may have forgotten', () => {
  test('a standby is not ready, and once promoted runs no call from before', async () => {
    const primary = await track(startPostgres());
    const payments = await open(primary.properties);
    const id = await payments.hold();
    const standby = await track(startStandby(primary));
    await payments.dispatcher.confirm(id, alice);

    const onStandby = await open(standby.properties);
    expect((await failureOf(onStandby.dispatcher.ping())).message).toMatch(/read-only/);
    await standby.query('SELECT pg_promote()');
    await expectForgotten(onStandby, id);
    const later = await onStandby.hold();
    await standby.query('CHECKPOINT');
    await standby.restart();
    expect(await onStandby.dispatcher.confirm(later, alice)).toMatchObject({ status: 'EXECUTED' });
  });

  test('a restored dump runs no call from before', async () => {
    const postgres = await track(startPostgres());
    const payments = await open(postgres.properties);
    const id = await payments.hold();
    const dump = postgres.dump();
    await payments.dispatcher.confirm(id, alice);
    await postgres.clear();
    await postgres.query(dump);
    await expectForgotten(await open(postgres.properties), id);
  });
});
