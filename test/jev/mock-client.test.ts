import { DispatcherError } from 'tinystruct-typesafe';
import { MockTypesafeClient } from 'tinystruct-typesafe/testing';

import { openDispatcher } from './setup';

test('plays the latest rule that matches, and records the requests', async () => {
  const client = new MockTypesafeClient()
    .on(/^close/g, (input) => ({ action: 'close-ticket', arguments: { id: input.length } }))
    .on('close #1,200', { action: 'close-ticket', arguments: { id: 1200 }, probability: 0.85 })
    .on('give Ann both', {
      action: 'assign-roles',
      arguments: { name: 'Ann', roles: new Set(['VIEWER', 'EDITOR']) },
    });
  const dispatcher = await openDispatcher({ client });
  expect(await dispatcher.dispatch('close #1,200')).toMatchObject({
    arguments: { id: 1200 },
    confidence: 0.85,
  });
  expect(await dispatcher.dispatch('close 7')).toMatchObject({ arguments: { id: 7 }, confidence: 0.99 });
  expect(await dispatcher.dispatch('give Ann both')).toMatchObject({
    arguments: { roles: new Set(['EDITOR', 'VIEWER']) },
  });
  expect(await dispatcher.dispatch('sing')).toMatchObject({ code: 'NO_MATCH' });
  expect(client.requests.map(({ state }) => state)).toEqual([
    'close #1,200',
    'close 7',
    'give Ann both',
    'sing',
  ]);
});

test('cannot pick a value that the sentence lacks', async () => {
  const dispatcher = await openDispatcher({
    client: new MockTypesafeClient({ action: 'delete-user', arguments: { name: 'Robert' } }),
  });
  expect(await dispatcher.dispatch('delete Bob')).toMatchObject({ code: 'MISSING_ARGUMENT' });
});

test('can fail', async () => {
  const dispatcher = await openDispatcher({
    client: new MockTypesafeClient(new DispatcherError('UPSTREAM_TIMEOUT', 'Slow.')),
  });
  await expect(dispatcher.dispatch('delete Bob')).rejects.toMatchObject({ code: 'UPSTREAM_TIMEOUT' });
});
