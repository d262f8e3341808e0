/** The built command line, in processes of its own. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

import { Pool } from 'undici';

import { sentence } from './sentences';

/** Extra certificates would triple the time of bare Node, and so flatter every ratio. */
const SPAWN_OPTIONS = {
  cwd: join(__dirname, '../..'),
  env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, TYPESAFE_API_KEY: undefined },
};

const SERVER_SETTINGS = {
  'default.import.applications': 'bench/speed/idle-demo.ts',
  'typesafe.workflow.repository': 'memory',
  // The limit is still counted, but is out of reach.
  'typesafe.http.requests-per-minute': 100_000_000,
};

/** Node's arguments, over the demo's settings file. */
export function commandLine(properties: object, ...words: string[]): string[] {
  const options = Object.entries(properties).map(([key, value]) => `-D${key}=${String(value)}`);
  return ['bin/dispatcher', ...options, ...words];
}

/** Throws unless the exit status is 0. */
export function runNode(args: readonly string[], env: object = {}): void {
  execFileSync(process.execPath, args, {
    ...SPAWN_OPTIONS,
    env: { ...SPAWN_OPTIONS.env, ...env },
    stdio: 'pipe',
  });
}

/** A first run compiles the modules and may download the encoder, for which it keeps the extra certificates. */
export function fillCaches(properties: object): void {
  const { NODE_EXTRA_CA_CERTS } = process.env;
  runNode(commandLine(properties, 'semantic', '--dry-run', '--input', sentence(0)), { NODE_EXTRA_CA_CERTS });
}

export interface Server {
  readonly send: (input: string) => Promise<void>;
  readonly residentMegabytes: () => number;
}

/** Gives the work a `dispatcher start` that has passed its health check, and stops it afterwards. */
export async function withServer<T>(properties: object, work: (server: Server) => Promise<T>): Promise<T> {
  const args = commandLine({ ...SERVER_SETTINGS, ...properties }, 'start', '--server-port', '0');
  const child = spawn(process.execPath, args, { ...SPAWN_OPTIONS, stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  let pool: Pool | undefined;
  try {
    const greeting = String(await Promise.race([once(child.stdout, 'data'), exited]));
    if (!greeting.includes('LISTENING')) throw new Error(`The server did not start: ${greeting}`);
    const connections = (pool = new Pool((JSON.parse(greeting) as { url: string }).url));
    await (await connections.request({ method: 'GET', path: '/health' })).body.dump();
    return await work({
      send: (input) => post(connections, input),
      residentMegabytes: () => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)])) / 1024,
    });
  } finally {
    await pool?.destroy();
    child.kill();
    await exited;
  }
}

async function post(pool: Pool, input: string): Promise<void> {
  const { statusCode, body } = await pool.request({
    method: 'POST',
    path: '/semantic',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ input }),
  });
  const text = await body.text();
  // 422 is a sentence that was read and refused.
  if (statusCode >= 300 && statusCode !== 422) throw new Error(`"${input}" gave ${statusCode}: ${text}`);
}
