import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';

import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

import { run } from '../../src/cli/run';
import { folderWith, projectRoot, runCli } from '../support/cli';
import { connect, CURRENT, overPipes, PREVIOUS, YES } from './clients';

const ACTIONS = `exports.setup = ({ registry }) => {
  const name = { key: 'name', description: 'Who.' };
  registry.define({ name: 'greet', description: 'Greet.', arguments: [name] }, ({ name }, { principal }) => name + ' by ' + principal);
  registry.define({ name: 'shout', description: 'Print.', effect: 'read' }, () => {
    console.log('a line');
    process.stdout.write('{"half a line');
    return 'shouted';
  });
};`;

function project() {
  const store = folderWith().replaceAll('\\', '/');
  const settings = `default.import.applications=actions.js
typesafe.routing.allowed-actions=greet,shout
typesafe.confirmation.service=workflow
typesafe.workflow.repository=file
typesafe.workflow.snapshot-dir=${store}`;
  return [
    '--config',
    join(folderWith({ 'actions.js': ACTIONS, 'app.properties': settings }), 'app.properties'),
  ];
}

test('the command line confirms what an agent left held', async () => {
  const config = project();
  const transport = overPipes((pipes) => run(['mcp', ...config], { ...pipes, stderr: new PassThrough() }));
  const { call } = await connect(transport, PREVIOUS);
  const { pendingId, message } = await call('greet', { name: 'Ada' });

  expect(message).toContain(`dispatcher semantic/confirm/${pendingId}`);
  expect(message).toContain(config.join(' '));
  expect((await runCli([`semantic/confirm/${pendingId}`, ...config])).json).toMatchObject({
    result: 'Ada by cli',
  });
});

test.each([CURRENT, PREVIOUS])('an action that prints does not break revision %s', async (revision) => {
  const args = [join(projectRoot, 'bin/dispatcher'), 'mcp', ...project()];
  const transport = new StdioClientTransport({ command: process.execPath, args, stderr: 'pipe' });
  const stderr = new Promise((resolve) => {
    let text = '';
    transport.stderr?.on('data', (chunk) => (text += chunk).includes('half a line') && resolve(text));
  });
  const { call } = await connect(transport, revision, () => YES);

  expect(await call('shout')).toMatchObject({ result: 'shouted' });
  expect(await call('greet', { name: 'Ada' })).toMatchObject({ result: 'Ada by cli' });
  expect(await stderr).toContain('a line\n');
});

test.each([
  ['-Dtypesafe.routing.allowed-actions=', /no tools/],
  ['-Dtypesafe.confirmation.service=none', /are refused/],
  ['-Dtypesafe.workflow.repository=memory', /cannot reach/],
  ['-Dtypesafe.workflow.snapshot-dir=held', /Held calls go to .+held\. Give .* a full path/],
])('%s gets a warning, and the end of stdin ends the command', async (setting, warning) => {
  expect(await runCli(['mcp', ...project(), setting])).toMatchObject({
    status: 0,
    stdout: '',
    stderr: expect.stringMatching(warning),
  });
});

test('lines that are no messages neither stop the server nor reach the log', async () => {
  const stderr = new PassThrough({ encoding: 'utf8' });
  const transport = overPipes((pipes) => {
    pipes.stdin.write('Ada Lovelace\r\n{"Lovelace": 1}\n\n');
    return run(['mcp', ...project()], { ...pipes, stderr });
  });
  const { client } = await connect(transport, CURRENT);

  expect((await client.listTools()).tools).toHaveLength(2);
  expect(await text(stderr.end())).toMatch(/^(?!.*Lovelace).*not handled/s);
});

test('a failure to start is on stderr, where a client shows it', async () => {
  expect(await runCli(['mcp', ...project(), '-Dtypesafe.mcp.elicitation=perhaps'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('typesafe.mcp.elicitation'),
  });
});
