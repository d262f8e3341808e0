import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { folderWith, projectRoot } from '../support/cli';

/** Each answer comes from a process of its own, as a user's next command does. */
function project(head: string, files: Record<string, string> = {}) {
  const folder = folderWith({
    ...files,
    'a.ts': `${head}
      export const setup = ({ registry }) => registry.define({ name: 'answer', description: 'Answers.' }, answer);`,
  });
  const answer = () => {
    const argv = [join(projectRoot, 'bin/dispatcher'), '--import', 'a.ts', 'answer'];
    const env = { ...process.env, XDG_CACHE_HOME: join(folder, 'cache') };
    const reply = JSON.parse(
      spawnSync(process.execPath, argv, { cwd: folder, env, encoding: 'utf8' }).stdout,
    );
    return reply.result ?? reply;
  };
  return { folder, answer, write: (name: string, text: string) => writeFileSync(join(folder, name), text) };
}

test('an edit to an imported file is seen, and so is a file that now shadows a folder', () => {
  const { answer, write } = project(
    `import { word } from './dep'; import data from './data.json'; import { n } from 'lib';
      const answer = () => [word, data.n, n];`,
    {
      'dep/index.ts': "export const word: string = 'folder';",
      'data.json': '{"n":1}',
      'node_modules/lib/index.js': 'exports.n = 2;',
    },
  );
  expect(answer()).toEqual(['folder', 1, 2]);
  write('dep/index.ts', "export const word: string = 'edited';");
  expect(answer()).toEqual(['edited', 1, 2]);
  write('dep.ts', "export const word: string = 'file';");
  expect(answer()).toEqual(['file', 1, 2]);
});

test('a change to tsconfig.json, or to a file that it extends, is seen', () => {
  const { answer, write } = project(
    'class Box { lid?: string } const answer = () => Object.keys(new Box());',
    {
      'tsconfig.json': '{ "extends": "./base.json" }',
      'base.json': '{ "compilerOptions": { "target": "es2022" } }',
    },
  );
  expect(answer()).toEqual(['lid']);
  write('base.json', '{ "compilerOptions": { "target": "es2020" } }');
  expect(answer()).toEqual([]);
  write(
    'tsconfig.json',
    '{ "extends": "./base.json", "compilerOptions": { "useDefineForClassFields": true } }',
  );
  expect(answer()).toEqual(['lid']);
});

test('compiled code is used again, unless it was cut short', () => {
  const { folder, answer } = project("const answer = () => 'compiled';");
  expect(answer()).toBe('compiled');
  const cache = join(folder, 'cache/tinystruct-typesafe/modules');
  const file = join(cache, readdirSync(cache)[0]);
  const marked = readFileSync(file, 'utf8').replace('compiled', 'cached');

  writeFileSync(file, marked);
  expect(answer()).toBe('cached');
  writeFileSync(file, marked.slice(0, -10));
  expect(answer()).toBe('compiled');
});
