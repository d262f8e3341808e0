import type { ActionRegistry } from 'tinystruct-typesafe';

import { bearer, error, FORM, serve, WITH_TOKENS } from './service';

const id = { key: 'id', description: 'The id.', type: 'integer' } as const;
const tags = { key: 'tags', description: 'Tags.', type: 'enum-set', values: ['RED', 'BLUE'] } as const;
const lang = { key: 'lang', description: 'A language.' };

function extend(registry: ActionRegistry) {
  const echo = (args: object, { mode }: { mode?: string }) => ({ ...args, mode });
  registry
    .define(
      { name: 'user/{id}/posts', description: 'Posts.', arguments: [id], mode: 'HTTP_GET', effect: 'read' },
      echo,
    )
    .define({ name: 'tag', description: 'Tag.', arguments: [id, tags], mode: 'HTTP_PUT' }, echo)
    .define({ name: 'count-visit', description: 'Count.', mode: 'HTTP_GET' }, echo)
    .define({ name: 'vacuum', description: 'Tidy.', mode: 'CLI' }, echo)
    .define({ name: 'translate', description: 'Translate.', arguments: [lang] }, echo);
}

describe('a direct call', () => {
  test.each([
    ['/actions/create-user/Ada/ADMIN', undefined, {}],
    ['/actions/create-user/Ada?role=admin', undefined, {}],
    ['/actions/create-user', { name: 'Ada', role: 'ADMIN' }, {}],
    ['/actions/create-user', 'name=Ada&role=ADMIN', FORM],
    ['/semantic/call', { action: 'create-user', arguments: { name: 'Ada', role: 'admin' } }, {}],
    ['/?q=create-user/Ada/ADMIN&lang=en_US', undefined, {}],
    ['/?q=/create-user/Ada/&--role=ADMIN', undefined, {}],
    ['/', 'q=create-user%2FAda&--role=ADMIN', FORM],
  ])('is made by POST %s %j', async (path, body, headers) => {
    const { post, ran, model } = await serve();
    expect(await post(path, body, headers)).toMatchObject({ status: 200, json: { status: 'EXECUTED' } });
    expect([ran, model.requests]).toEqual([['create-user Ada ADMIN'], []]);
  });

  test('keeps text as it was typed', async () => {
    const { post, ran } = await serve();
    await post(`/?q=create-user/O'Brien+%3Cb%3E/ADMIN`);
    await post(`/actions/create-user/${encodeURIComponent('张 C++ 100%')}/ADMIN`);
    await post('/actions/create-user', { name: 'TCP/IP', role: 'ADMIN' });
    expect(ran).toEqual(["O'Brien <b>", '张 C++ 100%', 'TCP/IP'].map((name) => `create-user ${name} ADMIN`));
  });

  test.each([
    ['/actions/create-user/Ada%2FADMIN', undefined, /by name/],
    ['/actions/create-user/Ada/ADMIN/more', undefined, /more values/],
    ['/actions/create-user/%E9/ADMIN', undefined, /UTF-8/],
    ['/?q=create-user/%E9/ADMIN', undefined, /UTF-8/],
    ['/?q=create-user/Ada/ADMIN&q=wipe', undefined, /one text/],
    ['/actions/create-user/Ada/ADMIN', { name: 'Eve' }, /Give it once/],
    ['/semantic/call', { action: 'create-user/Ada/ADMIN', dryRn: true }, /Send only/],
    ['/', undefined, /"q" is missing/],
  ])('that is unclear is refused: %s %j', async (path, body, message) => {
    const { post, ran } = await serve();
    expect(await post(path, body)).toMatchObject({
      status: 400,
      json: { message: expect.stringMatching(message) },
    });
    expect(ran).toEqual([]);
  });

  test('passes validation and holding', async () => {
    const { post, ran } = await serve();
    expect(await post('/actions/create-user/Ada/KING')).toMatchObject({
      status: 422,
      json: { code: 'INVALID_ARGUMENT' },
    });
    expect(await post('/actions/create-user/Ada/ADMIN?dryRun')).toMatchObject({
      status: 422,
      json: { code: 'INVALID_ARGUMENT' },
    });
    expect(await post('/actions/create-user/Ada')).toMatchObject({
      status: 422,
      json: { missing: ['role'] },
    });
    expect((await post('/?q=delete-user/Bob')).status).toBe(202);
    expect((await post('/semantic/call', { action: 'create-user/Ada/ADMIN', hold: true })).status).toBe(202);
    expect(ran).toEqual([]);
  });

  test.each(['wipe', 'vacuum', 'tag/1/RED', 'start', 'settings', 'constructor', '__proto__'])(
    'by POST does not reach %s',
    async (path) => {
      const { post, ran } = await serve({ extend });
      expect(await post(`/?q=${path}`)).toMatchObject({ status: 404, json: { status: 'REJECTED' } });
      expect(ran).toEqual([]);
    },
  );

  test('reaches an action that is declared for its method, with no allowlist', async () => {
    const { get, send, post } = await serve({ extend });
    expect((await get('/actions/user/7/posts')).json.result).toEqual({ id: 7, mode: 'HTTP_GET' });
    expect((await send('PUT', '/?q=tag/7&--tags=RED&--tags=blue')).json.result).toEqual({
      id: 7,
      tags: ['RED', 'BLUE'],
      mode: 'HTTP_PUT',
    });
    expect((await post('/?q=translate&lang=en&--lang=de')).json.result).toMatchObject({ lang: 'de' });
  });
});

describe('a GET', () => {
  const changing = [
    '/?q=semantic&--input=add+admin+Ada',
    '/?q=create-user/Ada/ADMIN',
    '/actions/delete-user/Bob',
    '/actions/count-visit',
  ];

  test.each([...changing, '/?q=semantic/propose&--input=delete+Bob'])(
    'of %s changes nothing without a bearer token',
    async (path) => {
      const { get, send, ran } = await serve({ extend });
      expect(await get(path)).toMatchObject({
        ...error(405, 'METHOD_NOT_ALLOWED', /bearer/),
        headers: { allow: 'POST' },
      });
      for (const method of ['HEAD', 'OPTIONS'])
        expect((await send(method, path)).status).toBeGreaterThanOrEqual(404);
      expect([ran, (await get('/semantic/pending')).json.count]).toEqual([[], 0]);
    },
  );

  test.each(changing)('of %s works with one', async (path) => {
    const { get } = await serve({ extend, properties: WITH_TOKENS });
    expect((await get(path, await bearer({ sub: 'ada' }))).json.status).toMatch(
      /EXECUTED|NEEDS_CONFIRMATION/,
    );
  });

  test('decides on a held call only with one', async () => {
    const { get, say, ran } = await serve({
      properties: { ...WITH_TOKENS, 'typesafe.http.allow-anonymous': true },
    });
    const anonymous = (await say('delete Bob')).json.pendingId;
    for (const verb of ['confirm', 'reject'])
      expect((await get(`/?q=semantic/${verb}/${anonymous}`)).status).toBe(405);
    expect([ran, (await get('/?q=semantic/pending')).json.count]).toEqual([[], 1]);

    const token = await bearer({ sub: 'ada' });
    const { pendingId } = (await say('delete Bob', token)).json;
    expect((await get(`/?q=semantic/confirm/${pendingId}`, token)).json.status).toBe('EXECUTED');
  });

  test('may read and explain without one, but not hold', async () => {
    const { get } = await serve();
    expect((await get('/?q=find-user/Bob')).json.status).toBe('EXECUTED');
    expect((await get('/?q=semantic&--input=delete+Bob&--dry-run')).json.decision).toBe('CONFIRM');
    const careful = await serve({ properties: { 'typesafe.routing.confirm-actions': 'find-user' } });
    expect((await careful.get('/?q=find-user/Bob')).status).toBe(405);
  });

  test('does not find what authorize forbids', async () => {
    const { get, ran } = await serve({ authorize: () => false });
    expect([(await get('/?q=find-user/Bob')).status, ran]).toEqual([404, []]);
  });
});

test("the Java version's commands take a form by POST", async () => {
  const { post, ran } = await serve();
  const { pendingId } = (await post('/?q=semantic', '--input=delete+Bob', FORM)).json;
  expect((await post('/?q=semantic/pending')).json.pending).toMatchObject([{ actionPath: 'delete-user' }]);
  await post('/', `q=semantic/confirm/${pendingId}`, FORM);
  expect([ran, (await post('/?q=typesafe/metrics')).json.confirmed]).toEqual([['delete-user Bob'], 1]);
});
