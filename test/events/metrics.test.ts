import { Metrics } from '../../src/events/metrics';
import { toPrometheus } from '../../src/events/prometheus';
import { createMemoryStore } from '../../src/stores/memory-store';
import { alice, failureOf, usePayments } from '../confirmation/payments';
import { serve } from '../http/service';
import { describeEach, SERVERS } from '../stores/repositories';

const REQUEST = { stage: 'request', at: 0 } as const;
const AMBIGUOUS = { ...REQUEST, type: 'refused', code: 'AMBIGUOUS_INTENT', reason: '' } as const;
const CONFIRMED = { stage: 'decision', type: 'executed', at: 0 } as const;

function metricsOn(store = createMemoryStore()) {
  const warnings: string[] = [];
  const logger = { debug() {}, info() {}, warn: (message: string) => warnings.push(message), error() {} };
  return { metrics: new Metrics({ store, logger }), store, warnings };
}

afterEach(() => jest.useRealTimers());

test('routings are counted by outcome, action, confidence and time', async () => {
  const { metrics } = metricsOn();
  metrics.count({ ...REQUEST, type: 'executed', durationMs: 1, action: 'pay', confidence: 0.9 });
  metrics.count({ ...REQUEST, type: 'held', expiresAt: 0, durationMs: 2.6, action: 'pay', confidence: 0.8 });
  metrics.count({ ...AMBIGUOUS, durationMs: 60_000, action: 'constructor', confidence: 0.5 });
  metrics.count({ ...AMBIGUOUS, durationMs: 0, confidence: 0.49 });
  const snapshot = await metrics.snapshot();
  expect(snapshot).toMatchObject({
    ...{
      totalRoutings: 4,
      executed: 1,
      needsConfirmation: 1,
      rejected: 0,
      ambiguous: 2,
      avgLatencyMs: 15_000,
    },
    confidence: { 'below_0.5': 1, '0.5_to_0.8': 1, '0.8_to_0.9': 1, '0.9_and_above': 1 },
  });
  expect(Object.entries(snapshot.actions)).toEqual([
    ['constructor', 1],
    ['pay', 2],
  ]);
  expect(toPrometheus(snapshot).split('\n')).toEqual(
    expect.arrayContaining([
      'typesafe_routings_total{outcome="ambiguous"} 2',
      '# TYPE typesafe_routing_duration_seconds histogram',
      'typesafe_routing_duration_seconds_bucket{le="0.0025"} 2',
      'typesafe_routing_duration_seconds_bucket{le="0.005"} 3',
      'typesafe_routing_duration_seconds_bucket{le="30"} 3',
      'typesafe_routing_duration_seconds_bucket{le="+Inf"} 4',
      'typesafe_routing_duration_seconds_count 4',
    ]),
  );
});

describe('the breakdowns', () => {
  const store = createMemoryStore();
  const open = usePayments(() => ({ store }));

  test('add up to their totals, with an expiry that no sweep has found', async () => {
    const { dispatcher, hold, behaviour } = await open();
    await dispatcher.call('pay', { to: 'Ada' });
    await dispatcher.call('pay', {});
    await dispatcher.confirm(await hold(), alice);
    await dispatcher.reject(await hold(), alice);
    await hold();
    behaviour.during = () => Promise.reject(new Error('No.'));
    await failureOf(dispatcher.call('pay', { to: 'Ada' }));
    await failureOf(dispatcher.confirm(await hold(), alice));
    const hasty = await open({ 'typesafe.routing.confirmation-timeout-seconds': 0 });
    await hasty.hold();
    await hasty.dispatcher.close();

    expect(await dispatcher.metrics()).toMatchObject({
      requests: { total: 8, executed: 1, held: 5, ambiguous: 0, rejected: 1, failed: 1 },
      heldCalls: { total: 5, confirmed: 1, failed: 1, rejected: 1, expired: 1, other: 1 },
      actionFailures: 2,
    });
  });

  test('count a form that was corrected as one request and no refusal', async () => {
    const { post, get, ran } = await serve();
    const form = (role: string, more: object) =>
      post('/semantic/call', { action: 'create-user', arguments: { name: 'Ada', role }, ...more });
    expect((await form('KING', { dryRun: true })).json).toMatchObject({ problems: [{ key: 'role' }] });
    expect((await form('ADMIN', { dryRun: true })).json).toMatchObject({ decision: 'EXECUTE' });
    const { pendingId } = (await form('ADMIN', { hold: true })).json;
    const amend = (role: string) => post(`/semantic/amend/${pendingId}`, { arguments: { role } });
    expect((await amend('KING')).status).toBe(422);
    await post(`/semantic/confirm/${(await amend('VIEWER')).json.pendingId}`);

    expect(ran).toEqual(['create-user Ada VIEWER']);
    expect((await get('/typesafe/metrics')).json).toMatchObject({
      requests: { total: 1, held: 1 },
      heldCalls: { total: 1, confirmed: 1 },
      amended: 1,
    });
  });
});

test("an action's name cannot break out of a Prometheus label", async () => {
  const { metrics } = metricsOn();
  metrics.count({ ...REQUEST, type: 'executed', durationMs: 1, action: 'a"} 9\n\\' });
  expect(toPrometheus(await metrics.snapshot())).toContain('{action="a\\"} 9\\n\\\\"} 1\n');
});

test("a server's nonsense token counts are left out", async () => {
  const { metrics } = metricsOn();
  for (const inputTokens of [NaN, -5, Infinity, 1e300, 7])
    metrics.upstreamCall({ inputTokens, outputTokens: 1 });
  metrics.upstreamFailure();
  metrics.cacheHit();
  metrics.cacheMiss();
  expect(await metrics.snapshot()).toMatchObject({
    ...{ upstreamCalls: 5, inputTokens: 7, outputTokens: 5 },
    ...{ upstreamFailures: 1, cacheHits: 1, cacheMisses: 1 },
  });
});

test('counts wait out an outage, with one warning', async () => {
  jest.useFakeTimers();
  const { metrics, store, warnings } = metricsOn();
  const outage = jest.spyOn(store, 'addCounts').mockRejectedValue(new Error('Down.'));
  for (let second = 0; second < 10; second++) {
    metrics.count(CONFIRMED);
    await jest.advanceTimersByTimeAsync(1000);
  }
  outage.mockRestore();
  await jest.advanceTimersByTimeAsync(2000);
  expect((await store.readCounts()).get('confirmed')).toBe(10);
  expect(warnings).toEqual(['Metrics are kept in memory for now. Down.']);
});

test('closing during an outage says what is lost, and does not fail', async () => {
  const { metrics, store, warnings } = metricsOn();
  jest.spyOn(store, 'addCounts').mockRejectedValue(new Error('Down.'));
  metrics.count(CONFIRMED);
  await metrics.close();
  expect(warnings).toEqual([expect.stringMatching(/metrics are lost/)]);
});

describeEach(SERVERS, 'a batch whose answer was lost', (repository) => {
  test('is counted once', async () => {
    const { metrics, store } = metricsOn(repository.open());
    jest.spyOn(store, 'addCounts').mockImplementationOnce(async (batch) => {
      await repository.open().addCounts(batch);
      throw new Error('Lost.');
    });
    metrics.count(CONFIRMED);
    await expect(metrics.snapshot()).rejects.toThrow('Lost.');
    metrics.count(CONFIRMED);
    expect(await metrics.snapshot()).toMatchObject({ confirmed: 2 });
    await metrics.close();
  });
});
