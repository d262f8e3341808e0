import { setImmediate as turn } from 'node:timers/promises';

import type { SystemOneClient } from 'tinystruct-typesafe';
import { MockTypesafeClient } from 'tinystruct-typesafe/testing';

import { openDispatcher, throughServer } from './setup';

const BOB = { action: 'delete-user', arguments: { name: 'Bob' } };

describe('the cache', () => {
  test('answers a repeated sentence, and the meter counts retries once', async () => {
    const { dispatcher, server } = await throughServer(BOB);
    server.queued.push({ status: 529 });
    for (const input of ['delete Bob', 'delete Bob', 'remove Bob']) {
      expect(await dispatcher.dispatch(input)).toMatchObject({ status: 'EXECUTED', model: 'jev-1.14.0' });
    }
    expect(server.requests).toHaveLength(3);
    const metrics = await dispatcher.metrics();
    expect(metrics).toMatchObject({ upstreamCalls: 2, upstreamFailures: 0, cacheHits: 1, cacheMisses: 2 });
    expect(metrics.inputTokens).toBeGreaterThan(0);
  });

  test('keeps no failure', async () => {
    const { dispatcher, server } = await throughServer(BOB);
    server.queued.push({ status: 200, body: {} });
    await expect(dispatcher.dispatch('delete Bob')).rejects.toMatchObject({
      code: 'UPSTREAM_INVALID_RESPONSE',
    });
    expect(await dispatcher.dispatch('delete Bob')).toMatchObject({ status: 'EXECUTED' });
    expect(await dispatcher.metrics()).toMatchObject({ upstreamFailures: 1 });
  });

  test.each(['endpoint', 'model'])('is keyed by %s', async (field) => {
    const client = new MockTypesafeClient(BOB);
    const dispatcher = await openDispatcher({ client });
    await dispatcher.dispatch('delete Bob');
    Object.assign(client, { [field]: 'another' });
    await dispatcher.dispatch('delete Bob');
    expect(client.requests).toHaveLength(2);
  });

  test('can be turned off', async () => {
    const { dispatcher, server } = await throughServer(BOB, {
      properties: { 'typesafe.cache.provider': 'none' },
    });
    await dispatcher.dispatch('delete Bob');
    await dispatcher.dispatch('delete Bob');
    expect(server.requests).toHaveLength(2);
    expect(await dispatcher.metrics()).toMatchObject({ cacheHits: 0, cacheMisses: 0 });
  });
});

describe.each(['memory', 'none'])('identical concurrent requests, with the cache %s', (provider) => {
  /** Sends one sentence once for each signal, to a model that answers only when it is released. */
  async function race(signals: (AbortSignal | undefined)[]) {
    let release!: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    const mock = new MockTypesafeClient(() => released.then(() => BOB));
    const upstreamSignals: (AbortSignal | undefined)[] = [];
    const client: SystemOneClient = {
      ...mock,
      ask: (request, signal) => (upstreamSignals.push(signal), mock.ask(request, signal)),
    };
    const dispatcher = await openDispatcher({ client, properties: { 'typesafe.cache.provider': provider } });
    const send = (signal?: AbortSignal) =>
      dispatcher.dispatch('delete Bob', { signal }).then(
        ({ status }) => status,
        ({ code }) => code,
      );
    const outcomes = signals.map(send);
    await turn();
    return { outcomes, release, send, upstreamSignals };
  }

  test("share one call, and the first caller's abort does not fail the others", async () => {
    const first = new AbortController();
    const { outcomes, release, upstreamSignals } = await race([
      first.signal,
      new AbortController().signal,
      undefined,
    ]);
    first.abort();
    expect(await outcomes[0]).toBe('ABORTED');
    release();
    expect(await Promise.all(outcomes)).toEqual(['ABORTED', 'EXECUTED', 'EXECUTED']);
    expect(upstreamSignals.map((signal) => signal?.aborted)).toEqual([false]);
  });

  test('abort the call when all have left, and a later caller starts afresh', async () => {
    const all = new AbortController();
    const { outcomes, release, send, upstreamSignals } = await race([all.signal, all.signal]);
    all.abort();
    expect(await Promise.all(outcomes)).toEqual(['ABORTED', 'ABORTED']);
    await turn();
    expect(upstreamSignals[0]?.aborted).toBe(true);
    const later = send();
    release();
    expect(await later).toBe('EXECUTED');
  });
});
