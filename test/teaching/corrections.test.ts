import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import type { NeedsConfirmation } from 'tinystruct-typesafe';

import { folderWith, runCli } from '../support/cli';
import { constant, dispatcherFor, reading, scriptedEngine, span } from '../support/scripted-engine';
import { desk, fileOf, NOW, taught } from './fixture';

const ann = { principal: 'ann', hold: true, now: NOW };
const ON = { 'typesafe.corrections.enabled': 'true', 'typesafe.confirmation.service': 'workflow' };

/** It takes the first capitalised word for the name. */
const engine = scriptedEngine((input) => {
  const name = span(input, /\b[A-Z]\w+/.exec(input)?.[0] ?? '');
  if (input.startsWith('onboard'))
    return reading('create-user', input.endsWith('admin') ? { name, role: constant('ADMIN') } : { name });
  if (input.startsWith('off')) return reading('book-leave', { from: span(input, 'today') });
  return reading('lock-user', { name }, input.startsWith('bench') ? 0.6 : 0.99);
});
const open = (properties = {}) => dispatcherFor(desk(), { engine, properties: { ...ON, ...properties } });

async function correctionsAfter(...turns: (string | object)[]) {
  const dispatcher = await open();
  for (const turn of turns) await dispatcher.converse('c', turn, ann);
  return dispatcher.corrections().finally(() => dispatcher.close());
}

test('a corrected value is kept, with what was read, and changes no reading until it is taught', async () => {
  const input = 'for Maria, lock John';
  const dispatcher = await open();
  await dispatcher.converse('c', input, ann);
  await dispatcher.converse('c', 'no, John', ann);
  const corrections = await dispatcher.corrections();

  expect(corrections).toEqual([
    {
      input,
      action: 'lock-user',
      arguments: { name: 'John' },
      was: { action: 'lock-user', arguments: { name: 'Maria' } },
      at: expect.stringMatching(/^\d{4}-.*Z$/),
    },
  ]);
  expect((await dispatcher.interpret(input)).arguments).toEqual({ name: 'Maria' });
  const next = await taught(fileOf(corrections), { engine });
  expect((await next.interpret(input)).arguments).toEqual({ name: 'John' });
  await dispatcher.close();
});

test('a doubtful reading that the person accepts is kept', async () => {
  expect(await correctionsAfter('bench John', 'yes')).toMatchObject([{ arguments: { name: 'John' } }]);
});

test('a date is kept in the words of the sentence', async () => {
  const corrections = await correctionsAfter('off, today I decided, on Friday', {
    fields: { from: '2027-03-12' },
  });
  expect(corrections).toMatchObject([{ action: 'book-leave', arguments: { from: 'on Friday' } }]);
});

test.each([
  [['lock John', 'no, Maria'], 'The name "Maria" is not in the input'],
  [['onboard John as admin', 'no, viewer'], 'The input names another role.'],
])('a change of mind has a note: %j', async (turns, note) => {
  expect(await correctionsAfter(...turns)).toMatchObject([{ note: expect.stringContaining(note) }]);
});

test.each([
  [['lock John', 'yes']],
  [['bench John', 'no']],
  [['onboard John', 'viewer', 'yes']],
  [['lock John', 'no, Maria', 'no, John']],
])('nothing is kept of %j', async (turns) => {
  expect(await correctionsAfter(...turns)).toEqual([]);
});

test("an amendment is kept, unless it is an agent's or no sentence was read", async () => {
  const dispatcher = await open();
  const amend = async (held: Promise<unknown>, agent = false) =>
    dispatcher.amend(((await held) as NeedsConfirmation).pendingId, { name: 'John' }, { ...ann, agent });
  await amend(dispatcher.call('lock-user', { name: 'Maria' }, ann));
  await amend(dispatcher.dispatch('for Omar, lock John', { ...ann, agent: true }), true);
  await amend(dispatcher.dispatch('for Maria, lock John', ann));

  expect(await dispatcher.corrections()).toMatchObject([
    { input: 'for Maria, lock John', arguments: { name: 'John' } },
  ]);
  await dispatcher.close();
});

test("a person's oldest make way for new ones, and all expire", async () => {
  const dispatcher = await open({ 'typesafe.workflow.max-pending-per-principal': '0' });
  const accept = async (input: string, principal: string) => {
    for (const turn of [input, 'yes']) await dispatcher.converse('c', turn, { principal });
  };
  await accept('bench Omar', 'bob');
  for (let count = 0; count < 205; count++) await accept(`bench User${count}`, 'ann');
  const kept = await dispatcher.corrections();

  expect(kept).toHaveLength(201);
  expect(kept.map(({ input }) => input)).toEqual(expect.arrayContaining(['bench Omar', 'bench User204']));
  const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 31 * 24 * 60 * 60 * 1000);
  expect(await dispatcher.corrections().finally(() => clock.mockRestore())).toEqual([]);
  await dispatcher.close();
});

describe('in a file store', () => {
  const folder = folderWith({ 'application.properties': '' });
  const stored = {
    'typesafe.workflow.repository': 'file',
    'typesafe.workflow.snapshot-dir': join(folder, 'store'),
    'typesafe.workflow.encryption-key': randomBytes(32).toString('base64'),
  };
  const command = (properties: object) =>
    runCli([
      'corrections',
      '--config',
      join(folder, 'application.properties'),
      ...Object.entries({ ...stored, ...properties }).map(([key, value]) => `-D${key}=${value}`),
    ]);
  const correct = async (properties: object) => {
    const dispatcher = await open({ ...stored, ...properties });
    for (const turn of ['bench Zebedee', 'yes']) await dispatcher.converse('c', turn, ann);
    await dispatcher.close();
  };

  test('none are kept unless the setting says so', async () => {
    await correct({ 'typesafe.corrections.enabled': '' });
    expect(await command(ON)).toMatchObject({ status: 0, stdout: '' });
    expect(await command({})).toMatchObject({
      status: 2,
      stdout: expect.stringContaining('typesafe.corrections.enabled=true'),
    });
  });

  test('they are sealed, and the command prints them', async () => {
    await correct({});
    const files = readdirSync(join(folder, 'store'), { recursive: true, withFileTypes: true }).filter((one) =>
      one.isFile(),
    );

    expect(files.map((file) => readFileSync(join(file.parentPath, file.name), 'utf8')).join()).not.toContain(
      'Zebedee',
    );
    expect((await command(ON)).json).toMatchObject({
      input: 'bench Zebedee',
      action: 'lock-user',
      arguments: { name: 'Zebedee' },
    });
  });
});
