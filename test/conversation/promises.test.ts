import fc from 'fast-check';
import { isDispatcherError } from 'tinystruct-typesafe';

import { callsOf, desk } from './desk';

const YESES = ['yes', 'Yes.', 'ok', 'go ahead'];
const REQUESTS = [
  ...['delete Bob', 'close 41', 'kinda escalate 42', 'refund ORD-918', 'refund 450 on ORD-7', 'book a room'],
  ...[
    'close 41 and escalate 42',
    'deactivate Bob and Alice',
    'close 43 and water the plants',
    'email Sam Smith',
  ],
];
const FRAGMENTS = [
  ...[
    'but not today',
    'wait',
    '?',
    'if Maria agrees',
    'no',
    'never mind',
    'skip',
    'make it 54',
    'Alice',
    '15',
  ],
  ...[
    'Oak',
    'Friday',
    'the second one',
    'same for Maria',
    'escalate it',
    'again',
    'and 44 too',
    'later',
    '👍',
  ],
];

const yes = fc.constantFrom(...YESES);
const other = fc.constantFrom(...REQUESTS, ...FRAGMENTS);
const joined = (first: fc.Arbitrary<string>, second: fc.Arbitrary<string>) =>
  fc.tuple(first, fc.constantFrom(' ', ', ', '. ', '\n'), second).map((parts) => parts.join(''));
const message = fc.oneof(
  { arbitrary: yes, weight: 3 },
  { arbitrary: other, weight: 6 },
  joined(yes, other),
  joined(other, yes),
  joined(other, other),
  fc.record({ choice: fc.nat(2) }),
  fc.constant({ fields: { ticketId: '45' } }),
);

test.each([
  ['held', {}],
  ['put as a question', { 'typesafe.confirmation.service': '' }],
])('what is %s runs only on a plain yes, once, and as it was last shown', async (_, properties) => {
  const { as, ran } = await desk({ properties });
  let [people, runs] = [0, 0];
  const property = fc.asyncProperty(fc.array(message, { minLength: 4, maxLength: 10 }), async (messages) => {
    const say = as({ principal: `person ${people++}`, hold: true });
    let shown: string[] = [];
    for (const input of messages) {
      const reply = await say(input).catch((error) =>
        isDispatcherError(error) ? undefined : Promise.reject(error),
      );
      const calls = ran.splice(0);
      if (calls.length > 0) {
        expect(YESES).toContain(input);
        expect(calls).toEqual(shown);
        runs++;
      }
      if (reply) shown = reply.status.startsWith('NEEDS_') ? callsOf(reply) : [];
    }
  });
  await fc.assert(property, { seed: 16, numRuns: 200 });
  expect(runs).toBeGreaterThan(20);
});
