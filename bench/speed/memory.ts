import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';

import autocannon from 'autocannon';

import type { Figure } from './figure';
import { commandLine, SPAWN_OPTIONS } from './launcher';
import { sentence } from './sentences';
import { median } from './side-by-side';
import { withStandIn } from './stand-in';

const SENTENCES = 100_000;
const SAMPLES = 20;
const CONNECTIONS = 32;
/** Resident memory wanders by a few percent with the collector, and a leak of 100 bytes a sentence is more. */
const FLAT = 1.05;

const SERVER = {
  'default.import.applications': 'bench/speed/idle-demo.ts',
  'typesafe.workflow.repository': 'memory',
  // The limit is still counted, but is out of reach.
  'typesafe.http.requests-per-minute': 100_000_000,
};

export function jevMemory(): AsyncIterable<Figure> {
  return withStandIn(({ properties }) => memory('A Jev server', properties, SENTENCES, 100));
}

/** All the sentences take a quarter of an hour with an encoder, so that is asked for. */
export function localMemory(isFull: boolean): AsyncIterable<Figure> {
  return memory('A `local` server', { 'typesafe.provider': 'local' }, isFull ? SENTENCES : 2000, 450);
}

async function* memory(
  server: string,
  properties: object,
  count: number,
  atMost: number,
): AsyncGenerator<Figure> {
  const samples = await residentMegabytes({ ...SERVER, ...properties }, count);
  const work = `${server}, ${count.toLocaleString('en')} distinct sentences`;
  yield {
    work,
    beside: '',
    value: Math.max(...samples),
    unit: ' MB',
    target: { atMost },
    detail: `the highest of ${SAMPLES} samples of resident memory`,
  };
  const early = median(samples.slice(SAMPLES / 4, SAMPLES / 2));
  const late = median(samples.slice(-SAMPLES / 4));
  yield {
    work: 'Its memory in the last quarter of them',
    beside: 'the second quarter',
    value: late / early,
    unit: '×',
    target: { atMost: FLAT },
    detail: `${late.toFixed(0)} MB, ${early.toFixed(0)} MB`,
  };
}

async function residentMegabytes(properties: object, count: number): Promise<number[]> {
  const server = spawn(process.execPath, commandLine(properties, 'start', '--server-port', '0'), {
    ...SPAWN_OPTIONS,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  try {
    const greeting = String(await once(server.stdout, 'data'));
    const { url } = JSON.parse(greeting) as { url?: string };
    if (!url) throw new Error(`The server did not start: ${greeting}`);
    const samples: number[] = [];
    for (let sent = 0; sent < count; sent += count / SAMPLES) {
      await post(url, sent, count / SAMPLES);
      samples.push(Number(execFileSync('ps', ['-o', 'rss=', '-p', String(server.pid)])) / 1024);
    }
    return samples;
  } finally {
    server.kill();
  }
}

async function post(url: string, first: number, amount: number): Promise<void> {
  let next = first;
  const { errors, statusCodeStats = {} } = await autocannon({
    url: `${url}/semantic`,
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    connections: CONNECTIONS,
    amount,
    sampleInt: 50,
    requests: [
      { setupRequest: (request) => ({ ...request, body: JSON.stringify({ input: sentence(next++) }) }) },
    ],
  });
  // 422 is a sentence that was read and refused.
  if (errors > 0 || Object.keys(statusCodeStats).some((status) => !['200', '422'].includes(status))) {
    throw new Error(`${errors} requests failed, and the rest gave ${JSON.stringify(statusCodeStats)}.`);
  }
}
