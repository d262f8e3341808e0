import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { createDispatcher, type Dispatcher } from 'tinystruct-typesafe';

import { folderWith, projectRoot, runCli } from '../support/cli';

const configFile = join(projectRoot, 'application.properties');
const ann = { principal: 'ann' };
const command = (...argv: string[]) =>
  runCli(['--config', configFile, '-Dtypesafe.provider=lexical', ...argv]);
const records = () => readFileSync('demo-data.json', 'utf8');
const rolesOf = (name: string) => JSON.parse(records()).users.find((user) => user.name === name).roles;
const startAfresh = () => process.chdir(folderWith());

let demo: Dispatcher;
beforeAll(async () => {
  demo = await createDispatcher({
    configFile,
    properties: {
      'typesafe.provider': 'lexical',
      'typesafe.workflow.repository': 'memory',
      'typesafe.logging.level': 'error',
    },
  });
});
afterAll(() => demo.close());
beforeEach(startAfresh);
afterEach(() => process.chdir(projectRoot));

test("the README's command works twice, and makes one account", async () => {
  const say = () => command('semantic', '--input', 'create an admin account for John');
  expect(await say()).toMatchObject({ status: 0, json: { status: 'EXECUTED', result: { created: true } } });
  const before = records();
  expect(await say()).toMatchObject({ status: 0, json: { status: 'EXECUTED', result: { created: false } } });
  expect(records()).toBe(before);
});

test.each([
  ['delete-user/Bobb', 'There is no user named Bobb.'],
  ['deactivate-user/Bobb', 'There is no user named Bobb.'],
  ['assign-roles/Bobb/ADMIN', 'There is no user named Bobb.'],
  ['change-role/Bobb/ADMIN', 'There is no user named Bobb.'],
  ['update-customer/Acne/a@example.com', 'There is no customer named Acne.'],
  ['delete-customer/Acne', 'There is no customer named Acne.'],
  ['close-ticket/999', 'There is no ticket 999.'],
  ['escalate-ticket/999', 'There is no ticket 999.'],
  ['create-user/alice/ADMIN', 'There is already a user named Alice.'],
])('%s fails', async (path, message) => {
  expect(await command(path)).toMatchObject({
    status: 1,
    json: { code: 'ACTION_FAILED', message: expect.stringContaining(message) },
  });
});

test.each([
  'assign-roles/Bob/ADMIN',
  'change-role/Bob/ADMIN',
  'deactivate-user/Bob',
  'create-customer/Zoe',
  'update-customer/Acme/a@example.com',
  'escalate-ticket/35',
  'close-ticket/42',
])('%s has nothing to do the second time, and says so', async (path) => {
  expect((await command(path)).status).toBe(0);
  const before = records();
  expect(await command(path)).toMatchObject({
    status: 1,
    json: { message: expect.stringContaining('already') },
  });
  expect(records()).toBe(before);
});

test('a change of role replaces it, and a grant adds to it', async () => {
  await demo.dispatch("change Dana's role to viewer", ann);
  expect(rolesOf('Dana')).toEqual(['VIEWER']);
  await demo.call('assign-roles', { name: 'Dana', roles: ['SUPPORT'] }, ann);
  expect(rolesOf('Dana')).toEqual(['VIEWER', 'SUPPORT']);
});

test('its deletes are destructive', async () => {
  const destructive = (await demo.actions()).filter(({ effect }) => effect === 'destructive');
  expect(destructive.map(({ name }) => name)).toEqual(['delete-user', 'delete-customer']);
});

test('an example names a record that exists, unless it creates one', async () => {
  await command('close-ticket/41');
  const stored = JSON.parse(records());
  const known = {
    user: stored.users.map(({ name }) => name),
    customer: stored.customers.map(({ name }) => name),
    ticket: stored.tickets.filter(({ open }) => open).map(({ ticketId }) => String(ticketId)),
  };
  const examples = (await demo.actions()).flatMap(({ name, examples }) => {
    const names = known[name.replace(/^\w+-/, '').replace(/roles?/, 'user')];
    const isKnown = (example: string) => example.split(/\W+/).some((word) => names.includes(word));
    return examples.map((example) => ({ example, fits: isKnown(example) !== name.startsWith('create-') }));
  });
  expect(examples.length).toBeGreaterThan(30);
  expect(examples.filter(({ fits }) => !fits)).toEqual([]);
});
