import crypto from 'node:crypto';
import { join } from 'node:path';

import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import { type Caller, loadSettings } from 'tinystruct-typesafe';
import { createHttpHandler, type PrincipalResolver } from 'tinystruct-typesafe/http';

import { folderWith } from '../support/cli';
import { afterTest, bearer, error, listen, office, SECRET, serve, visitor, WITH_TOKENS } from './service';

const ADD = 'add admin Ada';
const now = () => Math.floor(Date.now() / 1000);

describe('a bearer token', () => {
  test('names the principal, and its claims reach authorize', async () => {
    const authorize = ({ caller }: { caller: Caller }) =>
      (caller.context?.claims as { role: string }).role === 'admin';
    const { say, post } = await serve({ properties: WITH_TOKENS, authorize });
    const answer = await say(ADD, await bearer({ sub: 'ada', role: 'admin' }));
    expect(answer.json.result).toEqual({ by: 'jwt:ada' });
    expect(answer.headers['set-cookie']).toBeUndefined();
    expect(
      await post('/actions/find-user/Bob', undefined, await bearer({ sub: 'sam', role: 'guest' })),
    ).toMatchObject({
      status: 403,
      json: { status: 'REJECTED', code: 'FORBIDDEN' },
    });
  });

  test('is needed everywhere but for health', async () => {
    const { say, get, model } = await serve({ properties: WITH_TOKENS });
    expect(await say(ADD)).toMatchObject({
      ...error(401, 'UNAUTHENTICATED', /needs a token/),
      headers: { 'www-authenticate': 'Bearer' },
    });
    const paths = [
      '/metrics',
      '/typesafe/metrics',
      '/semantic/actions',
      '/?q=typesafe/metrics',
      '/openapi.json',
      '/health',
      '/health/live',
    ];
    const answers = await Promise.all(paths.map((path) => get(path)));
    expect(answers.map(({ status }) => status)).toEqual([401, 401, 401, 401, 401, 200, 200]);
    expect(model.requests).toEqual([]);
  });

  test.each([
    ['signed with another key', () => bearer({ sub: 'ada' }, `${SECRET}!`), /wrongly signed/],
    [
      'unsigned',
      () => ({ authorization: `Bearer ${new UnsecuredJWT({ sub: 'ada' }).encode()}` }),
      /wrongly signed/,
    ],
    ['malformed', () => ({ authorization: 'bearer a.b c' }), /malformed/],
    ['empty', () => ({ authorization: 'Bearer ' }), /malformed/],
    ['expired', () => bearer({ sub: 'ada', exp: now() - 1 }), /expired/],
    ['without an expiry', () => bearer({ sub: 'ada', exp: undefined }), /"exp"/],
    ['for another service', () => bearer({ sub: 'ada', aud: 'shop' }), /jwt.audience/],
    ['for other services', () => bearer({ sub: 'ada', aud: ['shop', 'mail'] }), /jwt.audience/],
    ['not yet valid', () => bearer({ sub: 'ada', nbf: now() + 600 }), /"nbf"/],
    ['without a subject', () => bearer({ sub: ' ' }), /no subject/],
  ])('that is %s is refused, even where anonymous callers are let in', async (_kind, headers, message) => {
    const { say, ran } = await serve({
      properties: { ...WITH_TOKENS, 'typesafe.http.allow-anonymous': true },
    });
    expect(await say(ADD, await headers())).toMatchObject(error(401, 'UNAUTHENTICATED', message));
    expect(ran).toEqual([]);
  });

  test("may name the agents' audience where that is the only one set", async () => {
    const { say } = await serve({ properties: { ...WITH_TOKENS, 'jwt.agent-audience': 'ops-mcp' } });
    const statusFor = async (aud?: string) => (await say(ADD, await bearer({ sub: 7, aud }))).status;
    expect([await statusFor(), await statusFor('ops-mcp'), await statusFor('shop')]).toEqual([200, 202, 401]);
  });

  test('is refused where nothing can check it', async () => {
    const { say } = await serve();
    expect(await say(ADD, await bearer({ sub: 'ada' }))).toMatchObject(
      error(401, 'UNAUTHENTICATED', /jwt.secret/),
    );
  });

  test.each([{ scope: 'openid mcp' }, { scp: ['mcp'] }, { aud: ['ops', 'ops-mcp'] }, { aud: 'ops-mcp' }])(
    "with %j is an agent's: its calls are held, and only the person confirms",
    async (claims) => {
      const audiences = { 'jwt.audience': 'ops', 'jwt.agent-audience': 'ops-mcp' };
      const { url, ran } = await serve({ properties: { ...WITH_TOKENS, ...audiences } });
      const agent = visitor(url, await bearer({ sub: 'ada', aud: 'ops', ...claims }));
      const person = visitor(url, await bearer({ sub: 'ada', aud: 'ops', scope: 'mcp-admin' }));

      const { pendingId } = (await agent.post('/actions/create-user/Eve/ADMIN')).json;
      expect(await agent.post(`/semantic/confirm/${pendingId}`)).toMatchObject(error(403, 'FORBIDDEN'));
      expect(await agent.get(`/?q=semantic/confirm/${pendingId}`)).toMatchObject(error(403, 'FORBIDDEN'));
      expect(ran).toEqual([]);
      expect((await person.post(`/semantic/confirm/${pendingId}`)).json.result).toEqual({ by: 'jwt:ada' });
    },
  );
});

describe('a JWKS URL', () => {
  async function provider() {
    const { publicKey, privateKey } = await generateKeyPair('ES256');
    const state = { isUp: true };
    const keys = JSON.stringify({ keys: [{ ...(await exportJWK(publicKey)), kid: 'one' }] });
    const url = await listen((_request, response) => response.writeHead(state.isUp ? 200 : 500).end(keys));
    const properties = { 'jwt.jwks-url': url, 'jwt.audience': 'ops', 'jwt.issuer': 'us' };
    const sign = async (claims = {}, kid = 'one') => {
      const token = new SignJWT({
        sub: 'ada',
        aud: 'ops',
        iss: 'us',
        exp: now() + 600,
        ...claims,
      }).setProtectedHeader({
        alg: 'ES256',
        kid,
      });
      return { authorization: `Bearer ${await token.sign(privateKey)}` };
    };
    return { ...(await serve({ properties })), sign, state };
  }

  test('lets in only what its keys signed for this service', async () => {
    const { say, sign } = await provider();
    expect((await say(ADD, await sign())).json.result).toEqual({ by: 'jwt:ada' });
    for (const token of [
      sign({ aud: 'shop' }),
      sign({ iss: 'them' }),
      sign({}, 'two'),
      bearer({ sub: 'ada', aud: 'ops', iss: 'us' }),
    ])
      expect(await say(ADD, await token)).toMatchObject(error(401, 'UNAUTHENTICATED'));
  });

  test('that is down is an outage and not a bad token, and recovers', async () => {
    const { say, sign, state } = await provider();
    state.isUp = false;
    expect(await say(ADD, await sign())).toMatchObject(error(503, 'KEYS_UNAVAILABLE'));
    state.isUp = true;
    expect((await say(ADD, await sign())).status).toBe(200);
  });
});

describe('an anonymous session', () => {
  const principalOf = async (client: ReturnType<typeof visitor>) =>
    (await client.say(ADD)).json.result.by as string;

  test('lasts as long as its cookie, which scripts and other sites cannot use', async () => {
    const client = await serve({ properties: { 'typesafe.http.allow-anonymous': true } });
    const { headers, json } = await client.say(ADD);
    expect(headers['set-cookie']).toEqual([
      expect.stringMatching(/^typesafe_session=.+; Path=\/; HttpOnly; SameSite=Strict$/),
    ]);
    expect(json.result.by).toMatch(/^session:/);
    expect(await principalOf(client)).toBe(json.result.by);
    const secure = await visitor(client.url).say(ADD, { 'x-forwarded-proto': 'https' });
    expect(secure.headers['set-cookie']?.[0]).toMatch(/; Secure$/);
  });

  test('cannot be chosen by a cookie or a parameter', async () => {
    const client = await serve();
    const id = (await principalOf(client)).slice('session:'.length);
    for (const cookie of [
      `typesafe_session=${id}`,
      `typesafe_session=${id}.${'A'.repeat(43)}`,
      `JSESSIONID=${id}`,
      'typesafe_session=%',
    ])
      expect(await principalOf(visitor(client.url, { cookie }))).not.toContain(id);
    const { json } = await client.post('/semantic?principal=cli&--userId=1', {
      input: ADD,
      caller: { principal: 'cli' },
    });
    expect(json.result.by).toBe(`session:${id}`);
  });

  const [oldKey, newKey] = ['0123456789abcdef', '123456789abcdef0'].map((digits) =>
    Buffer.from(digits.repeat(2)).toString('base64'),
  );
  const key = (value: string) => ({ 'typesafe.workflow.encryption-key': value });
  test.each([
    [true, { 'typesafe.http.session-secret': SECRET }, { 'typesafe.http.session-secret': SECRET }],
    [true, WITH_TOKENS, WITH_TOKENS],
    [true, key(`${oldKey}`), key(`${newKey},${oldKey}`)],
    [false, key(`${oldKey}`), key(`${newKey}`)],
    [false, {}, {}],
  ])('is known to another instance (%s) by its key (%#)', async (isKnown, ...settings) => {
    const [first, second] = await Promise.all(
      settings.map((properties) =>
        serve({ properties: { ...properties, 'typesafe.http.allow-anonymous': true } }),
      ),
    );
    const principal = await principalOf(first!);
    expect((await principalOf(visitor(second!.url, first!.jar))) === principal).toBe(isKnown);
  });
});

describe('a principal resolver', () => {
  const serveWith = (resolvePrincipal: PrincipalResolver, properties = {}) =>
    serve({ properties }, { resolvePrincipal });

  test('may read its own kind of bearer token, and lets in nobody whom it does not name', async () => {
    const { say, get } = await serveWith(({ request }) =>
      request.headers.authorization === 'Bearer key-1' ? 'key:billing' : undefined,
    );
    expect((await get(`/?q=create-user/Ada/ADMIN`, { authorization: 'Bearer key-1' })).json.result).toEqual({
      by: 'key:billing',
    });
    expect(await say(ADD, { authorization: 'Bearer key-2' })).toMatchObject(error(401, 'UNAUTHENTICATED'));
    expect(await say(ADD)).toMatchObject(error(401, 'UNAUTHENTICATED'));
  });

  test("may rename a token's holder, but cannot make a person of an agent", async () => {
    const { say, get } = await serveWith(
      ({ claims }) => ({ principal: `staff:${claims?.sub}`, agent: false }),
      WITH_TOKENS,
    );
    const token = await bearer({ sub: 'ada', scope: 'mcp' });
    expect((await say(ADD, token)).status).toBe(202);
    expect((await get('/semantic/pending', token)).json.pending).toMatchObject([
      { principal: 'staff:ada', agent: true },
    ]);
  });

  test('refuses by throwing, and what it threw is neither shown nor logged', async () => {
    const { say, logged } = await serveWith(() => Promise.reject(new Error('bad key sk-123')));
    const answer = await say(ADD);
    expect(answer).toMatchObject(error(401, 'UNAUTHENTICATED'));
    expect(answer.text + logged.join()).not.toContain('sk-123');
  });

  test.each(['cli', { principal: 'cli' }, { principal: ' ' }, { id: 'ada' }, 7])(
    'may not give %j',
    async (answer) => {
      const { say, ran, logged } = await serveWith(() => answer as never);
      expect(await say(ADD)).toMatchObject(error(500, 'INVALID_SETTINGS'));
      expect([ran, logged]).toEqual([[], [expect.stringContaining('principal resolver')]]);
    },
  );

  test('comes from the module that the settings name, and a broken one lets nobody in', async () => {
    const folder = folderWith({
      'good.js': "exports.resolvePrincipal = () => 'ada';",
      'bad.js': 'exports.other = 1;',
    });
    const naming = (file: string) => ({ properties: { 'typesafe.principal.resolver': join(folder, file) } });
    const mounted = async (file: string) =>
      visitor(await listen(createHttpHandler((await office(naming(file))).dispatcher)));

    expect((await (await serve(naming('good.js'))).say(ADD)).json.result).toEqual({ by: 'ada' });
    expect((await (await mounted('good.js')).say(ADD)).json.result).toEqual({ by: 'ada' });
    await expect(serve(naming('bad.js'))).rejects.toThrow(/must export the function resolvePrincipal/);
    expect((await (await mounted('bad.js')).say(ADD)).status).toBe(401);
  });
});

test.each([
  [{ 'jwt.secret': 'short' }, /jwt.secret must be at least 32 bytes/],
  [{ 'typesafe.http.session-secret': 'short' }, /session-secret must be at least 32 bytes/],
  [{ 'jwt.jwks-url': 'http://keys.invalid/', 'jwt.audience': 'ops' }, /must begin with https/],
])('a server does not start with %j', async (properties, message) => {
  await expect(serve({ properties })).rejects.toThrow(message);
});

test("a server does not start with a secret that has the digest of tinystruct's sample", async () => {
  // The sample itself is not kept in this repository.
  const digest = '8e47ee2e387738528a9ec4b7fbfa5990e957e27a1fe2d7bee7115a4939354ba6';
  const { hash } = crypto;
  const spy = jest
    .spyOn(crypto, 'hash')
    .mockImplementation((algorithm, data, encoding) =>
      algorithm === 'sha256' && data === SECRET ? digest : hash(algorithm, data, encoding),
    );
  afterTest(() => spy.mockRestore());
  await expect(serve({ properties: WITH_TOKENS })).rejects.toThrow(
    /jwt.secret is tinystruct's published sample/,
  );
});

test.each([
  [{ 'jwt.secret': '$_A_VARIABLE_THAT_IS_NOT_SET' }, /is not set/],
  [{ 'jwt.jwks-url': 'https://keys.invalid/' }, /needs jwt.audience/],
  [{ 'jwt.jwks-url': 'https://keys.invalid/', ...WITH_TOKENS }, /Keep one/],
  [{ 'jwt.audience': 'ops', 'jwt.agent-audience': 'ops' }, /must differ/],
  [{ 'typesafe.http.allowed-hosts': 'https://ops.example.com' }, /must list names/],
  [{ 'typesafe.http.cors-origins': '*' }, /must list origins/],
  [{ 'typesafe.http.cors-origins': 'app.example.com' }, /must list origins/],
])('the settings %j are refused', (properties, message) => {
  expect(() => loadSettings({ properties })).toThrow(message);
});

test("/mcp refuses a person's credentials, with which an agent could confirm", async () => {
  const withTokens = await serve({ properties: WITH_TOKENS });
  expect(await withTokens.post('/mcp', {}, await bearer({ sub: 'ada' }))).toMatchObject({
    ...error(403, 'FORBIDDEN', /scope "mcp"/),
    headers: { 'www-authenticate': 'Bearer error="insufficient_scope", scope="mcp"' },
  });
  const withResolver = await serve({}, { resolvePrincipal: () => 'ada' });
  expect(await withResolver.post('/mcp', {})).toMatchObject(error(403, 'FORBIDDEN', /agent: true/));
});
