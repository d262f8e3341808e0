import { type ChildProcess, execFileSync, spawn, type SpawnOptions } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import {
  chownSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { Redis } from 'ioredis';
import { Client } from 'pg';

import { quickFolder } from './quick-folder';

const HOST = '127.0.0.1';
const DEBIAN_POSTGRES = '/usr/lib/postgresql';
const TEMPLATES = join(__dirname, '../../node_modules/.cache/test-postgres');

export function findProgram(name: string) {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    '/usr/sbin',
    ...versions.map((version) => join(DEBIAN_POSTGRES, version, 'bin')),
  ];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

const redisServer = findProgram('redis-server');
const initdb = findProgram('initdb');
const postgres = findProgram('postgres');
const pgbouncer = findProgram('pgbouncer');

export async function freePort() {
  const listener = createServer().listen(0, HOST);
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}

interface Program {
  command: string;
  args: string[];
  options?: SpawnOptions;
  readyLine: RegExp;
  /** Ends it at once, as a crash would. */
  crashSignal: NodeJS.Signals;
}

/** A real server on a loopback port. It keeps its port and its data when it is stopped and started. */
export abstract class TestServer {
  readonly host = HOST;
  #child: ChildProcess | undefined;
  #frozen: number[] = [];

  constructor(
    readonly port: number,
    readonly directory: string,
    private readonly program: Program,
  ) {}

  /** The settings that make it a dispatcher's repository. */
  abstract get properties(): Record<string, string>;

  /** Removes everything that was stored. */
  abstract clear(): Promise<void>;

  async start() {
    if (this.#child) return this;
    const { command, args, options, readyLine } = this.program;
    const child = (this.#child = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] }));
    let log = '';
    await new Promise<void>((resolve, reject) => {
      const read = (chunk: Buffer) => readyLine.test((log = log.slice(-4000) + chunk)) && resolve();
      child.stdout!.on('data', read);
      child.stderr!.on('data', read);
      child.once('error', reject).once('close', () => {
        this.#child = undefined;
        reject(new Error(`${command} did not start:\n${log}`));
      });
    });
    return this;
  }

  /** Stops it without warning. */
  async stop() {
    if (!this.#child) return;
    this.thaw();
    this.#child.kill(this.program.crashSignal);
    await once(this.#child, 'close');
  }

  async restart() {
    await this.stop();
    await this.start();
  }

  /** Leaves its connections open and unanswered, as a hung server does. */
  freeze() {
    const pid = this.#child!.pid!;
    process.kill(pid, 'SIGSTOP');
    const table = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).trim().split('\n');
    const rows = table.map((row) => row.trim().split(/\s+/).map(Number));
    this.#frozen = [pid, ...rows.filter(([, parent]) => parent === pid).map(([child]) => child!)];
    for (const frozen of this.#frozen) process.kill(frozen, 'SIGSTOP');
  }

  thaw() {
    for (const pid of this.#frozen.splice(0).reverse()) process.kill(pid, 'SIGCONT');
  }

  /** Stops it and deletes its data. */
  async close() {
    await this.stop();
    rmSync(this.directory, { recursive: true, force: true });
  }
}

export class RedisServer extends TestServer {
  readonly password = 'redis p@ss/w0rd#';

  get url() {
    return `redis://:${encodeURIComponent(this.password)}@${HOST}:${this.port}`;
  }

  get properties() {
    return { 'typesafe.workflow.repository': 'redis', 'redis.url': this.url };
  }

  async command(name: string, ...args: (string | number)[]) {
    const client = new Redis(this.url, { retryStrategy: null, protocol: 2 });
    return client.call(name, ...args).finally(() => client.disconnect());
  }

  async clear() {
    await this.command('FLUSHALL');
  }
}

/** It is durable, unless `extraArgs` say otherwise. */
export async function startRedis(extraArgs: string[] = []) {
  const port = await freePort();
  const directory = quickFolder('typesafe-redis-');
  const args = ['--bind', HOST, '--port', `${port}`, '--dir', directory, '--save', '', '--appendonly', 'yes'];
  const server = new RedisServer(port, directory, {
    command: redisServer!,
    args,
    readyLine: /Ready to accept connections/i,
    crashSignal: 'SIGKILL',
  });
  args.push('--appendfsync', 'always', '--requirepass', server.password, ...extraArgs);
  return server.start();
}

export class PostgresServer extends TestServer {
  readonly user = 'typesafe';
  readonly password = 'postgres p@ss/w0rd#';

  get url() {
    return `postgresql://${this.user}:${encodeURIComponent(this.password)}@${HOST}:${this.port}/postgres`;
  }

  get properties() {
    return { 'typesafe.workflow.repository': 'database', 'database.url': this.url };
  }

  async query(text: string, values?: unknown[]) {
    const client = new Client(this.url);
    await client.connect();
    return (await client.query(text, values).finally(() => client.end())).rows;
  }

  /** As SQL, without the commands that only psql knows. */
  dump() {
    return execFileSync(findProgram('pg_dump')!, ['--inserts', this.url], { encoding: 'utf8' }).replace(
      /^\\.*/gm,
      '',
    );
  }

  async clear() {
    await this.query('DROP SCHEMA public CASCADE; CREATE SCHEMA public');
  }
}

/** A folder, and the options that run a program as its owner. */
function unprivilegedFolder() {
  const directory = mkdtempSync(join(tmpdir(), 'typesafe-postgres-'));
  const options = { cwd: directory, env: { ...process.env, LC_ALL: 'C' }, ...unprivilegedUser() };
  if (options.uid !== undefined) chownSync(directory, options.uid, options.gid);
  return { directory, options };
}

async function withoutData(extraArgs: string[]) {
  const port = await freePort();
  const { directory, options } = unprivilegedFolder();
  const data = join(directory, 'data');
  const server = new PostgresServer(port, directory, {
    command: postgres!,
    // Without fsync, data still outlasts a crash of the server, though not of the machine.
    args: ['-D', data, '-h', HOST, '-p', `${port}`, '-k', '', '-c', 'fsync=off', ...extraArgs],
    options,
    readyLine: /ready to accept (read.only )?connections/,
    crashSignal: 'SIGQUIT',
  });
  const run = (command: string, args: string[]) =>
    execFileSync(command, ['-D', data, '--no-sync', ...args], { ...options, stdio: 'pipe' });
  return { server, run };
}

export async function startPostgres(extraArgs: string[] = []) {
  const { server, run } = await withoutData(extraArgs);
  const data = join(server.directory, 'data');
  const options = ['-E', 'UTF8', '-U', server.user, '-A', 'scram-sha-256'];
  // initdb takes two seconds, and copying what it made takes a tenth of that.
  const inputs = [statSync(initdb!).mtimeMs, options, server.password, process.getuid?.()];
  const template = join(TEMPLATES, hash('sha256', JSON.stringify(inputs)));
  if (existsSync(template)) {
    execFileSync('cp', ['-Rp', template, data]);
  } else {
    const passwordFile = join(server.directory, 'password');
    writeShared(passwordFile, server.password);
    run(initdb!, [...options, '--pwfile', passwordFile]);
    keepCopy(data, template);
  }
  return server.start();
}

/** The copy appears whole or not at all, whichever of several suites is first. */
function keepCopy(folder: string, copy: string) {
  const draft = `${copy}-${process.pid}`;
  mkdirSync(dirname(copy), { recursive: true });
  execFileSync('cp', ['-Rp', folder, draft]);
  try {
    renameSync(draft, copy);
  } catch {
    rmSync(draft, { recursive: true });
  }
}

/** A standby that has what `primary` has now, and falls behind from there. */
export async function startStandby(primary: PostgresServer) {
  const { server, run } = await withoutData([]);
  run(findProgram('pg_basebackup')!, ['-d', primary.url, '--checkpoint=fast']);
  writeShared(join(server.directory, 'data/standby.signal'), '');
  return server.start();
}

/** It pools by transaction, and resets the session after each, as a busy one in effect does. */
export async function startPgBouncer(behind: PostgresServer) {
  const port = await freePort();
  const { directory, options } = unprivilegedFolder();
  writeShared(join(directory, 'users'), `"${behind.user}" "${behind.password}"\n`);
  writeShared(
    join(directory, 'pgbouncer.ini'),
    `[databases]\n* = host=${HOST} port=${behind.port}\n[pgbouncer]\nlisten_addr = ${HOST}\nlisten_port = ${port}
unix_socket_dir =\nauth_type = scram-sha-256\nauth_file = users\npool_mode = transaction\nserver_reset_query_always = 1\n`,
  );
  const program = { command: pgbouncer!, args: ['pgbouncer.ini'], options, readyLine: /process up/ };
  return new PostgresServer(port, directory, { ...program, crashSignal: 'SIGKILL' }).start();
}

function writeShared(path: string, text: string) {
  writeFileSync(path, text);
  const owner = unprivilegedUser();
  if (owner.uid !== undefined) chownSync(path, owner.uid, owner.gid);
}

/** PostgreSQL refuses to run as root. */
export function unprivilegedUser(): { uid: number; gid: number } | { uid?: undefined } {
  if (process.getuid?.() !== 0) return {};
  const idOf = (flag: string) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: idOf('-u'), gid: idOf('-g') };
}
