import type { ActionSpec } from 'tinystruct-typesafe';
import { z } from 'zod';

import { optionsOf, throughServer } from './setup';

const now = new Date('2027-03-10T12:00:00Z');
const actions: ActionSpec[] = [
  {
    name: 'refund',
    description: 'Refund.',
    arguments: [{ key: 'value', description: 'How much.', type: 'money', currency: 'GBP' }],
  },
  {
    name: 'report',
    description: 'Report.',
    arguments: [{ key: 'value', description: 'The period.', type: 'date-range', prefer: 'past' }],
  },
  {
    name: 'mute',
    description: 'Mute.',
    arguments: [{ key: 'value', description: 'How long.', type: 'number', unit: 'minutes' }],
  },
];

describe.each(['single', 'per-word'])('with %s', (strategy) => {
  test.each([
    ['refund', '€12.50', { amount: 12.5, currency: 'EUR' }],
    ['refund', '15 euros', { amount: 15, currency: 'EUR' }],
    ['refund', '80p', { amount: 0.8, currency: 'GBP' }],
    ['report', 'March 1 to March 5', { from: '2027-03-01', to: '2027-03-05' }],
    ['report', 'before 1 Feb 2027', { to: '2027-01-31' }],
    ['report', 'February 2027', { from: '2027-02-01', to: '2027-02-28' }],
    ['mute', 'an hour and a half', 90],
    ['mute', '2h', 120],
  ])('"%s %s" is offered whole', async (action, words, value) => {
    const properties = { 'typesafe.routing.strategy': strategy };
    const { dispatcher } = await throughServer(
      { action, arguments: { value: words } },
      { actions, properties },
    );
    const interpretation = await dispatcher.interpret(`${action} ${words}`, { now });
    expect(JSON.parse(JSON.stringify(interpretation))).toMatchObject({
      decision: 'EXECUTE',
      arguments: { value },
    });
  });
});

test('the same number with two units is two options', async () => {
  const { dispatcher, server } = await throughServer(
    { action: 'mute', arguments: { value: '5 hours' } },
    { actions },
  );
  expect((await dispatcher.interpret('mute what fired 5 seconds ago for 5 hours')).arguments).toEqual({
    value: 300,
  });
  expect(optionsOf(server.requests[0].body.questions['mute.value'])).toEqual([
    '5 seconds',
    '5 hours',
    '__none__',
  ]);
});

test.each(['single', 'per-word'])("with %s, a sentence fills a schema's leaves", async (strategy) => {
  const input = z.object({
    address: z.object({ city: z.string().describe('The town.'), floors: z.array(z.int()).optional() }),
  });
  const { dispatcher, keys } = await throughServer(
    { action: 'ship', arguments: { 'address.city': 'Leeds', 'address.floors': [2, 4] } },
    {
      actions: [{ name: 'ship', description: 'Ship.', input }],
      properties: { 'typesafe.routing.strategy': strategy },
    },
  );
  expect(await dispatcher.dispatch('ship to Leeds, floors 2 and 4')).toMatchObject({
    status: 'EXECUTED',
    arguments: { address: { city: 'Leeds', floors: [2, 4] } },
  });
  expect(keys().flat()).toContain('ship.address__dot__floors?');
});
