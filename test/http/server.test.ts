import { EventEmitter, once } from 'node:events';
import { connect } from 'node:net';

import { type ActionRegistry, type Call } from 'tinystruct-typesafe';
import { createHttpHandler, startServer } from 'tinystruct-typesafe/http';

import { error, listen, office, serve, visitor } from './service';

/** An action that waits to be let go. */
function slowAction() {
  const events = new EventEmitter();
  const run = (_args: object, call: Call) => (
    events.emit('started', call),
    once(events, 'go').then(() => 'done')
  );
  return {
    extend: (registry: ActionRegistry) => registry.define({ name: 'slow', description: 'Take long.' }, run),
    started: once(events, 'started') as Promise<[Call]>,
    letGo: () => events.emit('go'),
  };
}

test('it listens on loopback, and says when the port is taken', async () => {
  const { url, dispatcher } = await serve();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  await expect(startServer(dispatcher, { port: Number(new URL(url).port) })).rejects.toThrow(
    /the port is in use/,
  );
});

test.each(['0.0.0.0', '::', '', '192.0.2.1', '127.0.0.1.example.com'])(
  'it refuses "%s" without authentication',
  async (host) => {
    const { dispatcher } = await office({ properties: { 'typesafe.http.allow-anonymous': false } });
    await expect(startServer(dispatcher, { host, port: 0 })).rejects.toMatchObject({
      code: 'INVALID_SETTINGS',
      message: expect.stringMatching(/no authentication.*jwt.secret.*allow-anonymous=true/),
    });
  },
);

describe('closing', () => {
  test('finishes the request under way, takes no other, and does not wait for idle connections', async () => {
    const { extend, started, letGo } = slowAction();
    const { server, url, get } = await serve({ extend });
    const idle = connect(Number(new URL(url).port), '127.0.0.1').resume();
    await once(idle, 'connect');
    const answer = fetch(`${url}/actions/slow`, { method: 'POST' });
    await started;

    const closed = server.close();
    await expect(get('/health')).rejects.toMatchObject({ code: 'ECONNREFUSED' });
    letGo();
    expect(await (await answer).json()).toMatchObject({ result: 'done' });
    expect((await answer).headers.get('connection')).toBe('close');
    expect(await closed).toBe(true);
  });

  test('cuts off what outlasts the limit, and the action hears of it', async () => {
    const { extend, started, letGo } = slowAction();
    const { server, post } = await serve({ extend, properties: { 'typesafe.http.shutdown-seconds': 0 } });
    const answer = post('/actions/slow').catch((failure) => failure.code);
    const [{ signal }] = await started;
    const aborted = once(signal!, 'abort');
    expect([await server.close(), await answer]).toEqual([false, 'ECONNRESET']);
    await aborted;
    letGo();
  });

  test('a mounted handler fails health, and still answers', async () => {
    const handler = createHttpHandler((await office()).dispatcher);
    const { get, say } = visitor(await listen(handler));
    handler.close();
    expect(await get('/health')).toMatchObject(error(503, 'SHUTTING_DOWN'));
    expect((await say('add admin Ada')).status).toBe(200);
  });
});
