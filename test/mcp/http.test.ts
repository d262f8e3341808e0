import { createMemoryStore, type DispatcherOptions } from 'tinystruct-typesafe';
import { startServer } from 'tinystruct-typesafe/http';

import { bearer, visitor, WITH_TOKENS } from '../http/service';
import { closeAfterTest, OFFICE, office } from '../tools/office';
import { connect, CURRENT, overHttp, PREVIOUS, YES } from './clients';

const agentOf = (sub: string) => bearer({ sub, scope: 'mcp' });
const ACCEPT = { accept: 'application/json, text/event-stream' };
const PING = { jsonrpc: '2.0', id: 1, method: 'ping' };

async function start(options: DispatcherOptions = { properties: WITH_TOKENS }, specs = OFFICE) {
  const parts = await office(options, specs);
  const server = closeAfterTest(await startServer(parts.dispatcher, { port: 0 }));
  return { ...parts, server, url: server.url };
}

describe.each([CURRENT, PREVIOUS])('revision %s', (revision) => {
  test("an agent's token confirms on no route, and the same person's own does", async () => {
    const { url, runs } = await start();
    const { call } = await connect(overHttp(url, await agentOf('ann')), revision);
    const { pendingId, message } = await call('delete-user', { name: 'Bob' });
    const confirmAs = async (headers: Record<string, string>) =>
      (await visitor(url, headers).post(`/semantic/confirm/${pendingId}`)).json;

    expect(message).toContain('console');
    expect(await confirmAs(await agentOf('ann'))).toMatchObject({ code: 'FORBIDDEN' });
    expect(await confirmAs(await bearer({ sub: 'eve' }))).toMatchObject({ code: 'WRONG_PRINCIPAL' });
    expect(runs).toEqual([]);
    expect(await confirmAs(await bearer({ sub: 'ann' }))).toMatchObject({ status: 'EXECUTED' });
  });

  test('without authentication, a local client can still ask the person', async () => {
    const { url, runs } = await start({});
    const asking = await connect(overHttp(url), revision, () => YES);
    const mute = await connect(overHttp(url), revision);

    expect(await asking.call('delete-user', { name: 'Bob' })).toMatchObject({ status: 'EXECUTED' });
    expect((await mute.call('delete-user', { name: 'Cy' })).message).toContain('no token');
    expect(runs).toHaveLength(1);
  });

  test("failures do not show the server's own messages", async () => {
    const values = () => Promise.reject(new Error('postgres://secret'));
    const pick = {
      name: 'pick',
      description: 'Pick.',
      arguments: [{ key: 'k', description: '', type: 'enum' as const, values }],
    };
    const { url } = await start({}, [...OFFICE, pick]);
    const { client, call } = await connect(overHttp(url), revision);

    expect(JSON.stringify(await call('find-user', { name: 'Crash' }))).toMatch(
      /^(?!.*locked).*ACTION_FAILED/,
    );
    await expect(client.listTools()).rejects.toThrow(/^(?!.*secret).*log has the cause/);
  });
});

test("/mcp takes neither a stranger nor a person's own token", async () => {
  const { url } = await start();
  expect((await visitor(url, ACCEPT).post('/mcp', PING)).status).toBe(401);
  expect((await visitor(url, ACCEPT).post('/mcp', PING, await bearer({ sub: 'ann' }))).status).toBe(403);
  expect((await visitor(url, ACCEPT).post('/mcp', PING, await agentOf('ann'))).status).toBe(200);
});

describe('an approval under the current revision', () => {
  const bob = { name: 'delete-user', arguments: { name: 'Bob' } };
  const approving = (requestState?: string) => ({ requestState, inputResponses: { approval: YES } });

  /** One raw `tools/call`, as a client that keeps to no rule could send it. */
  async function send(url: string, params: { name: string; [field: string]: unknown }, sub = 'ann') {
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': CURRENT,
      'io.modelcontextprotocol/clientInfo': { name: 'raw', version: '1' },
      'io.modelcontextprotocol/clientCapabilities': { elicitation: { form: {} } },
    };
    const headers = {
      ...ACCEPT,
      'mcp-protocol-version': CURRENT,
      'mcp-method': 'tools/call',
      'mcp-name': params.name,
    };
    const request = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { ...params, _meta } };
    return (await visitor(url, await agentOf(sub)).post('/mcp', request, headers)).json;
  }

  test('settles only the call, and only for the principal, that it was asked about', async () => {
    const { url, runs, dispatcher } = await start();
    const { requestState } = (await send(url, bob)).result;
    const [{ pendingId }] = (await dispatcher.pending({ principal: 'jwt:ann' })).pending;
    const [version, , signature] = requestState.split('.');
    const otherBody = (await send(url, { ...bob, arguments: { name: 'Cy' } })).result.requestState.split(
      '.',
    )[1];

    for (const answer of [
      await send(url, { ...bob, arguments: { name: 'Cy' }, ...approving(requestState) }),
      await send(url, { ...bob, name: 'find-user', ...approving(requestState) }),
      await send(url, { ...bob, ...approving(requestState) }, 'eve'),
      await send(url, { ...bob, ...approving(pendingId) }),
      await send(url, {
        ...bob,
        arguments: { name: 'Cy' },
        ...approving([version, otherBody, signature].join('.')),
      }),
    ])
      expect(answer.error).toMatchObject({ code: -32602 });
    expect((await send(url, { ...bob, ...approving() })).result.resultType).toBe('input_required');
    expect((await send(url, { ...bob, requestState })).result.structuredContent).toMatchObject({ pendingId });
    expect(runs).toEqual([]);

    const replays = await Promise.all([1, 2, 3].map(() => send(url, { ...bob, ...approving(requestState) })));
    expect(replays.map(({ result }) => result.structuredContent.status).sort()).toEqual([
      'ERROR',
      'ERROR',
      'EXECUTED',
    ]);
    expect(runs).toMatchObject([{ args: { name: 'Bob' } }]);
  });

  test('may reach another instance, with its keys in another order', async () => {
    const shared = { properties: WITH_TOKENS, store: createMemoryStore() };
    const [first, second] = [await start(shared), await start(shared)];
    const asked = await send(first.url, { name: 'rename-user', arguments: { name: 'Bob', to: 'Rob' } });
    await send(second.url, {
      name: 'rename-user',
      arguments: { to: 'Rob', name: 'Bob' },
      ...approving(asked.result.requestState),
    });
    expect([first.runs, second.runs]).toMatchObject([[], [{ args: { name: 'Bob', to: 'Rob' } }]]);
  });

  test('comes too late for an expired call', async () => {
    const { url, runs } = await start({
      properties: { ...WITH_TOKENS, 'typesafe.routing.confirmation-timeout-seconds': 0 },
    });
    const { result } = await send(url, { ...bob, ...approving((await send(url, bob)).result.requestState) });
    expect(result.structuredContent.code).toMatch(/^PENDING_(EXPIRED|NOT_FOUND)$/);
    expect(runs).toEqual([]);
  });
});

describe('a session under the previous revision', () => {
  test("takes no answer from another principal, and survives the client's own failure", async () => {
    const { url, runs } = await start();
    const transport = overHttp(url, await agentOf('ann'));
    const { call } = await connect(transport, PREVIOUS, async () => {
      const intruder = visitor(url, {
        ...ACCEPT,
        ...(await agentOf('eve')),
        'mcp-session-id': transport.sessionId!,
      });
      for (const id of [0, 1]) await intruder.post('/mcp', { jsonrpc: '2.0', id, result: YES });
      throw new Error('The window was closed.');
    });
    expect(await call('delete-user', { name: 'Bob' })).toMatchObject({ status: 'NEEDS_CONFIRMATION' });
    expect(runs).toEqual([]);
  });

  test("that is gone, made up or another's is 404, and the client can start again", async () => {
    const { url, runs } = await start();
    const transport = overHttp(url, await agentOf('ann'));
    const { call } = await connect(transport, PREVIOUS, () => YES);
    const statusOf = async (method: string, sub: string, id = transport.sessionId!) => {
      const { send } = visitor(url, { ...ACCEPT, ...(await agentOf(sub)), 'mcp-session-id': id });
      return (await send(method, '/mcp', method === 'POST' ? PING : undefined)).status;
    };

    for (const method of ['POST', 'GET', 'DELETE'])
      expect([await statusOf(method, 'eve'), await statusOf(method, 'ann', 'made-up')]).toEqual([404, 404]);
    expect([await statusOf('GET', 'ann'), await statusOf('DELETE', 'ann')]).toEqual([405, 200]);
    await expect(call('delete-user', { name: 'Bob' })).rejects.toMatchObject({ status: 404 });
    expect(runs).toEqual([]);

    const again = await connect(overHttp(url, await agentOf('ann')), PREVIOUS, () => YES);
    expect(await again.call('delete-user', { name: 'Bob' })).toMatchObject({ status: 'EXECUTED' });
  });

  test("has an id that a listed origin's page can read", async () => {
    const origin = 'https://app.example.com';
    const { url } = await start({ properties: { 'typesafe.http.cors-origins': origin } });
    const params = {
      protocolVersion: PREVIOUS,
      capabilities: { elicitation: {} },
      clientInfo: { name: 'page', version: '1' },
    };
    const { headers } = await visitor(url, { ...ACCEPT, origin }).post('/mcp', {
      ...PING,
      method: 'initialize',
      params,
    });
    expect(headers).toMatchObject({
      'mcp-session-id': expect.any(String),
      'access-control-allow-origin': origin,
      'access-control-expose-headers': expect.stringContaining('Mcp-Session-Id'),
    });
  });

  test('does not hold up a shutdown with an open question', async () => {
    const { url, server } = await start();
    let closed: Promise<boolean> | undefined;
    const { call } = await connect(overHttp(url, await agentOf('ann')), PREVIOUS, () => {
      closed = server.close();
      return new Promise(() => undefined);
    });
    expect(await call('delete-user', { name: 'Bob' })).toMatchObject({ status: 'NEEDS_CONFIRMATION' });
    expect(await closed).toBe(true);
  });
});
