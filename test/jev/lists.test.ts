import type { ActionSpec } from 'tinystruct-typesafe';
import type { MockReading } from 'tinystruct-typesafe/testing';

import { choice, throughServer } from './setup';

const actions: ActionSpec[] = [
  {
    name: 'reship',
    description: 'Send items again.',
    arguments: [
      { key: 'order', description: 'The order.', type: 'integer' },
      { key: 'items', description: 'What to send.', many: true },
      { key: 'days', description: 'Delivery days.', type: 'date', many: true, optional: true },
    ],
  },
  {
    name: 'compare',
    description: 'Compare two series.',
    arguments: [
      { key: 'ours', description: 'Ours.', type: 'number', many: true },
      { key: 'theirs', description: 'Theirs.', type: 'number', many: true },
    ],
  },
  { name: 'greet', description: 'Greet.', arguments: [{ key: 'name', description: 'Whom.' }] },
];
const TWO = 'reship mug and lamp on order 7';
const twoItems = (answers: MockReading['answers']) =>
  throughServer({ action: 'reship', arguments: { order: 7, items: ['mug', 'lamp'] }, answers }, { actions });

describe.each(['single', 'two-stage', 'per-word'])('with %s', (strategy) => {
  test.each<[string, string, MockReading['arguments']]>([
    [
      'reship MUG-1001, MUG-1002 and LMP-5007 on order 47655',
      'reship',
      { order: 47655, items: ['MUG-1001', 'MUG-1002', 'LMP-5007'] },
    ],
    [
      'reship blue mug, desk lamp (large) and "salt, pepper" on order 7',
      'reship',
      { order: 7, items: ['blue mug', 'desk lamp (large)', 'salt, pepper'] },
    ],
    ['compare theirs [10, 9, 9] with ours [4, 10, 4]', 'compare', { ours: [4, 10, 4], theirs: [10, 9, 9] }],
    ['compare ours [22,33,4.5] with theirs [1,2]', 'compare', { ours: [22, 33, 4.5], theirs: [1, 2] }],
  ])('"%s" is one call', async (input, action, values) => {
    const properties = { 'typesafe.routing.strategy': strategy };
    const { dispatcher } = await throughServer({ action, arguments: values }, { actions, properties });
    expect(await dispatcher.dispatch(input)).toMatchObject({ status: 'EXECUTED', arguments: values });
  });
});

test.each([
  ['4,8,15', [4, 8, 15], 'EXECUTE'],
  ['[100,200]', [100, 200], 'EXECUTE'],
  ['1,200,500 and 2,000', [1_200_500, 2000], 'EXECUTE'],
  ['101,102', [101_102], 'REJECT'],
])('commas without spaces: %s as %j gives %s', async (written, ours, decision) => {
  const { dispatcher } = await throughServer(
    { action: 'compare', arguments: { ours, theirs: [7] } },
    { actions },
  );
  expect(await dispatcher.interpret(`compare ours ${written} with theirs 7`)).toMatchObject(
    decision === 'EXECUTE'
      ? { decision, arguments: { ours } }
      : { decision, reason: expect.stringContaining('comma') },
  );
});

test('dates are read by code', async () => {
  const values = { order: 7, items: ['mug'], days: ['2027-03-04', 'tomorrow'] };
  const { dispatcher } = await throughServer({ action: 'reship', arguments: values }, { actions });
  const now = new Date('2027-03-01T12:00:00Z');
  const { arguments: read } = await dispatcher.interpret(
    'reship mug on order 7, delivery 2027-03-04 and tomorrow',
    { now },
  );
  expect(read.days).toEqual([new Date('2027-03-04'), new Date('2027-03-02')]);
});

test.each([
  [
    'doubt about a word that was left out',
    { 'reship.items.20.22': choice('__none__', { __none__: 0.6, begins: 0.4 }) },
    0.6,
  ],
  ['an item without its beginning', { 'reship.items.15.19': choice('continues') }, 0],
  ['a label that was not offered', { 'reship.items.15.19': choice('maybe') }, 0],
  ['a list that is stated and not found', { 'reship.days?': { noul: 0.9 } }, 0.1],
])('%s refuses the call', async (_name, answers, confidence) => {
  const { dispatcher } = await twoItems(answers);
  expect(await dispatcher.dispatch(TWO)).toMatchObject({ status: 'REJECTED', confidence });
});

test('several items are not taken for several tasks', async () => {
  const { dispatcher } = await throughServer(
    (_input, { questions }) => ({
      action: 'reship',
      arguments: { order: 7, items: ['mug', 'lamp'] },
      gates: { single: Number(questions.__single__.instructions.includes('What to send')) },
    }),
    { actions },
  );
  expect(await dispatcher.dispatch(TWO)).toMatchObject({ status: 'EXECUTED' });
});

test('an action without a list still takes one request', async () => {
  const { dispatcher, keys } = await throughServer(
    { action: 'greet', arguments: { name: 'Bob' } },
    { actions },
  );
  expect(await dispatcher.dispatch('greet Bob')).toMatchObject({ status: 'EXECUTED' });
  expect(keys()).toHaveLength(1);
});
