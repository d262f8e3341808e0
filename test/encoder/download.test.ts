import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cachedModelFolder, obtainModel } from '../../src/engines/local/encoder/obtain-model';
import { setVariables } from '../support/variables';
import { type Delivery, startHub } from './loopback-hub';
import { tinyGraph, tinyModel } from './tiny-model';

const MODEL = 'acme/tiny';
const CACHED_FILES = ['fingerprint', 'model.onnx', 'tokenizer.json'];
const logger = { debug: jest.fn(), info: jest.fn(), warn: jest.fn(), error: jest.fn() };
let hub: Awaited<ReturnType<typeof startHub>>;
let cacheDirectory: string;
let folder: string;

const obtain = (options = {}) => obtainModel(MODEL, { cacheDirectory, hubUrl: hub.url, logger, ...options });
const unavailable = (cause: RegExp) => ({
  code: 'ENCODER_UNAVAILABLE',
  message: expect.stringMatching(new RegExp(`${cause.source}.*typesafe.provider=lexical`)),
});

function loadInAnotherProcess() {
  const options = JSON.stringify({ model: MODEL, cacheDirectory, hubUrl: hub.url });
  const script = ['../../bin/run-ts.js', '../support/fetch-encoder.ts'].map((path) => join(__dirname, path));
  return spawn(process.execPath, [...script, options], { stdio: 'ignore' });
}

beforeEach(async () => {
  jest.clearAllMocks();
  setVariables({ HF_HUB_OFFLINE: '0', HF_TOKEN: '' });
  hub = await startHub(tinyModel());
  cacheDirectory = fs.mkdtempSync(join(tmpdir(), 'encoder-cache-'));
  folder = cachedModelFolder(cacheDirectory, MODEL);
});

afterEach(async () => {
  await hub.close();
  fs.rmSync(cacheDirectory, { recursive: true });
});

test('a model is downloaded once, and then needs no hub', async () => {
  const downloaded = await obtain();
  expect(downloaded.graph).toEqual(tinyGraph());
  expect(logger.info).toHaveBeenCalledWith(expect.stringContaining(`Downloading the encoder ${MODEL}`));

  hub.requests.length = 0;
  expect(await obtain()).toEqual(downloaded);
  expect(hub.requests).toEqual([]);
});

test('a rate limit is waited out', async () => {
  const { deliver } = hub;
  hub.deliver = (response) => {
    hub.deliver = deliver;
    response.writeHead(429, { ratelimit: '"resolvers";r=0;t=0' }).end();
  };
  expect((await obtain()).graph).toEqual(tinyGraph());
});

test('HF_HUB_OFFLINE allows the cache and nothing else', async () => {
  setVariables({ HF_HUB_OFFLINE: 'True' });
  await expect(obtain()).rejects.toMatchObject(unavailable(/HF_HUB_OFFLINE/));
  expect(hub.requests).toEqual([]);
  setVariables({ HF_HUB_OFFLINE: '0' });
  const downloaded = await obtain();
  setVariables({ HF_HUB_OFFLINE: '1' });
  expect(await obtain()).toEqual(downloaded);
});

test('HF_TOKEN goes to the hub, and not to the host that it redirects to', async () => {
  const other = await startHub(tinyModel());
  setVariables({ HF_TOKEN: 'hf_secret\n' });
  hub.deliver = (response, _content, path) =>
    response.writeHead(302, { location: `${other.url}/acme/tiny/resolve/main/${path}` }).end();
  await obtain().finally(other.close);
  expect(hub.tokens).toEqual(Array(4).fill('Bearer hf_secret'));
  expect(other.tokens).toEqual([undefined, undefined]);
});

const flipLastByteOf =
  (name: string): Delivery =>
  (response, content, path) =>
    response.end(
      content.map((byte, at) => (path.endsWith(name) && at === content.length - 1 ? ~byte : byte)),
    );

test.each<[string, Delivery, RegExp]>([
  ['an altered graph', flipLastByteOf('.onnx'), /onnx does not have the hash/],
  ['an altered tokenizer', flipLastByteOf('.json'), /json does not have the hash/],
  ['a short file', (response, content) => response.end(content.subarray(0, 9)), /does not have the hash/],
  ['a long file', (response, content) => response.end(`${content}<html>`), /is longer than/],
  ['an error status', (response) => response.writeHead(503, { 'retry-after': '0' }).end(), /status 503/],
  [
    'a lasting rate limit',
    (response) => response.writeHead(429, { 'retry-after': '0' }).end(),
    /429 \(set HF_TOKEN/,
  ],
  ['a cut connection', (response) => response.write('{', () => response.destroy()), /broke off/],
  ['a hub that falls silent', (response) => response.write('{'), /sent nothing for 5 seconds/],
])('%s fails with the cause and caches nothing', async (_name, delivery, cause) => {
  hub.deliver = delivery;
  await expect(obtain()).rejects.toMatchObject(unavailable(cause));
  expect(fs.readdirSync(cacheDirectory)).toEqual([]);
});

test('a hub that cannot be reached, or lacks the model, says what to do', async () => {
  await expect(obtainModel('acme/other', { cacheDirectory, hubUrl: hub.url, logger })).rejects.toMatchObject(
    unavailable(/status 404/),
  );
  await hub.close();
  await expect(obtain()).rejects.toMatchObject(unavailable(/cannot be reached/));
});

test('a model that is too large or incomplete is refused before any download', async () => {
  hub.listing[1].size = 2e9;
  await expect(obtain()).rejects.toMatchObject(unavailable(/larger than 1000 MB/));
  hub.listing.pop();
  await expect(obtain()).rejects.toMatchObject(unavailable(/no ONNX file/));
  hub.listing.pop();
  await expect(obtain()).rejects.toMatchObject(unavailable(/no tokenizer.json/));
  expect(hub.requests.filter((url) => url.includes('/resolve/'))).toEqual([]);
});

test('an address with a password is refused and not repeated', async () => {
  await expect(obtain({ hubUrl: hub.url.replace('//', '//me:hunter2@') })).rejects.toMatchObject({
    code: 'INVALID_SETTINGS',
    message: expect.not.stringContaining('hunter2'),
  });
});

test.each(CACHED_FILES)('a cache whose %s is damaged or gone is filled again', async (name) => {
  const intact = await obtain();
  for (const damage of [() => fs.truncateSync(join(folder, name), 7), () => fs.rmSync(join(folder, name))]) {
    damage();
    hub.requests.length = 0;
    expect(await obtain()).toEqual(intact);
    expect(hub.requests).not.toEqual([]);
  }
});

test("a dead process's partial file is removed, and a live one's is left", async () => {
  fs.mkdirSync(folder, { recursive: true });
  for (const name of ['dead.partial', 'live.partial']) fs.writeFileSync(join(folder, name), 'x');
  fs.utimesSync(join(folder, 'dead.partial'), 0, 0);
  await obtain();
  expect(fs.readdirSync(folder).sort()).toEqual([...CACHED_FILES, 'live.partial'].sort());
});

test('a cache that cannot be written costs a warning, not the model', async () => {
  fs.writeFileSync(join(cacheDirectory, 'encoders'), '');
  expect((await obtain()).graph).toEqual(tinyGraph());
  expect(logger.warn).toHaveBeenCalledWith(expect.stringContaining('typesafe.local.cache-dir'));
});

test('a process killed in the middle of a download leaves nothing that the next one trips over', async () => {
  const { deliver } = hub;
  const child = loadInAnotherProcess();
  hub.deliver = (response, content, path) =>
    path.endsWith('.onnx')
      ? response.write(content.subarray(0, 9), () => child.kill(9))
      : response.end(content);
  expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);

  hub.deliver = deliver;
  expect((await obtain()).graph).toEqual(tinyGraph());
});

test('two processes that download at once both succeed, and leave one intact copy', async () => {
  const { deliver } = hub;
  const child = loadInAnotherProcess();
  const exit = once(child, 'exit');
  // The child's graph is held back until this process asks for its own.
  const held = await new Promise<() => void>((resolve) => {
    hub.deliver = (response, content, path) =>
      path.endsWith('.onnx') ? resolve(() => response.end(content)) : response.end(content);
  });
  hub.deliver = (response, content, path) => {
    if (path.endsWith('.onnx')) held();
    deliver(response, content, path);
  };
  const downloaded = await obtain();
  expect(await exit).toEqual([0, null]);

  await hub.close();
  expect(await obtain()).toEqual(downloaded);
  expect(fs.readdirSync(folder).sort()).toEqual(CACHED_FILES);
});
