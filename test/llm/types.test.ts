import type { ActionSpec } from 'tinystruct-typesafe';
import { z } from 'zod';

import { office } from '../tools/office';
import { chatServer, chooses, fills } from './chat-server';

async function read(input: string, specs: ActionSpec['arguments'], ...answers: object[]) {
  const { properties, requests } = await chatServer([
    chooses('act'),
    ...answers.map((answer) => fills(answer)),
  ]);
  const { dispatcher } = await office({ properties }, [
    { name: 'act', description: 'Act.', arguments: specs },
  ]);
  const interpretation = await dispatcher.interpret(input, { now: new Date('2027-03-10T12:00:00Z') });
  return { ...interpretation, requests };
}

describe('lists', () => {
  const specs: ActionSpec['arguments'] = [
    { key: 'ours', description: 'Ours.', type: 'number', many: true },
    { key: 'theirs', description: 'Theirs.', type: 'number', many: true, optional: true },
    { key: 'tags', description: 'Tags.', many: true, optional: true },
    { key: 'top', description: 'How many.', type: 'integer', optional: true },
  ];

  test.each([
    [
      'theirs [10, 9] with ours [4, 10, 4]',
      { ours: ['4', '10', '4'], theirs: ['10', '9'] },
      { ours: [4, 10, 4], theirs: [10, 9] },
    ],
    ['the top 5 of [3, 5, twenty]', { top: '5', ours: ['3', '5', '20'] }, { top: 5, ours: [3, 5, 20] }],
    ['take [22,33,4]', { ours: ['4', '22', '33'] }, { ours: [22, 33, 4] }],
    [
      'take 1 tagged red wine and Tea',
      { ours: ['1'], tags: ['red wine', 'tea'] },
      { ours: [1], tags: ['red wine', 'Tea'] },
    ],
  ])('in "%s", each item has a place of its own', async (input, answer, values) => {
    const { decision, arguments: given, requests } = await read(input, specs, answer);
    expect([decision, given, requests.length]).toEqual(['CONFIRM', values, 2]);
  });

  test.each([[['1', '3']], [['1', '2', '2']]])(
    'the items %j of "1 and 2" are reprompted, then refused',
    async (ours) => {
      const { code, requests } = await read('take 1 and 2', specs, { ours });
      expect([code, requests.length]).toEqual(['INVALID_ARGUMENT', 4]);
    },
  );
});

test('of 10,000 constants, the model is shown the one that is spelt', async () => {
  const values = Array.from({ length: 10_000 }, (_, index) => `BAG-${index}`);
  const specs: ActionSpec['arguments'] = [{ key: 'sku', description: 'The SKU.', type: 'enum', values }];
  const { arguments: given, requests } = await read('reship bag-4002', specs, { sku: 'BAG-4002' });
  expect(given).toEqual({ sku: 'BAG-4002' });
  expect(new Set(JSON.stringify(requests).match(/BAG-\d+/g))).toEqual(new Set(['BAG-4002']));
});

test("text over several lines keeps the input's line breaks", async () => {
  const specs: ActionSpec['arguments'] = [{ key: 'address', description: 'Where to.', multiline: true }];
  const { arguments: given } = await read('ship to\n12 High Street\nLeeds', specs, {
    address: '12 High Street Leeds',
  });
  expect(given).toEqual({ address: '12 High Street\nLeeds' });
});

test.each([
  ['refund €12.50', 'money', '€12.50', { amount: 12.5, currency: 'EUR' }],
  ['refund €12.50', 'money', '12.50', { amount: 12.5, currency: 'EUR' }],
  ['refund 15 euros', 'money', '€15', { amount: 15, currency: 'EUR' }],
  [
    'show 1 March 2027 to 5 March 2027',
    'date-range',
    '1 March 2027',
    { from: '2027-03-01', to: '2027-03-05' },
  ],
] as const)('in "%s", the %s quoted as "%s" is read whole', async (input, type, quote, value) => {
  const { arguments: given, requests } = await read(input, [{ key: 'value', description: 'It.', type }], {
    value: quote,
  });
  expect([JSON.parse(JSON.stringify(given)), requests.length]).toEqual([{ value }, 2]);
});

test('a quantity is not taken for an equal number in another unit', async () => {
  const specs: ActionSpec['arguments'] = [
    { key: 'time', description: 'How long.', type: 'number', unit: 'minutes' },
  ];
  const { arguments: given } = await read('mute what fired 300 seconds ago for 5 hours', specs, {
    time: '5 hours',
  });
  expect(given).toEqual({ time: 300 });
});

test.each(['openai', 'anthropic'])("with %s, a sentence fills a schema's leaves", async (provider) => {
  const input = z.object({
    address: z.object({ city: z.string().describe('The town.'), floors: z.array(z.int()).optional() }),
  });
  const answer = fills({ 'address.city': 'Leeds', 'address.floors': ['2', '4'] });
  const { properties } = await chatServer([chooses('ship'), answer], provider);
  const { dispatcher } = await office({ properties }, [{ name: 'ship', description: 'Ship.', input }]);
  expect(await dispatcher.interpret('ship to Leeds, floors 2 and 4')).toMatchObject({
    decision: 'CONFIRM',
    arguments: { address: { city: 'Leeds', floors: [2, 4] } },
  });
});
