import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';

import { run } from '../../src/cli/run';
import { folderWith, runCli } from '../support/cli';
import { freePort } from '../support/servers';
import { launch } from './programs';
import { visitor } from './service';

const folder = folderWith({
  'application.properties':
    'default.import.applications=actions.js\ntypesafe.routing.allowed-actions=greet,hang',
  'actions.js': `exports.setup = ({ registry }) => registry
    .define({ name: 'greet', description: 'Greet.' }, () => 'hello')
    .define({ name: 'hang', description: 'Never end.' }, () => new Promise(() => {
      setInterval(() => {}, 1000);
      process.kill(process.pid, 'SIGTERM');
    }));`,
});
const START = ['--config', join(folder, 'application.properties'), 'start'];

test("start takes the Java version's flags, prints its URL, and ends well on a signal", async () => {
  const flags =
    '--import org.tinystruct.system.HttpServer --server-port 0 --server-threads 4 --open-browser false';
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const ended = run([...START, ...flags.split(' ')], { stdin: Readable.from([]), stdout, stderr });
  const printed = JSON.parse(String(await once(stdout, 'data')));
  expect(printed).toEqual({ status: 'LISTENING', url: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+$/) });

  const { post } = visitor(printed.url);
  expect((await post('/?q=greet')).json.result).toBe('hello');
  process.emit('SIGINT');
  expect(await ended).toBe(0);
  await expect(post('/?q=greet')).rejects.toMatchObject({ code: 'ECONNREFUSED' });
});

test('start says at once that its key is missing and its store is away', async () => {
  const flags = `--server-port 0 -Dtypesafe.workflow.repository=redis -Dredis.url=redis://127.0.0.1:${await freePort()}`;
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const ended = run([...START, ...flags.split(' ')], { stdin: Readable.from([]), stdout, stderr });
  await once(stdout, 'data');
  process.emit('SIGINT');
  expect(await ended).toBe(0);
  const log = await text(stderr.end());
  expect(log).toContain('there is no API key');
  expect(log).toMatch(/No call can be held.*Redis at 127.0.0.1.*ECONNREFUSED/);
});

test.each([
  ['--server-port 80a', 'INVALID_USAGE'],
  ['--server-port 65536', 'INVALID_USAGE'],
  ['--open-browser maybe', 'INVALID_USAGE'],
  ['--host 0.0.0.0', 'INVALID_SETTINGS'],
  ['-Djwt.secret=short', 'INVALID_SETTINGS'],
])('start %s is refused', async (flags, code) => {
  expect(await runCli([...START, ...flags.split(' ')])).toMatchObject({ status: 2, json: { code } });
});

test("--open-browser hands the console's address to the system's opener", async () => {
  const opener = '#!/bin/sh\necho "$@" > "$OPENED"';
  const PATH = folderWith({ open: opener, 'xdg-open': opener });
  for (const name of ['open', 'xdg-open']) chmodSync(join(PATH, name), 0o755);
  const OPENED = join(PATH, 'opened');
  const { url } = await launch(['bin/dispatcher', ...START, '--server-port=0', '--open-browser'], {
    PATH,
    OPENED,
  });
  const opened = () => existsSync(OPENED) && readFileSync(OPENED, 'utf8');
  while (!opened()) await setTimeout(20);
  expect(opened()).toBe(`${url}\n`);
});

test('an action that never ends does not keep a stopped server alive', async () => {
  const { url, ended } = await launch([
    'bin/dispatcher',
    ...START,
    '--server-port=0',
    '-Dtypesafe.http.shutdown-seconds=0',
  ]);
  await expect(visitor(url).post('/actions/hang')).rejects.toMatchObject({ code: 'ECONNRESET' });
  expect(await ended).toBe(1);
});
