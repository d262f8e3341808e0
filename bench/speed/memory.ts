import { execFileSync } from 'node:child_process';

import type { Request } from 'autocannon';

import type { Figure } from './figure';
import { sentence } from './sentences';
import { post, type Server, withDispatcherServer } from './server';
import { median } from './side-by-side';
import { withStandIn } from './stand-in';

const SENTENCES = 100_000;
const SAMPLES = 20;
/** Resident memory wanders by a few percent with the collector, and a leak of 100 bytes a sentence is more. */
const FLAT = 1.05;

export function jevMemory(): AsyncIterable<Figure> {
  return withStandIn(({ properties }) => memory('A Jev server', properties, SENTENCES, 100));
}

/** All the sentences take half an hour with an encoder, so that is asked for. */
export function localMemory(isFull: boolean): AsyncIterable<Figure> {
  return memory('A `local` server', { 'typesafe.provider': 'local' }, isFull ? SENTENCES : 2000, 450);
}

async function* memory(
  server: string,
  properties: object,
  count: number,
  atMost: number,
): AsyncGenerator<Figure> {
  const samples = await withDispatcherServer(properties, (running) => residentMegabytes(running, count));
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

async function residentMegabytes(server: Server, count: number): Promise<number[]> {
  let sent = 0;
  const setupRequest = (request: Request): Request => ({
    ...request,
    body: JSON.stringify({ input: sentence(sent++) }),
  });
  const samples: number[] = [];
  while (samples.length < SAMPLES) {
    // 422 is a sentence that was read and refused.
    await post(server, { amount: count / SAMPLES, sampleInt: 50, requests: [{ setupRequest }] }, [200, 422]);
    samples.push(Number(execFileSync('ps', ['-o', 'rss=', '-p', String(server.pid)])) / 1024);
  }
  return samples;
}
