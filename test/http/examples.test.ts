import { join } from 'node:path';

import { folderWith } from '../support/cli';
import { startJevServer } from '../support/jev-server';
import type { MockReading } from '../../src/testing/scripted-answers';
import { launch } from './programs';
import { afterTest, error, visitor } from './service';

/** Runs an example against the built package, with a stand-in for Jev. */
async function example(file: string, reading: MockReading) {
  const jev = await startJevServer({ read: () => reading });
  afterTest(jev.close);
  const folder = folderWith({ 'jev.properties': `typesafe.api-key=test\ntypesafe.endpoint=${jev.endpoint}` });
  const { url, stop } = await launch(
    ['-r', 'ts-node/register/transpile-only', file, join(folder, 'jev.properties')],
    { PORT: '0' },
  );
  return {
    stop,
    nobody: visitor(url),
    maria: visitor(url, { 'x-staff': 'maria' }),
    sam: visitor(url, { 'x-staff': 'sam' }),
  };
}

test('the Express example holds a refund for the member of staff who may give it', async () => {
  const { maria, sam, nobody, stop } = await example('examples/express/server.ts', {
    action: 'refund-order',
    arguments: { id: 1002 },
  });
  const { pendingId } = (await maria.say('refund order 1002')).json;
  expect(await sam.post(`/semantic/confirm/${pendingId}`)).toMatchObject(error(403, 'WRONG_PRINCIPAL'));
  expect((await maria.post(`/semantic/confirm/${pendingId}`)).json.result).toEqual({
    id: 1002,
    refundedBy: 'user:maria',
  });

  expect((await sam.post('/actions/refund-order/1001')).status).toBe(403);
  expect((await sam.get('/actions/list-orders')).json.result).toHaveLength(2);
  expect((await nobody.post('/actions/list-orders')).status).toBe(403);
  expect(await stop()).toBe(0);
});

test('the Nest example books a room for whoever asks', async () => {
  const { maria, sam, nobody, stop } = await example('examples/nest/main.ts', {
    action: 'book-room',
    arguments: { room: 'Garden' },
  });
  expect((await maria.say('book the garden room')).json.result).toEqual({ GARDEN: 'maria' });
  expect(await sam.say('book the garden room')).toMatchObject(error(409, 'ACTION_FAILED', /is taken/));
  expect((await nobody.post('/actions/book-room/Attic')).status).toBe(403);

  const { pendingId } = (await maria.post('/actions/cancel-booking/Garden')).json;
  expect((await maria.post(`/semantic/confirm/${pendingId}`)).json.result).toEqual({});
  expect(await stop()).toBe('SIGTERM');
});
