import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { folderWith, projectRoot, runCli } from '../support/cli';
import { completion, useChatServer } from './chat-server';
import { booking, LOFT, loft } from './schemas';

const chat = useChatServer();

/** Runs `dispatcher extract` with these files. An argument that names one of them becomes its path. */
function extract(args: string[], given: Record<string, string | Buffer> = {}, stdin = '') {
  const files = {
    'a.properties': `typesafe.llm.provider=openai\ntypesafe.llm.model=m\ntypesafe.llm.max-attempts=2\ntypesafe.llm.base-url=${chat.url}`,
    'schema.json': JSON.stringify(booking),
    ...given,
  };
  const folder = folderWith(files);
  const schema = args.includes('--schema') ? [] : ['--schema', 'schema.json'];
  const argv = ['--config', 'a.properties', 'extract', ...schema, ...args];
  return runCli(
    argv.map((arg) => (arg in files ? join(folder, arg) : arg)),
    { stdin },
  );
}

test.each([[['--input', 'A café']], [['in.txt']], [[]]])(
  'the text comes from %j, or else stdin',
  async (args) => {
    chat.answers.push(completion(LOFT));
    const run = await extract(args, { 'in.txt': '\uFEFFA café' }, args.length > 0 ? '' : 'A café');
    expect(run).toMatchObject({ status: 0, json: loft });
    expect(chat.requests[0].body).toMatchObject({ messages: [{}, { content: 'A café' }] });
  },
);

test('a failure prints its errors, and its attempts with --report', async () => {
  chat.answers.push(completion('{}'), completion('{"room": "Loft"}'));
  expect(await extract(['--input', 'text', '--report'])).toMatchObject({
    status: 1,
    json: { code: 'EXTRACTION_INVALID', errors: [{ path: '$.seats' }], report: { attempts: { length: 2 } } },
  });
});

test('a saved reply is decoded with no model', async () => {
  const files = { 'schema.json': `\uFEFF${JSON.stringify(booking)}\r\n`, 'cut.txt': LOFT.slice(0, -1) };
  expect((await extract(['--reply', '-', '--report'], files, `Here: ${LOFT}`)).json).toMatchObject({
    value: loft,
    report: { repairs: [{ kind: 'prose' }] },
  });
  expect(await extract(['--reply', 'cut.txt'], files)).toMatchObject({
    status: 1,
    json: { code: 'EXTRACTION_INVALID' },
  });
  expect(chat.requests).toEqual([]);
});

test('a module may export the schema, and sets and maps are printed with their content', async () => {
  const source = `const { z } = require(${JSON.stringify(require.resolve('zod'))});
    exports.tags = z.array(z.string()).transform((tags) => ({ set: new Set(tags), map: new Map([['n', 2n]]) }));`;
  const run = await extract(['--schema', 'tags.js', '--reply', '-'], { 'tags.js': source }, "['a']");
  expect(run.json).toEqual({ set: ['a'], map: { n: '2' } });
});

test.each([
  [['--input', 'a', '--reply', '-'], {}, /only one of/],
  [['--input', ' '], {}, /no text/],
  [['--reply', 'absent.txt'], {}, /no such file/],
  [['in.txt'], { 'in.txt': Buffer.from('café', 'latin1') }, /Save it as UTF-8/],
  [['--input', 'a'], { 'schema.json': '{"type": ' }, /schema\.json is not valid JSON/],
  [['--input', 'a'], { 'schema.json': LOFT }, /"room\\" cannot be enforced/],
  [['--schema', 's.js', '--input', 'a'], { 's.js': 'exports.a = exports.b = {};' }, /must export its schema/],
  [['--input', 'a'], { 'a.properties': '' }, /typesafe\.llm\.provider/],
])('%j names its mistake (%#)', async (args, files, message) => {
  const { status, stdout, stderr } = await extract(args, files);
  expect(status).not.toBe(0);
  expect(stdout + stderr).toMatch(message);
  expect(chat.requests).toEqual([]);
});

test('the class libraries are not loaded for a JSON Schema', () => {
  const script = `require('./dist/extract').decodeReply({}, '1').then(({ value }) =>
    console.log(value, Object.keys(require.cache).filter((file) => /class-(validator|transformer)/.test(file))))`;
  expect(execFileSync(process.execPath, ['-e', script], { cwd: projectRoot, encoding: 'utf8' })).toBe(
    '1 []\n',
  );
});
