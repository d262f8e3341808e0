import { EventEmitter, once } from 'node:events';
import { connect } from 'node:net';

import type { Caller } from 'tinystruct-typesafe';

import { connect as connectMcp, overHttp, PREVIOUS, YES } from '../mcp/clients';
import { serve } from './service';

const ANN = { resolvePrincipal: () => 'ann' };

function post(url: string, path: string, body: object = {}, headers: Record<string, string> = {}) {
  const text = JSON.stringify(body);
  const all = {
    host: new URL(url).host,
    'content-type': 'application/json',
    'content-length': text.length,
    ...headers,
  };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  return `POST ${path} HTTP/1.1\r\n${lines.join('')}\r\n${text}`;
}

async function dial(url: string) {
  const socket = connect(Number(new URL(url).port), '127.0.0.1').resume();
  await once(socket, 'connect');
  return socket;
}

/** An `authorize` that, once it is armed, holds each call back until its caller has gone. */
function checkpoint() {
  const events = new EventEmitter();
  let awaited = 0;
  return {
    async authorize({ caller, args }: { caller: Caller; args?: object }) {
      if (!args || awaited === 0) return true;
      if (--awaited === 0) events.emit('reached');
      await once(caller.signal!, 'abort');
      return true;
    },
    async hangUpAfter(url: string, ...requests: string[]) {
      awaited = requests.length;
      const socket = await dial(url);
      socket.write(requests.join(''));
      await once(events, 'reached');
      socket.destroy();
    },
  };
}

describe('nothing runs for a caller who hangs up', () => {
  test.each([
    ['/semantic', { input: 'add admin Ada' }],
    ['/semantic/call', { action: 'create-user/Ada/ADMIN' }],
    ['/semantic/confirm/ID', {}],
    ['/actions/create-user/Ada/ADMIN', {}],
    ['/?q=create-user/Ada/ADMIN', {}],
  ])('while %s is checked', async (path, body) => {
    const { authorize, hangUpAfter } = checkpoint();
    const { url, say, ran, dispatcher } = await serve({ authorize }, ANN);
    const { pendingId } = (await say('delete Bob')).json;
    await hangUpAfter(url, post(url, path.replace('ID', pendingId), body));
    await dispatcher.close();
    expect(ran).toEqual([]);
  });

  test.each([true, false])('while a call over MCP is checked (in a session: %s)', async (inSession) => {
    const { authorize, hangUpAfter } = checkpoint();
    const { url, ran, dispatcher } = await serve({ authorize });
    const transport = overHttp(url);
    await connectMcp(transport, PREVIOUS, inSession ? () => YES : undefined);
    const params = { name: 'find-user', arguments: { name: 'Bob' } };
    const headers = {
      accept: 'application/json, text/event-stream',
      ...(inSession && { 'mcp-session-id': transport.sessionId! }),
    };
    await hangUpAfter(
      url,
      post(url, '/mcp', { jsonrpc: '2.0', id: 9, method: 'tools/call', params }, headers),
    );
    await dispatcher.close();
    expect(ran).toEqual([]);
  });

  test('with several requests on one connection', async () => {
    const { authorize, hangUpAfter } = checkpoint();
    const { url, ran, dispatcher } = await serve({ authorize });
    await hangUpAfter(url, ...Array(20).fill(post(url, '/actions/create-user/Ada/ADMIN')));
    await dispatcher.close();
    expect(ran).toEqual([]);
  });

  test('before a busy server has read the requests', async () => {
    const { url, ran, say } = await serve();
    const sockets = await Promise.all(Array.from({ length: 20 }, () => dial(url)));
    await say('maybe Bob');
    // The server shares this thread, so it finds each request with its hang-up already behind it.
    for (const socket of sockets) socket.write(post(url, '/actions/create-user/Eve/ADMIN'));
    for (const socket of sockets) socket.destroy();
    await say('add admin Ada');
    expect(ran).toEqual(['create-user Ada ADMIN']);
  });
});

test('a caller who leaves after the answer aborts nothing', async () => {
  let signal: AbortSignal | undefined;
  const { say, server } = await serve({ authorize: ({ caller }) => ((signal = caller.signal), true) });
  await say('add admin Ada');
  await server.close();
  expect(signal?.aborted).toBe(false);
});
