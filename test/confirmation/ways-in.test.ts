import { join } from 'node:path';
import Ajv from 'ajv/dist/2020';
import { type ActionRegistry, createMemoryStore } from 'tinystruct-typesafe';
import { type Answer, bearer, error, serve, WITH_TOKENS } from '../http/service';
import { connect, CURRENT, overStdio, PREVIOUS, YES } from '../mcp/clients';
import { folderWith, runCli } from '../support/cli';
import { useRefunds } from './refunds';

describe('over HTTP', () => {
  const CLAIMS = { 'jwt.groups-claim': 'realm_access.roles', 'jwt.tenant-claim': 'https://example.com/org' };
  const REFUND = { action: 'refund', arguments: { amount: 250 } };
  const extend = (registry: ActionRegistry) =>
    registry.define(
      {
        name: 'refund',
        description: 'Refund money.',
        arguments: [{ key: 'amount', description: 'How much.', type: 'number' }],
        approval: { by: 'managers', count: 2 },
      },
      ({ amount }, { tenant, requestedBy }) => ({ amount, tenant, requestedBy }),
    );
  const token = (sub: string, roles: unknown = ['managers'], org: unknown = 7, more = {}) =>
    bearer({ sub, realm_access: { roles }, 'https://example.com/org': org, ...more });

  test('groups and tenant come from the named claims, and each reply fits its description', async () => {
    const properties = { ...WITH_TOKENS, ...CLAIMS, 'typesafe.workflow.keep-completed': true };
    const { get, post } = await serve({ extend, properties });
    const [ann, maria, marco] = [
      await token('ann', []),
      await token('maria'),
      await token('marco', 'managers'),
    ];
    const { paths, components } = (await get('/openapi.json', ann)).json;
    const described = (path: string, expected: number, { status, json }: Answer) => {
      const { responses } = paths[path].post ?? paths[path].get;
      const ajv = new Ajv({ strict: false });
      ajv.validate({ ...responses[expected].content['application/json'].schema, components }, json);
      expect([path, status, ajv.errors]).toEqual([path, expected, null]);
      return json;
    };
    const decide = async (verb: string, id: string, who: typeof ann, status: number, body?: object) =>
      described(`/semantic/${verb}/{id}`, status, await post(`/semantic/${verb}/${id}`, body, who));

    const [first, other] = [
      await post('/semantic/call', REFUND, ann),
      await post('/actions/refund/9', {}, ann),
    ];
    const page = described('/semantic/inbox', 200, await get('/semantic/inbox?limit=1', maria));
    const rest = await get(`/semantic/inbox?cursor=${page.cursor}`, maria);
    expect([page.count, rest.json.count, rest.json.cursor]).toEqual([1, 1, undefined]);
    expect(await decide('reject', other.json.pendingId, maria, 200, { reason: 'No.' })).toMatchObject({
      reason: 'No.',
    });
    await decide('amend', first.json.pendingId, ann, 422, { arguments: { amount: 'lots' } });
    const { pendingId } = await decide('amend', first.json.pendingId, ann, 202, {
      arguments: { amount: 200 },
    });

    for (const [who, refusal] of [
      [ann, error(403, 'FORBIDDEN')],
      [await token('maria', ['managers'], 7, { scope: 'mcp' }), error(403, 'FORBIDDEN')],
      [await token('eve', 'not managers', 7, { groups: ['managers'] }), error(403, 'WRONG_PRINCIPAL')],
      [await token('maria', ['managers'], 8), error(404, 'PENDING_NOT_FOUND')],
      [await token('maria', ['managers'], null), error(401, 'UNAUTHENTICATED', /names no tenant/)],
    ] as const)
      expect(
        await post(`/semantic/confirm/${pendingId}`, { groups: ['managers'], tenant: '7' }, who),
      ).toMatchObject(refusal);

    await decide('confirm', pendingId, maria, 202);
    described('/semantic/pending', 200, await get('/semantic/pending', ann));
    expect((await decide('confirm', pendingId, marco, 200)).result).toEqual({
      amount: 200,
      tenant: '7',
      requestedBy: 'jwt:ann',
    });
    expect(described('/semantic/history', 200, await get('/semantic/history', ann)).count).toBe(3);
  });

  test('a claim that the settings do not name gives no group, and a resolver can', async () => {
    const resolvePrincipal = ({ claims }: { claims?: Record<string, unknown> }) =>
      claims?.sub === 'maria' ? { principal: 'maria', groups: ['managers'] } : undefined;
    const { get, post } = await serve({ extend, properties: WITH_TOKENS }, { resolvePrincipal });
    await post('/semantic/call', REFUND, await bearer({ sub: 'ann' }));
    const countFor = async (sub: string) =>
      (await get('/semantic/inbox', await bearer({ sub, groups: ['managers'] }))).json.count;
    expect([await countFor('eve'), await countFor('maria')]).toEqual([0, 1]);
  });

  test("a store of the program's own counts as shared, so anonymous callers stay out", async () => {
    const ownStore = { ...createMemoryStore(), isLocal: undefined };
    expect(await (await serve({ store: ownStore })).say('add admin Ada')).toMatchObject(
      error(401, 'UNAUTHENTICATED', /shared store/),
    );
    expect((await (await serve({ store: createMemoryStore() })).say('add admin Ada')).status).toBe(200);
  });
});

describe('over MCP', () => {
  const open = useRefunds();

  test.each([CURRENT, PREVIOUS])(
    'revision %s does not ask the requester in place of an approver',
    async (revision) => {
      const { dispatcher, runs } = await open();
      const person = jest.fn(() => YES);
      const { call } = await connect(overStdio(dispatcher), revision, person);
      expect(await call('refund', { amount: 250 })).toMatchObject({
        status: 'NEEDS_CONFIRMATION',
        message: expect.stringContaining('1 of "managers"'),
      });
      expect([person.mock.calls, runs]).toEqual([[], []]);
    },
  );
});

describe('on the command line', () => {
  const folder = folderWith({
    'refunds.js': `exports.setup = ({ registry }) => void registry.define(
      { name: 'refund', description: 'Refund money.', arguments: [{ key: 'amount', description: 'How much.', type: 'number' }] },
      () => 'refunded');`,
  });
  const properties = {
    'typesafe.provider': 'lexical',
    'typesafe.routing.allowed-actions': 'refund',
    'typesafe.routing.approvers.refund': '2 of managers',
    'typesafe.confirmation.service': 'workflow',
    'typesafe.workflow.repository': 'file',
    'typesafe.workflow.snapshot-dir': join(folder, 'calls'),
  };
  const config = join(folderWith({ 'empty.properties': '' }), 'empty.properties');
  const settings = Object.entries(properties).map(([key, value]) => `-D${key}=${value}`);
  const cli = (...argv: string[]) =>
    runCli(['--config', config, '--import', join(folder, 'refunds.js'), ...settings, ...argv]);
  const open = useRefunds();

  test('a call can be amended and withdrawn, and never approved', async () => {
    const { ask } = await open({ properties });
    const [own, anns] = [await ask(250, { principal: 'cli' }), await ask(250, { principal: 'ann' })];
    expect((await cli(`semantic/confirm/${own}`)).json.code).toBe('FORBIDDEN');
    expect((await cli(`semantic/confirm/${anns}`)).json.code).toBe('WRONG_PRINCIPAL');
    expect(await cli(`semantic/amend/${own}`, '200')).toMatchObject({ status: 2 });
    const amended = await cli(`semantic/amend/${own}`, 'amount=1,200');
    expect(amended).toMatchObject({ status: 4, json: { arguments: { amount: 1200 }, replaces: own } });
    expect((await cli(`semantic/reject/${amended.json.pendingId}`, '--reason', 'A slip.')).json).toEqual({
      status: 'CANCELLED',
      reason: 'A slip.',
    });
  });

  test('check says who approves, and that nobody yet can', async () => {
    expect((await cli('check')).stdout).toMatch(
      /refund +held for 2 of "managers"[^]*Warning: .*jwt.groups-claim/,
    );
  });
});
