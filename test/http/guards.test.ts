import { gzipSync } from 'node:zlib';

import fc from 'fast-check';

import { bearer, error, FORM, JSON_TYPE, serve, visitor, WITH_TOKENS } from './service';

const ADD = 'add admin Ada';
const ANYONE = { 'typesafe.http.allow-anonymous': true };

describe('the Host name', () => {
  test.each([
    'other.example',
    'localhost.other.example',
    '127.0.0.1.other.example',
    'other.example@localhost',
    'xops.example.com',
  ])('%s is foreign, even to its own page', async (host) => {
    const { say, get, ran } = await serve({
      properties: { ...ANYONE, 'typesafe.http.allowed-hosts': 'ops.example.com' },
    });
    expect(await say(ADD, { host, origin: `http://${host}` })).toMatchObject(
      error(403, 'FOREIGN_HOST', /allowed-hosts/),
    );
    expect([(await get('/semantic/pending', { host })).status, ran]).toEqual([403, []]);
  });

  test.each([
    ['localhost:8080', ''],
    ['[::1]:8080', ''],
    ['192.0.2.7', ''],
    ['OPS.example.com.:8443', 'ops.Example.com:443'],
    ['xn--bro-hoa.example', 'büro.example'],
    ['other.example', '*'],
  ])('%s passes where the list is "%s"', async (host, list) => {
    const { say } = await serve({ properties: { ...ANYONE, 'typesafe.http.allowed-hosts': list } });
    expect((await say(ADD, { host })).status).toBe(200);
  });
});

describe("another site's page", () => {
  const PREFLIGHT = {
    'access-control-request-method': 'POST',
    'access-control-request-headers': 'content-type',
  };

  test.each<Record<string, string>>([
    { origin: 'https://other.example' },
    { origin: 'null' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'https://other.example', 'sec-fetch-site': 'same-origin' },
    { 'sec-fetch-site': 'cross-site' },
    { 'sec-fetch-site': 'same-site' },
  ])('changes and learns nothing, even with the cookie: %j', async (headers) => {
    const { say, post, get, send, ran } = await serve();
    const { pendingId } = (await say('delete Bob')).json;
    const answers = [
      await post('/', 'q=create-user/Eve/ADMIN', { ...FORM, ...headers }),
      await post(`/semantic/confirm/${pendingId}`, undefined, headers),
      await get('/semantic/pending', headers),
      await send('OPTIONS', '/semantic', undefined, { ...PREFLIGHT, ...headers }),
    ];
    for (const answer of answers) {
      expect(answer).toMatchObject(error(403, 'FOREIGN_ORIGIN'));
      expect(answer.headers['access-control-allow-origin']).toBeUndefined();
    }
    expect(ran).toEqual([]);
  });

  test("is not the server's own page, also behind a proxy", async () => {
    const { say, url } = await serve({
      properties: { ...ANYONE, 'typesafe.http.allowed-hosts': 'ops.example.com' },
    });
    expect((await say(ADD, { origin: url, 'sec-fetch-site': 'same-origin' })).status).toBe(200);
    expect((await say(ADD, { origin: 'https://ops.example.com', host: 'ops.example.com:443' })).status).toBe(
      200,
    );
  });

  test('may call where it is listed, and can read a refusal', async () => {
    const { url } = await serve({
      properties: { ...WITH_TOKENS, 'typesafe.http.cors-origins': 'https://App.example.com/' },
    });
    const page = visitor(url, { origin: 'https://app.example.com', 'sec-fetch-site': 'cross-site' });
    const headers = { 'access-control-allow-origin': 'https://app.example.com', vary: 'Origin' };
    expect(await page.send('OPTIONS', '/semantic', undefined, PREFLIGHT)).toMatchObject({
      status: 204,
      headers: { ...headers, 'access-control-allow-headers': 'content-type' },
    });
    expect(await page.say(ADD)).toMatchObject({ status: 401, headers });
    expect(await page.say(ADD, await bearer({ sub: 'ada' }))).toMatchObject({ status: 200, headers });
    expect((await page.say(ADD, { origin: 'https://app.example.com.other.example' })).status).toBe(403);
  });
});

describe('the body', () => {
  const body = JSON.stringify({ input: ADD });

  test.each([
    ['a byte order mark', `\uFEFF${body}\r\n`, JSON_TYPE],
    ['a charset', body, { 'content-type': 'Application/JSON; charset=UTF-8' }],
    ['chunks', body, { ...JSON_TYPE, 'transfer-encoding': 'chunked' }],
    ['a form', 'input=add+admin+Ada', FORM],
  ])('may come with %s', async (_kind, content, headers) => {
    const { post } = await serve();
    expect((await post('/semantic', content, headers)).json.status).toBe('EXECUTED');
  });

  test.each([
    ['cut off', '{"input": "add', JSON_TYPE, error(400, 'INVALID_INPUT', /not valid JSON/)],
    [
      'Latin-1',
      Buffer.from('{"input": "add José"}', 'latin1'),
      JSON_TYPE,
      error(400, 'INVALID_INPUT', /UTF-8/),
    ],
    [
      'deeply nested',
      `{"input":${'['.repeat(100_000)}${']'.repeat(100_000)}}`,
      JSON_TYPE,
      error(400, 'INVALID_INPUT'),
    ],
    ['a form of too many fields', 'a=1&'.repeat(1001), FORM, error(400, 'INVALID_INPUT', /at most 1000/)],
    [
      'plain text',
      body,
      { 'content-type': 'text/plain' },
      error(415, 'UNSUPPORTED_MEDIA_TYPE', /application\/json/),
    ],
    ['JSON labelled as a form', body, FORM, error(415, 'UNSUPPORTED_MEDIA_TYPE', /application\/json/)],
    [
      'compressed',
      gzipSync(body),
      { ...JSON_TYPE, 'content-encoding': 'gzip' },
      error(415, 'UNSUPPORTED_MEDIA_TYPE'),
    ],
  ])('is refused where it is %s', async (_kind, content, headers, refusal) => {
    const { post, model } = await serve();
    expect(await post('/semantic', content, headers)).toMatchObject(refusal);
    expect(model.requests).toEqual([]);
  });

  test.each([{}, { 'transfer-encoding': 'chunked' }])('has a limit, to the byte: %j', async (framing) => {
    const { post } = await serve({ properties: { 'typesafe.http.max-body-bytes': 100 } });
    const send = (size: number) =>
      post('/semantic', body.padEnd(size), { ...JSON_TYPE, ...framing } as never);
    expect(await send(101)).toMatchObject(error(413, 'BODY_TOO_LARGE', /100 bytes/));
    expect((await send(100)).status).toBe(200);
  });

  test('that is far too large is refused to a client that is still sending it', async () => {
    const { url } = await serve();
    const reply = await fetch(`${url}/semantic`, {
      method: 'POST',
      headers: JSON_TYPE,
      body: body.padEnd(8_000_000),
    });
    expect([reply.status, await reply.json()]).toMatchObject([413, { code: 'BODY_TOO_LARGE' }]);
  });
});

describe('the rate limit', () => {
  const TWO = { 'typesafe.http.requests-per-minute': 2 };
  afterEach(() => jest.restoreAllMocks());

  test('counts each principal apart, refills, and spares health', async () => {
    const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.now());
    const { say, get, ran } = await serve({ properties: { ...TWO, ...WITH_TOKENS } });
    const [ada, bob] = [await bearer({ sub: 'ada' }), await bearer({ sub: 'bob' })];
    await say(ADD, ada);
    await say(ADD, ada);
    expect(await say(ADD, ada)).toMatchObject({
      ...error(429, 'RATE_LIMITED', /2 requests/),
      headers: { 'retry-after': '30' },
    });
    expect(ran).toHaveLength(2);
    expect([(await say(ADD, bob)).status, (await get('/health', ada)).status]).toEqual([200, 200]);

    clock.mockReturnValue(Date.now() + 30_000);
    expect([(await say(ADD, ada)).status, (await say(ADD, ada)).status]).toEqual([200, 429]);
  });

  test.each([
    [0, ['192.0.2.1', '192.0.2.2', '192.0.2.3'], 429],
    [1, ['192.0.2.1', '192.0.2.2', '192.0.2.3'], 200],
    [1, ['192.0.2.1, 192.0.2.9', '192.0.2.2, 192.0.2.9', '192.0.2.9'], 429],
    [1, ['192.0.2.9:5001', '192.0.2.9:5002', '192.0.2.9'], 429],
  ])(
    'counts anonymous callers by the address that %i proxies vouch for: %j',
    async (proxies, addresses, last) => {
      const { url } = await serve({
        properties: { ...TWO, ...ANYONE, 'typesafe.http.trusted-proxies': proxies },
      });
      const statuses = [];
      for (const address of addresses)
        statuses.push((await visitor(url).say(ADD, { 'x-forwarded-for': address })).status);
      expect(statuses).toEqual([200, 200, last]);
    },
  );
});

test('whatever a request holds, the server does not fail, and nothing unlisted or destructive runs', async () => {
  const { send, ran, logged } = await serve({ properties: { 'typesafe.http.requests-per-minute': 0 } });
  const piece = fc.oneof(
    fc.constantFrom(
      'wipe',
      'delete-user',
      'Bob',
      'semantic',
      'confirm',
      '..',
      '%',
      '%00',
      '*',
      '__proto__',
      '',
    ),
    fc.string({ unit: 'grapheme', maxLength: 4 }).map(encodeURIComponent),
  );
  const path = fc.tuple(
    fc.constantFrom('/', '/?q=', '/actions/', '/semantic/', '/semantic/confirm/', '/semantic?'),
    fc.array(piece, { maxLength: 3 }),
  );
  const body = fc.oneof(
    fc.constant(undefined),
    fc.jsonValue({ maxDepth: 2 }),
    fc.dictionary(
      fc.constantFrom('input', 'q', 'action', 'arguments', 'name', 'hold', '__proto__'),
      fc.oneof(piece, fc.jsonValue({ maxDepth: 2 })),
    ),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom('POST', 'PUT', 'PATCH'),
      path,
      body,
      async (method, [stem, pieces], content) => {
        const { status, json } = await send(
          method,
          stem + pieces.join('/'),
          JSON.stringify(content),
          JSON_TYPE,
        );
        expect(status).toBeLessThan(500);
        expect(json.status).toMatch(/^(?:ERROR|REJECTED|NEEDS_CONFIRMATION)$/);
      },
    ),
    { seed: 4, numRuns: 300 },
  );
  expect([ran, logged.filter((line) => line.startsWith('INTERNAL'))]).toEqual([[], []]);
});
