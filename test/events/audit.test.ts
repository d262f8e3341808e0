import { join } from 'node:path';

import { parse } from 'csv-parse/sync';
import { type AuditQuery, createMemoryStore, type Dispatcher } from 'tinystruct-typesafe';

import { alice, failureOf, newKey, sealedWith, usePayments } from '../confirmation/payments';
import { afterTest, bearer, error, serve, WITH_TOKENS } from '../http/service';
import { ALL, describeEach, SERVERS } from '../stores/repositories';
import { folderWith, projectRoot, runCli } from '../support/cli';

const AUDIT = { 'typesafe.audit.enabled': 'true', 'typesafe.audit.group': 'auditors' };
const DAY_MS = 24 * 60 * 60 * 1000;

const oldestFirst = async (dispatcher: Dispatcher) => (await dispatcher.audit()).events.toReversed();
const payeesIn = ({ events }) => events.map((event) => event.arguments.to).join(' ');

afterEach(() => jest.restoreAllMocks());

describeEach(ALL, 'the audit', (repository) => {
  const open = usePayments(() => ({ store: repository.open(), properties: AUDIT }));

  test('has every run, hold, decision and refusal once, for every instance', async () => {
    const { dispatcher, hold, behaviour } = await open();
    await dispatcher.call('pay', { to: 'Ada' }, alice);
    await dispatcher.call('pay', {}, { principal: 'eve' });
    const [first, second] = [await hold(), await hold()];
    await failureOf(dispatcher.confirm(first, { principal: 'eve' }));
    await dispatcher.confirm(first, alice);
    const { pendingId: third } = (await dispatcher.amend(second, { to: 'Cy' }, alice)) as never;
    await dispatcher.reject(third, alice, { reason: 'Not today.' });
    behaviour.during = () => Promise.reject(new Error('No funds.'));
    await failureOf(dispatcher.call('pay', { to: 'Di' }));

    expect(await oldestFirst((await open()).dispatcher)).toMatchObject([
      { type: 'executed', action: 'pay', arguments: { to: 'Ada' }, principal: 'alice' },
      { type: 'refused', code: 'MISSING_ARGUMENT', principal: 'eve' },
      { type: 'held', pendingId: first },
      { type: 'held', pendingId: second },
      {
        type: 'refused',
        code: 'WRONG_PRINCIPAL',
        decidedBy: 'eve',
        action: 'pay',
        principal: 'alice',
        pendingId: first,
      },
      { type: 'executed', pendingId: first, principal: 'alice', decidedBy: 'alice' },
      { type: 'cancelled', pendingId: second, replacedBy: third },
      { type: 'held', pendingId: third, replaces: second, arguments: { to: 'Cy' } },
      { type: 'cancelled', pendingId: third, reason: 'Not today.' },
      { type: 'failed', code: 'ACTION_FAILED', reason: 'pay failed: No funds.' },
    ]);
  });

  test('has each approval, and an expiry', async () => {
    const { dispatcher, hold } = await open({ 'typesafe.routing.approvers.pay': '2 of managers' });
    const pendingId = await hold();
    for (const principal of ['maria', 'mo'])
      await dispatcher.confirm(pendingId, { principal, groups: ['managers'] });
    const hasty = await open({ 'typesafe.routing.confirmation-timeout-seconds': 0 });
    await hasty.hold();
    await hasty.dispatcher.metrics();

    expect(await oldestFirst(dispatcher)).toMatchObject([
      { type: 'held' },
      { type: 'approved', decidedBy: 'maria' },
      { type: 'executed', decidedBy: 'mo', approvals: [{ principal: 'maria' }, { principal: 'mo' }] },
      { type: 'held' },
      { type: 'expired' },
    ]);
  });

  test('filters, and pages past new events without a gap or a repeat', async () => {
    const { dispatcher } = await open();
    for (const to of 'abcde') await dispatcher.call('pay', { to }, { principal: to < 'c' ? 'ann' : 'bob' });
    const first = await dispatcher.audit({ action: 'pay', principal: 'bob', limit: 2 });
    const since = Date.now() + 5;
    jest.spyOn(Date, 'now').mockReturnValue(since);
    await dispatcher.call('pay', { to: 'f' }, { principal: 'bob' });
    const last = await dispatcher.audit({ action: 'pay', principal: 'bob', limit: 2, cursor: first.cursor });

    expect([payeesIn(first), payeesIn(last), last.cursor]).toEqual(['e d', 'c', undefined]);
    expect(payeesIn(await dispatcher.audit({ principal: 'ann' }))).toBe('b a');
    expect(await dispatcher.audit({ action: 'other' })).toEqual({ events: [] });
    for (const form of [since, new Date(since), new Date(since).toISOString()])
      expect(payeesIn(await dispatcher.audit({ since: form }))).toBe('f');
  });

  test('is sealed, and deleted after its retention', async () => {
    const store = repository.open();
    const written = jest.spyOn(store.documents!, 'replace');
    const properties = { ...sealedWith(newKey()), 'typesafe.audit.retention-days': 2 };
    const { dispatcher } = await open(properties, { store });
    await dispatcher.call('pay', { to: 'Zelda' }, alice);
    const [id] = written.mock.calls[0];
    expect(JSON.stringify(written.mock.calls)).not.toMatch(/Zelda|alice/);

    const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + DAY_MS);
    expect(payeesIn(await dispatcher.audit())).toBe('Zelda');
    clock.mockReturnValue(Date.now() + DAY_MS + 1);
    await dispatcher.call('pay', { to: 'Ada' }, alice);

    expect(payeesIn(await dispatcher.audit())).toBe('Ada');
    expect(await store.documents!.read(id)).toBeUndefined();
  });

  test('has a run before the action starts, and nothing happens if it cannot', async () => {
    const store = repository.open();
    const { dispatcher, hold, runs, behaviour } = await open({}, { store });
    const pendingId = await hold();
    const full = jest.spyOn(store.documents!, 'replace').mockRejectedValue(new Error('Full.'));
    await expect(dispatcher.call('pay', { to: 'Ada' }, alice)).rejects.toThrow('Full.');
    await expect(dispatcher.confirm(pendingId, alice)).rejects.toThrow('Full.');
    await expect(dispatcher.reject(pendingId, alice)).rejects.toThrow('Full.');
    expect(runs).toEqual([]);

    full.mockRestore();
    let during;
    behaviour.during = async () => ([during] = (await dispatcher.audit()).events);
    await dispatcher.confirm(pendingId, alice);
    expect(during).toMatchObject({
      type: 'started',
      pendingId,
      arguments: { to: 'Bob' },
      decidedBy: 'alice',
    });
  });
});

describeEach(SERVERS, 'a store that fails during the action', (repository) => {
  const open = usePayments(() => ({ properties: { ...AUDIT, ...repository.properties } }));

  test('does not change the result, and gets the outcome afterwards', async () => {
    const store = repository.open();
    const { dispatcher, behaviour } = await open({}, { store });
    behaviour.during = () => jest.spyOn(store.documents!, 'replace').mockRejectedValue(new Error('Down.'));
    expect(await dispatcher.call('pay', { to: 'Ada' })).toMatchObject({ status: 'EXECUTED' });
    jest.restoreAllMocks();
    await dispatcher.close();

    expect(await oldestFirst((await open()).dispatcher)).toMatchObject([{ type: 'executed' }]);
  });
});

describe('asking', () => {
  const open = usePayments(() => ({ properties: AUDIT }));

  test.each([
    [{ principle: 'ann' }, 'Did you mean principal'],
    [{ principal: '' }, 'not empty'],
    [{ limit: 1001 }, 'from 1 to 1000'],
    [{ cursor: 'x' }, 'cursor'],
    ...['2027', '1798700000', '03/04/2027', '2027-02-30', '2027-03-01T09:30'].map((since) => [
      { since },
      'like',
    ]),
  ] as [AuditQuery, string][])('%j is refused', async (query, advice) => {
    await expect((await open()).dispatcher.audit(query)).rejects.toThrow(advice);
  });

  test('fails where the audit is off, and start-up fails where the store cannot keep it', async () => {
    const { dispatcher } = await open({ 'typesafe.audit.enabled': 'false' });
    expect(await failureOf(dispatcher.audit())).toMatchObject({ code: 'AUDIT_UNAVAILABLE' });
    const store = { ...createMemoryStore(), documents: undefined };
    expect(await failureOf(open({}, { store }))).toMatchObject({ code: 'INVALID_SETTINGS' });
  });
});

describe('over HTTP', () => {
  const CLAIMS = { ...WITH_TOKENS, 'jwt.groups-claim': 'groups', 'jwt.tenant-claim': 'org' };
  const auditor = (org: string, more = {}) => bearer({ sub: 'aud', groups: ['auditors'], org, ...more });

  test('only people of the group read it, and only of their tenant', async () => {
    const { get, say, dispatcher } = await serve({ properties: { ...AUDIT, ...CLAIMS } });
    const ann = await bearer({ sub: 'ann', org: 'acme' });
    await say('add admin Ada', ann);
    await say('delete Bob', await bearer({ sub: 'ann', org: 'globex' }));

    expect((await get('/semantic/audit?action=&limit=5', await auditor('acme'))).json).toEqual({
      events: [expect.objectContaining({ type: 'executed', tenant: 'acme', input: 'add admin Ada' })],
    });
    expect(await dispatcher.audit({}, { principal: 'aud', groups: ['auditors'] })).toEqual({ events: [] });
    expect(await get('/semantic/audit', ann)).toMatchObject(error(403, 'FORBIDDEN'));
    expect((await get('/semantic/audit', await auditor('acme', { scope: 'mcp' }))).status).toBe(403);
    expect((await get('/semantic/audit?tenant=globex', await auditor('acme'))).status).toBe(400);
  });

  test('nobody reads it where no group is named', async () => {
    const { get } = await serve({ properties: { 'typesafe.audit.enabled': 'true', ...CLAIMS } });
    expect(await get('/semantic/audit', await auditor('acme'))).toMatchObject(error(403, 'FORBIDDEN'));
  });

  test('what an action threw is withheld, and no cell of the CSV is a formula', async () => {
    const { get, dispatcher } = await serve({
      properties: { ...AUDIT, ...CLAIMS },
      extend: (registry) =>
        registry.define({ name: 'sync', description: 'Sync.' }, () => Promise.reject(new Error('hunter2'))),
    });
    const names = ['=1+1', ' +1', '-2', '@SUM(A1)', '\t=1', 'a;=1', '＝1', '张三, "Z"'];
    for (const principal of names)
      await failureOf(dispatcher.call('sync', {}, { principal, tenant: 'acme' }));

    const { text, headers } = await get('/semantic/audit?format=csv', await auditor('acme'));
    const rows = parse<{ principal: string }>(text, { columns: true, bom: true }).reverse();
    expect(headers['content-type']).toMatch('text/csv');
    expect(text).not.toMatch('hunter2');
    expect(rows.map(({ principal }) => principal.replaceAll("'", ''))).toEqual(names);
    expect(rows.flatMap(({ principal }) => principal.split(/[;\t]/))).not.toContainEqual(
      expect.stringMatching(/^\s*[=+\-@＝]/),
    );
  });
});

test("the operator's direct call is recorded, and the command prints JSON or CSV", async () => {
  // The demo keeps its records and the audit in the working directory.
  process.chdir(folderWith());
  afterTest(() => process.chdir(projectRoot));
  const cli = (...words: string[]) =>
    runCli([
      '--config',
      join(projectRoot, 'application.properties'),
      '-Dtypesafe.audit.enabled=true',
      ...words,
    ]);
  expect((await cli('create-user/Ada/ADMIN')).json.status).toBe('EXECUTED');
  expect((await cli('create-user/Bob/KING')).json.status).toBe('REJECTED');

  expect((await cli('semantic/audit', '--action', 'create-user')).json.events).toMatchObject([
    { type: 'refused', operator: true },
    { type: 'executed', operator: true, principal: 'cli', arguments: { name: 'Ada', role: 'ADMIN' } },
  ]);
  expect(parse((await cli('semantic/audit', '--csv')).stdout, { columns: true, bom: true })).toMatchObject([
    { type: 'refused', at: expect.stringMatching(/^\d{4}-.*Z$/) },
    { type: 'executed', arguments: '{"name":"Ada","role":"ADMIN"}' },
  ]);
});
