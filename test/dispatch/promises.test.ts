import fc from 'fast-check';
import { isDispatcherError } from 'tinystruct-typesafe';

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

function readingOf(text: string) {
  const offset = fc.nat(text.length);
  const realSpan = fc.tuple(offset, fc.integer({ min: 1, max: 8 })).map(([start, length]) => {
    const end = Math.min(text.length, start + length);
    return { text: text.slice(start, end), start, end };
  });
  const madeUp = fc.record({ text: word, start: offset, end: offset });
  const span = fc.record({
    kind: fc.constant('span'),
    span: fc.oneof(realSpan, realSpan, madeUp),
    probability,
  });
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
