import Ajv from 'ajv/dist/2020';
import addFormats from 'ajv-formats';
import fc from 'fast-check';
import { decodeReply, extractStream, lowerSchema } from 'tinystruct-typesafe/extract';
import { scriptedTransport } from 'tinystruct-typesafe/testing';
import { listOf, object } from './schemas';

const settings = { seed: 20_310_301, numRuns: 80, endOnFailure: true };
const ajv = addFormats(new Ajv({ strict: false, code: { optimize: false }, validateSchema: false }));
const plain = (value: unknown) => JSON.parse(JSON.stringify(value));
const valueOf = async (schema: object, raw: string) => {
  const decoded = await decodeReply(schema, raw);
  return decoded.ok ? decoded.value : decoded.errors;
};

const awkward = fc.string({ unit: fc.constantFrom(...'ab 1"\'\\\n{}[],:/#é😀`“', '</think>', '```') });
const sample = <T>(schema: object, values: fc.Arbitrary<T>) =>
  values.map((value) => ({ schema, value: value as unknown }));
const { typed } = fc.letrec<{
  typed: { schema: object; value: unknown };
  record: { schema: object; value: unknown };
}>((tie) => ({
  typed: fc.oneof(
    { maxDepth: 3 },
    sample({ type: 'string' }, awkward),
    sample({ type: 'integer' }, fc.integer()),
    sample(
      { type: 'number' },
      fc.integer().map((cents) => cents / 100),
    ),
    sample({ type: 'boolean' }, fc.boolean()),
    sample({ enum: ['ON_HOLD', 'IN_TRANSIT'] }, fc.constantFrom('ON_HOLD', 'IN_TRANSIT')),
    tie('typed').map(({ schema, value }) => ({ schema: listOf(schema), value: [value, value] })),
    tie('record'),
  ),
  record: fc.tuple(tie('typed'), tie('typed')).map(([a, b]) => ({
    schema: object({ unitPrice: a.schema, shipTo: b.schema }),
    value: { unitPrice: a.value, shipTo: b.value },
  })),
}));
const documents = typed.map(({ schema, value }) => ({
  schema: object({ mainPart: schema }),
  value: { mainPart: value },
}));

/** Writes a value as a careless model might. */
function misspell(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(misspell).join(', // next\n')},]`;
  if (typeof value === 'object') {
    const members = Object.entries(value!).map(
      ([key, member]) => `${key.replace(/[A-Z]/, '_$&')}: ${misspell(member)}`,
    );
    return `{\n${members.join('\n')}\n}`;
  }
  if (typeof value !== 'string') return `'${value}'`;
  return JSON.stringify(/^[A-Z]+_/.test(value) ? value.toLowerCase().replace('_', ' ') : value);
}

test('any JSON value survives a round trip, with no notes', () =>
  fc.assert(
    fc.asyncProperty(
      fc.oneof(fc.jsonValue(), fc.dictionary(awkward, awkward)),
      fc.constantFrom(0, 2),
      async (value, indent) => {
        expect(await decodeReply({}, JSON.stringify(value, undefined, indent))).toEqual({
          ok: true,
          value: plain(value),
          repairs: [],
          alignments: [],
        });
      },
    ),
    { ...settings, numRuns: 500 },
  ));

test('alignment gives the same value however it is misspelt', () =>
  fc.assert(
    fc.asyncProperty(documents, async ({ schema, value }) => {
      expect(await valueOf(schema, `Here:\n\`\`\`json\n${misspell(value)}\n\`\`\`\nDone.`)).toEqual(value);
    }),
    settings,
  ));

test('a clean reply gives the same value bare as inside prose', () =>
  fc.assert(
    fc.asyncProperty(documents, fc.constantFrom(0, 2), async ({ schema, value }, indent) => {
      const raw = JSON.stringify(value, undefined, indent);
      expect([await valueOf(schema, raw), await valueOf(schema, `Here: ${raw}`)]).toEqual([value, value]);
    }),
    settings,
  ));

test('a reply cut anywhere gives the whole value or an error', () =>
  fc.assert(
    fc.asyncProperty(documents, async ({ schema, value }) => {
      const raw = JSON.stringify(value);
      for (let end = 0; end < raw.length; end++) {
        const decoded = await decodeReply(schema, raw.slice(0, end));
        if (decoded.ok) expect(decoded.value).toEqual(value);
      }
    }),
    { ...settings, numRuns: 25 },
  ));

test('any chunking ends in the same value', () =>
  fc.assert(
    fc.asyncProperty(
      documents,
      fc.integer({ min: 1, max: 30 }),
      fc.boolean(),
      async ({ schema, value }, chunkSize, isClean) => {
        const transport = scriptedTransport([isClean ? JSON.stringify(value) : misspell(value)], {
          chunkSize,
        });
        const seen = [];
        for await (const partial of extractStream(schema, 'text', { transport })) seen.push(partial);
        expect(seen.at(-1)).toEqual(value);
        if (isClean) expect(seen.at(-2)).toEqual(value);
      },
    ),
    settings,
  ));

const small = fc.integer({ min: 0, max: 3 });
const keys = fc.constantFrom('a', 'b', 'c');
const scalars = fc.oneof(
  small,
  fc.constantFrom(null, true, 1.5, '', 'x', 'xyz', '😀😀', '2031-02-30', '2031-02-28'),
);
const values = fc.oneof(
  scalars,
  fc.array(scalars, { maxLength: 3 }),
  fc.dictionary(keys, fc.oneof(scalars, fc.array(scalars))),
);
const some = (model: Record<string, fc.Arbitrary<unknown>>) => fc.record(model, { requiredKeys: [] });
// Without `type`, a container's keywords would admit any scalar, which alignment takes as a slip.
const ofType = (type: string, model: Record<string, fc.Arbitrary<unknown>>) =>
  some(model).map((keywords) => ({ type, ...keywords }));
const { schemas } = fc.letrec<{ schemas: object }>((tie) => {
  const [sub, subs] = [tie('schemas'), fc.array(tie('schemas'), { minLength: 1, maxLength: 2 })];
  const type = (...names: unknown[]) => fc.constantFrom(...names);
  return {
    schemas: fc.oneof(
      { maxDepth: 2 },
      some({
        type: type('integer', 'number', ['number', 'null']),
        minimum: small,
        exclusiveMaximum: small,
        multipleOf: type(2, 0.5),
      }),
      some({
        type: type('string'),
        minLength: small,
        maxLength: small,
        pattern: type('^x'),
        format: type('date'),
      }),
      fc.record({ enum: fc.uniqueArray(scalars, { minLength: 1 }) }),
      ofType('array', { items: sub, minItems: small, uniqueItems: fc.boolean(), contains: sub }),
      ofType('array', { prefixItems: subs, items: fc.boolean(), maxItems: small }),
      ofType('object', {
        properties: fc.dictionary(keys, sub),
        required: fc.uniqueArray(keys),
        additionalProperties: fc.oneof(fc.boolean(), sub),
      }),
      ofType('object', {
        patternProperties: fc.record({ '^a': sub }),
        propertyNames: type({ enum: ['a', 'b'] }),
        maxProperties: small,
        dependentRequired: type({ a: ['b'] }),
      }),
      some({ anyOf: subs, oneOf: subs, allOf: subs }),
      some({ not: sub, if: sub, then: sub, else: sub }),
    ),
  };
});
const trials = fc.tuple(schemas.map(plain), fc.array(values.map(plain), { minLength: 25, maxLength: 25 }));

test('strict validation agrees with ajv, and whatever alignment gives is valid', () =>
  fc.assert(
    fc.asyncProperty(trials, async ([schema, instances]) => {
      const isValid = ajv.compile(schema);
      for (const instance of instances) {
        const decoded = await decodeReply(schema, JSON.stringify(instance));
        if (decoded.ok) expect(isValid(decoded.value)).toBe(true);
        if (isValid(instance)) expect(decoded).toMatchObject({ ok: true, value: instance, alignments: [] });
      }
    }),
    { ...settings, numRuns: 150 },
  ));

test.each(['openai', 'anthropic', 'llama.cpp'] as const)('lowering for %s loses no constraint', (dialect) =>
  fc.assert(
    fc.asyncProperty(trials, async ([inner, instances]) => {
      const schema = object({ a: { type: ['string', 'number', 'null', 'boolean'], ...inner } });
      const { schema: wire, stripped } = lowerSchema(schema, dialect);
      const [isValid, isOnWire] = [ajv.compile(schema), ajv.compile(wire)];
      for (const instance of instances.filter((each) => Object(each) !== each).map((a) => ({ a }))) {
        if (isValid(instance)) expect(isOnWire(instance)).toBe(true);
        else if (isOnWire(instance)) {
          expect(stripped).not.toEqual([]);
          expect(await valueOf(schema, JSON.stringify(instance))).not.toEqual(instance);
        }
      }
    }),
    { ...settings, numRuns: 40 },
  ),
);

test.each([
  ['date-time', '2032-02-29T10:00:00+01:00', '2031-02-29T10:00:00Z'],
  ['time', '10:00:00Z', '24:00:00Z'],
  ['duration', 'P1DT2H', 'PT'],
  ['email', 'a.b@example.com', 'a..b@example'],
  ['hostname', 'example.com', '-a.com'],
  ['ipv4', '192.0.2.1', '192.0.2.256'],
  ['ipv6', '::ffff:192.0.2.1', '1::2::3'],
  ['uuid', '123e4567-e89b-42d3-a456-426614174000', '123'],
  ['uri', 'https://example.com/a?b', 'example com'],
  ['json-pointer', '/a~0', 'a'],
  ['regex', '^a+$', '('],
  ['byte', 'aGk=', 'aGk'],
])('the format %s is judged as ajv judges it', async (format, ...texts) => {
  const schema = { type: 'string', format };
  const ours = await Promise.all(
    texts.map(async (text) => (await decodeReply(schema, JSON.stringify(text))).ok),
  );
  expect([ours, texts.map((text) => ajv.validate(schema, text))]).toEqual([
    [true, false],
    [true, false],
  ]);
});
