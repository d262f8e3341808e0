import { ActionRegistry } from 'tinystruct-typesafe';
import { MockTypesafeClient } from 'tinystruct-typesafe/testing';

import { createJevEngine } from '../../src/engines/jev/jev-engine';
import { dispatcherFor } from '../support/scripted-engine';

const INPUT = 'open the door';
const now = new Date('2027-03-04T09:30:00Z');

async function setUp() {
  const entries = new Map<string, string>();
  const cache = {
    get: async (key: string) => entries.get(key),
    set: async (key: string, text: string) => void entries.set(key, text),
    close: async () => {},
  };
  const meter = { cacheHit: jest.fn(), cacheMiss: jest.fn(), upstreamCall() {}, upstreamFailure() {} };
  const client = new MockTypesafeClient({ action: 'open' });
  const registry = new ActionRegistry()
    .define({ name: 'open', description: 'Open the door.' }, () => 'open')
    .define({ name: 'shut', description: 'Shut the door.' }, () => 'shut');
  const dispatcher = await dispatcherFor(registry, { engine: createJevEngine({ client, cache, meter }) });
  const readings = [];
  for (let round = 0; round < 4; round++) readings.push(await dispatcher.interpret(INPUT, { now }));
  return { dispatcher, client, entries, meter, readings };
}

test('a sentence that keeps coming is read alike, and counted as a cache hit each time', async () => {
  const { client, meter, readings } = await setUp();
  expect(readings).toEqual(readings.map(() => readings[0]));
  expect([
    client.requests.length,
    meter.cacheMiss.mock.calls.length,
    meter.cacheHit.mock.calls.length,
  ]).toEqual([1, 1, 3]);
});

test('it is asked again once the cache has lost the answer, or the offer is another', async () => {
  const { dispatcher, client, entries } = await setUp();
  entries.clear();
  await dispatcher.interpret(INPUT, { now });
  expect(client.requests).toHaveLength(2);

  await dispatcher.interpret(INPUT, { now });
  await dispatcher.interpret(INPUT, { now, actions: ['open'] });
  expect(client.requests).toHaveLength(3);
});
