import { error, serve, visitor } from './service';

describe('POST /semantic', () => {
  test('runs what a sentence asks for', async () => {
    const { say, ran } = await serve();
    expect(await say('add admin 张三')).toMatchObject({
      status: 200,
      headers: { 'content-type': 'application/json; charset=utf-8', 'cache-control': 'no-store' },
      json: { status: 'EXECUTED', action: 'create-user', arguments: { name: '张三', role: 'ADMIN' } },
    });
    expect(ran).toEqual(['create-user 张三 ADMIN']);
  });

  test.each([
    ['maybe Bob', 422, 'AMBIGUOUS_INTENT'],
    ['what is the weather', 422, 'NO_MATCH'],
    ['x'.repeat(2001), 413, 'INPUT_TOO_LONG'],
  ])('gives a refusal its own status (%#)', async (input, status, code) => {
    const { say, ran } = await serve();
    expect(await say(input)).toMatchObject({ status, json: { status: 'REJECTED', code } });
    expect(ran).toEqual([]);
  });

  test.each([
    ['/semantic', { dryRun: true }],
    ['/semantic', { 'dry-run': 'true' }],
    ['/semantic', { dry_run: true }],
    ['/semantic?dryRun', {}],
    ['/semantic/?--dry-run=true', {}],
  ])('only explains a dry run: %s %j', async (path, fields) => {
    const { post, ran } = await serve();
    const { json } = await post(path, { input: 'add admin Ada', ...fields });
    expect(json).toMatchObject({ decision: 'EXECUTE', action: 'create-user' });
    expect(ran).toEqual([]);
  });

  test.each([
    [{}, /"input" is missing/],
    [{ input: 5 }, /must be one text/],
    [{ input: ' ' }, /blank/],
    [{ inptu: 'add admin Ada' }, /"input" is missing/],
    [['add admin Ada'], /JSON object/],
    [null, /JSON object/],
    [{ input: 'add admin Ada', dryRn: true }, /Did you mean dryRun/],
    [{ input: 'add admin Ada', hold: 'yes' }, /true or false/],
    [{ input: 'add admin Ada', '--input': 'delete Bob' }, /twice/],
  ])('explains what is wrong with %j', async (body, message) => {
    const { post, ran } = await serve();
    expect(await post('/semantic', body)).toMatchObject(error(400, 'INVALID_INPUT', message));
    expect(ran).toEqual([]);
  });
});

describe('a held call', () => {
  test('is listed, runs once when confirmed, and enters the history', async () => {
    const { say, get, post, ran } = await serve({ properties: { 'typesafe.workflow.keep-completed': true } });
    const { status, json } = await say('delete Bob');
    expect([status, json.status, ran]).toEqual([202, 'NEEDS_CONFIRMATION', []]);
    expect((await get('/semantic/pending')).json.pending).toMatchObject([
      { pendingId: json.pendingId, arguments: { name: 'Bob' } },
    ]);

    const confirm = () => post(`/semantic/confirm/${json.pendingId}`);
    expect(await confirm()).toMatchObject({ status: 200, json: { status: 'EXECUTED' } });
    expect(await confirm()).toMatchObject(error(409, 'PENDING_CONFLICT'));
    expect(ran).toEqual(['delete-user Bob']);
    expect((await get('/semantic/history')).json.history).toMatchObject([{ outcome: 'COMPLETED' }]);
  });

  test.each([
    ['/semantic/confirm/ID?dryRun=true', undefined],
    ['/semantic/confirm/ID', { dry_run: true }],
    ['/semantic/confirm/ID', { dryRn: true }],
    ['/?q=semantic/confirm/ID&--dry-run', undefined],
    ['/semantic/reject/ID', { dryRun: true }],
  ])('is not decided by a dry run: %s %j', async (path, body) => {
    const { say, get, post, ran } = await serve();
    const { pendingId } = (await say('delete Bob')).json;
    expect(await post(path.replace('ID', pendingId), body)).toMatchObject(error(400, 'INVALID_INPUT'));
    expect(ran).toEqual([]);
    expect((await get('/semantic/pending')).json.pending).toMatchObject([{ state: 'waiting' }]);
  });

  test('is cancelled only by the session that opened it', async () => {
    const { post, url, ran } = await serve();
    const { pendingId } = (await post('/semantic', { input: 'add admin Ada', hold: true })).json;
    const stranger = visitor(url);
    expect(await stranger.post(`/semantic/confirm/${pendingId}`)).toMatchObject(
      error(403, 'WRONG_PRINCIPAL'),
    );
    expect(await stranger.post(`/semantic/reject/${pendingId}`)).toMatchObject(error(403, 'WRONG_PRINCIPAL'));
    expect((await stranger.get('/semantic/pending')).json.count).toBe(0);

    expect((await post(`/semantic/reject/${pendingId}`)).json).toEqual({ status: 'CANCELLED' });
    expect(await post(`/semantic/confirm/${pendingId}`)).toMatchObject(error(409, 'PENDING_CONFLICT'));
    expect(ran).toEqual([]);
  });

  test('is gone once it has expired', async () => {
    const { say, post } = await serve();
    const { pendingId, expiresAt } = (await say('delete Bob')).json;
    const clock = jest.spyOn(Date, 'now').mockReturnValue(expiresAt + 1);
    const answer = await post(`/semantic/confirm/${pendingId}`).finally(() => clock.mockRestore());
    expect(answer).toMatchObject(error(410, 'PENDING_EXPIRED'));
  });

  test('counts towards a limit', async () => {
    const { say } = await serve({ properties: { 'typesafe.workflow.max-pending-per-principal': 1 } });
    await say('delete Bob');
    expect(await say('delete Bob')).toMatchObject(error(429, 'LIMIT_EXCEEDED', /already has 1/));
  });

  test('is what a proposal shows', async () => {
    const { post, ran, model } = await serve();
    const { status, json } = await post('/semantic/propose', { input: 'add admin Ada' });
    expect([status, json.interpretation.action, ran]).toEqual([202, 'create-user', []]);
    await post(`/semantic/confirm/${json.result.pendingId}`);
    expect([ran, model.requests.length]).toEqual([['create-user Ada ADMIN'], 1]);
    expect(await post('/semantic/propose', { input: 'delete Bob', dryRun: true })).toMatchObject({
      status: 400,
    });
  });
});

test('GET /semantic/actions lists what this caller is offered', async () => {
  const { get } = await serve({ authorize: ({ effect }) => effect === 'write' });
  expect((await get('/semantic/actions')).json).toMatchObject({
    count: 1,
    actions: [
      {
        name: 'create-user',
        effect: 'write',
        arguments: [
          { key: 'name', type: 'string', optional: false },
          { key: 'role', type: 'enum', values: [{ name: 'ADMIN' }, { name: 'VIEWER' }] },
        ],
      },
    ],
  });
});

test('the counters come as JSON and for Prometheus', async () => {
  const { say, get } = await serve();
  await say('add admin Ada');
  expect((await get('/typesafe/metrics')).json).toMatchObject({ totalRoutings: 1, executed: 1 });
  const { headers, text } = await get('/metrics');
  expect(headers['content-type']).toMatch(/^text\/plain; version=0.0.4/);
  expect(text).toContain('typesafe_routing_duration_seconds_bucket{le="+Inf"} 1');
});

test.each([
  '/application.properties',
  '/../package.json',
  '/semantic/confirm',
  '/semantic/confirm/',
  '//semantic',
])('there is nothing at %s', async (path) => {
  const { get } = await serve();
  expect(await get(path)).toMatchObject(error(404, 'NOT_FOUND'));
});

test('a wrong method is told the right one, and HEAD is a GET with no body', async () => {
  const { get, send } = await serve();
  expect(await get('/semantic')).toMatchObject({ status: 405, headers: { allow: 'POST' } });
  expect(await send('HEAD', '/health')).toMatchObject({ status: 200, text: '' });
});
