import { cpSync } from 'node:fs';

import { ActionRegistry } from 'tinystruct-typesafe';

import { folderWith } from '../support/cli';
import { describeWithEncoder, encoderFolder } from '../support/encoder';
import { constant, dispatcherFor, reading, scriptedEngine, silent, span } from '../support/scripted-engine';
import { ann, backOffice, CONFIRMATION } from './back-office';

const createJohn = (input: string) =>
  reading('create-user', { name: span(input, 'John', 0.95), role: constant('ADMIN') }, 0.97, {
    request: 0.98,
  });
const returning = (handler: () => unknown) =>
  dispatcherFor(new ActionRegistry().define({ name: 'run', description: 'Runs.' }, handler));

test('a sentence runs its action', async () => {
  const { dispatcher } = await backOffice(createJohn);
  expect(await dispatcher.dispatch('an admin account for John')).toEqual({
    status: 'EXECUTED',
    action: 'create-user',
    arguments: { name: 'John', role: 'ADMIN' },
    confidence: 0.95,
    model: 'scripted-1',
    result: { done: 'create-user' },
  });
  expect(await dispatcher.metrics()).toMatchObject({
    totalRoutings: 1,
    executed: 1,
    actions: { 'create-user': 1 },
    confidence: { '0.9_and_above': 1 },
  });
});

test('interpret explains each judgement, and runs and counts nothing', async () => {
  const { dispatcher, runs } = await backOffice(createJohn);

  expect(await dispatcher.interpret('add John')).toEqual({
    decision: 'EXECUTE',
    action: 'create-user',
    arguments: { name: 'John', role: 'ADMIN' },
    confidence: 0.95,
    model: 'scripted-1',
    ranking: [{ action: 'create-user', probability: 0.97 }],
    thresholds: { minimum: 0.8 },
    judgements: [
      { kind: 'action', name: 'create-user', probability: 0.97 },
      { kind: 'gate', name: 'request', probability: 0.98 },
      {
        kind: 'argument',
        name: 'name',
        stated: true,
        probability: 0.95,
        span: { text: 'John', start: 4, end: 8 },
      },
      { kind: 'argument', name: 'role', stated: true, probability: 0.99 },
    ],
  });
  expect(runs).toEqual([]);
  expect(await dispatcher.metrics()).toMatchObject({ totalRoutings: 0 });
});

test('propose holds the very reading that it explains', async () => {
  const { dispatcher, engine, runs } = await backOffice(createJohn, { properties: CONFIRMATION });

  const { interpretation, result } = await dispatcher.propose('add John', ann);

  expect([interpretation.decision, result.status, runs]).toEqual(['EXECUTE', 'NEEDS_CONFIRMATION', []]);
  expect(await dispatcher.confirm((result as { pendingId: string }).pendingId, ann)).toMatchObject({
    arguments: interpretation.arguments,
    confidence: 0.95,
  });
  expect(engine.offers).toHaveLength(1);
});

test('numbers and dates are read by code, and what is not stated is absent', async () => {
  const answer = (input: string) =>
    reading('refund', {
      amount: span(input, '1,200.50'),
      on: span(input, 'tomorrow'),
      notify: { kind: 'absent', probability: 0.9 },
    });
  const { dispatcher, runs } = await backOffice(answer);

  await dispatcher.dispatch('refund 1,200.50 tomorrow', { now: new Date('2027-03-10T12:00:00Z') });

  expect(runs[0].args).toStrictEqual({ amount: 1200.5, on: new Date('2027-03-11T00:00:00Z') });
});

test('a set is in declared order, a list in spoken order, and every member counts towards confidence', async () => {
  const input = 'viewer then admin';
  const members = [
    { name: 'ADMIN', ...span(input, 'admin') },
    { name: 'EDITOR', probability: 0.15 },
    { name: 'VIEWER', ...span(input, 'viewer') },
  ];
  const read = async (action: string) => {
    const { dispatcher } = await backOffice(() => reading(action, { roles: { kind: 'members', members } }));
    return JSON.parse(JSON.stringify(await dispatcher.interpret(input)));
  };
  expect(await read('assign-roles')).toMatchObject({
    arguments: { roles: ['ADMIN', 'VIEWER'] },
    confidence: 0.85,
  });
  expect(await read('order-roles')).toMatchObject({ arguments: { roles: ['VIEWER', 'ADMIN'] } });
});

describe('choices from a function', () => {
  const projects: Record<string, object[]> = { ann: [{ name: 'Apollo', value: 7 }], ben: [] };
  const registry = new ActionRegistry().define(
    {
      name: 'archive',
      description: 'Archives a project.',
      arguments: [
        {
          key: 'project',
          description: '',
          type: 'enum',
          values: async ({ principal }) => projects[principal!].slice() as never,
        },
      ],
    },
    ({ project }) => project,
  );
  const engine = scriptedEngine(() => reading('archive', { project: constant('Apollo') }));

  test("are each caller's own, and give the same offer while they stay the same", async () => {
    const dispatcher = await dispatcherFor(registry, { engine });

    expect(await dispatcher.dispatch('archive Apollo', ann)).toMatchObject({ result: 7 });
    expect(await dispatcher.dispatch('archive Apollo', { principal: 'ben' })).toMatchObject({
      code: 'NO_MATCH',
    });
    expect(await dispatcher.call('archive', { project: 7 }, { principal: 'ben' })).toMatchObject({
      code: 'INVALID_ARGUMENT',
    });
    expect(await dispatcher.actions(ann)).toBe(await dispatcher.actions(ann));
  });

  test('that share a name are told apart by their values', async () => {
    projects.cy = [7, 8, 8].map((value) => ({ name: 'Apollo', value }));
    const dispatcher = await dispatcherFor(registry, { engine });
    const [{ parameters }] = await dispatcher.actions({ principal: 'cy' });

    expect(parameters[0].constants.map(({ name }) => name)).toEqual(['Apollo (7)', 'Apollo (8)']);
  });

  test('that have come to mean another row are not confirmed', async () => {
    const di = { principal: 'di' };
    projects.di = [{ name: 'Apollo', value: 7 }];
    const dispatcher = await dispatcherFor(registry, { engine, properties: CONFIRMATION });
    const { pendingId } = (await dispatcher.dispatch('archive Apollo', { ...di, hold: true })) as {
      pendingId: string;
    };
    projects.di = [{ name: 'Apollo', value: 8 }];

    await expect(dispatcher.confirm(pendingId, di)).rejects.toMatchObject({ code: 'NO_LONGER_ALLOWED' });
  });

  test('that fail run nothing', async () => {
    const dispatcher = await dispatcherFor(registry, { engine });
    await expect(dispatcher.dispatch('archive Apollo')).rejects.toMatchObject({ code: 'CHOICES_FAILED' });
  });
});

describe('a return value', () => {
  test('is given as JSON', async () => {
    const dispatcher = await returning(() => ({
      at: new Date(0),
      tags: new Set(['a']),
      by: new Map([['k', 1]]),
    }));
    expect(await dispatcher.call('run')).toMatchObject({
      result: { at: '1970-01-01T00:00:00.000Z', tags: ['a'], by: { k: 1 } },
    });
  });

  test('that cannot be written leaves the status standing', async () => {
    const loop: Record<string, unknown> = {};
    loop.self = loop;
    expect(await (await returning(() => loop)).call('run')).toMatchObject({
      status: 'EXECUTED',
      resultError: expect.stringContaining('JSON'),
    });
  });
});

test('a throwing action is an error with its cause', async () => {
  const cause = new Error('The ledger is closed.');
  const dispatcher = await returning(() => Promise.reject(cause));

  await expect(dispatcher.call('run')).rejects.toMatchObject({
    code: 'ACTION_FAILED',
    cause,
    message: 'run failed: The ledger is closed.',
  });
  expect(await dispatcher.metrics()).toMatchObject({ actionFailures: 1, executed: 0 });
});

test('a call that is aborted while the model reads does not run', async () => {
  const controller = new AbortController();
  const { dispatcher, runs } = await backOffice((input) => (controller.abort(), createJohn(input)));

  await expect(dispatcher.dispatch('add John', { signal: controller.signal })).rejects.toMatchObject({
    code: 'ABORTED',
  });
  expect(runs).toEqual([]);
});

test('bad input and bad callers are named before the model is asked', async () => {
  const { dispatcher, engine } = await backOffice(createJohn);

  expect(await dispatcher.dispatch('John '.repeat(401))).toMatchObject({
    code: 'INPUT_TOO_LONG',
    reason: expect.stringContaining('2000'),
  });
  await expect(dispatcher.dispatch(' \n')).rejects.toThrow('blank');
  await expect(dispatcher.dispatch(7 as never)).rejects.toThrow('must be text');
  await expect(dispatcher.call('wipe', [] as never)).rejects.toThrow('must be an object');
  for (const caller of [
    'ann',
    { principal: 7 },
    { mode: 'POST' },
    { actions: 'create-user' },
    { now: 'today' },
    { isAgent: true },
    { action: ['wipe'] },
  ]) {
    await expect(dispatcher.dispatch('add John', caller as never)).rejects.toMatchObject({
      code: 'INVALID_USAGE',
    });
  }
  expect(engine.offers).toEqual([]);
});

test.each([false, true])('logs hold argument values only when asked: %s', async (asked) => {
  const lines: string[] = [];
  const record = (line: string) => lines.push(line);
  const properties = { 'typesafe.logging.log-arguments': asked };
  const { dispatcher } = await backOffice(createJohn, {
    properties,
    logger: { ...silent, debug: record, info: record },
  });

  await dispatcher.dispatch('add John');

  expect(lines).toEqual([`EXECUTED create-user 0.95${asked ? ' {"name":"John","role":"ADMIN"}' : ''}`]);
});

test('close waits for a running action, and then takes no more calls', async () => {
  const events: string[] = [];
  const dispatcher = await returning(() => new Promise(setImmediate).then(() => events.push('ran')));

  await Promise.all([dispatcher.call('run'), dispatcher.close().then(() => events.push('closed'))]);

  expect(events).toEqual(['ran', 'closed']);
  await expect(dispatcher.call('run')).rejects.toThrow('has been closed');
});

describeWithEncoder('an engine that failed to start', () => {
  test('fails the ping, and starts once the cause is gone', async () => {
    const folder = folderWith();
    const registry = new ActionRegistry().define(
      { name: 'list-users', description: 'List the users.' },
      () => [],
    );
    const properties = { 'typesafe.provider': 'local', 'typesafe.local.encoder': folder };
    const dispatcher = await dispatcherFor(registry, { properties, preload: false });

    await dispatcher.ping();
    await expect(dispatcher.dispatch('list the users')).rejects.toMatchObject({
      code: 'ENCODER_UNAVAILABLE',
    });
    await expect(dispatcher.ping()).rejects.toMatchObject({ code: 'ENCODER_UNAVAILABLE' });
    cpSync(encoderFolder, folder, { recursive: true });

    await dispatcher.ping();
    expect(await dispatcher.interpret('list the users')).toMatchObject({ action: 'list-users' });
    await dispatcher.close();
  });
});
