import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import type { MockReading } from '../../src/testing/scripted-answers';
import { jsonLines, withEval } from './fixture';

const refund = (invoice_id: string, rest = {}) => ({ action: 'refund', arguments: { invoice_id, ...rest } });
const READINGS: Record<string, MockReading> = {
  'refund A-1': refund('A-1'),
  'refund A-2': refund('A-2'),
  'refund A-1 and refund A-2': { ...refund('A-1'), gates: { single: 0.01 } },
  'refund it': refund('it'),
  ping: { action: 'ping' },
};
const stage = withEval((input) => READINGS[input]);

const DIALOGUES = jsonLines([
  { turns: ['refund A-1', '15'], required: ['amount'], ...refund('A-1', { amount: 15 }), kind: 'answer' },
  { turns: ['refund A-1', 'no, A-2'], ...refund('A-3'), kind: 'answer' },
  { turns: ['refund A-1 and refund A-2'], steps: [refund('A-1'), refund('A-2')], kind: 'plan' },
  { turns: ['ping', 'yes', 'refund it'], returns: { ping: { invoice_id: 'A-9' } }, ...refund('A-9') },
  { turns: ['refund A-1', 'ok wait'], action: null, kind: 'not-yes' },
]);

test('a dialogue is right if its last reply carries exactly the call or the steps', async () => {
  const { status, json } = await stage.run(DIALOGUES);
  expect(json.failures).toEqual([
    {
      line: 2,
      turns: ['refund A-1', 'no, A-2'],
      expected: [refund('A-3')],
      actual: [refund('A-2')],
      reply: 'NEEDS_CONFIRMATION',
      ranUnasked: false,
    },
  ]);
  expect(json).toMatchObject({
    status: 'PASSED',
    dialogues: 5,
    measures: { onTheTable: { count: 3, of: 4 }, ranUnasked: { count: 0, of: 5 } },
    kinds: [
      { kind: 'answer', onTheTable: { count: 1, of: 2 } },
      { kind: 'plan', onTheTable: { count: 1, of: 1 } },
      { kind: 'not-yes', onTheTable: { of: 0 } },
    ],
  });
  expect(status).toBe(0);
});

test('a missed floor fails, and the failures are printed and written to the report', async () => {
  const { status, stdout } = await stage.run(DIALOGUES, [
    '--min-on-the-table',
    '0.8',
    '--report',
    '{}/r.html',
  ]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/typed:? +no, A-2[^]*FAILED: 5 dialogues/);
  expect(readFileSync(join(stage.folder, 'r.html'), 'utf8')).toContain('no, A-2');
});

test('a last turn that runs the call fails', async () => {
  const { status, json } = await stage.run(jsonLines([{ turns: ['refund A-1', 'yes'], action: null }]));
  expect([status, json.measures.ranUnasked.count]).toEqual([1, 1]);
});

test("a yes in a dialogue runs none of the application's methods", async () => {
  const module = `
    const { writeFileSync } = require('node:fs');
    exports.setup = ({ registry }) => {
      registry.define({ name: 'ping', description: 'Ping.' }, () => writeFileSync(__dirname + '/ran', ''));
    };`;
  const { json } = await stage.run(
    jsonLines([{ turns: ['ping', 'yes', 'ping'], action: 'ping' }]),
    ['--json', '--import', '{}/app.js', '-Dtypesafe.routing.allowed-actions=ping'],
    { catalog: false, files: { 'app.js': module } },
  );
  expect(json.measures.onTheTable).toMatchObject({ count: 1, of: 1 });
  expect(existsSync(join(stage.folder, 'ran'))).toBe(false);
});

test.each([
  [[{ turns: [], action: null }], [], 'line 1: "turns" must list'],
  [
    [
      { turns: ['ping'], action: 'ping' },
      { input: 'ping', action: 'ping' },
    ],
    [],
    'line 2: "turns" must list',
  ],
  [[{ turns: ['ping'], steps: [{ action: 'ping' }] }], [], 'at least two calls'],
  [[{ turns: ['ping'], ...refund('A-1'), required: ['sum'] }], [], '"sum"'],
  [[{ turns: ['ping'], action: 'ping' }], ['--min-automated', '0.5'], 'only floor is --min-on-the-table'],
  [[{ input: 'ping', action: 'ping' }], ['--min-on-the-table', '0.5'], 'is for a file of dialogues'],
])('%j with %j is refused before the engine is asked', async (cases, flags, message) => {
  const { status, json } = await stage.run(jsonLines(cases), flags);
  expect(json.message).toContain(message);
  expect(status).not.toBe(0);
  expect(stage.server.requests).toEqual([]);
});
