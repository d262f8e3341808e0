import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRedisCache } from '../../src/stores/redis-cache';
import { createRedisStore } from '../../src/stores/redis-store';
import { createSealer } from '../../src/stores/sealer';
import { alice, AUDITED, failureOf, newKey, until, usePayments } from '../confirmation/payments';
import { freePort, type RedisServer } from '../support/servers';
import { FAR_FUTURE, waiting } from './records';
import { describeEach } from './repositories';

test.each([
  'http://127.0.0.1:1',
  'redis://:s3cret/x@127.0.0.1:1',
  'redis://me:1#s3cret@127.0.0.1:1',
  'redis://:s3cret%@127.0.0.1:1',
  'redis://:s3cret@127.0.0.1:1/main',
  'redis://:s3cret@127.0.0.1:1?retryStrategy=1',
])('the URL %s is refused without being shown', (url) => {
  const create = () => createRedisStore({ url, host: '127.0.0.1', port: 1 });
  expect(create).toThrow(/^redis\.url must have the form/);
  expect(create).not.toThrow(/s3cret/);
});

describeEach(['redis'], 'Redis', (repository) => {
  let server: RedisServer;
  const opened: { close(): Promise<void> }[] = [];
  const track = <T extends (typeof opened)[number]>(part: T) => (opened.push(part), part);
  const storeWith = (options: object) => track(createRedisStore({ ...server, ...options }));
  beforeEach(() => {
    server = repository.server as RedisServer;
  });
  afterEach(() => Promise.all(opened.splice(0).map((part) => part.close())));

  test('a URL names a user and a database', async () => {
    await server.command('ACL', 'SETUSER', 'app', 'on', '>p:w', '~typesafe:*', '+@all');
    const url = `redis://app:p%3Aw@${server.host}:${server.port}`;
    const record = waiting();
    await storeWith({ url: `${url}/3` }).insert(record, 0);
    expect(await storeWith({ url: `${url}/3` }).read(record.id)).toEqual(record);
    expect(await storeWith({ url }).read(record.id)).toBeUndefined();
    expect((await failureOf(storeWith({ url: `${url}/99` }).ping())).message).toMatch(/out of range/);
  });

  test('a wrong or missing password is named, and never shown', async () => {
    const { message } = await failureOf(storeWith({ password: 's3cret' }).ping());
    expect(message).toMatch(/WRONGPASS.*redis\.password/);
    expect(message).not.toContain('s3cret');
    expect((await failureOf(storeWith({ password: undefined }).ping())).message).toMatch(/NOAUTH/);
  });

  const open = usePayments(() => ({}));

  test('the documented ACL is enough for everything', async () => {
    const manual = readFileSync(join(__dirname, '../../docs/stores.md'), 'utf8');
    await server.command('ACL', 'SETUSER', ...manual.match(/^ACL SETUSER (.*)/m)![1].split(' '));
    await server.command('ACL', 'LOG', 'RESET');
    const url = `redis://typesafe:PASSWORD@${server.host}:${server.port}/2`;
    for (const properties of [{}, AUDITED]) {
      const { dispatcher, hold, logs } = await open({
        ...server.properties,
        'redis.url': url,
        ...properties,
      });
      await dispatcher.ping();
      const [first, second] = [await hold(), await hold()];
      await dispatcher.pending(alice);
      await dispatcher.confirm(first, { ...alice, idempotencyKey: first });
      await dispatcher.reject(second, alice);
      await Promise.all([dispatcher.history(alice), dispatcher.metrics()]);
      expect(logs.filter((line) => line.includes('Redis'))).toEqual([]);
    }
    await storeWith({ url }).documents!.list('expiry', {
      above: '',
      below: 'z',
      isDescending: true,
      limit: 1,
    });
    const cache = track(createRedisCache({ ...server, url, ttlSeconds: 9, logger: console }));
    await cache.set('key', 'answer');
    expect(await cache.get('key')).toBe('answer');
    expect(await server.command('ACL', 'LOG')).toEqual([]);
  });

  test.each([
    ['is full', ['maxmemory', 1], /OOM/],
    ['may evict any key', ['maxmemory', '1gb', 'maxmemory-policy', 'allkeys-lru'], /may evict.*allkeys-lru/],
    ['lacks its replicas', ['min-replicas-to-write', 1], /NOREPLICAS/],
    ['is a replica', undefined, /READONLY/],
  ])('one that %s is not ready, and acknowledges no hold and no key', async (_, config, cause) => {
    const { dispatcher, hold, runs } = await open(server.properties);
    await dispatcher.ping();
    if (config) await server.command('CONFIG', 'SET', ...config);
    else await server.command('REPLICAOF', server.host, await freePort());
    const attempts = [
      dispatcher.ping(),
      hold(),
      dispatcher.call('pay', { to: 'Bob' }, { idempotencyKey: 'k' }),
    ];
    const failures = await Promise.all(attempts.map(failureOf));
    await server.restart();
    for (const failure of failures)
      expect(failure).toMatchObject({ code: 'STORE_UNAVAILABLE', message: expect.stringMatching(cause) });
    expect(runs).toEqual([]);
  });

  test('a policy that evicts only keys with a time to live finds none that matters', async () => {
    await server.command('CONFIG', 'SET', 'maxmemory', '1gb', 'maxmemory-policy', 'volatile-lru');
    const { dispatcher, hold } = await open(server.properties);
    await hold();
    await dispatcher.confirm(await hold(), { ...alice, idempotencyKey: 'k' });
    const keys = ((await server.command('KEYS', '*')) as string[]).filter((key) => !key.includes(':writer:'));
    expect(new Set(await Promise.all(keys.map((key) => server.command('TTL', key))))).toEqual(new Set([-1]));
    await server.restart();
  });

  test('a record that was deleted by hand leaves the indexes', async () => {
    const [store, record] = [repository.open(), waiting({ endsAt: 5 })];
    await store.insert(record, 0);
    await server.command('DEL', `typesafe:{workflow}:call:${record.id}`);
    expect(await store.expired(FAR_FUTURE, 5)).toEqual([]);
    expect(await store.list(record.owner, 'waiting', 5)).toEqual([]);
    expect(await server.command('KEYS', '*')).toEqual([]);
  });

  describe('as a cache', () => {
    const logs: string[] = [];
    const log = (message: string) => void logs.push(message);
    const logger = { debug: log, info: log, warn: log, error: log };
    const cacheWith = (options = {}) =>
      track(createRedisCache({ ...server, ttlSeconds: 60, logger, ...options }));
    const keys = async () => (await server.command('KEYS', '*')) as string[];
    beforeEach(() => void logs.splice(0));

    test('instances share answers, which expire unless told not to', async () => {
      await cacheWith().set('delete 张三', 'answer');
      expect(await cacheWith().get('delete 张三')).toBe('answer');
      expect(await cacheWith().get('another')).toBeUndefined();
      const [key] = await keys();
      expect(key).toMatch(/^typesafe:routing:1:[\da-f]{64}$/);
      expect(await server.command('TTL', key)).toBeGreaterThan(0);
      await cacheWith({ ttlSeconds: 0 }).set('delete 张三', 'answer');
      expect(await server.command('TTL', key)).toBe(-1);
    });

    test('a sealed answer cannot be read, moved or forged', async () => {
      const cache = cacheWith({ sealer: createSealer([newKey()]) });
      await cache.set('one', 'delete Bob');
      const [one] = await keys();
      await cache.set('two', 'delete Alice');
      const two = (await keys()).find((key) => key !== one)!;
      expect(await cache.get('two')).toBe('delete Alice');
      expect(await cacheWith().get('two')).toBeUndefined();

      const sealed = (await server.command('GET', one)) as string;
      expect(Buffer.from(sealed, 'base64url').includes('delete Bob')).toBe(false);
      for (const forged of [sealed, 'delete everyone']) {
        await server.command('SET', two, forged);
        expect(await cache.get('two')).toBeUndefined();
      }
    });

    test.each([
      ['stop', 'start'],
      ['freeze', 'thaw'],
    ] as const)('after %s it misses and warns once, and it recovers', async (fail, recover) => {
      const cache = cacheWith();
      await cache.set('key', 'answer');
      await server[fail]();
      for (let request = 0; request < 5; request++) {
        expect(await cache.get('key')).toBeUndefined();
        await cache.set('other', 'answer');
      }
      await server[recover]();
      await until(async () => (await cache.get('key')) === 'answer');
      expect(logs).toEqual([
        expect.stringMatching(/^Answers are not cached/),
        'The answer cache works again.',
      ]);
    });
  });
});
