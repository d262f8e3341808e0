import { decodeReply, extract } from 'tinystruct-typesafe/extract';
import { scriptedTransport } from 'tinystruct-typesafe/testing';
import { z } from 'zod';
import { outcome } from './outcomes';

test('alignment comes before transforms and defaults', async () => {
  const schema = z.object({
    dueDate: z.iso.date().transform((day) => new Date(day)),
    count: z.int().default(1),
    level: z.enum(['Low', 'High']).nullable(),
    at: z.tuple([z.number(), z.number()]),
    stock: z.record(z.string(), z.int()),
  });
  const reply = "{due_date: '2031-03-01', count: None, level: 'low', at: ('1.5', 2), stock: {Top_Left: '3'}}";
  expect(await outcome(schema, reply)).toEqual({
    dueDate: new Date('2031-03-01'),
    count: 1,
    level: 'Low',
    at: [1.5, 2],
    stock: { Top_Left: 3 },
  });
});

test('a tag is inferred in a recursive union', async () => {
  const leaf = z.object({ kind: z.literal('leaf'), weight: z.number() });
  const branch = z.object({
    kind: z.literal('branch'),
    get parts() {
      return z.array(z.discriminatedUnion('kind', [leaf, branch]));
    },
  });
  expect(await outcome(branch, '{kind: "branch", parts: [{parts: [{weight: "2"}]}]}')).toEqual({
    kind: 'branch',
    parts: [{ kind: 'branch', parts: [{ kind: 'leaf', weight: 2 }] }],
  });
});

test('an asynchronous refinement reports its path', async () => {
  const schema = z.object({ rooms: z.array(z.string().refine(async (room) => room !== 'Hall', 'is taken')) });
  expect(await outcome(schema, '{"rooms": ["Loft", "Hall"]}')).toEqual(['$.rooms[1]: is taken']);
});

test("Zod's own patterns and formats decide", async () => {
  const schema = z.object({ code: z.string().regex(/^ab$/i), at: z.iso.time(), id: z.cuid2() });
  const value = { code: 'AB', at: '10:30', id: 'abc' };
  expect(await outcome(schema, JSON.stringify(value))).toEqual(value);
  expect(await outcome(schema, JSON.stringify({ ...value, code: 'x' }))).toEqual([
    expect.stringMatching(/^\$\.code: /),
  ]);
});

test('an unknown key is dropped with a note only if it cannot be a misnamed property', async () => {
  const schema = z.object({ name: z.string(), phone: z.string().optional() });
  expect(await decodeReply(schema, '{"name": "A", "phone": "1", "mood": "x"}')).toMatchObject({
    ok: true,
    alignments: [{ kind: 'unknown-key', path: '$.mood' }],
  });
  expect(await outcome(schema, '{"name": "A", "telephone": "1"}')).toEqual([
    '$.telephone: is not a known key',
  ]);
});

test('a schema with no JSON form is an error that says what to do', () =>
  expect(decodeReply(z.object({ day: z.date() }), '{}')).rejects.toThrow(/z\.iso\.date\(\)\.transform/));

test('a schema without Standard JSON Schema decodes, and cannot prompt', async () => {
  const validate = (value: unknown) =>
    Array.isArray(value) ? { value } : { issues: [{ message: 'no list', path: [{ key: 'a' }] }] };
  const schema = { '~standard': { version: 1, vendor: 'own', validate } } as const;
  expect([await outcome(schema, '[1,]'), await outcome(schema, '{"a": 1}')]).toEqual([[1], ['$.a: no list']]);
  await expect(extract(schema, 'text', { transport: scriptedTransport([]) })).rejects.toThrow(
    /Standard JSON Schema/,
  );
});
