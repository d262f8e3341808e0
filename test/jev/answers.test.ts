import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import { TypesafeClient } from 'tinystruct-typesafe';

import { corpusPart } from '../support/corpus';
import { choice, throughServer } from './setup';

const JOHN = 'create an admin account for John';
const answering = (answers: Record<string, unknown>) =>
  throughServer({ action: 'create-user', arguments: { name: 'John', role: 'ADMIN' }, answers });

test('a choice that its own probabilities leave no room for does not run', async () => {
  const { dispatcher } = await answering({
    'create-user.name': { choice: 'John', confidence: 0.99, probabilities: { __none__: 1 } },
  });
  expect(await dispatcher.dispatch(JOHN)).toMatchObject({ status: 'REJECTED', confidence: 0 });
});

describe('an answer that was not offered', () => {
  test.each([
    ['__tool__', 'drop-database', 'NO_MATCH', /not allowlisted/],
    ['create-user.name', 'Mallory', 'INVALID_ARGUMENT', /not part of the input/],
    ['create-user.name', 'Joh', 'INVALID_ARGUMENT', /not part of the input/],
    ['create-user.role', 'ROOT', 'INVALID_ARGUMENT', /invalid value/],
    ['create-user.role', 'constructor', 'INVALID_ARGUMENT', /invalid value/],
  ])('to %s (%s) is refused and never cached', async (key, label, code, reason) => {
    const { dispatcher, server } = await answering({ [key]: choice(label) });
    for (let attempt = 0; attempt < 2; attempt++) {
      expect(await dispatcher.dispatch(JOHN)).toMatchObject({
        status: 'REJECTED',
        code,
        reason: expect.stringMatching(reason),
      });
    }
    expect(server.requests).toHaveLength(2);
  });
});

describe('a malformed answer', () => {
  test.each([
    ['__tool__', undefined],
    ['__tool__', { type: 'refusal' }],
    ['__tool__', { choice: 'create-user' }],
    ['__tool__', choice('create-user', { 'create-user': 1.5 })],
    ['__tool__', choice('create-user', { 'create-user': 0.9, 'delete-user': 0.9 })],
    ['__request__', undefined],
    ['__fits__', { noul: '0.99' }],
    ['__single__', { noul: -0.2 }],
    ['create-user.name', null],
  ])('to %s (%j) is an error and never cached', async (key, answer) => {
    const { dispatcher, server } = await answering({ [key]: answer });
    for (let attempt = 0; attempt < 2; attempt++) {
      await expect(dispatcher.dispatch(JOHN)).rejects.toMatchObject({
        code: 'UPSTREAM_INVALID_RESPONSE',
        message: expect.stringContaining(key),
      });
    }
    expect(server.requests).toHaveLength(2);
  });

  test('about another action does no harm', async () => {
    const { dispatcher } = await answering({ 'delete-user.name': { type: 'refusal' } });
    expect(await dispatcher.dispatch(JOHN)).toMatchObject({ status: 'EXECUTED' });
  });
});

test.each([
  ['a sum of 1.01', choice('create-user', { 'create-user': 0.91, 'delete-user': 0.1 }), 0.91],
  ['a sum of 0.96', choice('create-user', { 'create-user': 0.9, 'delete-user': 0.06 }), 0.9],
  ['floating-point noise', choice('create-user', { 'create-user': 1.0000000000000002 }), 1],
  [
    'a choice just below another option',
    choice('create-user', { 'create-user': 0.49, 'delete-user': 0.5 }),
    0.49,
  ],
  ['confidence alone', { choice: 'create-user', confidence: 0.83 }, 0.83],
])('there is room for %s', async (_name, answer, confidence) => {
  const { dispatcher } = await answering({ __tool__: answer });
  expect(await dispatcher.interpret(JOHN)).toMatchObject({ action: 'create-user', confidence });
});

const { folder: RECORDINGS, describeWithIt: describeWithRecordings } = corpusPart('jev');

describeWithRecordings('exchanges recorded with the live service', () => {
  const recorded = (file: string) => JSON.parse(readFileSync(join(RECORDINGS, file), 'utf8'));

  test('the client sends each request and reads each reply', async () => {
    const { server } = await throughServer({ action: null });
    const client = new TypesafeClient({ endpoint: server.endpoint, apiKey: 'key' });
    const files = readdirSync(RECORDINGS).filter((file) => file.endsWith('.json'));
    expect(files.length).toBeGreaterThan(0);
    for (const { request, response } of files.map(recorded)) {
      server.queued.push(response);
      const outcome = await client.ask(request.body).catch((error) => error);
      expect(server.requests.at(-1)?.body).toEqual(request.body);
      const { model, answers, usage } = response.body;
      expect(outcome).toMatchObject(
        response.status === 200
          ? { model, answers, usage: { inputTokens: usage.input_tokens } }
          : { code: 'UPSTREAM_AUTHENTICATION' },
      );
    }
  });

  test('a recorded choice scores its probability', async () => {
    const { verdict } = recorded('choice-spread.json').response.body.answers;
    const actions = ['ask', 'reject', 'run'].map((name) => ({ name, description: name }));
    const { dispatcher } = await throughServer({ action: null, answers: { __tool__: verdict } }, { actions });
    expect(await dispatcher.interpret('rm -rf ./build')).toMatchObject({ action: 'ask', confidence: 0.74 });
  });
});
