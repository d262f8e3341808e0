import { text } from 'node:stream/consumers';

import express, { type RequestHandler } from 'express';
import Fastify from 'fastify';
import { createHttpHandler, type HttpHandler } from 'tinystruct-typesafe/http';

import { afterTest, error, FORM, JSON_TYPE, listen, office, visitor } from './service';

const ADD = 'add admin 张三';
const inExpress =
  (...before: RequestHandler[]) =>
  (handler: HttpHandler) =>
    listen(
      express()
        .use([...before, (_request, _response, next) => next()] as RequestHandler[])
        .use('/ops', handler)
        .get('/ops/own', (_request, response) => void response.send('mine')),
    );

async function inFastify(handler: HttpHandler, prefix = '/ops', app = Fastify()) {
  app.get('/ops/own', async () => 'mine');
  app.post('/echo', async (request) => request.body);
  await app.register(handler.fastify, { prefix });
  afterTest(() => app.close());
  return app.listen({ port: 0, host: '127.0.0.1' });
}

const ownListener = (handler: HttpHandler) =>
  listen((request, response) =>
    handler(request, response, () => response.writeHead(request.url === '/ops/own' ? 200 : 404).end('mine')),
  );

describe.each([
  ['node:http', ownListener, { prefix: '/ops/' }],
  ['Express', inExpress(), {}],
  ['Express after its parsers', inExpress(express.json(), express.urlencoded()), {}],
  ['Express after a raw parser', inExpress(express.raw({ type: '*/*' })), {}],
  ['Express after a text parser', inExpress(express.text({ type: '*/*' })), {}],
  ['Fastify', inFastify, {}],
])('in %s, under a prefix', (_host, mount, options) => {
  async function mounted() {
    const parts = await office({ properties: { 'typesafe.http.max-body-bytes': 200 } });
    const url = await mount(createHttpHandler(parts.dispatcher, options));
    return { ...parts, ...visitor(`${url}/ops`), root: visitor(url) };
  }

  test('JSON, forms and held calls work', async () => {
    const { say, post, get, ran } = await mounted();
    await say(ADD);
    await post('?q=semantic', `--input=${encodeURIComponent(ADD)}`, FORM);
    const { pendingId } = (await post('/', 'q=delete-user/Bob', FORM)).json;
    await post(`/semantic/confirm/${pendingId}`, '', JSON_TYPE);
    expect(ran).toEqual(['create-user 张三 ADMIN', 'create-user 张三 ADMIN', 'delete-user Bob']);
    expect((await get('/openapi.json')).json.servers).toEqual([{ url: '/ops' }]);
  });

  test('the guards and limits hold', async () => {
    const { say, post, ran } = await mounted();
    const long = { input: ADD, note: 'x'.repeat(200) };
    expect(await say(ADD, { origin: 'https://other.example' })).toMatchObject(error(403, 'FOREIGN_ORIGIN'));
    expect(await post('/semantic', long)).toMatchObject(error(413, 'BODY_TOO_LARGE'));
    expect(await post('/semantic', long, { 'transfer-encoding': 'chunked' })).toMatchObject(
      error(413, 'BODY_TOO_LARGE'),
    );
    expect(
      (await post('/semantic', JSON.stringify({ input: ADD }), { 'content-type': 'text/plain' })).status,
    ).toBe(415);
    expect(ran).toEqual([]);
  });

  test('other paths are left to the host, under any Host name', async () => {
    const { get, root } = await mounted();
    expect((await get('/own', { host: 'other.example' })).text).toBe('mine');
    for (const path of ['/ops/nothing', '/health', '/opshealth'])
      expect((await root.get(path)).status).toBe(404);
  });
});

test.each([
  [{ session: { userId: 7 } }, 'user:7'],
  [{ session: {}, user: { id: 'ada' } }, 'user:ada'],
  [{ session: { userId: '' }, user: { id: {} } }, expect.stringMatching(/^session:/)],
])("the host's user is the principal: %j", async (fields, by) => {
  const { dispatcher } = await office();
  const signIn: RequestHandler = (request, _response, next) => (Object.assign(request, fields), next());
  const url = await inExpress(signIn)(createHttpHandler(dispatcher));
  expect((await visitor(`${url}/ops`).say(ADD)).json.result).toEqual({ by });
});

test("Fastify's hooks run first, its headers are kept, and its own routes keep their parser", async () => {
  const { dispatcher } = await office();
  const app = Fastify().addHook('preHandler', async (request, reply) => {
    Object.assign(request, { user: { id: 'ada' } });
    reply.header('x-frame-options', 'DENY');
  });
  const { say, post } = visitor(await inFastify(createHttpHandler(dispatcher), '', app as never));
  expect(await say(ADD)).toMatchObject({
    headers: { 'x-frame-options': 'DENY' },
    json: { result: { by: 'user:ada' } },
  });
  expect((await post('/echo', { a: 1 })).json).toEqual({ a: 1 });
});

test('a body that the host has used up is an error, not a wait', async () => {
  const { dispatcher, logged } = await office();
  const handler = createHttpHandler(dispatcher);
  const url = await listen((request, response) => void text(request).then(() => handler(request, response)));
  expect(await visitor(url).say(ADD)).toMatchObject(error(500, 'INTERNAL'));
  expect(logged.join()).toContain('Mount the handler before');
});

test('a slip in setting up the handler is explained', async () => {
  const { dispatcher } = await office();
  expect(() => createHttpHandler(dispatcher, { resolvePrinciple: () => 'ada' } as never)).toThrow(
    /Did you mean resolvePrincipal/,
  );
  expect(() => createHttpHandler({ dispatcher } as never)).toThrow(/takes a dispatcher first/);
});
