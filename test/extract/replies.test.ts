import { decodeReply, decodeValue } from 'tinystruct-typesafe/extract';
import { booking, flag, integer, listOf, LOFT, loft, number, object, oneOf, text } from './schemas';

const REFUSED = Symbol('refused');
const note = object({ a: text, 'b?': text });
const [texts, integers] = [listOf(text), listOf(integer)];
const of = (schema: object) => object({ a: schema });
const shapes = {
  oneOf: [
    object({ kind: { const: 'circle' }, radius: number }),
    object({ kind: { const: 'box' }, side: { type: 'number', maximum: 9 } }),
    object({ kind: { const: 'tile' }, side: number, 'colour?': text }),
  ],
};
const r = String.raw;

const cases: Record<string, [schema: object, raw: string, expected: unknown][]> = {
  'text around the document': [
    [booking, `\uFEFF\`\`\`JSON\r\n${LOFT}\r\n\`\`\`\r\n`, loft],
    [booking, `\`\`\`json${LOFT}\`\`\``, loft],
    [booking, `<answer>${LOFT}</answer><|im_end|>`, loft],
    [booking, `See [1] and [the plan](x), range [0, 5).\n${LOFT}\n[Done]`, loft],
    [booking, `Format: {"room": <name>, "seats": <n>}\nAnswer: ${LOFT}`, loft],
    [booking, `Format: {"room": "string", "seats": "number"}\n${LOFT}`, loft],
    [booking, `${LOFT}\nI chose {"seats": 4} from the table.`, loft],
    [booking, `${LOFT}, as you asked.`, loft],
    [booking, `${LOFT}\n\n"seats" is the number of chairs.`, loft],
    [booking, `Input was {"query": "loft"} and code f({x: 1 + g(2)}).\n${LOFT}`, loft],
    [booking, `{${LOFT}}`, loft],
    [booking, `"Loft" fits best: ${LOFT}`, loft],
    [booking, `{"room": "Loft", "seats": 4}}`, loft],
    [integers, 'By [1] and x[2], the sizes are [3, 4].', [3, 4]],
    [integers, 'I found nothing, see [1].', REFUSED],
    [integers, 'So the result is [].', []],
    [texts, '[No results found]', REFUSED],
    [texts, '- [ ] nothing to do', REFUSED],
    [{ type: 'object', properties: { a: text } }, 'Sorry, the call gave {"status": 500}.', REFUSED],
    [booking, '', REFUSED],
    [booking, `interface B { room: string; seats: number }\n${LOFT}`, loft],
    [booking, `${LOFT}\n\n"room": taken from the header`, loft],
    [booking, 'It is {room: Loft, seats: 4}.', loft],
    [booking, `Call book({room: name, seats: 2}) with:\n${LOFT}`, loft],
    [integer, 'Here:\n```json\n42\n```\nDone.', 42],
    [integer, '```\n1\n```\nor\n```\n2\n```', REFUSED],
  ],
  'several documents': [
    [booking, `${LOFT}\nCorrection: {"seats": 6}`, REFUSED],
    [booking, `${LOFT}\nActually: {"room": "Loft", "seats": "unknown"}`, REFUSED],
    [booking, `${LOFT}\nActually: {"room": "Lo`, REFUSED],
    [booking, `${LOFT}\nActually: {"ro`, REFUSED],
    [booking, `${LOFT}\nActually: {`, REFUSED],
    [booking, `${LOFT}\nActually: {"room" = "Hall", "seats" = 2}`, REFUSED],
    [booking, `Either {room: Hall, seats: 2}, or ${LOFT}`, REFUSED],
    [booking, `${LOFT}\n{'Room': 'Loft', 'Seats': '4'}`, loft],
    [listOf(booking), `${LOFT}\n{"room": "Hall", "seats": 2}`, REFUSED],
    [listOf(booking), `${LOFT}\n${LOFT}`, REFUSED],
    [listOf(booking), `[${LOFT}]\n[{"room": "Hall", "seats": 2}]`, REFUSED],
    [booking, `[${LOFT}, {"room": "Hall", "seats": 2}]`, REFUSED],
  ],
  reasoning: [
    [booking, `<Thinking>{"room": "Hall", "seats": 1}</Thinking>${LOFT}`, loft],
    [booking, `[THINK]{"room": "Hall", "seats": 1}[/THINK]${LOFT}`, loft],
    [booking, `<think>I use <analysis> tags</think>${LOFT}`, loft],
    [booking, `<think>a<think>b</think>{"room": "Hall", "seats": 1}</think>${LOFT}`, loft],
    [booking, `maybe {"room": "Ha </think>\n${LOFT}`, loft],
    [
      booking,
      `<|channel|>analysis<|message|>{"room":"x","seats":1}<|end|><|channel|>final<|message|>${LOFT}`,
      loft,
    ],
    [booking, `<think>${LOFT}</think>`, REFUSED],
    [booking, `<|thinking|>${LOFT}<|/thinking|>I cannot say.`, REFUSED],
    [booking, `${LOFT}<think>or {"room": "Hall", "seats": 1}</think>`, loft],
    [note, 'Here: {"a": "<think>x</think>",}', { a: '<think>x</think>' }],
    [note, '<think>x</think>{"a": "</think>"}', { a: '</think>' }],
    [oneOf('yes', 'no'), '<think>["no"]</think>\nYes', 'yes'],
  ],
  strings: [
    [note, `{'a': 'it's the dogs' bowl'}`, { a: "it's the dogs' bowl" }],
    [note, '{"a": "a 5" nail", "b": "x"}', { a: 'a 5" nail', b: 'x' }],
    [note, '{"a": "She said "hi""}', { a: 'She said "hi"' }],
    [note, '{"a": ""Hi," she said"}', { a: '"Hi," she said' }],
    [note, '{"a": "use "x", "y" or "z"", "b": "c"}', { a: 'use "x", "y" or "z"', b: 'c' }],
    [note, '{"a": "print("hi") now"}', { a: 'print("hi") now' }],
    [note, '{"a": "<img alt="" src="#x">"}', { a: '<img alt="" src="#x">' }],
    [note, '{"a": "他说"你好"了"}', { a: '他说"你好"了' }],
    [note, '{“a”: “the “best” one’s”}', { a: 'the “best” one’s' }],
    [note, '{"a": """one\n"two" x"""}', { a: 'one\n"two" x' }],
    [note, r`{'a': 'caf\xe9 \U0001F600'}`, { a: 'café 😀' }],
    [note, r`{"a": "it\'s"}`, { a: "it's" }],
    [note, r`{"a": "C:\Users\me"}`, { a: r`C:\Users\me` }],
    [note, r`{"a": "C:\data\new"}`, REFUSED],
    [note, r`{"a": "\u12"}`, REFUSED],
    [note, '{"a": "x, "b": "y"}', REFUSED],
    [note, '{"a": "x,\n "b": "y"}', REFUSED],
    [note, '{"a": "x" + "y"}', REFUSED],
    [note, '{"a": "x" or "y"}', REFUSED],
    [note, '{"a": "say ""hi"" now"}', REFUSED],
    [note, '{"a": "print("}")"}', REFUSED],
    [note, '{"a": "x" "b": "y"}', { a: 'x', b: 'y' }],
    [texts, '["the "big", "small" ones"]', REFUSED],
    [texts, '["a, "b", "c"]', REFUSED],
    [texts, '["a""b"]', REFUSED],
    [note, '{a: plain words, b: http://x.io/y // link\n}', { a: 'plain words', b: 'http://x.io/y' }],
    [note, '{a: string}', REFUSED],
    [note, `{'a': 'the '90s', 'b': u'x'}`, { a: "the '90s", b: 'x' }],
    [note, r`{'a': r'\d+\n'}`, { a: r`\d+\n` }],
    [note, '{"a": "set {"k": {"j": "}"}} here", "b": "x"}', { a: 'set {"k": {"j": "}"}} here', b: 'x' }],
    [note, '{"a": "set {"k": "v", "b": "x"}', REFUSED],
    [texts, '["a {", ": 1}",]', ['a {', ': 1}']],
    [texts, '["a", "b", and so on]', REFUSED],
    [texts, '[a, b, etc.]', REFUSED],
    [object({ 'first name': text }), '{first name: "a"}', { 'first name': 'a' }],
    [note, '{"a": ...}', REFUSED],
    [note, '{"a": NaN}', REFUSED],
    [note, '{"a": "x", "b": undefined}', { a: 'x' }],
  ],
  'brackets, commas and comments': [
    [note, '{"a": "x"}, "b": "y"}', REFUSED],
    [note, '{"a": "x",,\u00a0"b": "y"}', { a: 'x', b: 'y' }],
    [note, '"b": "y", "c": {"a": "x"}}', REFUSED],
    [integers, '[1, 2], 3]', REFUSED],
    [integers, '[1,,2]', REFUSED],
    [integers, '[1，234]', REFUSED],
    [integers, '[1, // other sources say 3\n 2]', [1, 2]],
    [integers, '[1, /* 5 more */ 7]', REFUSED],
    [texts, '["a"//one\n, "b"# two\n]', ['a', 'b']],
    [integers, '[1, 2; 3, 4]', REFUSED],
    [integers, '[1,\n // others follow the same pattern\n]', REFUSED],
    [booking, '{"room"："Loft"，"seats"：4}', loft],
    [booking, '{"room": "Loft"; "seats": 4}', loft],
    [booking, '{"room": "Loft"/*top*/, #count\n "seats": 4 // truncated to whole seats\n}', loft],
    [note, '{"a": "x" // other fields omitted\n}', REFUSED],
    [integers, '[1 2 3]', [1, 2, 3]],
    [integers, '[1 234]', REFUSED],
    [integers, '[1,000]', REFUSED],
    [integers, '[1, 2, ...]', REFUSED],
    [integers, '[1, 2,\n // ... 40 more\n]', REFUSED],
    [integers, '[1, // more than zero\n 2]', [1, 2]],
    [texts, '[12 kg, 3 kg]', REFUSED],
    [of(integers), '{"a": [1, 2}', { a: [1, 2] }],
    [of(integers), '{"a": (1,)}', { a: [1] }],
    [of(number), '{"a": (500)}', REFUSED],
    [of(number), '{"a": 5 #five\n}', { a: 5 }],
    [of(number), '{"a": 5/*five*/}', { a: 5 }],
  ],
  'cut-off replies': [
    [note, '{"a": "x"', REFUSED],
    [of(flag), '{"a": true', { a: true }],
    [of(flag), '{"a": tru', REFUSED],
    [of(text), '{"a": "x"\n\nHope that helps!', { a: 'x' }],
    [of(text), '{"a": "x",\n\nHope that helps!', REFUSED],
    [listOf(booking), JSON.stringify(`[${LOFT}, ${LOFT}]`).slice(1, -9), REFUSED],
    [of(text), '{"a": "x",', REFUSED],
    [of(text), '{"a": "He said "', REFUSED],
    [of(text), '{"a": "x" /* and', REFUSED],
    [of(number), '{"a": 18\n', REFUSED],
    [of(number), '```json\n{"a": 18\n```', { a: 18 }],
    [of(texts), '{"a": ["x", "y"', REFUSED],
    [of(texts), '{"a": ["x", "y"]', { a: ['x', 'y'] }],
    [of({ type: 'object' }), '{"a": {"k": "v"', REFUSED],
    [booking, `[${LOFT}`, REFUSED],
    [booking, `{"result": ${LOFT}, "but": "it is wro`, REFUSED],
    [of(texts), r`{"a": "[\"x\", \"y\""}`, REFUSED],
  ],
  numbers: [
    [of(number), '{"a": +.5}', { a: 0.5 }],
    [of(integer), '{"a": 1e3}', { a: 1000 }],
    [of(integer), '{"a": "3.0"}', { a: 3 }],
    [of(text), '{"a": 007}', { a: '007' }],
    [of(text), '{"a": 1e3}', { a: '1e3' }],
    ...['007', '1e999', '1e-999', 'NaN', '1/2', '2 + 2', '1,234', '12 kg', '9007199254740993', 'true'].map(
      (raw): [object, string, unknown] => [of(number), `{"a": ${raw}}`, REFUSED],
    ),
    ...[
      '"0x10"',
      '"007"',
      '"12.000"',
      '" "',
      '"1.234,5"',
      '1.00000000000000000001',
      '1e22',
      '"9007199254740993"',
    ].map((raw): [object, string, unknown] => [of(integer), `{"a": ${raw}}`, REFUSED]),
    [{}, '[12345678901234567891]', REFUSED],
    [number, '```\n4.5\n```', 4.5],
  ],
  alignment: [
    [of(flag), '{"A": "TRUE"}', { a: true }],
    [of(flag), '{"a": 1}', REFUSED],
    [of(text), '{"a": false}', REFUSED],
    [of(oneOf('A', 'B')), '{"a": "A-"}', REFUSED],
    [of(oneOf('C', 'C#')), '{"a": "c++"}', REFUSED],
    [of(oneOf('12', '15')), '{"a": "1-2"}', REFUSED],
    [of(oneOf('v15')), '{"a": "v1.5"}', REFUSED],
    [of(oneOf(1, 2)), '{"a": "2"}', { a: 2 }],
    [of(oneOf('None', 'Low')), '{"a": "none"}', { a: 'None' }],
    [of({ type: ['integer', 'null'] }), '{"a": "null"}', { a: null }],
    [of({ type: ['string', 'null'] }), '{"a": "null"}', { a: 'null' }],
    [of({ type: ['string', 'integer'] }), '{"a": "7"}', { a: '7' }],
    [of({ anyOf: [oneOf('auto'), integer] }), '{"a": "7"}', { a: 7 }],
    [of({ anyOf: [text, integers] }), '{"a": 7}', REFUSED],
    [of(texts), '{"a": "red, green"}', REFUSED],
    [of(texts), '{"a": "N/A"}', REFUSED],
    [of(texts), '{"a": ""}', REFUSED],
    [of(texts), '{"a": null}', REFUSED],
    [of(texts), '{"a": ["x", null]}', REFUSED],
    [of(integer), '{"a": 4, "a": "4"}', { a: 4 }],
    [note, '{"a": "x", "b": null, "b": "y"}', REFUSED],
    [note, '{"a": "x", "b": null, "B": "y"}', REFUSED],
    [note, '{"a": "x", "c": "y"}', REFUSED],
    [booking, `[${LOFT}]`, loft],
    [booking, `{"data": {"booking": ${LOFT}}}`, loft],
    [booking, JSON.stringify(JSON.stringify(LOFT)), loft],
    [booking, JSON.stringify(LOFT).slice(1, -1), loft],
    [booking, `Here: ${JSON.stringify(LOFT)}`, loft],
    [booking, JSON.stringify(`\`\`\`json\n${LOFT}\n\`\`\``), loft],
    [integers, r`{\"a\": [1], \"b\": 2}`, REFUSED],
    [booking, `{"__proto__": ${LOFT}}`, REFUSED],
    [of(listOf(integers)), '{"a": [1, 2]}', REFUSED],
    [of(text), '{"a": ["x"]}', { a: 'x' }],
    [of(text), '{"a": ["x", "y"]}', REFUSED],
    [note, '{"a": "x", "b": null, "b": null}', { a: 'x' }],
    [note, '{"a": "x", "a" : "y"}', REFUSED],
    [shapes, '{"circle": {"radius": 2}}', { kind: 'circle', radius: 2 }],
    [shapes, '{"box": {"radius": 2}}', REFUSED],
    [booking, `{"a": ${LOFT}, "b": {"room": "Hall", "seats": 2}}`, REFUSED],
    [of(text), '{"error": {"a": "quota"}}', REFUSED],
    [texts, '{"errors": ["quota"]}', REFUSED],
    [texts, '{"type": "array", "items": {"type": "string"}}', REFUSED],
    [
      { type: 'object', properties: { title: text } },
      '{"title": "T", "properties": {"title": {"type": "string"}}}',
      REFUSED,
    ],
    [text, 'I cannot help with that.', REFUSED],
    [text, '"a {b} [c]"', 'a {b} [c]'],
    [shapes, '{"radius": "2"}', { kind: 'circle', radius: 2 }],
    [shapes, '{"side": 2, "colour": "red"}', { kind: 'tile', side: 2, colour: 'red' }],
    [shapes, '{"side": 20}', REFUSED],
    [shapes, '{"kind": "circle", "side": 2}', REFUSED],
    [
      { allOf: [{ properties: { a: text } }, { properties: { b: integer } }] },
      '{"a": 3.10, "b": "2"}',
      { a: '3.10', b: 2 },
    ],
  ],
};

describe.each(Object.entries(cases))('%s', (_, rows) => {
  test.each(rows.map(([schema, raw, expected]) => [raw, schema, expected] as const))(
    '%j',
    async (raw, schema, expected) => {
      const decoded = await decodeReply(schema, raw);
      expect(decoded.ok ? decoded.value : REFUSED).toEqual(expected);
    },
  );
});

test('every change is noted, and a clean reply has no notes', async () => {
  const schema = object({ unitPrice: number, tags: listOf(oneOf('New')) });
  const decoded = await decodeReply(schema, "Sure!\n```json\n{unit_price: '4', 'tags': 'new',}\n```");
  expect(new Set(decoded.repairs.map(({ kind }) => kind))).toEqual(
    new Set(['prose', 'fence', 'unquoted-key', 'quotes', 'extra-comma']),
  );
  expect(decoded.alignments.map(({ kind, path }) => `${kind} ${path}`)).toEqual([
    'key $.unitPrice',
    'coercion $.unitPrice',
    'singleton $.tags',
    'enum $.tags[0]',
  ]);
  expect(await decodeReply(booking, LOFT)).toEqual({ ok: true, value: loft, repairs: [], alignments: [] });
});

test('errors name each path and its problem', async () => {
  const schema = object({
    'line items': listOf(object({ amount: { type: 'number', minimum: 0 } })),
    shape: shapes,
  });
  const decoded = await decodeReply(
    schema,
    '{"line items": [{"amount": -3}, {}], "shape": {"kind": "box", "side": 10}}',
  );
  expect(decoded).toMatchObject({
    errors: [
      { path: '$["line items"][0].amount', message: 'must be at least 0, got -3' },
      { path: '$["line items"][1].amount', message: 'is required, but missing' },
      { path: '$.shape.side', message: 'must be at most 9, got 10' },
    ],
  });
});

test('a parsed value is aligned without being changed, and lost digits are not invented', async () => {
  const given = Object.freeze({ Room: 'Loft', seats: '4', other: undefined });
  expect(await decodeValue(booking, given)).toMatchObject({ ok: true, value: loft });
  const cyclic: Record<string, unknown> = {};
  cyclic.a = cyclic;
  for (const bad of [{ a: 3.1 }, { a: NaN }, { a: new Date() }, cyclic]) {
    expect((await decodeValue(of(text), bad)).ok).toBe(false);
  }
  await expect(decodeReply(booking, loft as never)).rejects.toMatchObject({ code: 'INVALID_INPUT' });
});

describe('limits', () => {
  const tree = {
    anyOf: [object({ 'a?': { $ref: '#' }, 'x?': integer }), object({ 'a?': { $ref: '#' }, 'y?': integer })],
  };

  test.each([
    ['['.repeat(100_000), /nested more than 256/],
    ['{"a":'.repeat(100_000), /nested more than 256/],
    [' '.repeat(2_000_001), /longer than/],
    ['{ ? '.repeat(5_000), /stray brackets/],
  ])('refuses input past them (%#)', async (raw, message) => {
    expect(await decodeReply({}, raw)).toMatchObject({
      errors: [{ message: expect.stringMatching(message) }],
    });
  });

  test('the deepest allowed nesting of overlapping unions is decided', async () => {
    const nested = (leaf: string) => '{"a":'.repeat(255) + leaf + '}'.repeat(255);
    expect((await decodeReply(tree, nested('{"y": "1"}'))).ok).toBe(true);
    expect((await decodeReply(tree, nested('{"z": 1}'))).ok).toBe(false);
  });
});
