import { createMemoryStore, DispatcherError } from 'tinystruct-typesafe';

import { error, serve } from './service';

function throwing(thrown: unknown, properties = {}) {
  const fail = () => Promise.reject(thrown);
  return serve({
    properties: { 'typesafe.workflow.keep-completed': true, ...properties },
    extend: (registry) => registry.define({ name: 'charge', description: 'Charge a card.' }, fail),
  });
}

test.each([
  new Error('card 4111 was declined\n    at 4111'),
  'card 4111 was declined',
  { status: 404, message: 'card 4111' },
])('what an action throws reaches neither the caller, the history nor the log (%#)', async (thrown) => {
  const { post, get, logged } = await throwing(thrown);
  const { pendingId } = (await post('/semantic/call', { action: 'charge', hold: true })).json;
  const answer = await post(`/semantic/confirm/${pendingId}`);
  const history = await get('/semantic/history');

  expect(answer).toMatchObject(error(500, 'ACTION_FAILED'));
  expect(history.json.history).toMatchObject([{ outcome: 'FAILED' }]);
  const reference = /under (\w+)/.exec(answer.json.message)?.[1];
  expect(logged).toContainEqual(expect.stringContaining(`(${reference}): charge threw`));
  expect(answer.text + history.text + logged.join()).not.toMatch(/card 4111|at 4111/);
});

test('the settings can show it to the caller, or log it', async () => {
  const exposing = await throwing(new Error('declined'), { 'typesafe.http.expose-errors': true });
  expect(await exposing.post('/actions/charge')).toMatchObject(error(500, 'ACTION_FAILED', /declined/));
  const logging = await throwing(new Error('declined'), { 'typesafe.logging.log-arguments': true });
  expect((await logging.post('/actions/charge')).text).not.toContain('declined');
  expect(logging.logged.join()).toContain('declined');
});

test('an action can speak to its caller', async () => {
  const { post } = await throwing(Object.assign(new Error('No such card.'), { status: 404, expose: true }));
  expect(await post('/actions/charge')).toMatchObject(error(404, 'ACTION_FAILED', /^No such card.$/));
});

test('a store that is down fails health and held calls, and its address is only in the log', async () => {
  const down = () =>
    Promise.reject(new DispatcherError('STORE_UNAVAILABLE', 'Redis at db.internal is down.'));
  const store = new Proxy(createMemoryStore(), {
    get: (target, name) =>
      typeof Reflect.get(target, name) === 'function' ? down : Reflect.get(target, name),
  });
  const { get, say, logged, ran } = await serve({ store });
  for (const answer of [await get('/health'), await say('delete Bob')]) {
    expect(answer).toMatchObject(error(503, 'STORE_UNAVAILABLE'));
    expect(answer.text).not.toContain('db.internal');
  }
  expect([(await get('/health/live')).status, ran]).toEqual([200, []]);
  expect(logged.join()).toContain('db.internal');
});

test.each([
  ['UPSTREAM_AUTHENTICATION', 502],
  ['UPSTREAM_RATE_LIMITED', 503],
  ['UPSTREAM_TIMEOUT', 504],
] as const)("the model's failure %s is not the caller's fault", async (code, status) => {
  const { say, model } = await serve();
  model.on('hello', new DispatcherError(code, 'From models.internal.'));
  const answer = await say('hello');
  expect(answer).toMatchObject(error(status, code, /nothing ran/));
  expect(answer.text).not.toContain('models.internal');
});

test('a full queue says when to come back, and does not flood the log', async () => {
  const { say, model, logged } = await serve();
  model.on('hello', new DispatcherError('OVERLOADED', 'Too many sentences are waiting.'));
  expect(await say('hello')).toMatchObject({
    ...error(503, 'OVERLOADED', /Too many/),
    headers: { 'retry-after': '1' },
  });
  expect(logged.filter((line) => line.startsWith('OVERLOADED'))).toEqual([]);
});

test('held calls are not there without a confirmation service', async () => {
  const { get } = await serve({ properties: { 'typesafe.confirmation.service': 'none' } });
  expect(await get('/semantic/pending')).toMatchObject(error(501, 'CONFIRMATION_UNAVAILABLE'));
});
