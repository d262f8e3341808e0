import { ActionRegistry, type ArgumentSpec } from 'tinystruct-typesafe';
import { anthropicTools, openAiTools } from 'tinystruct-typesafe/tools';

import { action, doubts, NOW, refuses, runs } from '../dispatch/guards/fooled';
import { dispatcherFor } from '../support/scripted-engine';

/** A dispatcher with one action, which returns what it is given. */
async function taking(spec: Partial<ArgumentSpec>, properties = {}) {
  const registry = new ActionRegistry();
  registry.define(action('take', { key: 'value', ...spec }), ({ value }) => value);
  const dispatcher = await dispatcherFor(registry, { properties });
  onTestEnd.push(() => dispatcher.close());
  return dispatcher;
}
const onTestEnd: (() => Promise<void>)[] = [];
afterEach(() => Promise.all(onTestEnd.splice(0).map((close) => close())));

async function typed(text: string, spec: Partial<ArgumentSpec>, properties = {}) {
  const result = await (await taking(spec, properties)).callPath('take', { value: text }, { now: NOW });
  return result.status === 'EXECUTED' ? JSON.parse(JSON.stringify(result.arguments)).value : undefined;
}

describe('money', () => {
  test.each([
    ['€12.50', 'GBP', 12.5, 'EUR'],
    ['15 euros', undefined, 15, 'EUR'],
    ['80p', 'EUR', 0.8, 'GBP'],
    ['12.50', 'GBP', 12.5, 'GBP'],
    ['$5', 'CAD', 5, 'CAD'],
    ['$5', 'EUR', 5, 'USD'],
    ['US$5', 'CAD', 5, 'USD'],
    ['$15 NZD', 'USD', 15, 'NZD'],
    ['50 cents', 'EUR', 0.5, 'EUR'],
    ['five dollars and 5 cents', undefined, 5.05, 'USD'],
    ['¥2.5k', 'JPY', 2500, 'JPY'],
    ['KES 1,200', 'USD', 1200, 'KES'],
  ])('%s, where the usual currency is %s, is %d %s', async (text, usual, amount, currency) => {
    expect(await typed(text, { type: 'money', currency: usual })).toEqual({ amount, currency });
  });

  test.each(['12.50', '¥500', '50 kr', '50 cents', '20%', '2 kg', '£5 USD', '$2m', '€5 or €6'])(
    '%s is refused',
    async (text) => {
      expect(await typed(text, { type: 'money' })).toBeUndefined();
    },
  );

  test('is not negative, unless the spec lets it be', async () => {
    expect(await typed('-£20', { type: 'money' })).toBeUndefined();
    expect(await typed('-£20', { type: 'money', min: -50 })).toEqual({ amount: -20, currency: 'GBP' });
  });

  test('that a rule compares as a number refuses the call, where it would let any amount through', async () => {
    const [registry, warn] = [new ActionRegistry(), jest.fn()];
    const refund = action('refund', { key: 'amount', type: 'money', currency: 'GBP' });
    registry.define({ ...refund, approval: ({ args }) => args.amount > 100 }, () => 'done');
    registry.define({ ...refund, name: 'pay' }, () => 'done');
    const dispatcher = await dispatcherFor(registry, {
      authorize: ({ action, args }) => action !== 'pay' || !(args?.amount > 500),
      logger: { ...console, debug() {}, info() {}, warn },
    });
    onTestEnd.push(() => dispatcher.close());
    for (const name of ['refund', 'pay']) {
      expect(await dispatcher.call(name, { amount: { amount: 900 } })).toMatchObject({ code: 'FORBIDDEN' });
      expect(warn).toHaveBeenLastCalledWith(expect.stringMatching(/compare its amount/));
    }
  });

  test("a dollar is the locale's own", async () => {
    expect(await typed('$5', { type: 'money' }, { 'typesafe.locale': 'en-AU' })).toEqual({
      amount: 5,
      currency: 'AUD',
    });
  });

  test('a call by name gives the object, and nothing is coerced', async () => {
    const dispatcher = await taking({ type: 'money', currency: 'EUR' });
    expect(await dispatcher.call('take', { value: { amount: 5 } })).toMatchObject({
      result: { amount: 5, currency: 'EUR' },
    });
    for (const value of [
      5,
      '€5',
      { amount: '5' },
      { amount: 5, currency: 'euro' },
      { amount: 5, curency: 'USD' },
    ])
      expect(await dispatcher.call('take', { value })).toMatchObject({ code: 'INVALID_ARGUMENT' });
  });

  const refund = action('refund', { key: 'sum', type: 'money', currency: 'GBP' });
  runs(['refund €12.50 please', refund, { sum: '12.50' }, { sum: { amount: 12.5, currency: 'EUR' } }]);
  refuses(
    ['refund 20%', refund, { sum: '20' }, '20%'],
    ['refund all but £5', refund, { sum: '5' }, 'but £5'],
  );
});

describe('a period, on Wednesday 10 March 2027', () => {
  test.each([
    ['last week', '2027-03-01', '2027-03-07'],
    ['this month', '2027-03-01', '2027-03-31'],
    ['last quarter', '2026-10-01', '2026-12-31'],
    ['February', '2027-02-01', '2027-02-28'],
    ['February 2024', '2024-02-01', '2024-02-29'],
    ['Q1', '2027-01-01', '2027-03-31'],
    ['2026', '2026-01-01', '2026-12-31'],
    ['year to date', '2027-01-01', '2027-03-10'],
    ['the last 30 days', '2027-02-09', '2027-03-10'],
    ['the next two weeks', '2027-03-10', '2027-03-23'],
    ['yesterday', '2027-03-09', '2027-03-09'],
    ['March 1 to March 5', '2027-03-01', '2027-03-05'],
    ['March 1 to March 5 2026', '2026-03-01', '2026-03-05'],
    ['between 1 and 5 March', '2027-03-01', '2027-03-05'],
    ['March 1-5', '2027-03-01', '2027-03-05'],
    ['20 Dec to 5 Jan', '2026-12-20', '2027-01-05'],
    ['from the 3rd to the 7th of May', '2027-05-03', '2027-05-07'],
    ['2027-01-10..2027-01-31', '2027-01-10', '2027-01-31'],
    ['before 1 Feb', undefined, '2027-01-31'],
    ['pre-February 2027', undefined, '2027-01-31'],
    ['until Friday', undefined, '2027-03-12'],
    ['since Monday', '2027-03-08', undefined],
    ['after February', '2027-03-01', undefined],
  ])('%s is from %s to %s', async (text, from, to) => {
    expect(await typed(text, { type: 'date-range' })).toEqual({ from, to });
  });

  test.each([
    'from Monday',
    'the last 24 hours',
    'early February',
    'March 5 2027 to March 1 2027',
    'tomorrow at 9am',
    'February 30',
    '28 to 2 April',
    'April 28-2',
    'Feb-27',
  ])('%s is refused', async (text) => {
    expect(await typed(text, { type: 'date-range' })).toBeUndefined();
  });

  test('the method gets all of the last day, even one that the clocks shorten', async () => {
    const dispatcher = await taking({ type: 'date-range' }, { 'typesafe.time-zone': 'America/New_York' });
    expect(await dispatcher.call('take', { value: { from: '2027-03-13', to: '2027-03-14' } })).toMatchObject({
      result: { from: '2027-03-13T05:00:00.000Z', to: '2027-03-15T03:59:59.999Z' },
    });
    for (const value of [
      {},
      { from: '2027-02-30' },
      { from: '2027-03-02', to: '2027-03-01' },
      { start: '2027-03-01' },
    ])
      expect(await dispatcher.call('take', { value })).toMatchObject({ code: 'INVALID_ARGUMENT' });
  });

  const list = action('list-orders', { key: 'days', type: 'date-range' });
  const book = action('book-leave', { key: 'days', type: 'date-range' });
  runs(
    ['orders before 1 Feb', list, { days: '1 Feb' }, { days: { to: '2027-01-31' } }],
    [
      'orders from March 1 to March 5',
      list,
      { days: 'March 5' },
      { days: { from: '2027-03-01', to: '2027-03-05' } },
    ],
    ['what we sold in September', list, { days: 'September' }, { days: { from: '2026-09-01' } }],
    ['book leave in December', book, { days: 'December' }, { days: { from: '2027-12-01' } }],
    ['book Monday to Friday', book, { days: 'Monday' }, { days: { from: '2027-03-15', to: '2027-03-19' } }],
  );
  doubts(['orders in September', list, { days: 'September' }, 'September']);
  refuses(
    ['orders in the first half of March', list, { days: 'March' }, 'the first half of March'],
    ['all orders except last week', list, { days: 'last week' }, 'except last week'],
  );
});

test.each([
  ['show orders for last week', { period: { from: '2027-03-01', to: '2027-03-07' } }],
  ['show orders from March 1 to March 5', { period: { from: '2027-03-01', to: '2027-03-05' } }],
  ['list the orders before 1 Feb', { period: { to: '2027-01-31' } }],
  ['show orders in February', { period: { from: '2027-02-01', to: '2027-02-28' } }],
  ['refund €12.50 on order 4471', { order: 4471, amount: { amount: 12.5, currency: 'EUR' } }],
  ['refund 80p on order 4471', { order: 4471, amount: { amount: 0.8, currency: 'GBP' } }],
])('the lexical engine reads: %s', async (input, expected) => {
  const registry = new ActionRegistry();
  registry.define(
    {
      name: 'list-orders',
      description: 'Show the orders of a period.',
      arguments: [{ key: 'period', type: 'date-range', description: 'When they were placed.' }],
    },
    ({ period }) => period.from?.getTime(),
  );
  registry.define(
    {
      name: 'refund',
      description: 'Refund money on an order.',
      arguments: [
        { key: 'order', type: 'integer', description: 'The order number.' },
        { key: 'amount', type: 'money', currency: 'GBP', description: 'How much to refund.' },
      ],
    },
    ({ amount }) => amount.currency,
  );
  const dispatcher = await dispatcherFor(registry, { properties: { 'typesafe.provider': 'lexical' } });
  onTestEnd.push(() => dispatcher.close());
  const read = await dispatcher.interpret(input, { now: NOW });
  expect(JSON.parse(JSON.stringify(read))).toMatchObject({ arguments: expected });
});

test('money and a period are held, and run as they were shown', async () => {
  const registry = new ActionRegistry();
  const spec = action('refund', { key: 'sum', type: 'money' }, { key: 'days', type: 'date-range' });
  registry.define({ ...spec, effect: 'destructive' }, (args) => args);
  const dispatcher = await dispatcherFor(registry, {
    properties: { 'typesafe.confirmation.service': 'workflow' },
  });
  onTestEnd.push(() => dispatcher.close());
  const caller = { principal: 'ann', now: NOW };
  const held = await dispatcher.callPath('refund', { sum: '€12.50', days: 'since Monday' }, caller);
  expect(
    await dispatcher.confirm(held.status === 'NEEDS_CONFIRMATION' ? held.pendingId : '', caller),
  ).toMatchObject({
    result: { sum: { amount: 12.5, currency: 'EUR' }, days: { from: '2027-03-08T00:00:00.000Z' } },
  });
});

test.each([
  [{ type: 'number', unit: 'minutes' }, 'Unit: minutes.'],
  [{ type: 'date', prefer: 'past' }, 'is in the past.'],
  [{ type: 'money', currency: 'EUR' }, 'it is EUR.'],
] as const)("a tool's schema tells of %j", async (spec, note) => {
  expect(JSON.stringify(await anthropicTools(await taking(spec)).definitions())).toContain(note);
});

test('a strict tool requires both ends of a period, and gives null for an open one', async () => {
  const dispatcher = await taking({ type: 'date-range' });
  const [tool] = await openAiTools(dispatcher).definitions();
  expect(tool?.function).toMatchObject({
    strict: true,
    parameters: { properties: { value: { required: ['from', 'to'] } } },
  });
  expect(await dispatcher.call('take', { value: { from: '2027-03-01', to: null } })).toMatchObject({
    status: 'EXECUTED',
  });
});
