import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { precompile } from '../../src/config/load-module';
import { folderWith, runCli } from '../support/cli';

const SETUP = `export const setup = ({ registry }) =>
  registry.define({ name: 'answer', description: 'Answers.' }, () => answer());`;

function project(files: Record<string, string>) {
  const folder = folderWith({ ...files, 'app.properties': 'default.import.applications=a.ts' });
  const answer = async () => (await runCli(['--config', join(folder, 'app.properties'), 'answer'])).json;
  return { at: (name: string) => join(folder, name), answer };
}

test('a module runs the same from the cache, and an edit to a file that it imports is seen', async () => {
  const { at, answer } = project({
    'a.ts': `import { basename } from 'node:path'; import { word } from './b.js';
      export const mark = '!'; const answer = () => [word(), basename(__filename)]; ${SETUP}`,
    'b.ts': `import { currentCall } from 'tinystruct-typesafe'; import { mark } from './a';
      export const word = (): string => currentCall().action + mark;`,
  });
  expect((await answer()).result).toEqual(['answer!', 'a.ts']);
  expect((await answer()).result).toEqual(['answer!', 'a.ts']);

  writeFileSync(at('b.ts'), readFileSync(at('b.ts'), 'utf8').replace('.action', '.mode'));
  expect((await answer()).result).toEqual(['CLI!', 'a.ts']);
  appendFileSync(at('b.ts'), 'export class {{');
  expect(await answer()).toMatchObject({ code: 'MODULE_LOAD_FAILED' });
});

test.each<[string, string, Record<string, string>]>([
  ['JSON', "import data from './data.json'; const answer = () => data.n;", { 'data.json': '{"n":42}' }],
  [
    'a computed name',
    "const answer = () => require(['.', 'b'].join('/')).n;",
    { 'b.ts': 'export const n = 42;' },
  ],
  [
    'a package',
    "import { n } from 'dep'; const answer = () => n;",
    { 'node_modules/dep/index.js': 'exports.n = 42;' },
  ],
])('a module that loads %s also works the second time', async (_name, head, files) => {
  const { answer } = project({ 'a.ts': head + SETUP, ...files });
  expect([(await answer()).result, (await answer()).result]).toEqual([42, 42]);
});

test('compiling ahead runs nothing', async () => {
  const { at, answer } = project({
    'a.ts': `import { writeFileSync } from 'node:fs';
      writeFileSync(__dirname + '/ran', ''); const answer = () => 42; ${SETUP}`,
  });
  precompile([at('a.ts')]);
  expect(existsSync(at('ran'))).toBe(false);
  expect([(await answer()).result, existsSync(at('ran'))]).toEqual([42, true]);
});
