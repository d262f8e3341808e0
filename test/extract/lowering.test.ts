import { toStrictJsonSchema } from 'openai/lib/transform';
import { type Capabilities, extractWithReport, lowerSchema, renderSchema } from 'tinystruct-typesafe/extract';
import { scriptedTransport } from 'tinystruct-typesafe/testing';
import { z } from 'zod';
import { booking, integer, listOf, LOFT, object, text } from './schemas';

const order = object({ count: { type: 'integer', minimum: 1, description: 'Crates.' }, 'note?': text });
const tree = { $ref: '#/$defs/Tree', $defs: { Tree: object({ parts: listOf({ $ref: '#/$defs/Tree' }) }) } };
const many = (count: number, suffix: string, schema: object) =>
  object(Object.fromEntries(Array.from({ length: count }, (_, index) => [`k${index}${suffix}`, schema])));

test('OpenAI gets every property as required, and an optional one as nullable', () => {
  expect(lowerSchema(order, 'openai')).toMatchObject({
    schema: object({ count: order.properties.count, note: { anyOf: [text, { type: 'null' }] } }),
    stripped: [],
  });
});

test('Anthropic keeps optional properties, and is told in words of a stripped bound', () => {
  const { schema, stripped } = lowerSchema(order, 'anthropic');
  expect(schema).toEqual(
    object({ count: { type: 'integer', description: 'Crates. Must be at least 1.' }, 'note?': text }),
  );
  expect(stripped).toEqual([{ path: '$.count', keyword: 'minimum' }]);
});

test.each([
  order,
  tree,
  listOf(booking),
  object({ from: booking, to: { allOf: [booking], description: 'The new room.' } }),
  z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('a'), at: z.tuple([z.int(), z.string()]) }),
    z.object({ kind: z.literal('b'), email: z.email().optional() }),
  ]),
])("OpenAI's SDK finds nothing to change in a strict schema (%#)", (source) => {
  const { schema, recommendPromptFallback } = lowerSchema(source, 'openai');
  expect(recommendPromptFallback).toBe(false);
  expect(toStrictJsonSchema(schema)).toEqual(schema);
});

test.each([
  ['anthropic', tree, /recursive/],
  ['anthropic', many(25, '?', text), /25 optional properties/],
  ['anthropic', many(17, '', { type: ['string', 'null'] }), /17 properties with a union/],
  ['openai', Array.from({ length: 11 }).reduce<object>((a) => object({ a }), text), /11 levels/],
  ['openai', object({ a: { enum: Array.from({ length: 1001 }, (_, index) => index) } }), /1001 enum values/],
  ['openai', object({ 'size in "': text }), /has a quote/],
  ['openai', object({ a: { const: [1] } }), /not a scalar/],
] as const)('the prompt form is recommended where %s cannot serve (%#)', (dialect, schema, reason) => {
  expect(lowerSchema(schema, dialect)).toMatchObject({
    recommendPromptFallback: true,
    reasons: expect.arrayContaining([expect.stringMatching(reason)]),
  });
});

test.each([
  ...String.raw`^\p{L}+$ [^\P{Lu}] (?<year>\d+) (a)\1 (?!a) \u{1F600} \cJ [^] [\w-.] [.-\d] ^[^"]+$`
    .split(' ')
    .map((pattern) => [pattern, false] as const),
  ...String.raw`^(?:a|b)\d{2}$ \(?\d\)? \\p [\w.-] [\w\-.] [-\w] \u00e9\x41\n \[\] [a-z]\d-\d`
    .split(' ')
    .map((pattern) => [pattern, true] as const),
])('the pattern %s is sent to OpenAI: %s', (pattern, isSent) => {
  const { schema } = lowerSchema(object({ a: { ...text, pattern } }), 'openai');
  const a = isSent ? { pattern } : { description: `Must match /${pattern}/.` };
  expect(schema).toEqual(object({ a: { ...text, ...a } }));
});

test('an unknown dialect is an error', () => {
  expect(() => lowerSchema(order, 'other' as never)).toThrow(/openai, anthropic, llama\.cpp/);
});

test('the prompt form reads like TypeScript', () => {
  const schema = {
    ...object({
      'line items': listOf(order),
      at: { type: 'array', prefixItems: [integer, text], items: false },
      stock: { type: 'object', additionalProperties: integer },
      tree: { $ref: '#/$defs/Tree' },
    }),
    $defs: tree.$defs,
  };
  expect(renderSchema(schema)).toBe(`type Tree = {
  parts: Tree[],
}

{
  "line items": Array<{
    count: integer, // Crates. Must be at least 1.
    note?: string,
  }>,
  at: [integer, string],
  stock: {
    [key: string]: integer,
  },
  tree: Tree,
}`);
});

describe('an extraction', () => {
  async function run(schema: object, capabilities: Capabilities, ...replies: string[]) {
    const transport = scriptedTransport(replies, { capabilities });
    return { ...(await extractWithReport(schema, 'text', { transport })), request: transport.requests[0] };
  }

  test('enforces what was stripped, and reads the null of an optional as absent', async () => {
    const replies = ['{"count": 0, "note": null}', '{"count": 2, "note": null}'];
    const { value, request } = await run(order, { mode: 'native', dialect: 'anthropic' }, ...replies);
    expect(value).toEqual({ count: 2 });
    expect(request.system).not.toContain('count');
  });

  test('tells OpenAI in words of values that it cannot take as an enum, and enforces them', async () => {
    const schema = object({ item: { enum: ['27" monitor', 'desk'] }, sign: { const: 'a\nb' } });
    const value = { item: '27" monitor', sign: 'a\nb' };
    const replies = [{ ...value, item: 'lamp' }, value].map((each) => JSON.stringify(each));
    const result = await run(schema, { mode: 'native', dialect: 'openai' }, ...replies);
    expect(result.value).toEqual(value);
    expect(result.request.format).toEqual({
      mode: 'native',
      schema: object({
        item: { ...text, description: 'Must be one of "27\\" monitor", "desk".' },
        sign: { ...text, description: 'Must be one of "a\\nb".' },
      }),
    });
  });

  test('puts a list in an envelope for JSON mode, and takes it out again', async () => {
    const { value, request, report } = await run(listOf(booking), { mode: 'json' }, `{"value": [${LOFT}]}`);
    expect(request).toMatchObject({ format: { mode: 'json' }, system: expect.stringContaining('"value"') });
    expect([value, report.attempts[0].alignments]).toEqual([[JSON.parse(LOFT)], []]);
  });

  test('falls back to the prompt, and says why', async () => {
    const { request, report } = await run(tree, { mode: 'native', dialect: 'anthropic' }, '{"parts": []}');
    expect(request).toMatchObject({
      format: { mode: 'prompt' },
      system: expect.stringContaining('type Tree'),
    });
    expect(report.promptFallback).toEqual(['it is recursive']);
  });
});
