import { deepStrictEqual } from 'node:assert';

import Ajv from 'ajv';
import { jsonrepair } from 'jsonrepair';
import { parse as parsePartial } from 'partial-json';
import { decodeReply, extractStream } from 'tinystruct-typesafe/extract';
import { scriptedTransport } from 'tinystruct-typesafe/testing';

import { type Figure, type Side, sideBySide } from './measure';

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

interface Sample {
  readonly value: object;
  readonly clean: string;
  readonly dirty: string;
}

function sample(bytes: number): Sample {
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

/** Times the reading, and then checks what it gave. */
function reading(read: (text: string) => unknown, text: string, { value }: Sample): Side {
  return async () => {
    const start = performance.now();
    const result = await read(text);
    const ms = performance.now() - start;
    deepStrictEqual(result, value);
    return ms;
  };
}

export async function* extraction(): AsyncGenerator<Figure> {
  const [tiny, small, large] = [sample(20_000), sample(100_000), sample(1_000_000)];
  const clean = reading(ours, small.clean, small);
  const dirty = reading(ours, small.dirty, small);
  const streamed = reading(streamOurs, small.clean, small);
  const rows = [
    ['Decoding a clean reply of 100 KB', 'jsonrepair and ajv', clean, reading(peer, small.clean, small), 31],
    ['Decoding a dirty reply of 100 KB', 'jsonrepair and ajv', dirty, reading(peer, small.dirty, small), 11],
    ['Decoding a dirty reply of 1 MB', '100 KB', reading(ours, large.dirty, large), dirty, 7],
    [
      'Streaming 20 KB',
      'partial-json',
      reading(streamOurs, tiny.clean, tiny),
      reading(streamPeer, tiny.clean, tiny),
      3,
    ],
    ['Streaming 1 MB', '100 KB', reading(streamOurs, large.clean, large), streamed, 5],
  ] as const;
  for (const [work, beside, first, second, rounds] of rows)
    yield { work, beside, ...(await sideBySide(first, second, rounds)) };
}
