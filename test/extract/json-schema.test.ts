import { decodeReply } from 'tinystruct-typesafe/extract';
import { outcome } from './outcomes';
import { integer, listOf, object, text } from './schemas';

test('local references are followed, recursively', async () => {
  const schema = {
    $ref: '#/definitions/a~1b%20c',
    definitions: { 'a/b c': object({ size: integer, 'parts?': listOf({ $ref: '#/definitions/a~1b%20c' }) }) },
  };
  expect(await outcome(schema, '{size: 1, parts: {Size: "2"}}')).toEqual({ size: 1, parts: [{ size: 2 }] });
  expect(await outcome(schema, '{size: 1, parts: [{}]}')).toEqual([
    '$.parts[0].size: is required, but missing',
  ]);
});

test.each([
  [{ type: 'number', minimum: 0, exclusiveMinimum: true }, '1', '0'],
  [{ type: 'integer', nullable: true, format: 'int32', 'x-unit': 'kg' }, 'null', '1.5'],
  [{ type: 'array', items: [integer], additionalItems: false }, '[1]', '[1, 2]'],
  [{ type: 'object', dependencies: { a: ['b'] } }, '{"b": 1}', '{"a": 1}'],
  [{ type: 'object', minProperties: 1 }, '{"b": 1}', '{}'],
  [{ type: 'number', multipleOf: 0.01 }, '19.99', '19.995'],
  [{ type: 'string', pattern: '^a\\-b$' }, '"a-b"', '"ab"'],
])('%j admits %s and not %s', async (schema, good, bad) => {
  expect([(await decodeReply(schema, good)).ok, (await decodeReply(schema, bad)).ok]).toEqual([true, false]);
});

test('an error in a union says what would do', async () => {
  const schema = { anyOf: [integer, { type: 'null' }] };
  expect(await outcome(schema, '"x"')).toEqual(['$: expected an integer, or expected null, got "x"']);
});

test('a schema that leaves out `type` is aligned as the container that it describes', async () => {
  expect(await outcome({ properties: { a: { items: text } } }, '{"A": "x"}')).toEqual({ a: ['x'] });
});

test.each([
  [{ unevaluatedProperties: false }, /"unevaluatedProperties" cannot be enforced/],
  [object({ a: { maxlength: 3 } }), /"maxlength" cannot be enforced.*#\/properties\/a/],
  [{ format: 'phone' }, /"phone" cannot be enforced/],
  [{ type: 'int' }, /"int" is not a type/],
  [{ minimum: '1' }, /Expected a number/],
  [{ multipleOf: 0 }, /above 0/],
  [{ pattern: '(' }, /regular expression/],
  [{ required: true }, /Expected a list/],
  [{ properties: [] }, /Expected an object/],
  [{ properties: { a: 'string' } }, /Expected a schema/],
  [{ $ref: 'other.json' }, /Only local references/],
  [{ $ref: '#/$defs/none' }, /leads nowhere/],
  [{ $ref: '#/%ff' }, /leads nowhere/],
  [{ anyOf: [{ $ref: '#' }] }, /defined as itself/],
  [Array.from({ length: 5000 }).reduce((items) => ({ items }), {}), /levels deep/],
  [{ allOf: Array.from({ length: 20 }, () => ({ anyOf: [text, integer] })) }, /combinations/],
  [undefined, /Expected a schema/],
])('a schema that cannot be enforced is an error (%#)', (schema, message) =>
  expect(decodeReply(schema as object, '1')).rejects.toMatchObject({
    code: 'INVALID_SCHEMA',
    message: expect.stringMatching(message),
  }),
);
