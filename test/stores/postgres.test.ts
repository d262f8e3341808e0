import { createPostgresStore, type PostgresStoreOptions } from '../../src/stores/postgres-store';
import type { Store } from '../../src/stores/store';
import { alice, failureOf, usePayments } from '../confirmation/payments';
import { describeWithPgBouncer } from '../support/describe-with';
import { type PostgresServer, startPgBouncer } from '../support/servers';
import { batchOf, times, waiting } from './records';
import { describeEach } from './repositories';

test.each([
  'jdbc:mysql://127.0.0.1:1/app?password=s3cret',
  'postgresql://me:s3cret/x@127.0.0.1:1/app',
  'postgresql://me:1?s3cret@127.0.0.1:1/app',
  'jdbc:postgresql://127.0.0.1:1,127.0.0.1:2/app?password=s3cret',
])('the URL %s is refused without being shown', (url) => {
  expect(() => createPostgresStore({ url })).toThrow(/^database\.url must have the form/);
  expect(() => createPostgresStore({ url })).not.toThrow(/s3cret/);
});

describeEach(['postgres'], 'PostgreSQL', (repository) => {
  let server: PostgresServer;
  let jdbc: string;
  const opened: Store[] = [];
  function storeWith(options: Partial<PostgresStoreOptions>) {
    opened.push(createPostgresStore({ url: jdbc, user: server.user, password: server.password, ...options }));
    return opened.at(-1)!;
  }
  beforeEach(() => {
    server = repository.server as PostgresServer;
    jdbc = `jdbc:postgresql://${server.host}:${server.port}/postgres`;
  });
  afterEach(() => Promise.all(opened.splice(0).map((store) => store.close())));

  test('instances that start together create the tables once', async () => {
    await Promise.all(times(12, () => storeWith({}).ping()));
    expect(await server.query('SELECT version FROM typesafe_schema')).toEqual([{ version: 2 }]);
  });

  test('a JDBC URL can carry the login and the schema', async () => {
    await server.query('CREATE SCHEMA approvals');
    const login = `user=${server.user}&password=${encodeURIComponent(server.password)}`;
    const url = `${jdbc}?${login}&currentSchema=approvals&ssl=false&ApplicationName=billing`;
    await storeWith({ url, user: undefined, password: 'overruled' }).insert(waiting(), 0);
    expect(await server.query('SELECT FROM approvals.typesafe_held_calls')).toHaveLength(1);
    await server.query('DROP SCHEMA approvals CASCADE');
    expect(await server.query("SELECT FROM pg_stat_activity WHERE application_name = 'billing'")).not.toEqual(
      [],
    );
  });

  describeWithPgBouncer('behind PgBouncer', () => {
    let pooler: PostgresServer;
    const open = usePayments(() => ({}));
    afterAll(() => pooler.close());

    test('currentSchema keeps everything in its schema', async () => {
      pooler = await startPgBouncer(server);
      await server.query('CREATE SCHEMA "Team $& one"');
      const url = `${pooler.url}?currentSchema=${encodeURIComponent('missing, "Team $& one"')}`;
      const { dispatcher, hold, runs } = await open({ ...pooler.properties, 'database.url': url });
      await dispatcher.ping();
      const ids = await Promise.all(times(20, () => hold()));
      await Promise.all(ids.map((id) => dispatcher.confirm(id, { ...alice, idempotencyKey: id })));
      expect([runs.length, (await dispatcher.metrics()).confirmed]).toEqual([20, 20]);
      expect(
        await server.query("SELECT DISTINCT schemaname FROM pg_tables WHERE tablename LIKE 'typesafe%'"),
      ).toEqual([{ schemaname: 'Team $& one' }]);
    });
  });

  test('a schema that does not exist is named as the cause', async () => {
    expect((await failureOf(storeWith({ url: `${jdbc}?currentSchema=missing` }).ping())).message).toMatch(
      /currentSchema/,
    );
  });

  test('a read-only database is not ready, and a ping leaves nothing behind', async () => {
    await storeWith({}).ping();
    const readOnly = storeWith({
      url: `${jdbc}?options=${encodeURIComponent('-c default_transaction_read_only=on')}`,
    });
    expect((await failureOf(readOnly.ping())).message).toMatch(/read-only/);
    expect(await server.query('SELECT FROM typesafe_held_calls')).toEqual([]);
  });

  test.each(['ssl=true', 'sslmode=require'])('%s never falls back to plain text', async (query) => {
    expect((await failureOf(storeWith({ url: `${jdbc}?${query}` }).ping())).message).toMatch(/SSL/);
  });

  test('a wrong password is named, and never shown', async () => {
    const { message } = await failureOf(storeWith({ password: 's3cret' }).ping());
    expect(message).toMatch(/password authentication failed.*database\.password/);
    expect(message).not.toContain('s3cret');
  });

  test('once the tables exist, a role that may create nothing is enough', async () => {
    await storeWith({}).ping();
    await server.query(`CREATE ROLE app LOGIN PASSWORD 'limited'; GRANT USAGE ON SCHEMA public TO app;
      GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO app`);
    await server.query('REVOKE EXECUTE ON FUNCTION pg_control_system FROM PUBLIC');
    const [store, record] = [storeWith({ user: 'app', password: 'limited', maxConnections: 1 }), waiting()];
    await store.ping();
    expect(await store.insert(record, 5)).toBe(true);
    await store.addCounts(batchOf({ executed: 1 }));
    expect(await store.replace(record, undefined)).toBe(true);
  });

  test('tables of a later version ask for an upgrade and are left alone', async () => {
    await storeWith({}).ping();
    await server.query('INSERT INTO typesafe_schema VALUES (3)');
    expect((await failureOf(storeWith({}).insert(waiting(), 0))).message).toMatch(/version 3.*Upgrade/);
    expect(await server.query('SELECT FROM typesafe_held_calls')).toEqual([]);
  });

  test('a database that comes back empty gets its tables again', async () => {
    const store = storeWith({});
    await store.ping();
    await server.clear();
    await failureOf(store.ping());
    expect(await store.insert(waiting(), 0)).toBe(true);
  });

  test('writers that are long gone are forgotten', async () => {
    const store = storeWith({});
    await store.addCounts(batchOf({ executed: 1 }));
    await server.query("UPDATE typesafe_counter_writers SET written_at = now() - interval '8 days'");
    await store.addCounts(batchOf({ executed: 1 }));
    expect(await server.query('SELECT FROM typesafe_counter_writers')).toHaveLength(1);
    expect(await store.readCounts()).toEqual(new Map([['executed', 2]]));
  });
});
