import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { folderWith, projectRoot, runCli } from '../support/cli';
import { startJevServer } from '../support/jev-server';

const READINGS = {
  'create an admin account for John': { action: 'create-user', arguments: { name: 'John', role: 'ADMIN' } },
  'delete user Bob.': { action: 'delete-user', arguments: { name: 'Bob' } },
  'delete user Jo\u202eboB': { action: 'delete-user', arguments: { name: 'Jo\u202eboB' } },
  'create an admin account': { action: 'create-user', arguments: { role: 'ADMIN' } },
};

let jev: Awaited<ReturnType<typeof startJevServer>>;
let folder: string;

beforeAll(async () => {
  jev = await startJevServer({ read: (input) => READINGS[input] ?? { action: null } });
});
afterAll(() => jev.close());
beforeEach(() => {
  folder = folderWith();
  process.chdir(folder);
});
afterEach(() => process.chdir(projectRoot));

/** The demo, with a loopback server standing in for Jev. */
function demo(argv: string[], options = {}) {
  const settings = [`-Dtypesafe.endpoint=${jev.endpoint}`, '-Dtypesafe.api-key=secret-key'];
  return runCli(['--config', join(projectRoot, 'application.properties'), ...settings, ...argv], options);
}
const say = (input: string, ...more: string[]) => demo(['semantic', '--input', input, ...more]);
const userNames = () =>
  JSON.parse(readFileSync(join(folder, 'demo-data.json'), 'utf8')).users.map(({ name }) => name);

describe('semantic', () => {
  test('runs a sentence, and says which engine auto chose', async () => {
    const { status, json, stderr } = await say('create an admin account for John');

    expect([status, json]).toMatchObject([
      0,
      { status: 'EXECUTED', action: 'create-user', arguments: { name: 'John', role: 'ADMIN' } },
    ]);
    expect(stderr).toContain('Using the jev engine');
    expect(stderr).not.toMatch(/John|secret-key/);
    expect(userNames()).toContain('John');
  });

  test('refuses with status 3, and a dry run does nothing', async () => {
    expect(await say('create an admin account')).toMatchObject({ status: 3, json: { missing: ['name'] } });
    expect(await say('delete user Bob.', '--dry-run')).toMatchObject({
      status: 0,
      json: { decision: 'CONFIRM' },
    });
    expect((await demo(['semantic/pending'])).json).toEqual({ count: 0, pending: [] });
  });

  test('holds a delete, shows it, runs it once, and counts across commands', async () => {
    const held = await say('delete user Bob.');
    const { pendingId } = held.json;
    expect(held.status).toBe(4);
    expect((await demo(['semantic/pending'])).json.pending).toMatchObject([
      { pendingId, arguments: { name: 'Bob' } },
    ]);

    expect(await demo([`semantic/confirm/${pendingId}`])).toMatchObject({
      status: 0,
      json: { result: { deleted: true } },
    });
    expect(await demo(['semantic/confirm', pendingId])).toMatchObject({
      status: 1,
      json: { status: 'ERROR', code: 'PENDING_CONFLICT', outcome: 'COMPLETED' },
    });
    expect(userNames()).not.toContain('Bob');
    expect((await demo(['typesafe/metrics', '--json'])).json).toMatchObject({
      needsConfirmation: 1,
      confirmed: 1,
      upstreamCalls: 1,
    });
  });

  test('a rejected call is in the history where that is kept', async () => {
    const keep = '-Dtypesafe.workflow.keep-completed=true';
    const { pendingId } = (await say('delete user Bob.')).json;

    expect((await demo([`/semantic/reject/${pendingId}/`, keep])).json).toEqual({ status: 'CANCELLED' });
    expect((await demo(['semantic/history', keep])).json.history).toMatchObject([
      { outcome: 'CANCELLED', input: 'delete user Bob.' },
    ]);
    expect((await demo(['semantic/history'])).stderr).toContain('keep-completed');
  });

  test('keeps a held call for the next command where no repository is set', async () => {
    const unset = '-Dtypesafe.workflow.repository=';
    const { pendingId } = (await say('delete user Bob.', unset)).json;
    expect((await demo([`semantic/confirm/${pendingId}`, unset])).json).toMatchObject({ status: 'EXECUTED' });
  });

  test('warns that the memory repository forgets a held call', async () => {
    expect((await say('delete user Bob.', '-Dtypesafe.workflow.repository=memory')).stderr).toContain(
      'forgets',
    );
  });

  test('spells out a character that would disguise a value', async () => {
    const { stdout, json } = await say('delete user Jo\u202eboB');
    expect(stdout).toContain('Jo\\u202eboB');
    expect(json.arguments.name).toBe('Jo\u202eboB');
  });

  test.each([[[]], [['--input', '{}']]])('reads piped text with %j', async (words) => {
    const { json } = await demo(['semantic', ...words], { stdin: '\uFEFFdelete user Bob.\r\n' });
    expect(json.status).toBe('NEEDS_CONFIRMATION');
  });

  test.each(['--import=absent.js', '-Dtypesafe.provider=x', '--help'])(
    'the sentence %s stays a sentence',
    async (input) => {
      expect((await say(input)).json.code).toBe('NO_MATCH');
      expect((await demo(['--input', input, 'semantic'])).json.code).toBe('NO_MATCH');
      expect((await demo(['semantic'], { stdin: input })).json.code).toBe('NO_MATCH');
    },
  );
});

describe('a direct call', () => {
  test.each([
    [['create-user/Zoe/ADMIN'], { name: 'Zoe', role: 'ADMIN', created: true }],
    [['create-user', '--name', 'Zoe', '--role=viewer'], { role: 'VIEWER', created: true }],
    [
      ['assign-roles/Bob', '--roles', 'VIEWER,ADMIN', '--roles', 'SUPPORT'],
      { roles: ['EDITOR', 'ADMIN', 'VIEWER', 'SUPPORT'] },
    ],
    [['deactivate-user/Carol'], { active: false }],
    [['delete-user/Bob'], { deleted: true }],
    [["create-customer/O'Brien"], { name: "O'Brien", created: true }],
    [['update-customer/Bob/bob@example.com'], { email: 'bob@example.com' }],
    [['delete-customer/John'], { deleted: true }],
    [
      ['create-ticket', '--title', 'TCP/IP is down', '--priority', 'HIGH'],
      { title: 'TCP/IP is down', ticketId: 43 },
    ],
    [['escalate-ticket/42'], { ticketId: 42, tier: 2 }],
    [['close-ticket', '--ticketId', '#42'], { ticketId: 42, open: false }],
  ])('%j', async (argv, result) => {
    expect(await demo(argv)).toMatchObject({ status: 0, json: { status: 'EXECUTED', result } });
  });

  test('is validated', async () => {
    expect(await demo(['close-ticket', '--ticketId', '-1'])).toMatchObject({
      status: 3,
      json: { code: 'INVALID_ARGUMENT' },
    });
    expect(await demo(['create-user/Zoe'])).toMatchObject({ status: 3, json: { missing: ['role'] } });
  });
});

test.each([
  [['semantic'], 'There is no sentence'],
  [['semantic', '--input'], 'argument missing'],
  [['semantic', '--input', 'a', '--input', 'b'], '--input is given twice'],
  [['semantic', 'delete', 'Bob'], 'in quotes after --input'],
  [['semantic', '--inpt', 'Bob'], "unknown option '--inpt'. Did you mean --input?"],
  [['semantic/confirm'], "missing required argument 'id'"],
  [['--input', 'x'], '--input needs a command'],
  [['check', '-Dx'], '-D needs a key and a value'],
  [['check', '--config'], '--config needs the path'],
  [['check', '-Dtypesafe.routing.min-confidence=0,9'], 'written like 0.9'],
  [['delete-usr/Bob'], 'Did you mean delete-user?'],
  [['delete-user', 'Bob'], 'as delete-user/VALUE'],
  [['delete-user', '--nme', 'Bob'], 'Did you mean --name?'],
  [['delete-user', '--name'], '--name needs a value'],
  [['delete-user', '--name', 'a', '--name', 'b'], 'given twice'],
  [['delete-user/Bob', '--mode', 'FAX'], '--mode must be one of'],
])('%j is bad usage', async (argv, message) => {
  expect(await demo(argv)).toMatchObject({
    status: 2,
    json: { status: 'ERROR', message: expect.stringContaining(message) },
  });
});

test.each([
  [Buffer.alloc(2 ** 20 + 1, 'a'), 'exceeds the limit'],
  [Buffer.from('delete José', 'latin1'), 'not UTF-8'],
])('piped text %# is refused', async (stdin, message) => {
  expect((await demo(['semantic'], { stdin })).json.message).toContain(message);
});

describe('help', () => {
  test('lists the commands, the actions and their arguments', async () => {
    expect((await demo(['--help'])).stdout).toMatch(
      /semantic\/confirm\/<id>[^]*create-user[^]*--role <enum> .*ADMIN, EDITOR/,
    );
    expect((await demo(['help', 'create-user'])).stdout).toContain(
      'Usage: dispatcher create-user/{name}/{role}',
    );
    expect((await demo(['semantic', '--help'])).stdout).toContain('--dry-run');
    expect((await demo(['--json'])).json.actions).toHaveLength(11);
    expect((await demo(['--version'])).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
  });

  test('is printed even when the settings are wrong', async () => {
    expect(await demo(['--help', '-Dtypesafe.x=1'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Commands:'),
      stderr: expect.stringContaining('typesafe.x'),
    });
  });
});

test('check explains each action, warns, and shows no secret', async () => {
  const changes = [
    '-Dtypesafe.routing.allowed-actions=create-user,delete-user',
    '-Dtypesafe.routing.auto-confidence=0.9',
    '-Dtypesafe.confirmation.service=',
  ];
  const { stdout } = await demo(['check', ...changes]);

  expect(stdout).toMatch(
    /create-user +held from 0.8, runs from 0.9\n +assign-roles +not routable[^]*delete-user +held for confirmation/,
  );
  expect(stdout).toContain('Warning: Calls that must be held will be refused');
  expect(stdout).not.toContain('secret-key');
  expect((await demo(['check', '--json'])).json.actions[4]).toMatchObject({
    name: 'delete-user',
    routable: true,
    held: true,
  });
});

test('check says that a chat model is not set up, and that its calls are held', async () => {
  const { stdout } = await demo(['check', '-Dtypesafe.provider=llm']);

  expect(stdout).toMatch(/create-user +held for confirmation/);
  expect(stdout).toContain('Warning: No chat model is set up');
});
