import { inspect } from 'node:util';

import { SpanStatusCode, trace } from '@opentelemetry/api';
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-node';
import { ActionRegistry } from 'tinystruct-typesafe';

import { dispatcherFor, reading, scriptedEngine, span } from '../support/scripted-engine';

const exporter = new InMemorySpanExporter();
const provider = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
const tracer = trace.getTracer('the application');
const caller = { principal: 'Zelda' };

beforeAll(() => provider.register());
afterEach(() => exporter.reset());
afterAll(() => provider.shutdown());

function open(action: () => unknown, read = (input: string) => reading('pay', { to: span(input, 'Zelda') })) {
  const spec = { name: 'pay', description: 'Pay.', arguments: [{ key: 'to', description: 'Who is paid.' }] };
  const properties = { 'typesafe.confirmation.service': 'workflow' };
  return dispatcherFor(new ActionRegistry().define(spec, action), {
    engine: scriptedEngine(read),
    properties,
  });
}

/** In the order in which they ended. No span may hold the user's word. */
function spans() {
  const all = exporter.getFinishedSpans();
  const plain = all.map(({ name, attributes, status, events, parentSpanContext }) => {
    const parent = all.find((other) => other.spanContext().spanId === parentSpanContext?.spanId)?.name;
    return { name, parent, attributes, status, events };
  });
  expect(inspect(plain, { depth: null })).not.toMatch('Zelda');
  return plain;
}

test("a dispatch is a span between the application's own, with the engine and the action under it", async () => {
  const dispatcher = await open(() => tracer.startSpan('query').end());
  await tracer.startActiveSpan('request', (request) =>
    dispatcher.dispatch('pay Zelda', caller).then(() => request.end()),
  );

  expect(spans()).toMatchObject([
    { name: 'typesafe.engine', parent: 'typesafe.dispatch', attributes: { 'typesafe.engine': 'scripted' } },
    { name: 'query', parent: 'typesafe.action' },
    { name: 'typesafe.action', parent: 'typesafe.dispatch' },
    {
      name: 'typesafe.dispatch',
      parent: 'request',
      attributes: { 'typesafe.outcome': 'executed', 'typesafe.action': 'pay', 'typesafe.confidence': 0.99 },
    },
    { name: 'request' },
  ]);
});

test('a decision is a span, which names the same held call as its request', async () => {
  const dispatcher = await open(() => undefined);
  const { pendingId } = (await dispatcher.call('pay', { to: 'Zelda' }, { ...caller, hold: true })) as never;
  await dispatcher.confirm(pendingId, caller);

  const attributes = { 'typesafe.pending_id': pendingId };
  expect(spans()).toMatchObject([
    { name: 'typesafe.dispatch', attributes },
    { name: 'typesafe.action', parent: 'typesafe.decide' },
    { name: 'typesafe.decide', attributes },
  ]);
});

test('a failure gives its code and not its message, and a refusal is no error', async () => {
  const fail = () => Promise.reject(new Error('Zelda is unknown.')) as never;
  await expect((await open(fail)).call('pay', { to: 'Zelda' })).rejects.toThrow('Zelda');
  await expect((await open(fail, fail)).dispatch('pay Zelda')).rejects.toThrow('Zelda');
  await (await open(fail)).call('Zelda');

  const status = { code: SpanStatusCode.ERROR };
  expect(spans()).toMatchObject([
    { name: 'typesafe.action', status },
    { name: 'typesafe.dispatch', status, attributes: { 'error.type': 'ACTION_FAILED' } },
    { name: 'typesafe.engine', status },
    { name: 'typesafe.dispatch', status },
    { status: { code: SpanStatusCode.UNSET }, attributes: { 'typesafe.code': 'NO_MATCH' } },
  ]);
});

test('without the package, a call runs as ever', async () => {
  const absent = Object.assign(new Error("Cannot find module '@opentelemetry/api'"), {
    code: 'MODULE_NOT_FOUND',
  });
  await jest.isolateModulesAsync(async () => {
    jest.doMock('@opentelemetry/api', () => {
      throw absent;
    });
    const fresh = await import('tinystruct-typesafe');
    const registry = new fresh.ActionRegistry().define({ name: 'ping', description: 'Ping.' }, () => 'pong');
    const properties = { 'typesafe.routing.allowed-actions': 'ping' };
    const dispatcher = await fresh.createDispatcher({ registry, properties, preload: false });
    expect(await dispatcher.call('ping')).toMatchObject({ result: 'pong' });
  });
  expect(spans()).toEqual([]);
});
