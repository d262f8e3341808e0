import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';

import { run } from '../../src/cli/run';
import { folderWith, projectRoot } from '../support/cli';
import { startJevServer } from '../support/jev-server';

const READINGS = {
  'close ticket 42': { action: 'close-ticket', arguments: { ticketId: 42 } },
  'close all tickets but 42': { action: 'close-ticket', arguments: { ticketId: 42 } },
  'delete user Bob': { action: 'delete-user', arguments: { name: 'Bob' } },
  'delete user Jo\u202eboB': { action: 'delete-user', arguments: { name: 'Jo\u202eboB' } },
  "don't delete Bob": { action: 'delete-user', arguments: { name: 'Bob' }, gates: { request: 0.02 } },
  'make an account for Zoe': { action: 'create-user', arguments: { name: 'Zoe' } },
  'shut John': {
    action: 'delete-user',
    arguments: { name: 'John' },
    answers: {
      __tool__: { choice: 'delete-user', probabilities: { 'delete-user': 0.6, 'close-ticket': 0.4 } },
    },
  },
  'get rid of John': {
    action: 'delete-user',
    arguments: { name: 'John' },
    answers: {
      __tool__: { choice: 'delete-user', probabilities: { 'delete-user': 0.6, 'delete-customer': 0.4 } },
    },
  },
};

let jev: Awaited<ReturnType<typeof startJevServer>>;
beforeAll(async () => {
  jev = await startJevServer({
    read(input, { questions }) {
      const [only, , more] = Object.keys(Object(questions.__tool__).criteria ?? {});
      // An action that the person has picked is offered alone.
      const isPicked = only === 'delete-customer' && !more;
      return isPicked ? { action: only, arguments: { name: 'John' } } : (READINGS[input] ?? { action: null });
    },
  });
});
afterAll(() => jev.close());
afterEach(() => process.chdir(projectRoot));

/** Types each answer when its question has appeared, and then presses Ctrl-D. */
async function converse(...answers: string[]) {
  process.chdir(folderWith());
  const stdin = Object.assign(new PassThrough(), { isTTY: true });
  const [stdout, stderr] = [new PassThrough({ encoding: 'utf8' }), new PassThrough({ encoding: 'utf8' })];
  let screen = '';
  stderr.on('data', (written) => {
    screen += written;
    if (!written.endsWith('\n'))
      setImmediate(() => (answers.length > 0 ? stdin.write(`${answers.shift()}\n`) : stdin.end()));
  });
  const settings = [
    `-Dtypesafe.endpoint=${jev.endpoint}`,
    '-Dtypesafe.provider=jev',
    '-Dtypesafe.workflow.repository=memory',
  ];
  await run(['semantic', '--config', join(projectRoot, 'application.properties'), ...settings], {
    stdin,
    stdout,
    stderr,
  });
  const lines = (await text(stdout.end())).split('\n').filter(Boolean);
  return { screen, ran: lines.map((line) => JSON.parse(line).result) };
}

test('shows what it understood, and runs a clear request', async () => {
  const { screen, ran } = await converse('', 'close ticket 42', 'exit');
  expect(screen).toContain('Understood: close-ticket (confidence 0.99)\n  ticketId = 42\nDone.');
  expect(ran).toMatchObject([{ ticketId: 42 }]);
});

test.each([
  [['y'], 1],
  [['n'], 0],
  [[''], 0],
  [[], 0],
])('asks before a held call runs: %j', async (answers, runs) => {
  const { screen, ran } = await converse('delete user Bob', ...answers);
  expect(screen).toContain('name = "Bob"\nThis needs your approval. Run it? [y/N]');
  expect(ran).toHaveLength(runs);
});

test('a pasted "y" approves nothing', async () => {
  expect((await converse('delete user Bob\ny')).ran).toEqual([]);
});

test('asks for a missing argument until it is valid', async () => {
  const { screen, ran } = await converse('make an account for Zoe', 'boss', 'editor', 'y');
  expect(screen).toContain('The role must be one of ADMIN');
  expect(ran).toMatchObject([{ name: 'Zoe', role: 'EDITOR' }]);
});

test.each(['help', '?'])('%s lists the actions, and is not read as a sentence', async (word) => {
  const asked = jev.requests.length;
  const { screen } = await converse(word);
  expect(screen).toMatch(/delete-user +Delete a user account for good\.\n +"remove the user Priya"/);
  expect(jev.requests).toHaveLength(asked);
});

test('asks for what the picked action needs, and drops what it does not take', async () => {
  const { screen, ran } = await converse('shut John', '1', '7', 'y');
  expect(screen).toContain('close-ticket\n  ticketId = 7\nThis needs your approval. Run it?');
  expect(ran).toMatchObject([{ ticketId: 7 }]);
});

test('lets the person pick a doubtful action, which keeps the values that fit it', async () => {
  const { screen, ran } = await converse('get rid of John', '1', 'yes');
  expect(screen).toMatch(/1\. Delete customer .*\n +2\. Delete user /);
  expect(ran).toEqual([{ action: 'delete-customer', name: 'John', deleted: true }]);
});

test('offers nothing for a sentence that is no request, and spells out disguising characters', async () => {
  const { screen, ran } = await converse("don't delete Bob", 'delete user Jo\u202eboB', 'n');
  expect(screen).toContain('does not ask for the action');
  expect(screen).toContain('name = "Jo\\u202eboB"');
  expect(ran).toEqual([]);
});

test('names the words that a refusal could not honour', async () => {
  const { screen, ran } = await converse('close all tickets but 42');
  expect(screen).toContain('I cannot take "but 42" into account.');
  expect(ran).toEqual([]);
});
