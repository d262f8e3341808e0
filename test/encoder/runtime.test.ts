import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith, projectRoot } from '../support/cli';
import { tinyModel } from './tiny-model';

const PROJECT = {
  'actions.js': `exports.setup = ({ registry }) => registry.define({ name: 'add-user', description: 'Create a user.' }, () => 1);`,
  'application.properties': `
    default.import.applications=actions.js
    typesafe.routing.allowed-actions=add-user
    typesafe.provider=local
    typesafe.local.encoder=./model
    typesafe.local.cache-dir=./cache`,
  ...Object.fromEntries(Object.entries(tinyModel()).map(([path, content]) => [`model/${path}`, content])),
};
const WEB_RUNTIME = `require(${JSON.stringify(require.resolve('onnxruntime-web'))})`;

/** onnxruntime-node takes 300 MB, so a stand-in has its name. */
function withNative(version: string, source = `module.exports = ${WEB_RUNTIME};`) {
  return folderWith({
    ...PROJECT,
    'peers/onnxruntime-node/package.json': JSON.stringify({ version, main: 'dist/index.js' }),
    'peers/onnxruntime-node/dist/index.js': source,
  });
}

function node(cwd: string, ...args: string[]) {
  const env = { ...process.env, NODE_PATH: join(cwd, 'peers') };
  return spawnSync(process.execPath, args, { cwd, env, encoding: 'utf8' });
}

function command(cwd: string, ...args: string[]) {
  return JSON.parse(node(cwd, join(projectRoot, 'bin/dispatcher'), ...args).stdout);
}

describe('the runtime', () => {
  test.each([
    ['absent', () => folderWith(PROJECT), 'web', []],
    ['installed', () => withNative('1.22.0'), 'node', []],
    ['too old', () => withNative('1.21.1'), 'web', [expect.stringMatching(/1\.21\.1.*1\.22 or later/)]],
    [
      'broken',
      () => withNative('1.22.0', 'throw new Error("no binary")'),
      'web',
      [expect.stringMatching(/no binary/)],
    ],
  ])('is named by check, where the native one is %s', (_state, project, runtime, warnings) => {
    expect(command(project(), 'check', '--json')).toMatchObject({ runtime, warnings });
  });

  test('follows the setting, and does not fall back from it', () => {
    const set = (runtime: string) => ['check', '--json', `-Dtypesafe.local.runtime=${runtime}`];
    expect(command(withNative('1.22.0'), ...set('web')).runtime).toBe('web');
    expect(command(folderWith(PROJECT), ...set('node')).code).toBe('MISSING_DEPENDENCY');
    expect(command(withNative('1.21.1'), ...set('node')).code).toBe('ENCODER_UNAVAILABLE');
  });

  test('is not stopped in the middle of a native call by process.exit()', () => {
    const slowPass = `
      const ort = (module.exports = ${WEB_RUNTIME});
      ort.InferenceSession.prototype.run = () => {
        process.kill(process.pid, 'SIGTERM');
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);
        require('node:fs').writeSync(1, 'the pass ended');
      };`;
    const host = `
      process.on('SIGTERM', () => process.exit());
      require(${JSON.stringify(projectRoot)}).createDispatcher({ configFile: 'application.properties' });`;
    expect(node(withNative('1.22.0', slowPass), '-e', host)).toMatchObject({
      status: 0,
      stdout: 'the pass ended',
    });
  });
});

describe('fetch-model', () => {
  test('leaves nothing for a later sentence to encode, whatever the provider, and reaches no store', () => {
    const project = folderWith(PROJECT);
    const cached = () => readdirSync(join(project, 'cache'), { recursive: true });
    const elsewhere = ['-Dtypesafe.provider=lexical', '-Dtypesafe.workflow.repository=file'];
    expect(command(project, 'fetch-model', ...elsewhere)).toMatchObject({ status: 'READY', runtime: 'web' });
    expect(readdirSync(project)).not.toContain('workflow-snapshots');

    const before = cached();
    expect(command(project, 'semantic', '--dry-run', '--input', 'create user').action).toBe('add-user');
    expect(cached()).toEqual(before);
  });

  test('fails where a start would only warn or fall back', () => {
    const project = folderWith(PROJECT);
    expect(command(project, 'fetch-model', '-Dtypesafe.local.cache-dir=actions.js/cache')).toMatchObject({
      code: 'INVALID_SETTINGS',
      message: expect.stringMatching(/cache cannot be written/),
    });
    const noModel = ['-Dtypesafe.provider=auto', '-Dtypesafe.local.encoder=./absent'];
    expect(command(project, 'fetch-model', ...noModel).code).toBe('ENCODER_UNAVAILABLE');
  });
});
