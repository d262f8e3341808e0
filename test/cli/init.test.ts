import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';

import { folderWith, projectRoot, runCli } from '../support/cli';
import { startJevServer } from '../support/jev-server';

const wordsOf = (command: string) => command.match(/"[^"]*"|\S+/g)!.map((word) => word.replaceAll('"', ''));
const runPrinted = (command: string, ...more: string[]) =>
  runCli([...wordsOf(command).slice(2), '-Dtypesafe.provider=lexical', ...more]);

async function initIn(files: Record<string, string> = {}) {
  process.chdir(folderWith(files));
  return (await runCli(['init'])).json;
}
afterEach(() => process.chdir(projectRoot));

describe.each([
  ['an empty folder', {}],
  ['a folder with settings of its own', { 'application.properties': 'mine=1' }],
])('in %s', (_, files) => {
  test('the printed sentence runs', async () => {
    const { next } = await initIn(files);
    expect((await runPrinted(next)).json).toMatchObject({ result: 'Invited Ada as editor.' });
  });

  test('the labelled sentences can be measured', async () => {
    const { measure } = await initIn(files);
    const { json } = await runPrinted(measure, '--json');
    expect(json).toMatchObject({ warnings: [], measures: { wholeCall: { of: 5 }, wrongRuns: { count: 0 } } });
  });
});

test('the test passes as written, and fails when the action is broken', async () => {
  const { test: command } = await initIn();
  mkdirSync('node_modules');
  symlinkSync(projectRoot, 'node_modules/tinystruct-typesafe', 'junction');
  const runTest = () => spawnSync(process.execPath, wordsOf(command).slice(1), { encoding: 'utf8' });

  expect(runTest()).toMatchObject({ status: 0, stdout: expect.stringContaining('pass 2') });
  writeFileSync(
    'team-actions.ts',
    readFileSync('team-actions.ts', 'utf8').replace("'destructive'", "'write'"),
  );
  expect(runTest()).toMatchObject({ status: 1, stdout: expect.stringContaining('fail 1') });
});

test.each([
  [0.3, 'REJECTED'],
  [0.6, 'NEEDS_CONFIRMATION'],
  [0.9, 'EXECUTED'],
])('with the written settings, a confidence of %d gives %s', async (probability, status) => {
  await initIn();
  const jev = await startJevServer({
    read: () => ({ action: 'invite-member', arguments: { name: 'Ada', role: 'editor' }, probability }),
  });
  const settings = [`-Dtypesafe.endpoint=${jev.endpoint}`, '-Dtypesafe.api-key=key'];
  const { json } = await runCli([...settings, 'semantic', '--input', 'invite Ada as an editor']);
  await jev.close();
  expect(json.status).toBe(status);
});

test('nothing is overwritten', async () => {
  expect(await initIn({ 'application.properties': 'mine=1', 'team-cases.csv': 'mine' })).toMatchObject({
    created: ['team-actions.ts', 'team-actions-test.mjs'],
    kept: ['application.properties', 'team-cases.csv'],
  });
  expect(readFileSync('application.properties', 'utf8')).toBe('mine=1');
  expect(readFileSync('team-cases.csv', 'utf8')).toBe('mine');
});
