import { createServer, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

import { statusError } from '../../src/net/failures';
import { type HttpCall, httpPolicy, type HttpPolicyOptions } from '../../src/net/http-call';
import { type EventReply, post, postForEvents } from '../../src/net/post';

// Waits between attempts are recorded, and not sat through.
jest.mock('node:timers/promises', () => ({ setTimeout: jest.fn() }));
const waits = () => jest.mocked(sleep).mock.calls.map(([delay]) => delay as number);
beforeEach(() => void jest.mocked(sleep).mockReset().mockResolvedValue(undefined));

type Step = (response: ServerResponse) => void;
const reply =
  (status: number, headers = {}): Step =>
  (response) =>
    response.writeHead(status, headers).end('é');
const hangUp: Step = (response) => response.destroy();
const stream = (response: ServerResponse) =>
  response.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8' });

let server: Server;
afterEach(() => void server.close().closeAllConnections());

/** A call to a server that takes one step for each attempt. */
async function callTo(steps: Step[], policy: HttpPolicyOptions = {}): Promise<HttpCall> {
  server = createServer((request, response) => request.resume().on('end', () => steps.shift()?.(response)));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1?key=hunter2`);
  return { service: 'The server', url, headers: {}, body: '{}', policy: httpPolicy(policy) };
}

describe('retries', () => {
  test('cover 408, 409, 429, 5xx and a lost connection, with a jittered wait that doubles', async () => {
    const call = await callTo([reply(408), reply(409), reply(429), hangUp, reply(529), reply(200)], {
      retryMax: 5,
    });
    expect(await post(call)).toMatchObject({ status: 200, text: 'é' });
    const shares = waits().map((wait, index) => wait / (1000 * 2 ** index));
    expect(shares.filter((share) => share >= 0.75 && share <= 1)).toHaveLength(5);
    expect(new Set(shares).size).toBeGreaterThan(1);
  });

  test('stop at the limit with the last reply', async () => {
    expect(await post(await callTo([reply(500), reply(503), reply(200)], { retryMax: 1 }))).toMatchObject({
      status: 503,
    });
  });

  test.each([302, 400, 401, 422])('do not cover %d', async (status) => {
    expect(await post(await callTo([reply(status), reply(200)]))).toMatchObject({ status });
  });

  test.each([
    [400, 'true', 200],
    [503, 'false', 503],
    [201, 'true', 201],
  ])('follow a %d with x-should-retry: %s', async (first, advice, status) => {
    expect(await post(await callTo([reply(first, { 'x-should-retry': advice }), reply(200)]))).toMatchObject({
      status,
    });
  });

  test.each([
    [{ type: 'insufficient_quota', code: null }, 'UPSTREAM_BILLING'],
    [{ code: 'project_spend_limit_exceeded' }, 'UPSTREAM_BILLING'],
    [{ code: 'credit_balance_exhausted' }, 'UPSTREAM_BILLING'],
    [
      { type: 'rate_limit_error', details: { error_code: 'enforced_spend_limit_reached' } },
      'UPSTREAM_BILLING',
    ],
    [
      { code: 'rate_limit_exceeded', message: 'See billing for a higher spend_limit.' },
      'UPSTREAM_RATE_LIMITED',
    ],
  ])('tell a spend limit from a rate limit: %j', async (error, code) => {
    const refuse: Step = (response) => response.writeHead(429).end(JSON.stringify({ error }));
    const call = await callTo([refuse, refuse], { retryMax: 1 });
    expect(statusError(call, await post(call))).toMatchObject({ code });
    expect(waits()).toHaveLength(code === 'UPSTREAM_BILLING' ? 0 : 1);
  });

  test.each([
    [{ ratelimit: '"api";r=0;t=12' }, 12_000],
    [{ 'retry-after': '7' }, 7000],
    [{ 'retry-after': '7', 'retry-after-ms': '250' }, 250],
    [{ 'retry-after': 'Wed, 21 Oct 2015 07:28:00 GMT' }, 0],
  ])('honour %j', async (headers, wait) => {
    await post(await callTo([reply(429, headers), reply(200)]));
    expect(waits()).toEqual([wait]);
  });

  test.each(['', 'soon', '-1', '3600'])('fall back on the backoff for Retry-After: "%s"', async (value) => {
    await post(await callTo([reply(429, { 'retry-after': value }), reply(200)]));
    expect(waits()[0]).toBeGreaterThanOrEqual(750);
    expect(waits()[0]).toBeLessThanOrEqual(1000);
  });
});

describe('failures', () => {
  test.each([
    ['Country, region, or territory not supported', 'Country, region, or territory not supported'],
    ['Incorrect API key provided: sk-pr********Zq.', 'Incorrect API key provided: [redacted]'],
    ['The key ending in 9xZq is revoked', 'The key ending in [redacted] is revoked'],
    ['Unknown key "sk-proj-A1b2…"', 'Unknown key [redacted]'],
    ['Bad keys 7f3e91c0ab and hunter2', 'Bad keys [redacted] and [redacted]'],
  ])('a refused key keeps the reason "%s", and no piece of a key', async (detail, shown) => {
    const headers = { authorization: 'Bearer sk-proj-A1b2C3d49xZq', 'api-key': '7f3e91c0ab' };
    const call = { ...(await callTo([reply(403)])), headers };
    expect(statusError(call, await post(call), { detail }).message).toContain(`HTTP 403 (${shown}).`);
  });

  test.each<[string, Step]>([
    ['no reply', () => undefined],
    ['half a reply', (response) => response.write('{')],
  ])('%s is a timeout', async (_name, step) => {
    const call = await callTo([step], { readTimeoutMs: 50, retryMax: 0 });
    await expect(post(call)).rejects.toMatchObject({ code: 'UPSTREAM_TIMEOUT' });
  });

  test('a lost connection names the server, without its query', async () => {
    const error = await post(await callTo([hangUp], { retryMax: 0 })).catch((failure) => failure);
    expect(error).toMatchObject({
      code: 'UPSTREAM_UNAVAILABLE',
      message: expect.stringMatching(/127\.0\.0\.1:\d+\/v1 could not/),
    });
  });

  test('a reply past the size limit is refused and not retried', async () => {
    const call = await callTo([(response) => response.write('x'.repeat(2000))], { maxReplyBytes: 1000 });
    await expect(post(call)).rejects.toMatchObject({ code: 'UPSTREAM_INVALID_RESPONSE' });
    expect(waits()).toEqual([]);
  });

  test('a key that no header can carry is a fault in the settings, and is not quoted', async () => {
    const call = { ...(await callTo([])), headers: { authorization: 'Bearer hunter2\nx' } };
    await expect(post(call)).rejects.toMatchObject({
      code: 'INVALID_SETTINGS',
      message: expect.not.stringContaining('hunter2'),
    });
  });
});

describe('an abort', () => {
  test('ends a call under way and hangs up', async () => {
    const controller = new AbortController();
    let closed!: Promise<unknown>;
    const call = await callTo([
      (response) => {
        closed = new Promise((resolve) => response.on('close', resolve));
        controller.abort();
      },
    ]);
    await expect(post({ ...call, signal: controller.signal })).rejects.toMatchObject({ code: 'ABORTED' });
    await closed;
  });

  test('ends the wait between attempts', async () => {
    const controller = new AbortController();
    jest.mocked(sleep).mockImplementation((...args) => {
      const waiting = jest.requireActual('node:timers/promises').setTimeout(...args);
      controller.abort();
      return waiting;
    });
    const call = await callTo([reply(429, { 'retry-after': '60' })]);
    await expect(post({ ...call, signal: controller.signal })).rejects.toMatchObject({ code: 'ABORTED' });
  });
});

describe('event streams', () => {
  async function dataOf(call: HttpCall, seen: string[] = []) {
    for await (const { data } of ((await postForEvents(call)) as EventReply).events) seen.push(data);
    return seen;
  }

  test('are read across any split of the bytes, after a retry', async () => {
    const byteByByte: Step = (response) => {
      stream(response);
      for (const byte of Buffer.from(': ping\n\ndata: 你好\r\n\r\nevent: end\ndata: 🙂\n\n'))
        response.write(Buffer.of(byte));
      response.end();
    };
    expect(await dataOf(await callTo([reply(503), byteByByte]))).toEqual(['你好', '🙂']);
  });

  test('come as a whole reply from a server that does not stream', async () => {
    expect(await postForEvents(await callTo([reply(200)]))).toMatchObject({ status: 200, text: 'é' });
  });

  test('are not retried once they have begun', async () => {
    const seen: string[] = [];
    const call = await callTo([
      (response) => stream(response).write('data: a\n\n', () => response.socket?.end()),
      reply(200),
    ]);
    await expect(dataOf(call, seen)).rejects.toMatchObject({ code: 'UPSTREAM_UNAVAILABLE' });
    expect(seen).toEqual(['a']);
  });

  test('hang up when the reader leaves', async () => {
    let closed!: Promise<unknown>;
    const call = await callTo([
      (response) => {
        closed = new Promise((resolve) => response.on('close', resolve));
        stream(response).write('data: a\n\n');
      },
    ]);
    for await (const { data } of ((await postForEvents(call)) as EventReply).events) {
      expect(data).toBe('a');
      break;
    }
    await closed;
  });
});
