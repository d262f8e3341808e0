import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { chownSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describeWhen } from '../support/describe-when';
import {
  describeWithPostgres,
  describeWithRedis,
  freePort,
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
    const request = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost';
    const names = ['-addext', 'subjectAltName=IP:127.0.0.1,DNS:localhost'];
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
        'redis.url': `rediss://localhost:${port}`,
        'redis.password': redis.password,
      };
      expect(await ping(properties, certificate)).toBe('connected');
      expect(await ping(properties)).toMatch(/self.signed certificate/);
    });
  });

  describeWithPostgres('PostgreSQL', () => {
    test('sslmode means what it does for psql and JDBC', async () => {
      const files = ['-c', `ssl_cert_file=${certificate}`, '-c', `ssl_key_file=${key}`];
      const postgres = (server = await startPostgres(['-c', 'ssl=on', ...files]));
      const pingWith = (query: string) =>
        ping({ ...postgres.properties, 'database.url': `${postgres.url}?${query}` });
      expect(await pingWith('sslmode=require')).toBe('connected');
      expect(await pingWith(`sslmode=verify-full&sslrootcert=${certificate}`)).toBe('connected');
      expect(await pingWith('ssl=true')).toMatch(/self.signed certificate/);

      const withoutPassword = `jdbc:postgresql://${postgres.host}:${postgres.port}/postgres?user=${postgres.user}`;
      expect(await ping({ ...postgres.properties, 'database.url': withoutPassword })).toMatch(/password/);
    });
  });
});
