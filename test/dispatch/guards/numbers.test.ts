import { ActionRegistry } from 'tinystruct-typesafe';

import { dispatcherFor } from '../../support/scripted-engine';
import { action, doubts, interpret, refuses, runs } from './fooled';

const number = (name: string, spec: object) => action(name, { key: 'n', type: 'number', ...spec });

describe('a unit', () => {
  const mute = number('mute', { unit: 'minutes' });
  const refund = number('refund', { description: 'The amount in dollars.' });
  const discount = action('discount', { key: 'percentOff', type: 'number' });
  const weigh = number('log-weight', { unit: 'kg' });
  const pay = number('pay', { description: 'The amount.' });
  const rate = number('set-rate', { description: 'Dollars per hour.' });
  runs(
    ['mute it for 2h', mute, { n: '2' }, { n: 120 }],
    ['mute it for 2 more hours', mute, { n: '2' }, { n: 120 }],
    ['mute it for 2 whole days', mute, { n: '2' }, { n: 2880 }],
    ['mute it for 45', mute, { n: '45' }, { n: 45 }],
    ['mute it for 5m', mute, { n: '5m' }, { n: 5 }],
    ['mute it for 1.1 hours', mute, { n: '1.1' }, { n: 66 }],
    ['mute it for an hour and a half', mute, { n: 'an hour' }, { n: 90 }],
    ['mute it for half an hour', mute, { n: 'half an hour' }, { n: 30 }],
    ['mute it for 2 hours and 15 minutes', mute, { n: '15' }, { n: 135 }],
    ['mute it for 1h30', mute, { n: '1h30' }, { n: 90 }],
    ['log 250 g', weigh, { n: '250' }, { n: 0.25 }],
    ['refund $20', refund, { n: '20' }, { n: 20 }],
    ['refund 50 cents', refund, { n: '50' }, { n: 0.5 }],
    ['give 10% off', discount, { percentOff: '10' }, { percentOff: 10 }],
    ['make it $40 an hour', rate, { n: '40' }, { n: 40 }],
    ['pay $20', { ...pay, examples: ['pay Ann $5'] }, { n: '20' }, { n: 20 }],
    [
      'pay 20 EUR',
      action('pay', { key: 'n', type: 'number' }, { key: 'currency' }),
      { n: '20', currency: 'EUR' },
    ],
  );
  refuses(
    ['refund 20%', refund, { n: '20' }, '20%'],
    ['refund ¥5000', refund, { n: '5000' }, '¥5000'],
    ['refund 20 Canadian dollars', refund, { n: '20' }, '20 Canadian dollars'],
    ['refund $2m', refund, { n: '2m' }, '$2m'],
    ['give £10 off', discount, { percentOff: '10' }, '£10'],
    ['mute it for 100 seconds', mute, { n: '100' }, '100 seconds'],
    ['mute it for 2 months', mute, { n: '2' }, '2 months'],
    ['log 44 lbs', weigh, { n: '44' }, '44 lbs'],
    ['allow 2 TB', number('set-quota', { unit: 'GB' }), { n: '2' }, '2 TB'],
    ['make it $400 a day', rate, { n: '400' }, '$400 a day'],
  );
  doubts(
    ['pay ¥5000', { ...pay, examples: ['pay Ann $5'] }, { n: '5000' }, '¥5000'],
    ['mute it for 2h', number('mute', { description: 'How long.' }), { n: '2' }, '2h'],
    ['log 16 sacks', weigh, { n: '16' }, '16 sacks'],
    ['order 12 boxes', number('order', { description: 'Number of cards.' }), { n: '12' }, '12 boxes'],
  );

  test("the locale's own currency needs no example", async () => {
    const decisionIn = async (locale: string) =>
      (await interpret(pay, 'pay £20', { n: '20' }, {}, { 'typesafe.locale': locale })).decision;
    expect([await decisionIn('en-GB'), await decisionIn('en-US')]).toEqual(['EXECUTE', 'CONFIRM']);
  });

  test('is converted in text that is typed for a call by name', async () => {
    const registry = new ActionRegistry();
    registry.define(action('mute', { key: 'minutes', type: 'integer' }), ({ minutes }) => minutes);
    const dispatcher = await dispatcherFor(registry);
    expect(await dispatcher.callPath('mute', { minutes: '2h' })).toMatchObject({ result: 120 });
    expect(await dispatcher.callPath('mute', { minutes: '2kg' })).toMatchObject({ code: 'INVALID_ARGUMENT' });
    await dispatcher.close();
  });
});

describe('a step or a share', () => {
  const level = number('set-limit', { description: 'The new limit.' });
  const step = number('adjust-stock', { description: 'The change, negative to remove.' });
  const order = number('order-boxes', { description: 'How many.' });
  const refund = action('refund-order', { key: 'orderId', type: 'integer' });
  refuses(
    ['raise the limit by 5', level, { n: '5' }, 'by 5'],
    ['limit +10', level, { n: '+10' }, '+10'],
    ['give it another 100', level, { n: '100' }, 'another 100'],
    ['make the limit 20 lower', level, { n: '20' }, '20 lower'],
    ['set it to half of the usual 80', level, { n: '80' }, 'half of the usual 80'],
    ['order 20 more than last time', order, { n: '20' }, '20 more than'],
    ['refund half of order 42', refund, { orderId: '42' }, 'half of order 42'],
  );
  doubts(
    ['reduce the limit with 2', level, { n: '2' }, 'reduce the limit with 2'],
    ['lower the stock by 5', step, { n: '5' }, '5'],
    ['raise the stock to 50', step, { n: '50' }, 'to 50'],
  );
  runs(
    ['raise the limit to 5', level, { n: '5' }],
    ['set the limit to 20, lower is no use', level, { n: '20' }],
    ['set it to 20 for more room', level, { n: '20' }],
    ['turn it up to 20', level, { n: '20' }],
    ['raise the stock by 5', step, { n: '5' }, { n: 5 }],
    ['stock +10', step, { n: '+10' }, { n: 10 }],
    ['order another 100', order, { n: '100' }],
  );
});

describe('a bound on a number', () => {
  const exact = number('order-boxes', { description: 'How many.' });
  const most = action('list-products', { key: 'maxPrice', type: 'number' });
  refuses(
    ['order at least 40', exact, { n: '40' }, 'at least 40'],
    ['order 40 or more', exact, { n: '40' }, '40 or more'],
    ['products over 12', most, { maxPrice: '12' }, 'over 12'],
    ['products for no less than 12', most, { maxPrice: '12' }, 'no less than 12'],
    ['close tickets above 42', action('close', { key: 'id', type: 'integer' }), { id: '42' }, 'above 42'],
  );
  runs(
    ['products under 12', most, { maxPrice: '12' }],
    ['products, nothing over 12', most, { maxPrice: '12' }],
    ['order 40, at least we will have some', exact, { n: '40' }],
    ['spread it over 12 months', number('split', { unit: 'months' }), { n: '12' }],
  );
});

describe('a rate or a multiplier', () => {
  const money = (name: string, description: string, ...others: object[]) =>
    action(name, { key: 'n', type: 'money', currency: 'USD', description }, ...others);
  const total = money('refund', 'The total.');
  const amount = money('refund', 'The amount.');
  const price = money('quote', 'The price per seat.');
  const line = money('add-line', 'The unit price.', { key: 'quantity', type: 'integer' });
  const reship = action('reship', { key: 'item' });
  runs(
    ['refund $20', total, { n: '20' }],
    ['refund $20 in total', total, { n: '20' }],
    ['refund $20 as per the policy', total, { n: '20' }],
    ['refund $20, she was charged twice', total, { n: '20' }],
    ['refund $20 and tell each of them', total, { n: '20' }],
    ['quote $20 per seat', price, { n: '20' }],
    ['quote $20 each', price, { n: '20' }],
    ['add 3 x $20', line, { n: '20', quantity: '3' }, { quantity: 3 }],
    ['order mugs x2', number('order', { description: 'How many.' }), { n: '2' }, { n: 2 }],
    ['reship the 4x4 kit', reship, { item: '4x4 kit' }],
  );
  refuses(
    ['refund $20 each', total, { n: '20' }, '$20 each'],
    ['refund $20 per seat', total, { n: '20' }, '$20 per seat'],
    ['refund $20/seat', total, { n: '20' }, '$20/seat'],
    ['refund 20 dollars a head', total, { n: '20' }, '20 dollars a head'],
    ['refund $20 for each ticket', total, { n: '20' }, '$20 for each'],
    ['refund $20 x2', amount, { n: '20' }, '$20 x2'],
    ['refund 3 x $20', amount, { n: '20' }, '3 x $20'],
    ['refund $20 twice', amount, { n: '20' }, '$20 twice'],
    ['refund the mug x2', amount, { n: '2' }, 'x2'],
    ['quote $60 in total', price, { n: '60' }, '$60 in total'],
  );
  doubts(
    ['refund $20 each', amount, { n: '20' }, '$20 each'],
    ['quote $20 per table', price, { n: '20' }, '$20 per table'],
    ['reship the mug x2', reship, { item: 'mug' }, 'x2'],
  );
});

describe('an estimate', () => {
  const refund = number('refund', { unit: 'USD' });
  const book = action('book', { key: 'day', type: 'date' });
  const search = action('list-orders', { key: 'placed', type: 'date-range', prefer: 'past' });
  runs(
    ['book it for 20 March', book, { day: '20 March' }],
    ['refund $20, it is about the mug', refund, { n: '20' }, { n: 20 }],
    ['turn it around tomorrow', book, { day: 'tomorrow' }],
    ['remind Ann about 20 March', book, { day: '20 March' }],
    ['ask about 42', number('ask', { description: "The ticket's number." }), { n: '42' }, { n: 42 }],
    ['log about 5', number('log', { description: 'The estimated hours.' }), { n: '5' }, { n: 5 }],
  );
  doubts(
    ['book it around 20 March', book, { day: '20 March' }, 'around 20 March'],
    ['book it on or about 20 March', book, { day: '20 March' }, 'about 20 March'],
    ['book it for 20 March or so', book, { day: '20 March' }, '20 March or so'],
    ['refund about $20', refund, { n: '20' }, 'about $20'],
    ['refund roughly 20 dollars', refund, { n: '20' }, 'roughly 20 dollars'],
    ['refund ~$20', refund, { n: '20' }, '~$20'],
    ['refund $20-ish', refund, { n: '20' }, '$20-ish'],
    ['refund $20, give or take', refund, { n: '20' }, '$20, give or take'],
    ['list orders around 2 February', search, { placed: '2 February' }, 'around 2 February'],
  );
});

describe('a change that is worded like a value', () => {
  const timeout = number('set-timeout', { unit: 'minutes' });
  const rate = number('set-rate', { unit: 'GBP' });
  const whole = action('refund', { key: 'orderId', type: 'integer' });
  const refund = action(
    'refund',
    { key: 'n', type: 'number', unit: 'GBP' },
    { key: 'orderId', type: 'integer' },
  );
  refuses(
    ['set the timeout to 2 more hours', timeout, { n: '2' }, '2 more hours'],
    ['put a £10 surcharge on it', rate, { n: '10' }, '£10 surcharge'],
    ['refund the total less £20 on 7', refund, { n: '20', orderId: '7' }, 'less £20'],
  );
  doubts(
    ['set the rate to +10', rate, { n: '+10' }, '+10'],
    [
      'partial refund on 7',
      {
        ...action(
          'refund',
          { key: 'n', type: 'number', optional: true },
          { key: 'orderId', type: 'integer' },
        ),
        examples: ['partial refund of 5 on 9'],
      },
      { orderId: '7' },
      'partial',
    ],
    ['a partial refund on 7', whole, { orderId: '7' }, 'partial'],
  );
  runs(
    ['set it to +4', number('set-thermostat', { description: 'The temperature.' }), { n: '+4' }, { n: 4 }],
    ['make it £90 rather than 95', rate, { n: '90' }, { n: 90 }],
    ['rate £90 signed off by Mel', rate, { n: '90' }, { n: 90 }],
    ['a refund for order 7, make it 20', refund, { n: '20', orderId: '7' }, { n: 20 }],
    ['a partial refund of 20 on 7', refund, { n: '20', orderId: '7' }, { n: 20 }],
    ['refund 7, it came partly broken', whole, { orderId: '7' }, { orderId: 7 }],
    ['refund £20 under order 7', refund, { n: '20', orderId: '7' }, { n: 20 }],
  );
});

describe('a multiple or a count, for a level', () => {
  const scale = number('scale-service', { description: 'How many replicas to run.' });
  const rollout = number('set-rollout', { description: 'The percentage of users who get it.' });
  doubts(
    ['scale it to anything from 3 to 5', scale, { n: '5' }, 'anything from 3 to 5'],
    ['scale it 3x', scale, { n: '3' }, '3x'],
    ['roll it out to 20 users', rollout, { n: '20' }, '20 users'],
  );
  refuses(['tack 2 onto it', scale, { n: '2' }, 'tack 2']);
  runs(
    ['play it at 2x', number('set-playback', { description: 'The speed.' }), { n: '2' }, { n: 2 }],
    ['roll it out to 20% of users', rollout, { n: '20' }, { n: 20 }],
  );
});
