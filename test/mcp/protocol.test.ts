import type { ElicitResult } from '@modelcontextprotocol/client';
import type { DispatcherOptions } from 'tinystruct-typesafe';
import { startServer } from 'tinystruct-typesafe/http';

import { bearer, WITH_TOKENS } from '../http/service';
import { closeAfterTest, OFFICE, office } from '../tools/office';
import { connect, CURRENT, overHttp, overStdio, type Person, PREVIOUS, YES } from './clients';

describe.each([
  ['stdio', CURRENT],
  ['stdio', PREVIOUS],
  ['HTTP', CURRENT],
  ['HTTP', PREVIOUS],
])('over %s, revision %s', (door, revision) => {
  const owner = { principal: door === 'stdio' ? 'ann' : 'jwt:ann' };

  async function start(person?: Person, options: DispatcherOptions = {}, specs = OFFICE) {
    const parts = await office({ ...options, properties: { ...WITH_TOKENS, ...options.properties } }, specs);
    const { dispatcher } = parts;
    const transport =
      door === 'stdio'
        ? overStdio(dispatcher)
        : overHttp(
            closeAfterTest(await startServer(dispatcher, { port: 0 })).url,
            await bearer({ sub: 'ann', scope: 'mcp' }),
          );
    const waiting = async () => (await dispatcher.pending(owner)).pending;
    return { ...parts, ...(await connect(transport, revision, person)), waiting };
  }

  test("lists the caller's actions with schemas and hints", async () => {
    const { client } = await start(undefined, {
      properties: { 'typesafe.routing.confirm-actions': 'rename-user' },
      authorize: ({ action, caller }) =>
        caller.principal === owner.principal && !['refund', 'assign-roles'].includes(action),
    });
    const { tools } = await client.listTools();

    expect(
      tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint, annotations?.destructiveHint]),
    ).toEqual([
      ['create-user', false, true],
      ['delete-user', false, true],
      ['find-user', true, false],
      ['list-users', true, false],
      ['rename-user', false, true],
    ]);
    expect(tools[0].inputSchema).toMatchObject({
      required: ['name', 'role'],
      properties: { role: { enum: ['ADMIN', 'EDITOR', 'VIEWER'] } },
    });
    await expect(client.callTool({ name: 'refund', arguments: { amount: 5 } })).rejects.toMatchObject({
      code: -32602,
    });
  });

  test('runs a read at once, and addresses errors by path', async () => {
    const { client, call, runs } = await start(() => YES);
    await client.listTools();

    expect(await call('list-users')).toMatchObject({
      isError: false,
      status: 'EXECUTED',
      result: { done: 'list-users' },
    });
    expect(await call('refund', { amount: 0 })).toMatchObject({
      isError: true,
      errors: [{ path: '$.amount' }],
    });
    expect(await call('find-user', { name: 'Crash' })).toMatchObject({
      isError: true,
      code: 'ACTION_FAILED',
    });
    expect(runs).toEqual([{ action: 'list-users', args: {}, ...owner, agent: true }]);
  });

  test('reaches actions whose names MCP does not accept', async () => {
    const names = ['users/list', 'users.list', 'users_list'];
    const specs = names.map((name) => ({ name, description: 'List.', effect: 'read' as const }));
    const { client, call, runs } = await start(undefined, {}, specs);
    for (const { name } of (await client.listTools()).tools) {
      expect(name).toMatch(/^[\w.-]{1,128}$/);
      await call(name);
    }
    expect(runs.map(({ action }) => action)).toEqual(names);
  });

  test('shows the person the held call, and runs it once as them', async () => {
    const questions: string[] = [];
    const { call, runs, waiting } = await start((question) => (questions.push(question), YES));
    const name = 'Ada\u202e\u2028role: "VIEWER"';

    expect(await call('create-user', { role: 'admin', name })).toMatchObject({ status: 'EXECUTED' });
    expect(questions).toEqual([
      'Run create-user?\nCreate a user.\n\nname: "Ada\\u202e\\u2028role: \\"VIEWER\\""\nrole: "ADMIN"',
    ]);
    expect(runs).toEqual([{ action: 'create-user', args: { name, role: 'ADMIN' }, ...owner, agent: false }]);
    expect(await waiting()).toEqual([]);
  });

  test('keeps simultaneous questions apart', async () => {
    const { call, runs } = await start((question) =>
      question.includes('Bob') ? YES : { action: 'decline' },
    );
    const outcomes = await Promise.all(['Ada', 'Bob', 'Cy'].map((name) => call('delete-user', { name })));
    expect(outcomes.map(({ status }) => status)).toEqual(['CANCELLED', 'EXECUTED', 'CANCELLED']);
    expect(runs).toMatchObject([{ args: { name: 'Bob' } }]);
  });

  test.each<[ElicitResult, string, number]>([
    [{ action: 'decline' }, 'CANCELLED', 0],
    [{ action: 'decline', content: { confirm: true } }, 'CANCELLED', 0],
    [{ action: 'accept', content: { confirm: false } }, 'CANCELLED', 0],
    [{ action: 'cancel' }, 'NEEDS_CONFIRMATION', 1],
    [{ action: 'accept', content: { confirm: 'true' } }, 'NEEDS_CONFIRMATION', 1],
    [{ action: 'accept', content: {} }, 'NEEDS_CONFIRMATION', 1],
  ])('runs nothing on %j', async (answer, status, left) => {
    const { call, runs, waiting } = await start(() => answer);
    expect(await call('delete-user', { name: 'Bob' })).toMatchObject({
      status,
      message: expect.stringMatching(/has not run/i),
    });
    expect(runs).toEqual([]);
    expect(await waiting()).toHaveLength(left);
  });

  test.each([
    ['cannot ask', undefined, {}],
    ['may not ask', () => YES, { 'typesafe.mcp.elicitation': 'false' }],
  ])('leaves the call for another door where the client %s', async (_why, person, properties) => {
    const { call, runs, dispatcher } = await start(person, { properties });
    const held = await call('delete-user', { name: 'Bob' });

    expect(held).toMatchObject({
      isError: false,
      status: 'NEEDS_CONFIRMATION',
      message: expect.stringContaining('has NOT run'),
    });
    expect(runs).toEqual([]);
    await dispatcher.confirm(held.pendingId, owner);
    expect(runs).toHaveLength(1);
  });

  test('does not run a call again that was confirmed elsewhere while the question was open', async () => {
    const { call, runs, dispatcher, waiting } = await start(async () => {
      await dispatcher.confirm((await waiting())[0].pendingId, owner);
      return YES;
    });
    expect(await call('delete-user', { name: 'Bob' })).toMatchObject({
      status: 'ERROR',
      code: 'PENDING_CONFLICT',
    });
    expect(runs).toHaveLength(1);
  });

  test('asks authorize again after the answer', async () => {
    let isAllowed = true;
    const { call, runs } = await start(() => ((isAllowed = false), YES), { authorize: () => isAllowed });
    expect(await call('delete-user', { name: 'Bob' })).toMatchObject({ status: 'ERROR', code: 'FORBIDDEN' });
    expect(runs).toEqual([]);
  });
});
