import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

import { createDispatcher } from 'tinystruct-typesafe';

import { folderWith, projectRoot, runCli } from '../support/cli';
import { scriptedEngine } from '../support/scripted-engine';

const IMPORT = "import { Action, Argument, currentCall } from 'tinystruct-typesafe';";
const ABOUT = "name: 'greet', description: 'Greets.'";
const NAME = "{ key: 'name', description: 'Who.' }";
const GREETER = `${IMPORT}
export class Greeter {
  constructor(private readonly greeting: string) {}
  @Action({ ${ABOUT} }) greet(@Argument(${NAME}) name: string) { return this.greeting + ' ' + name; }
}`;
const DEFINE = `registry.define({ ${ABOUT}, arguments: [${NAME}] }, ({ name }) => 'Hi ' + name)`;

/** The first file is the module. */
function withModule(files: Record<string, string>, ...argv: string[]) {
  const folder = folderWith({ ...files, 'app.properties': 'my.greeting=Hi' });
  return runCli([
    '--config',
    join(folder, 'app.properties'),
    ...argv,
    '--import',
    join(folder, Object.keys(files)[0]),
  ]);
}

test.each<[string, Record<string, string>]>([
  ['an instance, over its class', { 'a.ts': `${GREETER} export const greeter = new Greeter('Hi');` }],
  ['a default export', { 'a.ts': `${GREETER} export default new Greeter('Hi');` }],
  [
    'a subclass, over its parent',
    { 'a.ts': `${GREETER} export class Child extends Greeter { constructor() { super('Hi'); } }` },
  ],
  [
    'a parameter decorator that its tsconfig.json does not expect',
    {
      'a.ts': `${IMPORT} export class Greeter { @Action({ ${ABOUT} }) greet( // who
        @Argument(${NAME}) name = 'you') { return 'Hi ' + name; } }`,
      'tsconfig.json': '{}',
    },
  ],
  [
    'decorators in JavaScript',
    {
      'a.js': `${IMPORT} export class Greeter { @Action({ ${ABOUT}, arguments: [${NAME}] }) greet(name) { return 'Hi ' + name; } }`,
    },
  ],
])('a module may use %s', async (_name, files) => {
  expect((await withModule(files, 'greet/Jo')).json).toMatchObject({ result: 'Hi Jo' });
});

// These need a process of their own: aliases are the first module's, and jest has its own `require` and `Reflect`.
test.each<[string, Record<string, string>]>([
  [
    'setup, with imports, an alias and top-level await',
    {
      'a.ts': `import { Greeter } from '@app/greeter.js'; await Promise.resolve();
        export async function setup({ registry, settings }) { registry.register(new Greeter(settings.get('my.greeting'))); }`,
      'lib/greeter.ts': GREETER,
      'tsconfig.json':
        '{ "compilerOptions": { "experimentalDecorators": true, "paths": { "@app/*": ["./lib/*"] } } }',
    },
  ],
  [
    'an input class',
    {
      'a.ts': `${IMPORT} export class Who { @Argument(${NAME}) name!: string; }
        export class Greeter { @Action({ ${ABOUT} }) greet(who: Who) { return 'Hi ' + who.name; } }`,
    },
  ],
  [
    'standard decorators',
    {
      'a.ts': `${IMPORT} const hi = (method, context: ClassMethodDecoratorContext) => (name) => 'Hi ' + method(name);
        class Who { @Argument(${NAME}) name!: string; }
        class Base { @Action({ ${ABOUT}, input: Who }) @hi greet(who: Who) { return who.name; } }
        export class Greeter extends Base {}`,
      'tsconfig.json': '{ "compilerOptions": { "target": "es2022" } }',
    },
  ],
  ['CommonJS', { 'a.js': `exports.setup = ({ registry }) => ${DEFINE};` }],
])('a module may use %s', (_name, files) => {
  const folder = folderWith({
    ...files,
    'application.properties': `my.greeting=Hi\ndefault.import.applications=${Object.keys(files)[0]}`,
  });
  const { stdout } = spawnSync(process.execPath, [join(projectRoot, 'bin/dispatcher'), 'greet/Jo'], {
    cwd: folder,
    encoding: 'utf8',
  });
  expect(JSON.parse(stdout)).toMatchObject({ result: 'Hi Jo' });
});

test('what an action prints stays off stdout, and its timer does not keep the command alive', () => {
  const folder = folderWith({
    'a.mjs': `export function setup({ registry }) {
      registry.define({ ${ABOUT} }, () => { console.log('noise'); setInterval(() => {}, 1000); return 1; });
    }`,
  });
  const { stdout, stderr, status } = spawnSync(
    process.execPath,
    [join(projectRoot, 'bin/dispatcher'), '--import', 'a.mjs', 'greet'],
    { cwd: folder, encoding: 'utf8', timeout: 50_000 },
  );

  expect([status, JSON.parse(stdout).result, stderr]).toEqual([0, 1, 'noise\n']);
});

test.each<[Record<string, string>, string]>([
  [{ 'a.ts': GREETER }, 'Greeter: its constructor needs arguments'],
  [{ 'a.ts': 'export const a = 1;' }, 'exports no actions'],
  [{ 'a.ts': '\nexport class {{' }, 'a.ts:2:'],
  [{ 'a.ts': "import './absent';" }, 'absent'],
  [{ 'a.ts': "export function setup() { throw new Error('No database.'); }" }, 'failed: No database.'],
  [{ 'a.ts': 'export const setup = () => ({ authorise: () => false });' }, 'it returned `authorise`'],
])('a module that cannot work is named: %#', async (files, message) => {
  expect(await withModule(files, 'check')).toMatchObject({
    status: 2,
    json: { message: expect.stringContaining(message) },
  });
});

test.each([
  ['new Promise(() => {})', 'can never settle'],
  [
    "(void Promise.reject(new Error('Lost.')), new Promise((done) => setTimeout(done, 30000)))",
    'left uncaught',
  ],
])('an action that gives %s is a failure with its JSON', (body, message) => {
  const folder = folderWith({
    'a.js': `exports.setup = ({ registry }) => registry.define({ ${ABOUT} }, () => ${body});`,
  });
  const { stdout, status } = spawnSync(
    process.execPath,
    [join(projectRoot, 'bin/dispatcher'), '--import', 'a.js', 'greet'],
    { cwd: folder, encoding: 'utf8' },
  );

  expect([status, JSON.parse(stdout).message]).toEqual([1, expect.stringContaining(message)]);
});

test("an action's options are its own, whatever they and it are named", async () => {
  const files = {
    'a.ts': `export const setup = ({ registry }) => registry.define({ name: 'checkout', description: 'Pays.', arguments: [
      { key: 'dry-run', description: '', type: 'boolean' }, { key: 'config', description: '', optional: true }] }, (args) => args);`,
  };
  const settings = join(folderWith({ 'b.properties': '' }), 'b.properties');

  expect((await withModule(files, 'checkout', '--dry-run', 'false')).json.result).toEqual({
    'dry-run': false,
  });
  expect((await withModule(files, 'checkout/true', '--config', settings)).json.message).toContain(
    'global option too',
  );
});

test('an action for another mode needs --mode, and booleans need no value', async () => {
  const files = {
    'a.ts': `export const setup = ({ registry }) => registry.define(
      { name: 'user/{id}', description: 'Sets.', mode: 'HTTP_POST', arguments: [
        { key: 'id', description: '', type: 'integer' }, { key: 'loud', description: '', type: 'boolean' }] },
      (args, call) => [args, call.mode, call.principal]);`,
  };
  expect((await withModule(files, 'user/7', '--loud')).json.message).toContain('Add --mode HTTP_POST');
  expect((await withModule(files, 'user/7', '--loud', '--mode', 'post')).json.result).toEqual([
    { id: 7, loud: true },
    'HTTP_POST',
    'cli',
  ]);
});

test("the library loads the settings' modules, with their authorize, close and store", async () => {
  const folder = folderWith({
    'app.properties':
      'default.import.applications=a\ntypesafe.routing.allowed-actions=greet\ntypesafe.confirmation.service=./store.ts',
    'a.ts': `import { writeFileSync } from 'node:fs';
      export function setup({ registry }) {
        ${DEFINE};
        return { authorize: ({ caller }) => caller.principal === 'ann', close: () => writeFileSync(__dirname + '/closed.js', 'exports.closed = true') };
      }`,
    'store.ts': "export { createMemoryStore as createStore } from 'tinystruct-typesafe';",
  });
  const dispatcher = await createDispatcher({
    configFile: join(folder, 'app.properties'),
    engine: scriptedEngine(() => null),
  });

  expect(await dispatcher.call('greet', { name: 'Jo' }, { principal: 'ben' })).toMatchObject({
    code: 'FORBIDDEN',
  });
  expect(await dispatcher.call('greet', { name: 'Jo' }, { principal: 'ann', hold: true })).toMatchObject({
    status: 'NEEDS_CONFIRMATION',
  });
  await dispatcher.close();
  expect(jest.requireActual(join(folder, 'closed.js'))).toEqual({ closed: true });
});
