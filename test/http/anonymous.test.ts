import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';

import { createMemoryStore } from 'tinystruct-typesafe';

import { folderWith } from '../support/cli';
import { describeWhen } from '../support/describe-when';
import { findProgram, freePort } from '../support/servers';
import { afterTest, error, serve, visitor } from './service';

const ADD = 'add admin Ada';
const ANYONE = { 'typesafe.http.allow-anonymous': true };

describe('an anonymous caller gets in only where that is asked for', () => {
  afterEach(() => jest.restoreAllMocks());

  test.each<Record<string, string>>([
    { 'x-forwarded-for': '203.0.113.9' },
    { 'x-forwarded-proto': 'https' },
    { 'x-real-ip': '203.0.113.9' },
    { 'cf-connecting-ip': '203.0.113.9' },
    { forwarded: 'for=203.0.113.9' },
    { via: '1.1 gateway' },
    { host: 'ops.example.com' },
    { host: 'localhost' },
    { host: '127.0.0.1:1' },
  ])('through a proxy that shows as %j', async (headers) => {
    const properties = { 'typesafe.http.allowed-hosts': 'ops.example.com' };
    const refused = await (await serve({ properties })).say(ADD, headers);
    expect(refused).toMatchObject(error(401, 'UNAUTHENTICATED', /proxy.*allow-anonymous/));
    const waived = await serve({ properties: { ...properties, ...ANYONE } });
    expect((await waived.say(ADD, headers)).status).toBe(200);
  });

  test.each([
    ['Under NODE_ENV=production', 'production', {}],
    ['With a shared store', 'test', { 'typesafe.workflow.repository': 'redis' }],
    [
      'With a shared store',
      'test',
      { 'typesafe.workflow.repository': 'database', 'database.url': 'postgresql://127.0.0.1/unused' },
    ],
    ['Behind a proxy', 'test', { 'typesafe.http.trusted-proxies': 1 }],
  ])('%s (%#)', async (reason, NODE_ENV, properties) => {
    jest.replaceProperty(process, 'env', { ...process.env, NODE_ENV });
    const { say, post, get, ran, logged } = await serve({ store: createMemoryStore(), properties });
    for (const answer of [await say(ADD), await post('/mcp', {})])
      expect(answer).toMatchObject(error(401, 'UNAUTHENTICATED', new RegExp(reason)));
    expect([(await get('/health')).status, ran]).toEqual([200, []]);
    expect(logged).toContainEqual(expect.stringMatching(`^${reason}.*jwt.secret`));

    const waived = await serve({ store: createMemoryStore(), properties: { ...properties, ...ANYONE } });
    expect((await waived.say(ADD)).status).toBe(200);
  });
});

const nginx = findProgram('nginx');

describeWhen(nginx !== undefined, 'It needs nginx: apt-get install nginx-light')('behind nginx', () => {
  async function behindNginx(upstream: string) {
    const port = await freePort();
    const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
      (name) => `${name}_temp_path ${name};`,
    );
    const folder = folderWith({
      'nginx.conf': `daemon off; master_process off; pid nginx.pid; events {}
        http { access_log off; ${folders.join(' ')}
          server { listen 127.0.0.1:${port}; location / { proxy_pass ${upstream}; } } }`,
    });
    const child = spawn(nginx!, ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: 'inherit' });
    const ended = once(child, 'close');
    afterTest(() => (child.kill(), ended));

    const outsider = visitor(`http://127.0.0.1:${port}`, { host: 'ops.example.com' });
    while (child.exitCode === null && !(await outsider.get('/health').catch(() => undefined)))
      await setTimeout(20);
    return outsider;
  }

  test('with its defaults, an anonymous caller can hold and run nothing', async () => {
    const { url, ran } = await serve();
    const { say } = await behindNginx(url);
    for (const sentence of ['delete Bob', ADD])
      expect(await say(sentence)).toMatchObject(error(401, 'UNAUTHENTICATED', /proxy/));
    expect(ran).toEqual([]);
  });

  test('anonymous callers who are asked for hold and confirm', async () => {
    const { url, ran } = await serve({ properties: ANYONE });
    const { say, post } = await behindNginx(url);
    await post(`/semantic/confirm/${(await say('delete Bob')).json.pendingId}`);
    expect(ran).toEqual(['delete-user Bob']);
  });
});
