import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createPostgresStore } from '../../src/stores/postgres-store';
import { describeWhen } from '../support/describe-when';
import { describeWithPostgres, describeWithRedis } from '../support/describe-with';
import {
  freePort,
  type PostgresServer,
  startPostgres,
  startRedis,
  type TestServer,
  unprivilegedUser,
} from '../support/servers';

const PING = `
  const { ActionRegistry, createDispatcher } = require(process.argv[1]);
  createDispatcher({ registry: new ActionRegistry(), preload: false, properties: JSON.parse(process.argv[2]) })
    .then((dispatcher) => dispatcher.ping())
    .then(() => console.log('connected'), (error) => console.log(error.message));`;

/** In a process of its own, since Node reads its trusted authorities once. The process has to end by itself. */
async function ping(properties: object, authority?: string) {
  const args = ['-e', PING, join(__dirname, '../../dist'), JSON.stringify(properties)];
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: authority };
  return (await promisify(execFile)(process.execPath, args, { env })).stdout.trim();
}

describeWhen(spawnSync('openssl', ['version']).status === 0, 'It needs openssl.')('TLS', () => {
  let folder: string, key: string, certificate: string;
  let server: TestServer | undefined;
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'typesafe-tls-'));
    [key, certificate] = [join(folder, 'key.pem'), join(folder, 'certificate.pem')];
    const request = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=server';
    const names = ['-addext', 'subjectAltName=IP:127.0.0.1'];
    execFileSync('openssl', [...request.split(' '), ...names, '-keyout', key, '-out', certificate], {
      stdio: 'pipe',
    });
    const owner = unprivilegedUser();
    if (owner.uid !== undefined)
      for (const path of [folder, key, certificate]) chownSync(path, owner.uid, owner.gid);
  });
  afterEach(() => server?.close());
  afterAll(() => rmSync(folder, { recursive: true }));

  describeWithRedis('Redis', () => {
    test('rediss:// connects only to a server that is trusted', async () => {
      const port = await freePort();
      const files = ['--tls-cert-file', certificate, '--tls-key-file', key];
      const redis = (server = await startRedis([
        '--tls-port',
        `${port}`,
        '--tls-auth-clients',
        'no',
        ...files,
      ]));
      const properties = {
        ...redis.properties,
        'redis.url': `rediss://127.0.0.1:${port}`,
        'redis.password': redis.password,
      };
      expect(await ping(properties, certificate)).toBe('connected');
      expect(await ping(properties)).toMatch(/self.signed certificate/);
    });
  });

  describeWithPostgres('PostgreSQL', () => {
    let postgres: PostgresServer;
    beforeAll(async () => {
      const files = ['-c', `ssl_cert_file=${certificate}`, '-c', `ssl_key_file=${key}`];
      postgres = await startPostgres(['-c', 'ssl=on', ...files]);
      const request =
        'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=stranger -keyout stranger.key -out stranger.pem';
      execFileSync('openssl', request.split(' '), { cwd: folder, stdio: 'pipe' });
    });
    afterAll(() => postgres.close());

    /** How the store connects under these parameters, or why it does not. */
    async function transportWith(query: string, host = postgres.host) {
      const name = `test${Math.random()}`;
      const store = createPostgresStore({
        url: `${postgres.url.replace(postgres.host, host)}?application_name=${name}&${query}`,
      });
      try {
        await store.ping();
        const sql =
          'SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = $1';
        return (await postgres.query(sql, [name])).map(({ ssl }) => (ssl ? 'TLS' : 'plain')).join();
      } catch (error) {
        return (error as Error).message;
      } finally {
        await store.close();
      }
    }

    test.each([
      ['', /^TLS$/],
      ['sslmode=disable', /^plain$/],
      ['sslmode=allow', /^plain$/],
      ['sslmode=prefer', /^TLS$/],
      ['sslmode=prefer&sslrootcert=STRANGER', /^plain$/],
      ['sslmode=require', /^TLS$/],
      ['sslmode=require&sslrootcert=STRANGER', /self.signed/],
      ['sslmode=verify-ca', /needs sslrootcert/],
      ['sslmode=verify-ca&sslrootcert=OURS', /^TLS$/],
      ['sslmode=verify-ca&sslrootcert=STRANGER', /self.signed/],
      ['sslmode=verify-full&sslrootcert=OURS', /^TLS$/],
      ['sslrootcert=system', /self.signed/],
      ['ssl=true', /self.signed/],
    ])('"%s" means what it does for libpq and JDBC', async (query, expected) => {
      const paths = query.replace('OURS', certificate).replace('STRANGER', join(folder, 'stranger.pem'));
      expect(await transportWith(paths)).toMatch(expected);
    });

    test('only verify-full checks the name', async () => {
      const [root, sameServer] = [`sslrootcert=${certificate}`, 'localhost'];
      expect(await transportWith(`sslmode=verify-ca&${root}`, sameServer)).toBe('TLS');
      expect(await transportWith(`sslmode=verify-full&${root}`, sameServer)).toMatch(/altnames|cert's CN/);
    });

    test('PGSSLMODE counts where the URL is silent, and a misspelt mode is refused', async () => {
      const env = jest.replaceProperty(process, 'env', { ...process.env, PGSSLMODE: 'disable' });
      const transports = [await transportWith(''), await transportWith('sslmode=require')];
      env.restore();
      expect(transports).toEqual(['plain', 'TLS']);
      expect(() => createPostgresStore({ url: `${postgres.url}?sslmode=required` })).toThrow(
        /must be one of/,
      );
    });

    test.each([
      ['allow', 'hostssl', 'TLS'],
      ['prefer', 'hostnossl', 'plain'],
    ])('%s takes the other way when the server has only %s', async (mode, rule, expected) => {
      const rules = `${rule} all app all scram-sha-256\nhost all ${postgres.user} all scram-sha-256\n`;
      writeFileSync(join(postgres.directory, 'data/pg_hba.conf'), rules);
      await postgres.restart();
      await postgres.query("DROP ROLE IF EXISTS app; CREATE ROLE app LOGIN SUPERUSER PASSWORD 'limited'");
      expect(await transportWith(`sslmode=${mode}&user=app&password=limited`)).toBe(expected);
    });

    test('a process that has no password for the server says so, and ends', async () => {
      const withoutPassword = `jdbc:postgresql://${postgres.host}:${postgres.port}/postgres?user=${postgres.user}`;
      expect(await ping({ ...postgres.properties, 'database.url': withoutPassword })).toMatch(/password/);
    });
  });
});
