/**
 * The server's throughput beside a bare node:http reply, and its memory over many distinct sentences.
 * `dispatcher start` runs as users run it, against a loopback stand-in for Jev.
 *
 *     node bin/run-ts.js bench/http.ts [throughput | memory]
 */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';

import autocannon from 'autocannon';

import type { SystemOneRequest } from '../src/engines/jev/system-one';
import { scriptedAnswers } from '../src/testing/scripted-answers';

const ROOT = resolve(__dirname, '..');
const CONNECTIONS = 32;
const ROUNDS = 7;
const ROUND_SECONDS = 2;
const SENTENCES = 100_000;
const SAMPLES = 10;

const BARE_SERVER = `
const server = require('node:http').createServer((request, response) => {
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify({ status: 'EXECUTED' }));
});
server.listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port));`;

interface Program {
  readonly url: string;
  readonly pid: number | undefined;
}

export interface Throughput {
  /** The median over the rounds, in each of which both servers run. */
  readonly ratio: number;
  readonly ours: number;
  readonly bare: number;
}

/** Requests a second for `POST /semantic` with a cached answer. */
export function measureThroughput(): Promise<Throughput> {
  return withServer((server) =>
    withProgram(['-e', BARE_SERVER], async (bareServer) => {
      const rate = async ({ url }: Program): Promise<number> => {
        const result = await load(url, { duration: ROUND_SECONDS, body: sentence(0) });
        return result.requests.total / result.duration;
      };
      const rounds: Throughput[] = [];
      for (let round = 0; round <= ROUNDS; round++) {
        const [ours, bare] = [await rate(server), await rate(bareServer)];
        if (round > 0) rounds.push({ ratio: ours / bare, ours, bare });
      }
      return rounds.sort((a, b) => a.ratio - b.ratio)[ROUNDS >> 1] as Throughput;
    }),
  );
}

/** Resident megabytes after each tenth of the sentences, none of which is cached. */
export function measureMemory(): Promise<number[]> {
  return withServer(async ({ url, pid }) => {
    let sent = 0;
    const setupRequest = (request: autocannon.Request): autocannon.Request => ({
      ...request,
      body: sentence(++sent),
    });
    const samples: number[] = [];
    while (samples.length < SAMPLES) {
      await load(url, { amount: SENTENCES / SAMPLES, requests: [{ setupRequest }] });
      samples.push(Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024);
    }
    return samples;
  });
}

function sentence(ticket: number): string {
  return JSON.stringify({ input: `close ticket ${ticket + 1}` });
}

async function load(url: string, options: Partial<autocannon.Options>): Promise<autocannon.Result> {
  const headers = { 'content-type': 'application/json' };
  const result = await autocannon({
    url: `${url}/semantic`,
    method: 'POST',
    headers,
    connections: CONNECTIONS,
    ...options,
  });
  if (result.non2xx + result.errors > 0)
    throw new Error(`Requests failed: ${JSON.stringify(result.statusCodeStats)}`);
  return result;
}

async function withServer<T>(measure: (server: Program) => Promise<T>): Promise<T> {
  const jev = createServer((request, response) => {
    void (json(request) as Promise<SystemOneRequest>).then((body) => {
      const ticketId = Number(body.state.split(' ').at(-1));
      const answers = scriptedAnswers(body, { action: 'close-ticket', arguments: { ticketId } });
      response.end(JSON.stringify({ model: 'jev-1.13.0', answers }));
    });
  });
  await once(jev.listen(0, '127.0.0.1'), 'listening');
  const settings = {
    'default.import.applications': 'bench/http-actions.ts',
    'typesafe.provider': 'jev',
    'typesafe.api-key': 'stand-in',
    'typesafe.endpoint': `http://127.0.0.1:${(jev.address() as AddressInfo).port}/v1/systemone`,
    'typesafe.workflow.repository': 'memory',
    // The limit is still counted, but is out of reach.
    'typesafe.http.requests-per-minute': 100_000_000,
  };
  const options = Object.entries(settings).map(([key, value]) => `-D${key}=${value}`);
  try {
    // The first run fills the cache of compiled modules, so the server does not hold the compiler.
    execFileSync(process.execPath, ['bin/dispatcher', ...options, 'help'], { cwd: ROOT, stdio: 'ignore' });
    return await withProgram(['bin/dispatcher', ...options, 'start', '--server-port', '0'], measure);
  } finally {
    jev.close().closeAllConnections();
  }
}

async function withProgram<T>(args: string[], use: (program: Program) => Promise<T>): Promise<T> {
  const child = spawn(process.execPath, args, { cwd: ROOT, stdio: ['ignore', 'pipe', 'ignore'] });
  try {
    for await (const line of createInterface(child.stdout)) {
      const url = /^(?:.*"url":")?(http:[^"]+)/.exec(line)?.[1];
      if (!url) throw new Error(`The server did not start: ${line}`);
      return await use({ url, pid: child.pid });
    }
    throw new Error('The server ended before it listened.');
  } finally {
    child.kill();
  }
}

async function main(only: string | undefined): Promise<void> {
  if (only !== 'memory') {
    const { ratio, ours, bare } = await measureThroughput();
    const rates = `${ours.toFixed(0)} against ${bare.toFixed(0)} requests a second`;
    console.log(
      `POST /semantic, cached: ${ratio.toFixed(2)} times a bare reply (${rates}; target: at least 0.4)`,
    );
  }
  if (only !== 'throughput') {
    const samples = (await measureMemory()).map((megabytes) => megabytes.toFixed(0));
    console.log(
      `Resident MB over ${SENTENCES} distinct sentences: ${samples.join(' ')} (target: flat, under 100)`,
    );
  }
}

if (process.argv[1] && resolve(process.argv[1]) === __filename) void main(process.argv[2]);
