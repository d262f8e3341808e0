/** Usage: node bin/run-ts.js bench/extraction.ts [CORPUS_FOLDER] */
import { deepStrictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';

import Ajv from 'ajv';
import { jsonrepair } from 'jsonrepair';
import { parse as parsePartial } from 'partial-json';

import { decodeReply, extractStream } from '../src/extract';
import { scriptedTransport } from '../src/testing/scripted-transport';

const CHUNK = 20;

const closed = (properties: object): object => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const schema = closed({
  orders: {
    type: 'array',
    items: closed({
      id: { type: 'integer', minimum: 0 },
      customer: { type: 'string' },
      status: { type: 'string', enum: ['open', 'shipped', 'returned'] },
      total: { type: 'number' },
      paid: { type: 'boolean' },
      tags: { type: 'array', items: { type: 'string' } },
    }),
  },
});
const validate = new Ajv().compile(schema);

function sample(bytes: number): { value: object; clean: string; dirty: string } {
  const orders = Array.from({ length: Math.round(bytes / 117) }, (_, id) => ({
    id,
    customer: `Customer number ${id}`,
    status: ['open', 'shipped', 'returned'][id % 3],
    total: ((id * 3779) % 100_000) / 100,
    paid: id % 2 === 0,
    tags: ['retail', `zone-${id % 9}`],
  }));
  const clean = JSON.stringify({ orders });
  // Only the kinds of dirt that jsonrepair also mends: a fence, bare keys, quotes, literals, commas, comments.
  const body = clean
    .replace(/"(\w+)":/g, '$1:')
    .replaceAll('"', "'")
    .replaceAll('true', 'True')
    .replaceAll(']},', '],},//\n');
  return { value: { orders }, clean, dirty: `\`\`\`json\n${body}\n\`\`\`` };
}

async function ours(text: string): Promise<unknown> {
  const decoded = await decodeReply(schema, text);
  return decoded.ok && decoded.value;
}

function peer(text: string): unknown {
  const value: unknown = JSON.parse(jsonrepair(text));
  return validate(value) && value;
}

async function streamOurs(text: string): Promise<unknown> {
  let last: unknown;
  for await (last of extractStream(schema, 'orders', {
    transport: scriptedTransport([text], { chunkSize: CHUNK }),
  }));
  return last;
}

function streamPeer(text: string): unknown {
  for (let end = CHUNK; end < text.length; end += CHUNK) parsePartial(text.slice(0, end));
  return parsePartial(text);
}

/** The least processor time of a run, in milliseconds, which other work on the machine disturbs least. */
async function time(runs: number, expected: unknown, work: () => unknown): Promise<number> {
  const times: number[] = [];
  let value: unknown;
  for (let run = 0; run < runs; run++) {
    const start = process.cpuUsage();
    value = await work();
    const { user, system } = process.cpuUsage(start);
    times.push((user + system) / 1000);
  }
  deepStrictEqual(value, expected);
  return Math.min(...times);
}

function row(name: string, first: number, second: number): void {
  console.log(
    `${name.padEnd(48)} ${first.toFixed(2)} ms / ${second.toFixed(2)} ms = ${(first / second).toFixed(1)}`,
  );
}

async function speed(): Promise<void> {
  const [small, large] = [sample(100_000), sample(1_000_000)];
  const decode = (text: string): Promise<number> => time(100, small.value, () => ours(text));
  row(
    '100 KB clean, jsonrepair + ajv / ours',
    await time(60, small.value, () => peer(small.clean)),
    await decode(small.clean),
  );
  const dirty = await decode(small.dirty);
  row('100 KB dirty, jsonrepair + ajv / ours', await time(10, small.value, () => peer(small.dirty)), dirty);
  row('dirty, 1 MB / 100 KB', await time(20, large.value, () => ours(large.dirty)), dirty);
  const streamed = await time(20, small.value, () => streamOurs(small.clean));
  row('streaming, 1 MB / 100 KB', await time(6, large.value, () => streamOurs(large.clean)), streamed);
  row(
    'streaming 100 KB, partial-json / ours',
    await time(1, small.value, () => streamPeer(small.clean)),
    streamed,
  );
}

async function accuracy(corpus: string): Promise<void> {
  const lines = readFileSync(join(corpus, 'extraction/cases.jsonl'), 'utf8').trim().split('\n');
  const cases = lines.map((line) => JSON.parse(line) as { schema: object; raw: string; expect?: unknown });
  const decoders: Record<string, (schema: object, raw: string) => unknown> = {
    ours: (wanted, raw) =>
      decodeReply(wanted, raw).then((decoded) => (decoded.ok ? decoded.value : undefined)),
    'jsonrepair + ajv': (wanted, raw) => {
      try {
        const value: unknown = JSON.parse(jsonrepair(raw));
        return new Ajv({ coerceTypes: 'array', strict: false }).validate(wanted, value) ? value : undefined;
      } catch {
        return undefined;
      }
    },
  };
  for (const [name, decode] of Object.entries(decoders)) {
    const counts = { right: 0, refused: 0, 'silently wrong': 0 };
    for (const { schema: wanted, raw, expect } of cases) {
      const value = await decode(wanted, raw);
      counts[
        isDeepStrictEqual(value, expect) ? 'right' : value === undefined ? 'refused' : 'silently wrong'
      ]++;
    }
    console.log(name.padEnd(20), counts);
  }
}

const [corpus] = process.argv.slice(2);
void speed().then(() => (corpus ? accuracy(corpus) : undefined));
