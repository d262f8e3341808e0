// Run with a small heap by memory.test.ts: replies at the limits, in the shapes that cost the most to read.
const { z } = require('zod');
const { decodeReply, extractStream } = require('../../dist/extract');
const { MAX_REPLY_LENGTH, MAX_VALUES } = require('../../dist/extract/core/limits');
const { scriptedTransport } = require('../../dist/testing/scripted-transport');

const fill = (unit, open = '[', close = ']') =>
  open + unit.repeat(Math.floor((MAX_REPLY_LENGTH - open.length - close.length) / unit.length)) + close;
const most = (unit, values = 1) => `[${unit.repeat(Math.floor((MAX_VALUES - 300) / values))}]`;
const nest = (inner, depth = 250) => '['.repeat(depth) + inner + ']'.repeat(depth);
const lists = (leaf) => ({ anyOf: [leaf, { type: 'array', items: { $ref: '#' } }, { type: 'null' }] });
const integers = { type: 'array', items: { type: 'integer' } };
const maps = { type: 'object', additionalProperties: { $ref: '#' } };
const wrongMembers = Array.from({ length: 200 }, (_, key) => `"${key}":1`).join();

const replies = {
  'too many lists': () => [{}, fill('[],')],
  'too many numbers': () => [integers, fill('1 ')],
  'too many values in strings': () => [{ type: 'array', items: integers }, fill(`"[${'1,'.repeat(99)}1]",`)],
  'too many documents': () => [{}, '{"a":1}\n'.repeat(MAX_VALUES / 2)],
  'a repair for each character': () => [integers, fill('\u00a0')],
  'an escape for each character': () => [{}, fill('\\n', '["', '"]')],
  'a note for each deep value': () => [lists({ type: 'integer' }), nest(most('"1",'))],
  'many deep unions': () => [lists({ type: 'integer' }), most(`${nest('"1"')},`, 251)],
  'an error for each value': () => [integers, most('NaN,')],
  'an issue for each value': () => [z.array(z.number().refine(() => false)), most('1,')],
  'errors under a long key': () => [maps, fill('\x01', '{"語', `":{${wrongMembers}}}`)],
  'endless remarks': () => [integers, fill('a. ', '[1, 2]\n', '')],
};

async function main() {
  const outcomes = {};
  for (const [name, make] of Object.entries(replies)) {
    const decoded = await decodeReply(...make());
    outcomes[name] = decoded.ok || decoded.errors[0].message;
  }
  try {
    const transport = scriptedTransport([fill('[{}],')], { chunkSize: 50_000 });
    for await (const preview of extractStream({}, 'text', { transport, maxAttempts: 1 })) void preview;
  } catch (error) {
    outcomes.streamed = error.errors[0].message;
  }
  console.log(JSON.stringify(outcomes));
}

void main();
