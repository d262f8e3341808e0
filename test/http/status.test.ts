import { bearer, error, serve, visitor, WITH_TOKENS } from './service';

test('says who is calling', async () => {
  const { get } = await serve({ properties: { ...WITH_TOKENS, 'jwt.groups-claim': 'groups' } });
  const { json } = await get('/semantic/me', await bearer({ sub: 'u1', name: 'Ann Lee', groups: ['staff'] }));
  expect(json).toMatchObject({ principal: 'jwt:u1', name: 'Ann Lee', groups: ['staff'] });
  expect(await get('/semantic/me')).toMatchObject(error(401, 'UNAUTHENTICATED'));
});

test.each([false, true])('says where a call stands, to those it concerns (kept: %s)', async (isKept) => {
  const { url, get, post, say } = await serve({ properties: { 'typesafe.workflow.keep-completed': isKept } });
  const { pendingId } = (await say('delete Bob')).json;
  const path = `/semantic/status/${pendingId}`;
  expect((await get(path)).json).toEqual({ state: 'WAITING' });
  await post(`/semantic/reject/${pendingId}`, { reason: 'He is back.' });
  const { principal } = (await get('/semantic/me')).json;
  expect((await get(path)).json).toEqual({ state: 'CANCELLED', decidedBy: principal, reason: 'He is back.' });
  expect(await visitor(url).get(path)).toMatchObject(error(403, 'WRONG_PRINCIPAL'));
  expect(await get('/semantic/status/nonsense')).toMatchObject(error(404, 'PENDING_NOT_FOUND'));
});

test('ends an overdue call before it says that it has expired', async () => {
  const properties = { 'typesafe.routing.confirmation-timeout-seconds': 0 };
  const { get, say, dispatcher } = await serve({ properties });
  const { pendingId } = (await say('delete Bob')).json;
  expect((await get(`/semantic/status/${pendingId}`)).json).toEqual({ state: 'EXPIRED' });
  expect((await dispatcher.metrics()).expired).toBe(1);
});

test('keeps why a call failed only where the action meant its caller to read it', async () => {
  const { get, post } = await serve({
    properties: { 'typesafe.workflow.keep-completed': true },
    extend: (registry) =>
      registry.define(
        {
          name: 'fail',
          description: 'Fail.',
          arguments: [{ key: 'expose', description: '?', type: 'boolean' }],
        },
        ({ expose }) => Promise.reject(Object.assign(new Error('No such user.'), { status: 404, expose })),
      ),
  });
  for (const expose of [true, false]) {
    const { json } = await post('/semantic/call', { action: 'fail', arguments: { expose }, hold: true });
    await post(`/semantic/confirm/${json.pendingId}`);
    const { state, explanation } = (await get(`/semantic/status/${json.pendingId}`)).json;
    expect([state, explanation]).toEqual(['FAILED', expose ? 'No such user.' : undefined]);
  }
  expect((await get('/semantic/history')).text.match(/No such user/g)).toHaveLength(1);
});
