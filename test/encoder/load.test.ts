import { request } from 'node:http';
import { Worker } from 'node:worker_threads';
import fc from 'fast-check';
import { ActionRegistry, type Caller, type Dispatcher, type DispatcherOptions } from 'tinystruct-typesafe';
import { startServer } from 'tinystruct-typesafe/http';
import { createEmbeddedEngine } from '../../src/engines/local/embedded-engine';
import { FairQueue } from '../../src/engines/local/threads/fair-queue';
import { Thread } from '../../src/engines/local/threads/thread';
import { CALLER, registryOf, STUDIO } from '../embedded/studio';
import { afterTest, bearer, visitor, WITH_TOKENS } from '../http/service';
import { dispatcherFor } from '../support/scripted-engine';

const SENTENCE = 'remove the potter Omar';
const ONE_THREAD = { 'typesafe.local.threads': 1 };
const times = <T>(length: number, make: (index: number) => T) =>
  Array.from({ length }, (_, index) => make(index));

afterEach(() => jest.restoreAllMocks());

async function lexical(properties = {}, options: DispatcherOptions = {}) {
  const dispatcher = await dispatcherFor(options.registry ?? registryOf(STUDIO), {
    ...options,
    properties: { 'typesafe.provider': 'lexical', ...properties },
  });
  afterTest(() => dispatcher.close());
  return dispatcher;
}

/** Sends one sentence for each caller at once. Gives the principals in the order of their answers, and the failures. */
async function sendAll(dispatcher: Dispatcher, callers: Caller[], input = SENTENCE) {
  const answered: unknown[] = [];
  const failed: string[] = [];
  const send = (caller: Caller) =>
    dispatcher.interpret(input, caller).then(
      () => answered.push(caller.principal),
      (error) => failed.push(`${caller.principal} ${error.code}`),
    );
  await Promise.all(callers.map(send));
  return { answered, failed };
}

/** Keeps the threads from reading until `release`, so that a test decides how long the queue gets. */
function holdThreads() {
  const { read } = Thread.prototype;
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  const spy = jest.spyOn(Thread.prototype, 'read').mockImplementation(async function (this: Thread, asked) {
    await released;
    return read.call(this, asked);
  });
  return { release, inputs: () => spy.mock.calls.map(([{ input }]) => input) };
}

describe('the queue', () => {
  test('gives each principal a turn, however many sentences another has sent', async () => {
    const callers = [...times(20, () => ({ principal: 'flo' })), { principal: 'ann' }, { principal: 'bob' }];
    const { answered } = await sendAll(await lexical(ONE_THREAD), callers);
    expect(answered.slice(0, 5)).toEqual(['flo', 'flo', 'ann', 'bob', 'flo']);
    expect(answered).toHaveLength(22);
  });

  test('when full, turns away whoever holds the most of it', async () => {
    const dispatcher = await lexical({ ...ONE_THREAD, 'typesafe.local.queue-size': 4 });
    const callers = [...times(7, () => ({ principal: 'flo' })), { principal: 'ann' }];
    expect(await sendAll(dispatcher, callers)).toEqual({
      answered: ['flo', 'flo', 'ann', 'flo', 'flo'],
      failed: times(3, () => 'flo OVERLOADED'),
    });
  });

  test('counts a long sentence as several, but reads one of any length on a free thread', async () => {
    const dispatcher = await lexical({ ...ONE_THREAD, 'typesafe.local.queue-size': 4 });
    const four = times(4, () => ({}));
    expect((await sendAll(dispatcher, four, SENTENCE.padEnd(500))).answered).toHaveLength(3);
    expect((await sendAll(dispatcher, four, SENTENCE.padEnd(2000))).answered).toHaveLength(1);
  });

  test('reads nothing for a caller who has gone, and gives their places to others', async () => {
    const dispatcher = await lexical({ ...ONE_THREAD, 'typesafe.local.queue-size': 30 });
    const { release, inputs } = holdThreads();
    const gone = new AbortController();
    const flood = sendAll(
      dispatcher,
      times(31, () => ({ principal: 'flo', signal: gone.signal })),
    );
    await new Promise(setImmediate);
    gone.abort();
    const later = sendAll(
      dispatcher,
      times(30, () => ({ principal: 'ann' })),
      'fire kiln 3',
    );
    await new Promise(setImmediate);
    release();

    expect(await flood).toEqual({ answered: [], failed: times(31, () => 'flo ABORTED') });
    expect((await later).failed).toEqual([]);
    expect(inputs().filter((input) => input === SENTENCE)).toHaveLength(1);
  });

  test('never loses a job, passes its bound or reorders a lane', () => {
    const job = fc.record({ key: fc.nat(3), places: fc.integer({ min: 1, max: 6 }) });
    const property = fc.property(fc.array(fc.option(job), { size: 'medium' }), (steps) => {
      const queue = new FairQueue<{ key: number; places: number }>(10);
      let waiting: { key: number; places: number }[] = [];
      for (const step of steps) {
        if (step) waiting.push(step);
        const gone = step ? queue.add(step.key, step) : [queue.take()];
        if (!step) expect(gone[0]).toBe(waiting.find(({ key }) => key === gone[0]?.key));
        waiting = waiting.filter((one) => !gone.includes(one));
        expect(waiting.reduce((sum, { places }) => sum + places, 0)).toBeLessThanOrEqual(10);
      }
      expect(new Set(queue.remove(() => true))).toEqual(new Set(waiting));
    });
    fc.assert(property, { seed: 1 });
  });
});

test('over HTTP, anonymous callers at one address share a turn, and the rest of a flood gets 503', async () => {
  const dispatcher = await lexical({
    ...ONE_THREAD,
    ...WITH_TOKENS,
    'typesafe.http.allow-anonymous': true,
    'typesafe.local.queue-size': 6,
  });
  const server = await startServer(dispatcher, { port: 0 });
  afterTest(() => server.close());
  const { release, inputs } = holdThreads();
  const refusals: unknown[] = [];
  let onRefusal = () => {};
  const refused = (count: number) =>
    new Promise<void>((resolve) => (onRefusal = () => void (refusals.length === count && resolve())));

  // Each has no cookie, and so gets a session of its own.
  const flood = times(10, () =>
    request(`${server.url}/semantic`, { method: 'POST', agent: false }, ({ statusCode, headers }) => {
      refusals.push([statusCode, headers['retry-after']]);
      onRefusal();
    })
      .on('error', () => {})
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({ input: SENTENCE })),
  );
  await refused(3);
  const other = visitor(server.url, await bearer({ sub: 'ann' })).say('fire kiln 3');
  await refused(4);
  expect(refusals).toEqual(times(4, () => [503, '1']));
  release();

  expect((await other).json).toMatchObject({ arguments: { kiln: 3 } });
  expect(inputs().indexOf('fire kiln 3')).toBe(2);
  for (const one of flood) one.destroy();
});

describe('the threads', () => {
  test('answer hundreds of sentences at once, each as the engine itself would', async () => {
    const direct = await dispatcherFor(registryOf(STUDIO), { engine: createEmbeddedEngine() });
    const dispatcher = await lexical();
    const inputs = times(400, (index) => `fire kiln ${index}`);
    const answers = await Promise.all(inputs.map((input) => dispatcher.interpret(input, CALLER)));
    for (const index of [0, 1, 199, 399])
      expect(answers[index]).toEqual(await direct.interpret(inputs[index], CALLER));
  });

  test('grow to the limit only while sentences wait', async () => {
    const start = jest.spyOn(Thread.prototype, 'start');
    const dispatcher = await lexical({ 'typesafe.local.threads': 2 });
    await dispatcher.interpret(SENTENCE);
    expect(start).toHaveBeenCalledTimes(1);

    const read = jest.spyOn(Thread.prototype, 'read');
    while (new Set(read.mock.contexts).size < 2)
      await sendAll(
        dispatcher,
        times(10, () => ({})),
      );
    expect(start).toHaveBeenCalledTimes(2);
  });

  test('fail only the sentence of one that dies, and replace it', async () => {
    const dispatcher = await lexical(ONE_THREAD);
    jest.spyOn(Worker.prototype, 'postMessage').mockImplementationOnce(function (this: Worker) {
      void this.terminate();
    });
    expect(await sendAll(dispatcher, [{ principal: 'ann' }, { principal: 'bob' }])).toEqual({
      answered: ['bob'],
      failed: ['ann INTERNAL'],
    });
  });

  test("get the actions at start-up, without a call of users' code, and each caller's own choices later", async () => {
    const values = jest.fn(({ principal }) => [`${principal}-kiln`, 'spare']);
    const authorize = jest.fn(() => true);
    const registry = new ActionRegistry().define(
      {
        name: 'fire',
        description: 'Fire a kiln.',
        arguments: [{ key: 'kiln', description: 'The kiln.', type: 'enum', values }],
      },
      () => {},
    );
    const prepare = jest.spyOn(Thread.prototype, 'prepare');
    const dispatcher = await lexical({}, { registry, authorize });
    expect(prepare.mock.calls).toMatchObject([[[{ name: 'fire' }]]]);
    expect([values.mock.calls, authorize.mock.calls]).toEqual([[], []]);

    // More offers than a thread remembers, and then the first again.
    for (const principal of [...times(90, (index) => `potter${index}`), 'potter0']) {
      const { arguments: args } = await dispatcher.interpret(`fire the ${principal}-kiln`, { principal });
      expect(args).toEqual({ kiln: `${principal}-kiln` });
    }
  });
});
