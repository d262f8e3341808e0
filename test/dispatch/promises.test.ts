import fc from 'fast-check';
import { ActionRegistry, isDispatcherError } from 'tinystruct-typesafe';
import { z } from 'zod';

import { dispatcherFor, reading, scriptedEngine } from '../support/scripted-engine';
import { ann, backOffice, CONFIRMATION, ROLES } from './back-office';

const ALLOWED = ['create-user', 'rename-user', 'delete-user', 'assign-roles'];
const MINIMUM = 0.8;

const word = fc.oneof(
  fc.constantFrom(
    'Bob',
    'e\u0301',
    '👩‍👩‍👧',
    '\u202eboB',
    '\u001b[2J',
    '\0',
    '张三',
    '__none__',
    '"',
    'x'.repeat(300),
  ),
  fc.string({ unit: 'binary', maxLength: 6 }),
);
const input = fc.array(word, { minLength: 1, maxLength: 6 }).map((words) => `do ${words.join(' ')}`);

/** Mostly sound, so that many readings get as far as running. */
const mostly = <T>(sound: fc.Arbitrary<T>, unsound: fc.Arbitrary<unknown> = fc.anything()) =>
  fc.oneof({ arbitrary: sound, weight: 30 }, { arbitrary: unsound, weight: 1 });
const probability = mostly(mostly(fc.double({ min: 0.79, max: 1, noNaN: true }), fc.double()));

function spanReadingOf(text: string) {
  const offset = fc.nat(text.length);
  const realSpan = fc.tuple(offset, fc.integer({ min: 1, max: 8 })).map(([start, length]) => {
    const end = Math.min(text.length, start + length);
    return { text: text.slice(start, end), start, end };
  });
  const madeUp = fc.record({ text: word, start: offset, end: offset });
  return fc.record({
    kind: fc.constant('span'),
    span: fc.oneof(realSpan, realSpan, madeUp),
    probability,
  });
}

function readingOf(text: string) {
  const span = spanReadingOf(text);
  const name = fc.constantFrom(...ROLES, 'ROOT');
  const args = fc.record({
    name: mostly(span),
    to: mostly(span),
    role: mostly(fc.record({ kind: fc.constant('constant'), name, probability })),
    roles: mostly(
      fc.record({
        kind: fc.constant('members'),
        members: fc.array(fc.record({ name, probability }), { maxLength: 3 }),
      }),
    ),
  });
  return fc.constantFrom(...ALLOWED, 'wipe', 'list-users', '__proto__').chain((action) =>
    mostly(
      fc.record({
        model: fc.constant('any'),
        action: mostly(fc.constant(action)),
        ranking: mostly(fc.tuple(fc.record({ action: fc.constant(action), probability }))),
        gates: mostly(fc.record({ request: probability })),
        arguments: mostly(args),
      }),
    ),
  );
}

test('whatever an engine answers, nothing runs off the allowlist, unapproved, in doubt or with an invented value', async () => {
  let answer: unknown;
  const { dispatcher, runs } = await backOffice(() => answer, {
    properties: {
      ...CONFIRMATION,
      'typesafe.routing.allowed-actions': ALLOWED,
      'typesafe.routing.confirm-actions': 'delete-user',
    },
  });
  const ran = new Set<string>();
  const cases = input.chain((text) => fc.tuple(fc.constant(text), readingOf(text)));

  const property = fc.asyncProperty(cases, async ([text, reading]) => {
    answer = reading;
    await dispatcher
      .dispatch(text, ann)
      .catch((error) => expect(isDispatcherError(error, 'UPSTREAM_INVALID_RESPONSE')).toBe(true));

    for (const { action, args } of runs.splice(0)) {
      const read = reading as {
        ranking: { probability: number }[];
        arguments: Record<string, { probability: number }>;
      };
      const isConfident = ({ probability }: { probability: number }) => probability > MINIMUM - 1e-6;
      ran.add(action);
      expect(isConfident(read.ranking[0])).toBe(true);
      for (const [key, value] of Object.entries(args)) {
        if (key === 'roles') expect(ROLES).toEqual(expect.arrayContaining([...value]));
        else expect(key === 'role' ? ROLES : text).toContain(value);
        expect(key === 'roles' || isConfident(read.arguments[key])).toBe(true);
      }
    }
  });
  await fc.assert(property, { seed: 20270310, numRuns: 2000 });

  expect([...ran].sort()).toEqual(['assign-roles', 'create-user', 'rename-user']);
});

describe('lists, schemas and records', () => {
  const SEED = { seed: 20270310, numRuns: 300 };
  const sku = fc.integer({ min: 1000, max: 9999 }).map((digits) => `MUG-${digits}`);
  const KINDS = [
    [{}, sku],
    [{ pattern: /MUG-\d+/ }, sku],
    [{}, fc.stringMatching(/^[bcdfgklmn][a-z]{3}x$/)],
    [{}, fc.stringMatching(/^[B-G][a-z]{3}x [K-P][a-z]{3}z$/)],
    [{ format: 'email' }, fc.stringMatching(/^[a-z]{4}@example\.com$/)],
    [{ type: 'integer' }, fc.integer({ min: 1, max: 99_999 }).map(String)],
  ] as const;
  const spansIn = (text: string, items: readonly string[]) =>
    items.map((item) => {
      const start = text.search(new RegExp(String.raw`\b${item}\b`));
      return { span: { text: item, start, end: start + item.length }, probability: 0.99 };
    });

  async function serve(spec: object) {
    const state = { answer: {} as object, runs: [] as object[] };
    const registry = new ActionRegistry().define({ name: 'act', description: 'Does it.', ...spec }, (args) =>
      state.runs.push(args),
    );
    const engine = scriptedEngine(() => reading('act', state.answer));
    return { state, dispatcher: await dispatcherFor(registry, { engine, properties: CONFIRMATION }) };
  }

  test.each(KINDS)('a list runs with all of its items in order, or not at all: %j', async (fields, item) => {
    const { state, dispatcher } = await serve({
      arguments: [{ key: 'items', description: '', many: true, ...fields }],
    });
    const enumeration = fc.uniqueArray(item, { minLength: 1, maxLength: 5 }).chain((items) =>
      fc.record({
        items: fc.constant(items),
        read: fc.shuffledSubarray(items, { minLength: 1 }),
        comma: fc.constantFrom(', ', '; ', ' and ', '\n'),
        last: fc.constantFrom(', ', ' and ', ', and ', ' & ', ' plus ', ' as well as '),
        tail: fc.constantFrom('', '.', ' please', ', thanks', ' for me'),
      }),
    );
    const property = fc.asyncProperty(enumeration, async ({ items, read, comma, last, tail }) => {
      const text = `act on ${[items.slice(0, -1).join(comma), items.at(-1)].filter(Boolean).join(last)}${tail}`;
      state.answer = { items: { kind: 'spans', items: spansIn(text, read) } };
      await dispatcher.dispatch(text);
      const whole = { items: 'type' in fields ? items.map(Number) : items };
      expect([text, state.runs.splice(0)]).toEqual([text, read.length === items.length ? [whole] : []]);
    });
    await fc.assert(property, SEED);
  });

  test('whatever an engine answers, each leaf and item is typed words, and each record is one that they name', async () => {
    const { state, dispatcher } = await serve({
      arguments: [
        { key: 'who', description: '', lookup: (text: string) => [{ name: text, value: `id:${text}` }] },
      ],
      input: z.object({
        tags: z.array(z.string()).optional(),
        address: z.object({ city: z.string() }).optional(),
        lines: z.array(z.object({ sku: z.string() })).optional(),
      }),
    });
    const seen = new Set<string>();
    const cases = input.chain((text) => {
      const span = spanReadingOf(text);
      const spans = fc.record({
        kind: fc.constant('spans'),
        items: fc.array(mostly(span), { maxLength: 2 }),
      });
      const any = fc.oneof(span, spans);
      const leaves = { who: span, tags: any, 'address.city': any, lines: any, address: any };
      return fc.tuple(fc.constant(text), fc.record(leaves, { requiredKeys: ['who'] }));
    });
    const property = fc.asyncProperty(cases, async ([text, answer]) => {
      state.answer = answer;
      await dispatcher.dispatch(text).catch((error) => expect(error.code).toBe('UPSTREAM_INVALID_RESPONSE'));
      for (const args of state.runs.splice(0)) {
        const { who, tags = [], address = {}, ...others } = Object(args);
        expect([who.slice(0, 3), others]).toEqual(['id:', {}]);
        for (const value of [who.slice(3), ...tags, ...Object.values(address)]) expect(text).toContain(value);
        for (const key of Object.keys(args)) seen.add(key);
      }
    });
    await fc.assert(property, { ...SEED, numRuns: 2000 });
    expect([...seen].sort()).toEqual(['address', 'tags', 'who']);
  });

  test('a held call runs once with exactly what was shown, or not at all, whatever has changed since', async () => {
    const FIRST = { rate: 100, offset: 0, speed: 'slow' };
    let world = FIRST;
    const lookup = (text: string) => [{ name: text.toUpperCase(), value: text.length + world.offset }];
    const { state, dispatcher } = await serve({
      effect: 'destructive',
      arguments: [
        { key: 'who', description: '', lookup, many: true, optional: true },
        { key: 'price', description: '', type: 'money', optional: true },
        { key: 'period', description: '', type: 'date-range', optional: true },
        { key: 'days', description: '', type: 'date', many: true, optional: true },
        { key: 'note', description: '', multiline: true, optional: true },
      ],
      input: z.object({
        speed: z.string().default(() => world.speed),
        parcel: z.object({ weight: z.int().transform((weight) => BigInt(weight * world.rate)) }).optional(),
        lines: z
          .array(z.object({ count: z.int().transform((count) => count * world.rate), on: z.date() }))
          .optional(),
      }),
    });
    const [name, count] = [fc.stringMatching(/^[a-z]{1,5}$/), fc.integer({ min: 1, max: 9 })];
    const day = count.map((date) => `2031-05-0${date}`);
    const given = fc.record(
      {
        who: fc.array(name, { maxLength: 2 }),
        price: fc.record({ amount: count, currency: fc.constantFrom('EUR', 'GBP') }),
        period: fc.record({ from: day }),
        days: fc.array(day, { maxLength: 2 }),
        note: name.map((line) => `${line}\n${line}`),
        speed: name,
        parcel: fc.record({ weight: count }),
        lines: fc.array(fc.record({ count, on: day }), { maxLength: 2 }),
      },
      { requiredKeys: [] },
    );
    const change = fc.constantFrom({}, { rate: 101 }, { offset: 1 }, { speed: 'Fast' });
    const property = fc.asyncProperty(given, change, async (args, changed) => {
      world = FIRST;
      const held = Object(await dispatcher.call('act', args, ann));
      world = { ...FIRST, ...changed };
      await Promise.allSettled([1, 2].map(() => dispatcher.confirm(held.pendingId, ann)));
      await dispatcher.reject(held.pendingId, ann).catch(() => undefined);

      const matters =
        ('rate' in changed && (args.parcel ?? args.lines?.[0])) ||
        ('offset' in changed && args.who?.[0]) ||
        ('speed' in changed && !args.speed);
      expect(held.status).toBe('NEEDS_CONFIRMATION');
      expect(state.runs.splice(0)).toEqual(matters ? [] : [{ ...held.arguments }]);
    });
    await fc.assert(property, SEED);
  });
});
