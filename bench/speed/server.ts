/** Servers in processes of their own, started as users start them, and the load that is put on them. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';

import autocannon from 'autocannon';

import { commandLine, fillCaches, SPAWN_OPTIONS } from './launcher';

export const CONNECTIONS = 32;

export interface Server {
  readonly url: string;
  readonly pid: number | undefined;
}

const IDLE_DEMO = {
  'default.import.applications': 'bench/speed/idle-demo.ts',
  'typesafe.workflow.repository': 'memory',
  // The limit is still counted, but is out of reach.
  'typesafe.http.requests-per-minute': 100_000_000,
};

export function withDispatcherServer<T>(properties: object, use: (server: Server) => Promise<T>): Promise<T> {
  const settings = { ...IDLE_DEMO, ...properties };
  fillCaches(settings);
  return withServer(commandLine(settings, 'start', '--server-port', '0'), use);
}

/** Runs Node with `args`, which must print `{ "url": … }` once it listens. */
export async function withServer<T>(args: string[], use: (server: Server) => Promise<T>): Promise<T> {
  const child = spawn(process.execPath, args, { ...SPAWN_OPTIONS, stdio: ['ignore', 'pipe', 'ignore'] });
  try {
    const greeting = String(await once(child.stdout, 'data'));
    const { url } = JSON.parse(greeting) as { url?: string };
    if (!url) throw new Error(`The server did not start: ${greeting}`);
    return await use({ url, pid: child.pid });
  } finally {
    child.kill();
  }
}

/** Posts to `/semantic`, and throws if any reply has a status other than those expected. */
export async function post(
  { url }: Server,
  options: Partial<autocannon.Options>,
  expectedStatuses: readonly number[],
): Promise<autocannon.Result> {
  const result = await autocannon({
    url: `${url}/semantic`,
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    connections: CONNECTIONS,
    ...options,
  });
  const { errors, statusCodeStats = {} } = result;
  if (
    errors > 0 ||
    Object.keys(statusCodeStats).some((status) => !expectedStatuses.includes(Number(status)))
  ) {
    throw new Error(`${errors} requests failed, and the rest gave ${JSON.stringify(statusCodeStats)}.`);
  }
  return result;
}
