import { once } from 'node:events';
import { createServer, type IncomingMessage, request as forward } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';

import { TypesafeClient } from 'tinystruct-typesafe';

import { run } from '../../src/cli/run';
import { obtainModel } from '../../src/engines/local/encoder/obtain-model';
import { createLogger } from '../../src/logger';
import { startHub } from '../encoder/loopback-hub';
import { tinyGraph, tinyModel } from '../encoder/tiny-model';
import { visitor } from '../http/service';
import { folderWith } from '../support/cli';
import { type JevServer, startJevServer } from '../support/jev-server';
import { setVariables } from '../support/variables';

const REQUEST = { state: 'hello', questions: { q: { type: 'noul', instructions: 'Is it?' } } } as const;
const NO_VARIABLES = { http_proxy: '', https_proxy: '', no_proxy: '', HTTP_PROXY: '', HTTPS_PROXY: '' };

/** It forwards plain HTTP, and answers a request for a tunnel with 407. */
const proxy = createServer((request, response) => {
  seen.push(request);
  const { url = '', method, headers } = request;
  request.pipe(
    forward(url, { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
    ),
  );
}).on('connect', (request, socket) => {
  seen.push(request);
  socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
});
let seen: IncomingMessage[];
let port: number;
let server: JevServer;

beforeAll(async () => {
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  port = (proxy.address() as AddressInfo).port;
});
beforeEach(async () => {
  seen = [];
  server = await startJevServer();
  setVariables(NO_VARIABLES);
});
afterEach(() => server.close());
afterAll(() => proxy.close().closeAllConnections());

const ask = (endpoint = server.endpoint) => new TypesafeClient({ endpoint, retryMax: 0 }).ask(REQUEST);

test.each([
  ['HTTP_PROXY', 'http://'],
  ['http_proxy', ''],
])('a call goes through %s, under our name', async (variable, scheme) => {
  setVariables({ [variable]: `${scheme}ann:p%40ss@127.0.0.1:${port}` });
  await ask();
  expect(seen).toMatchObject([
    { url: server.endpoint, headers: { 'proxy-authorization': `Basic ${btoa('ann:p@ss')}` } },
  ]);
  expect(server.requests[0].headers['user-agent']).toMatch(/^tinystruct-typesafe\/\d/);
});

test('HTTPS asks HTTPS_PROXY for a tunnel, and a refusal names the variable but not its password', async () => {
  setVariables({ HTTPS_PROXY: `http://ann:hunter2@127.0.0.1:${port}` });
  const error = await ask(server.endpoint.replace('http:', 'https:')).catch((failure) => failure);
  expect(seen).toMatchObject([{ method: 'CONNECT', url: new URL(server.endpoint).host }]);
  expect(error.message).toMatch(/407.*HTTPS_PROXY/);
  expect(error.message).not.toContain('hunter2');
});

test.each([{ no_proxy: 'example.com, 127.0.0.1' }, { no_proxy: '*' }, { HTTP_PROXY: '' }])(
  'with %j the call is direct',
  async (variables) => {
    setVariables({
      HTTP_PROXY: `127.0.0.1:${port}`,
      HTTPS_PROXY: `127.0.0.1:${port}`,
      ...(variables as object),
    });
    await ask();
    expect([seen.length, server.requests.length]).toEqual([0, 1]);
  },
);

test('a proxy that is no address is an error, and is not passed by', async () => {
  setVariables({ HTTP_PROXY: 'ftp://ann:hunter2@127.0.0.1' });
  await expect(ask()).rejects.toMatchObject({
    code: 'INVALID_SETTINGS',
    message: expect.stringMatching(/^HTTP_PROXY must[^@]*$/),
  });
  expect(server.requests).toEqual([]);
});

test("the encoder's download goes through it", async () => {
  const hub = await startHub(tinyModel());
  setVariables({ HTTP_PROXY: `127.0.0.1:${port}` });
  const sources = { cacheDirectory: folderWith({}), hubUrl: hub.url, logger: createLogger('off') };
  const { graph } = await obtainModel('acme/tiny', sources).finally(hub.close);
  expect(graph).toEqual(tinyGraph());
  expect(seen.map(({ headers }) => headers['user-agent']?.split('/')[0])).toEqual(
    hub.requests.map(() => 'tinystruct-typesafe'),
  );
});

test("start takes the Java version's proxy options", async () => {
  const folder = folderWith({
    'app.js': `exports.setup = ({ registry }) => registry.define({ name: 'greet', description: 'Greet.' }, () => 'hello');`,
    'app.properties': `default.import.applications=app.js\ntypesafe.provider=jev\ntypesafe.endpoint=${server.endpoint}\ntypesafe.routing.allowed-actions=greet`,
  });
  const flags = `start --server-port 0 --http.proxyHost 127.0.0.1 --http.proxyPort ${port}`.split(' ');
  const terminal = { stdin: Readable.from([]), stdout: new PassThrough(), stderr: new PassThrough() };
  const ended = run(['--config', join(folder, 'app.properties'), ...flags], terminal);
  const printed = JSON.parse(String(await once(terminal.stdout, 'data')));
  expect(printed).toMatchObject({ status: 'LISTENING' });
  await visitor(printed.url).post('/semantic', { input: 'hello' });
  process.emit('SIGINT');
  await ended;
  expect(seen).toMatchObject([{ url: server.endpoint }]);
});
