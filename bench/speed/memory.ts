/** Whether a server, started as users start it, grows with the sentences that it has read. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';

import { commandLine, fillCaches, SPAWN_OPTIONS } from './launcher';
import { sentence } from './sentences';
import { type Figure, median } from './side-by-side';
import { withStandIn } from './stand-in';

const SENTENCES = 100_000;
const SAMPLES = 20;
const CONNECTIONS = 32;

const IDLE_DEMO = {
  'default.import.applications': 'bench/speed/idle-demo.ts',
  'typesafe.workflow.repository': 'memory',
  // The limit is still counted, but is out of reach.
  'typesafe.http.requests-per-minute': 100_000_000,
};

export function jevMemory(): AsyncIterable<Figure> {
  return withStandIn((properties) => memory('A Jev server', properties, SENTENCES));
}

/** All the sentences take half an hour with an encoder, so that is asked for. */
export function localMemory(isFull: boolean): AsyncIterable<Figure> {
  return memory('A `local` server', { 'typesafe.provider': 'local' }, isFull ? SENTENCES : 2000);
}

async function* memory(server: string, properties: object, count: number): AsyncGenerator<Figure> {
  const samples = await residentMegabytes({ ...IDLE_DEMO, ...properties }, count);
  const early = median(samples.slice(SAMPLES / 4, SAMPLES / 2));
  const late = median(samples.slice(-SAMPLES / 4));
  yield {
    work: `${server}'s memory in the last quarter of ${count.toLocaleString('en')} sentences`,
    beside: 'the second quarter',
    ratio: late / early,
    detail: `${late.toFixed(0)} MB, ${early.toFixed(0)} MB; at most ${Math.max(...samples).toFixed(0)} MB`,
  };
}

async function residentMegabytes(properties: object, count: number): Promise<number[]> {
  fillCaches(properties);
  const args = commandLine(properties, 'start', '--server-port', '0');
  const server = spawn(process.execPath, args, { ...SPAWN_OPTIONS, stdio: ['ignore', 'pipe', 'ignore'] });
  try {
    const greeting = String(await once(server.stdout, 'data'));
    const { url } = JSON.parse(greeting) as { url?: string };
    if (!url) throw new Error(`The server did not start: ${greeting}`);

    let sent = 0;
    const sendUpTo = async (total: number): Promise<void> => {
      while (sent < total) await post(url, sentence(sent++));
    };
    const samples: number[] = [];
    while (samples.length < SAMPLES) {
      const total = ((samples.length + 1) * count) / SAMPLES;
      await Promise.all(Array.from({ length: CONNECTIONS }, () => sendUpTo(total)));
      samples.push(Number(execFileSync('ps', ['-o', 'rss=', '-p', String(server.pid)])) / 1024);
    }
    return samples;
  } finally {
    server.kill();
  }
}

async function post(url: string, input: string): Promise<void> {
  const headers = { 'content-type': 'application/json' };
  const reply = await fetch(`${url}/semantic`, { method: 'POST', headers, body: JSON.stringify({ input }) });
  const body = await reply.text();
  // 422 is a sentence that was read and refused.
  if (!reply.ok && reply.status !== 422) throw new Error(`"${input}" gave ${reply.status}: ${body}`);
}
