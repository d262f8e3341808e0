import { join } from 'node:path';
import { inspect } from 'node:util';

import { TypesafeClient } from 'tinystruct-typesafe';

import { loadSettings } from '../../src/config/settings';
import { scriptedAnswers } from '../../src/testing/scripted-answers';
import { folderWith, runCli } from '../support/cli';
import { setVariables } from '../support/variables';
import { openDispatcher, throughServer } from './setup';

const KEY = 'ts_live_0123456789';
const REQUEST = {
  state: 'my secret words',
  questions: { q: { type: 'noul', instructions: 'Is it?' } },
} as const;

async function connect(options = {}) {
  const { server } = await throughServer({ action: null }, { apiKey: KEY });
  return {
    server,
    client: new TypesafeClient({ endpoint: server.endpoint, apiKey: KEY, retryMax: 0, ...options }),
  };
}

test('sends the key and the model, and shows the key to nobody else', async () => {
  const { server, client } = await connect({ apiKey: ` ${KEY}\n`, model: 'jev-1.13.0' });
  expect(await client.ask(REQUEST)).toMatchObject({ answers: { q: { noul: 0 } } });
  expect(server.requests[0]).toMatchObject({
    headers: { authorization: `Bearer ${KEY}` },
    body: { model: 'jev-1.13.0', ...REQUEST },
  });
  expect(inspect(client, { showHidden: true, depth: 9 }) + JSON.stringify(client)).not.toContain(KEY);
});

test('the hosted service is not called without a key', async () => {
  const ask = new TypesafeClient({ apiKey: '' }).ask(REQUEST, AbortSignal.abort());
  await expect(ask).rejects.toMatchObject({ code: 'MISSING_API_KEY' });
});

test('another server is called without one', async () => {
  const { server } = await throughServer({ action: null });
  await new TypesafeClient({ endpoint: server.endpoint, apiKey: '' }).ask(REQUEST);
  expect(server.requests[0].headers).not.toHaveProperty('authorization');
});

test.each([
  { endpoint: 'api.example/v1' },
  { endpoint: 'ftp://127.0.0.1' },
  { retryMax: -1 },
  { readTimeoutMs: NaN },
])('refuses %j', (options) =>
  expect(() => new TypesafeClient(options)).toThrow(expect.objectContaining({ code: 'INVALID_SETTINGS' })),
);

test.each([
  [400, { detail: 'Too many choices.' }, 'UPSTREAM_BAD_REQUEST', /Too many choices/],
  [
    400,
    { detail: { error_type: 'api_usage_error', message: 'Unknown model: x' } },
    'UPSTREAM_BAD_REQUEST',
    /Unknown model: x.*typesafe\.model/,
  ],
  [400, { detail: { error_type: 'max_tokens_exceeded' } }, 'UPSTREAM_BAD_REQUEST', /Shorten/],
  [
    400,
    { error: `bad header Bearer ${KEY}\u001b[2J` },
    'UPSTREAM_BAD_REQUEST',
    /bad header Bearer \[redacted\] \[2J/,
  ],
  [
    401,
    { detail: { message: `Wrong key ${KEY}` } },
    'UPSTREAM_AUTHENTICATION',
    /Wrong key \[redacted\].*TYPESAFE_API_KEY/,
  ],
  [402, { error: { code: 402, message: 'No credit' } }, 'UPSTREAM_BILLING', /No credit/],
  [403, { detail: { error_type: 'authentication_error' } }, 'UPSTREAM_AUTHENTICATION', /TYPESAFE_API_KEY/],
  [403, '<!DOCTYPE html><p>Blocked', 'UPSTREAM_BAD_REQUEST', /firewall/],
  [404, { detail: 'Not Found' }, 'UPSTREAM_BAD_REQUEST', /typesafe\.endpoint/],
  [422, { detail: [{ msg: 'Field required', input: REQUEST }] }, 'UPSTREAM_BAD_REQUEST', /Field required/],
  [301, '', 'UPSTREAM_BAD_REQUEST', /Redirects/],
  [408, '', 'UPSTREAM_TIMEOUT', /408/],
  [429, '', 'UPSTREAM_RATE_LIMITED', /request req_1/],
  [502, '<html>Bad gateway', 'UPSTREAM_UNAVAILABLE', /502/],
  [529, { detail: { error_type: 'system_overloaded' } }, 'UPSTREAM_UNAVAILABLE', /system_overloaded/],
  [200, '<html>Welcome', 'UPSTREAM_INVALID_RESPONSE', /without answers/],
  [200, { model: 'jev', answers: [] }, 'UPSTREAM_INVALID_RESPONSE', /without answers/],
])('HTTP %d with %j is %s', async (status, body, code, message) => {
  const { server, client } = await connect();
  server.queued.push({ status, body, headers: { 'x-typesafe-request-id': 'req_1' } });
  const error = await client.ask(REQUEST).catch((failure) => failure);
  expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
  expect(inspect(error)).not.toMatch(new RegExp(`${KEY}|secret words`));
});

test("reads Cloudflare's envelope, and a reply without model or usage", async () => {
  const { server, client } = await connect();
  server.queued.push({
    status: 200,
    body: { success: true, result: { answers: { q: { noul: 1 } }, usage: { input_tokens: null } } },
  });
  expect(await client.ask(REQUEST)).toEqual({
    model: 'jev-latest',
    answers: { q: { noul: 1 } },
    usage: { inputTokens: 0, outputTokens: 0 },
  });
});

describe("the official SDK's variables", () => {
  async function withVariables() {
    const { server } = await throughServer({ action: null });
    const TYPESAFE_BASE_URL = ` ${new URL(server.endpoint).origin}// `;
    setVariables({ TYPESAFE_BASE_URL, TYPESAFE_DEFAULT_MODEL: 'jev-preview', TYPESAFE_API_KEY: KEY });
    return server;
  }

  test('are trimmed, and the base URL loses its final slashes', async () => {
    const server = await withVariables();
    expect(new TypesafeClient()).toMatchObject({ endpoint: server.endpoint, model: 'jev-preview' });
  });

  test('give way to options, and count as unset when blank', async () => {
    await withVariables();
    const given = { endpoint: 'http://127.0.0.1:1/other', model: 'nimble' };
    expect(new TypesafeClient(given)).toMatchObject(given);
    setVariables({ TYPESAFE_BASE_URL: ' ', TYPESAFE_DEFAULT_MODEL: '' });
    expect(new TypesafeClient()).toMatchObject({
      endpoint: 'https://api.typesafe.ai/v1/systemone',
      model: 'jev-latest',
    });
  });

  test.each(['application.properties', 'config/production.properties'])(
    'hold with the shipped %s',
    async (file) => {
      const server = await withVariables();
      setVariables({
        JWT_SECRET: 'j'.repeat(44),
        TYPESAFE_ENCRYPTION_KEY: btoa('k'.repeat(32)),
        REDIS_URL: 'redis://127.0.0.1:1',
      });
      const { jev } = loadSettings({ configFile: join(__dirname, '../..', file) });
      expect(jev).toMatchObject({ endpoint: server.endpoint, model: 'jev-preview', apiKey: KEY });
    },
  );
});

test.each([
  ['jev-1.13.0', 1],
  ['jev-1.14.0', 0],
  ['jev-latest', 0],
])('with %s in the settings, answers from jev-1.14.0 bring %d warning', async (model, count) => {
  const { server } = await throughServer({ action: null });
  const logger = { debug: jest.fn(), info: jest.fn(), warn: jest.fn(), error: jest.fn() };
  const client = new TypesafeClient({ endpoint: server.endpoint, model });
  const dispatcher = await openDispatcher({ client, logger });
  for (const input of ['sing', 'dance']) await dispatcher.dispatch(input);
  expect(logger.warn.mock.calls.filter(([line]) => /jev-1\.13\.0, but jev-1\.14\.0/.test(line))).toHaveLength(
    count,
  );
  expect(logger.warn.mock.calls.filter(([line]) => line.includes('pin'))).toHaveLength(count);
});

test("eval's recommended lines pin the version that answered, and there are none where two did", async () => {
  const { server } = await throughServer({ action: 'ping' });
  const cases = Array.from({ length: 30 }, (_, index) =>
    JSON.stringify({ input: `ping ${index}`, action: 'ping' }),
  );
  const folder = folderWith({
    'app.properties': `typesafe.endpoint=${server.endpoint}`,
    'catalog.json': JSON.stringify({ actions: [{ name: 'ping', description: 'Ping.' }] }),
    'cases.jsonl': cases.join('\n'),
  });
  const [config, catalog, file] = ['app.properties', 'catalog.json', 'cases.jsonl'].map((name) =>
    join(folder, name),
  );
  const report = async () =>
    (await runCli(['eval', file, '--catalog', catalog, '--config', config, '--target-error=20%'])).stdout;
  expect(await report()).toMatch(/^typesafe\.model=jev-1\.14\.0$/m);

  const answers = scriptedAnswers(server.requests[0].body, { action: 'ping' });
  server.queued.push({ status: 200, body: { model: 'jev-1.15.0', answers } });
  const mixed = await report();
  expect(mixed).toContain('Several models answered');
  expect(mixed).not.toMatch(/^typesafe\./m);
});
