import * as lib from 'tinystruct-typesafe/extract';
import { scriptedTransport } from 'tinystruct-typesafe/testing';
import { all } from './outcomes';
import { booking, integer, listOf, LOFT, loft, object, oneOf, text } from './schemas';

test('a reprompt pins the last reply and names only the failing path', () => {
  const bad = '{"room": "Loft", "seats": "many"}';
  const transport = scriptedTransport([bad, LOFT]);
  expect(lib.extractSync(booking, 'text', { transport }).value).toEqual(loft);
  const [, pinned, request] = transport.requests[1].messages;
  expect(pinned).toEqual({ role: 'assistant', content: bad });
  expect(request.content).toMatch(/\$\.seats: expected an integer/);
  expect(request.content).not.toMatch(/room/);
});

test.each([
  ['EXTRACTION_TRUNCATED', { text: LOFT, stop: 'truncated' as const }, 3],
  ['EXTRACTION_REFUSED', { text: LOFT, stop: 'refused' as const }, 1],
  ['EXTRACTION_INVALID', '{}', 3],
  ['EXTRACTION_BUDGET', { text: '{}', usage: { inputTokens: 5, outputTokens: 1 } }, 2],
  ['UPSTREAM_UNAVAILABLE', new Error('down'), 1],
])('%s comes with its report', async (code, reply, length) => {
  const transport = scriptedTransport([reply, reply, reply]);
  await expect(lib.extract(booking, 'text', { transport, tokenBudget: 10 })).rejects.toMatchObject({
    code,
    report: { attempts: { length } },
  });
});

test('an abort ends the wait for a transport that ignores it', async () => {
  const controller = new AbortController();
  const transport = { ...scriptedTransport([]), send: () => new Promise<never>(() => controller.abort()) };
  await expect(lib.extract(booking, 'text', { transport, signal: controller.signal })).rejects.toMatchObject({
    code: 'ABORTED',
  });
});

test('a stream previews aligned values, without the reasoning or the envelope', async () => {
  const reply = `<think>{"room": "x"}</think>{"value": [{"Room": "Lo", "seats": "4"}]}`;
  const transport = scriptedTransport([reply], {
    chunkSize: 1,
    capabilities: { mode: 'native', dialect: 'openai' },
  });
  const whole = [{ room: 'Lo', seats: 4 }];
  expect(await all(lib.extractStream(listOf(booking), 'text', { transport }))).toEqual([
    [{ room: 'L' }],
    [{ room: 'Lo' }],
    whole,
    whole,
  ]);
});

test('a golden set gives rates and differences', async () => {
  const cases = [loft, { ...loft, seats: 5 }].map((expected) => ({ input: 'text', expected }));
  const summary = await lib.runGoldenSet(booking, cases as never, {
    transport: scriptedTransport([LOFT, 'no', `Here: ${LOFT}`]),
  });
  expect(summary).toMatchObject({ successRate: 1, matchRate: 0.5, repairRate: 0.5, retriesPerCase: 0.5 });
  expect(summary.cases[1].differences).toEqual([{ path: '$.seats', expected: 5, actual: 4 }]);
});

test('a golden set counts a failed case, and stops when the transport fails', async () => {
  const cases = [{ input: 'text', expected: loft }];
  const run = (reply: string | Error) =>
    lib.runGoldenSet(booking, cases, { transport: scriptedTransport([reply]), maxAttempts: 1 });
  expect(await run('no')).toMatchObject({
    successRate: 0,
    matchRate: 0,
    cases: [{ error: { code: 'EXTRACTION_INVALID' } }],
  });
  await expect(run(new Error('down'))).rejects.toMatchObject({ code: 'UPSTREAM_UNAVAILABLE' });
});

test('values are compared by content', () => {
  const value = (day: string, ...items: number[]) => ({
    day: new Date(day),
    set: new Set(items),
    map: new Map([['k', items[0]]]),
  });
  expect(lib.diffValues(value('2031-03-01', 1), value('2031-03-01', 1))).toEqual([]);
  expect(lib.diffValues(value('2031-03-01', 1), value('2031-03-02', 2, 3)).map(({ path }) => path)).toEqual([
    '$.day',
    '$.set[0]',
    '$.set[1]',
    '$.map.k',
  ]);
});

test('a report has every attempt, and sums their usage', async () => {
  const usage = { inputTokens: 5, outputTokens: 2 };
  const transport = scriptedTransport([
    { text: '{"room": "Loft"}', usage },
    { text: `Sure: ${LOFT}`, usage },
  ]);
  const { report } = await lib.extractWithReport(booking, 'text', { transport });
  expect(report).toMatchObject({
    usage: { inputTokens: 10, outputTokens: 4 },
    attempts: [
      { model: 'scripted', raw: '{"room": "Loft"}', errors: [{ path: '$.seats' }] },
      { repairs: [{ kind: 'prose' }], errors: [], durationMs: expect.any(Number) },
    ],
  });
});

test('a session gives the same steps for the same replies, and only in turn', () => {
  const replay = () => {
    const session = lib.createSession(booking, 'text', { capabilities: { mode: 'json' } });
    expect(() => session.feed({ text: LOFT, stop: 'complete' })).toThrow(/not waiting/);
    const steps = [session.start(), ...['{}', LOFT].map((text) => session.feed({ text, stop: 'complete' }))];
    expect(() => session.start()).toThrow(/already started/);
    return steps;
  };
  expect(replay()).toEqual(replay());
  expect(replay()).toMatchObject([{ kind: 'request' }, { kind: 'request' }, { kind: 'done', value: loft }]);
});

test.each([
  [' ', {}, 'INVALID_INPUT'],
  ['x'.repeat(10_000_001), {}, 'LIMIT_EXCEEDED'],
  ['text', { maxAttempts: 0 }, 'INVALID_USAGE'],
  ['text', { tokenBudget: 1.5 }, 'INVALID_USAGE'],
])('bad input or options reach no model (%#)', async (input, options, code) => {
  const transport = scriptedTransport([LOFT]);
  await expect(lib.extract(booking, input, { transport, ...options })).rejects.toMatchObject({ code });
  expect(transport.requests).toEqual([]);
});

test("a validator's problems go back to the model by path", async () => {
  const transport = scriptedTransport(['{"room": "Loft", "seats": 1}', LOFT]);
  const problems = ['too small', { path: 'seats', message: 'too few' }, { path: ['room'], message: 'taken' }];
  const validators = [async (value: unknown) => ((value as typeof loft).seats < 2 ? problems : undefined)];
  expect(await lib.extract(booking, 'text', { transport, validators })).toEqual(loft);
  expect(transport.requests[1].messages[2].content).toContain(
    '- $: too small\n- $.seats: too few (its type is integer)\n- $.room: taken',
  );
});

test('extractSync refuses an asynchronous validator, and reports a failed transport', () => {
  const validators = [async () => undefined];
  expect(() =>
    lib.extractSync(booking, 'text', { transport: scriptedTransport([LOFT]), validators }),
  ).toThrow(/cannot wait/);
  expect(() => lib.extractSync(booking, 'text', { transport: scriptedTransport([]) })).toThrow(
    /no reply for request 1/,
  );
});

describe('a stream', () => {
  const previews = async (schema: object, reply: string) =>
    (
      await all(
        lib.extractStream(schema, 'text', { transport: scriptedTransport([reply], { chunkSize: 1 }) }),
      )
    ).slice(0, -1);

  test('never shows part of a number, an enum value or a character', async () => {
    const schema = object({ n: integer, state: oneOf('open'), face: text });
    expect(await previews(schema, String.raw`{"n": 123, "state": "OPEN", "face": "\ud83d\ude00"}`)).toEqual([
      { n: 123 },
      { n: 123, state: 'open' },
      { n: 123, state: 'open', face: '😀' },
    ]);
  });

  test('looks past brackets in prose, and comments', async () => {
    const seen = await previews(booking, "See [notes], {it}:\n{/* a */ room: 'Loft', // b\n seats: 4}");
    expect([seen[0], seen.at(-1)]).toEqual([{ room: 'L' }, loft]);
  });

  test('starts again after a bad attempt, and ends with its report', async () => {
    const stream = lib.extractStream(booking, 'text', {
      transport: scriptedTransport(['{"room": "Hall"}', LOFT], { chunkSize: 100 }),
    });
    expect(await all(stream)).toEqual([{ room: 'Hall' }, loft, loft]);
    expect(stream.result).toMatchObject({ value: loft, report: { attempts: { length: 2 } } });
  });

  test('works over a transport that cannot stream', async () => {
    const transport = { ...scriptedTransport([LOFT]), stream: undefined };
    expect((await all(lib.extractStream(booking, 'text', { transport }))).at(-1)).toEqual(loft);
  });
});
