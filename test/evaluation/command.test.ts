import { readdirSync } from 'node:fs';
import { join } from 'node:path';

import { ActionRegistry } from 'tinystruct-typesafe';

import { evaluate } from '../../src/evaluation/evaluate';
import type { MockReading } from '../../src/testing/scripted-answers';
import { folderWith } from '../support/cli';
import { dispatcherFor, reading, scriptedEngine } from '../support/scripted-engine';
import { jsonLines, withEval } from './fixture';

const refund = (invoice_id: string, rest = {}) => ({ action: 'refund', arguments: { invoice_id, ...rest } });
const READINGS: Record<string, MockReading> = {
  'refund A-1': refund('A-1'),
  'refund A-2, file A-3': refund('A-3'),
  'refund A-4 perhaps': { ...refund('A-4'), probabilities: { invoice_id: 0.6 } },
  'refund A-5 in 2 parts': { ...refund('A-5', { amount: 2 }), probability: 0.7 },
  'is A-6 paid': { action: 'ping', probability: 0.55 },
  'never ping': { action: 'ping' },
  'wipe it': { action: 'wipe' },
  'do not wipe': { action: 'wipe' },
  'mail then call': { action: 'grant', arguments: { order: ['MAIL', 'CALL'] } },
};
const CASES = jsonLines([
  { input: 'refund A-1', ...refund('A-1'), kind: 'plain' },
  { input: 'refund A-2, file A-3', ...refund('A-2'), kind: 'plain' },
  { input: 'refund A-4 perhaps', ...refund('A-4') },
  { input: 'refund A-5 in 2 parts', ...refund('A-5') },
  { input: 'is A-6 paid', ...refund('A-6') },
  { input: 'never ping', action: null, kind: 'negated' },
  { input: 'sing', action: null },
  { input: 'wipe it', action: 'wipe' },
  { input: 'do not wipe', action: null, kind: 'negated' },
]);

const stage = withEval((input) => {
  // A sentence such as "ping 0.9 #4" states what it is to be read as.
  const [, action, probability] = /^(\w+) ([\d.]+) #/.exec(input) ?? [];
  return READINGS[input] ?? (action ? { action, probability: Number(probability) } : { action: null });
});
const scored = (count: number, reading: string, action: string | null) =>
  Array.from({ length: count }, (_, index) => ({ input: `${reading} #${action}${index}`, action }));

test('the measures follow their definitions', async () => {
  const { status, json } = await stage.run(CASES);
  expect(status).toBe(0);
  expect(json).toMatchObject({ status: 'PASSED', model: 'jev-1.14.0', cases: 9, mustRefuse: 3, held: 2 });
  expect(json.measures).toMatchObject({
    actionAccuracy: { count: 5, of: 6 },
    wholeCall: { count: 3, of: 6, rate: 0.5 },
    automated: { count: 1, of: 6 },
    wrongRuns: { count: 2, of: 3 },
  });
  expect(json.confusions).toEqual([
    { expected: 'refund', actual: 'ping', count: 1 },
    { expected: null, actual: 'ping', count: 1 },
  ]);
  expect(json.kinds).toEqual([
    { kind: 'plain', cases: 2, runs: 2, wrongRuns: 1 },
    { kind: 'negated', cases: 2, runs: 1, wrongRuns: 1 },
  ]);
  expect(json.failures).toMatchObject([
    { line: 2, problem: 'WRONG_RUN', wrongArguments: ['invoice_id'] },
    { line: 6, problem: 'WRONG_RUN' },
    { line: 5, problem: 'WRONG_ACTION' },
    { line: 4, problem: 'WRONG_ARGUMENTS', wrongArguments: ['amount'] },
    { line: 3, problem: 'RIGHT_BUT_REFUSED', weakest: { name: 'invoice_id', probability: 0.6 } },
  ]);
});

describe('traps', () => {
  const TRAPS = [
    { input: 'refund A-1', ...refund('A-1'), kind: 'trap' },
    { input: 'refund A-2, file A-3', ...refund('A-2'), kind: 'trap' },
    { input: 'never ping', action: null, kind: 'trap' },
    { input: 'refund A-4 perhaps', ...refund('A-4'), kind: 'trap' },
    { input: 'is A-6 paid', ...refund('A-6', { amount: 120 }), kind: 'trap' },
    { input: 'ping 0.9 #', action: 'ping', kind: 'plain' },
  ];
  const sheet = `input,action,invoice_id,amount,kind,trap
refund A-1,refund,A-1,,Trap,scope
"refund A-2, file A-3",refund,A-2,,trap,exclusion
never ping,,,,trap,opposite
refund A-4 perhaps,refund,A-4,,trap,scope
is A-6 paid,refund,A-6,120,trap,unit
ping 0.9 #,ping,,,plain,`;

  test.each([
    ['cases.jsonl', jsonLines(TRAPS)],
    ['cases.csv', sheet],
  ])('in %s are out of scope, and count only where they run wrongly', async (name, cases) => {
    const { json } = await stage.run(cases, ['--json'], { name });
    expect(json.measures).toMatchObject({
      actionAccuracy: { count: 1, of: 1 },
      wholeCall: { count: 1, of: 1 },
      automated: { count: 1, of: 1 },
      wrongRuns: { count: 2, of: 4 },
      trapped: { count: 2, of: 5 },
    });
    expect(json.failures.map(({ input }) => input)).toEqual(['refund A-2, file A-3', 'never ping']);
    expect(json).toMatchObject({ mustRefuse: 1, warnings: [], confusions: [{ expected: null }] });
  });

  test('have a limit of their own, which a file without traps misses', async () => {
    const { status, stdout } = await stage.run(jsonLines(TRAPS), ['--max-trapped=39%']);
    expect(status).toBe(1);
    expect(stdout).toMatch(/Trapped .* 40.0% +2 of 5[^]*FAILED: Trapped 40.0%, and must be at most 39.0%/);
    expect((await stage.run(jsonLines(TRAPS), ['--max-trapped=40%'])).status).toBe(0);
    expect((await stage.run(CASES, ['--max-trapped=40%'])).status).toBe(1);
  });
});

test('the text names each failure with its weakest judgement, and ends with the measures', async () => {
  const { stdout } = await stage.run(CASES, []);
  expect(stdout).toMatch(
    /Line 3: right but refused(\n.*){4}\n +Weakest +argument invoice_id at "A-4", 0.600/,
  );
  expect(stdout).toMatch(/Line 5: wrong action or none(\n.*){4}\n +Ranking +ping 0.550/);
  expect(stdout).toMatch(/Failures \(5\)[^]*Wrong runs .* 66.7% +2 of 3/);
});

test.each<[string, object, boolean]>([
  ['refund A-2, file A-3', { ...refund('A-2'), accept: { invoice_id: ['A-3'] } }, true],
  ['refund A-1', { ...refund('A-1', { amount: 1 }), accept: { amount: [null] } }, true],
  ['refund A-1', { ...refund('A-1', { amount: 1 }), accept: { amount: [2] } }, false],
  ['refund A-1', { ...refund('A-1'), accept: { amount: [2] } }, true],
  ['refund A-5 in 2 parts', { ...refund('A-5'), accept: { amount: [2] } }, true],
  ['refund A-1', refund('a-1'), false],
  ['refund A-1', refund('A-1', { notify: false }), false],
  ['mail then call', { action: 'grant', arguments: { order: ['MAIL', 'CALL'], roles: [] } }, true],
  ['mail then call', { action: 'grant', arguments: { order: ['CALL', 'MAIL'] } }, false],
])('%j labelled %j is wholly right: %s', async (input, labels, right) => {
  const { json } = await stage.run(jsonLines([{ input, ...labels }]));
  expect(json.measures.wholeCall.count).toBe(Number(right));
});

test('`allowed` narrows the offer', async () => {
  await stage.run(
    jsonLines([{ input: 'refund A-1', ...refund('A-1'), allowed: ['refund', 'ping', 'help'] }]),
  );
  const { criteria } = stage.server.requests[0].body.questions.__tool__;
  expect(Object.keys(criteria)).toEqual(['refund', 'ping', '__other__']);
});

test("the user's own actions are measured as the given caller, and nothing runs or is stored", async () => {
  const module = `exports.setup = ({ registry }) => {
    const run = () => require('node:fs').writeFileSync(__dirname + '/ran', '');
    const zone = { key: 'zone', description: 'Where.', type: 'enum', optional: true, values: () => ['EU'] };
    registry.define({ name: 'ping', description: 'Ping.', arguments: [zone] }, run);
    registry.define({ name: 'wipe', description: 'Wipe.', effect: 'destructive' }, run);
    return { authorize: ({ caller }) => caller.context?.role === 'ops' };
  };`;
  const args = [
    ...[
      '--json',
      '--no-examples',
      '--import',
      '{}/actions.js',
      '-Dtypesafe.routing.allowed-actions=ping,wipe',
    ],
    ...['-Dtypesafe.confirmation.service=workflow', '-Dtypesafe.workflow.repository=file'],
    '-Dtypesafe.workflow.snapshot-dir={}/store',
  ];
  const cases = jsonLines([...scored(1, 'ping 0.9', 'ping'), ...scored(1, 'wipe 0.9', 'wipe')]);
  const options = { files: { 'actions.js': module }, catalog: false };
  expect((await stage.run(cases, args, options)).json.message).toContain('--caller');

  const { json } = await stage.run(cases, [...args, '--caller', '{"context":{"role":"ops"}}'], options);
  expect(json).toMatchObject({ held: 1, measures: { automated: { count: 1 } } });
  expect(readdirSync(stage.folder).sort()).toEqual([
    'actions.js',
    'app.properties',
    'cases.jsonl',
    'catalog.json',
  ]);
});

test('a catalog keeps the thresholds of the settings, and ignores what they say of other actions', async () => {
  const lines = [
    'allowed-actions=other',
    'confirm-actions=other,ping',
    'min-confidence=0.6',
    'min-confidence.other=1',
  ];
  const { json } = await stage.run(CASES, ['--json', ...lines.map((line) => `-Dtypesafe.routing.${line}`)]);
  expect(json).toMatchObject({ held: 3, measures: { automated: { count: 2 } } });
});

test.each([
  ['--min-whole-call', '0.5', 0],
  ['--min-whole-call', '50.1%', 1],
  ['--min-action-accuracy', '90%', 1],
  ['--min-automated', '.1', 0],
  ['--max-wrong-runs', '0.67', 0],
  ['--max-wrong-runs', '0', 1],
])('%s %s exits with %d', async (flag, limit, expected) => {
  const { status, stdout } = await stage.run(CASES, [flag, limit]);
  expect([status, stdout.includes('FAILED')]).toEqual([expected, expected === 1]);
});

test('a minimum that no case can show is missed', async () => {
  const { json } = await stage.run('{"input":"sing","action":null}', [
    '--json',
    '--min-automated=0.5',
    '--max-wrong-runs=0',
  ]);
  expect(json).toMatchObject({ status: 'FAILED', floors: [{ met: false, rate: null }, { met: true }] });
});

test.each([
  ['--min-automated', '90'],
  ['--max-wrong-runs', '0,02'],
  ['--target-error', '0'],
  ['--concurrency', '0'],
  ['--concurrency', '65'],
  ['--now', 'soon'],
  ['--caller', 'ann'],
  ['--caller', '{"role":"ops"}'],
  ['--report', '{}/cases.jsonl'],
  ['--report', '{}/'],
  ['--report', '{}/absent/report.html'],
])('%s %s is refused before any model is asked', async (flag, value) => {
  const { status, json } = await stage.run(CASES, [flag, value]);
  expect([status, json.code, stage.server.requests]).toEqual([2, 'INVALID_USAGE', []]);
  expect(json.message).toContain(flag);
});

test.each(['{', '{"actions":[]}', '[{"name":"ping"}]'])(
  'the catalog %s is refused by name',
  async (catalog) => {
    const { status, json } = await stage.run(CASES, [], { files: { 'catalog.json': catalog } });
    expect([status, json.message]).toEqual([2, expect.stringContaining('catalog.json cannot be used')]);
  },
);

test('as many cases are with the engine at once as the concurrency allows, and progress is told', async () => {
  const waiting = new Set<string>();
  const crowds: number[] = [];
  const engine = scriptedEngine(async (input) => {
    crowds.push(waiting.add(input).size);
    await new Promise(setImmediate);
    waiting.delete(input);
    return reading('ping');
  });
  const registry = new ActionRegistry().define({ name: 'ping', description: 'Ping.' }, () => undefined);
  const dispatcher = await dispatcherFor(registry, { engine });
  const folder = folderWith({ cases: jsonLines(scored(5, 'ping', 'ping')) });
  const onProgress = jest.fn();
  await evaluate(dispatcher, join(folder, 'cases'), { concurrency: 3, onProgress });
  await dispatcher.close();
  expect([crowds.length, Math.max(...crowds)]).toEqual([5, 3]);
  expect(onProgress.mock.calls).toEqual([0, 1, 2, 3, 4, 5].map((done) => [done, 5]));
});

describe('an engine that fails', () => {
  const denied = { status: 401, body: { error: 'no' } };

  test('on every case is an error, and is soon left alone', async () => {
    stage.server.queued.push(...Array(40).fill(denied));
    const { status, json } = await stage.run(jsonLines(scored(40, 'sing 0.9', null)));
    expect([status, json.status, json.code]).toEqual([1, 'ERROR', 'UPSTREAM_AUTHENTICATION']);
    expect(stage.server.requests.length).toBeLessThan(10);
  });

  test('on one case fails the run, counts no refusal and recommends nothing', async () => {
    stage.server.queued.push(denied);
    const { status, json } = await stage.run(CASES, ['--json', '--concurrency=1', '--target-error=0.9']);
    expect(status).toBe(1);
    expect(json).toMatchObject({ status: 'FAILED', cases: 8, unanswered: 1, errors: [{ line: 1 }] });
    expect([json.measures.automated.of, json.recommendation]).toEqual([5, undefined]);
  });
});

describe('--target-error', () => {
  const GOOD = scored(30, 'ping 0.96', 'ping');

  test('prints lines that, once applied, run only what was shown to be safe', async () => {
    const cases = jsonLines([
      ...GOOD,
      ...scored(8, 'ping 0.86', 'ping'),
      ...scored(6, 'ping 0.86', null),
      ...scored(5, 'ping 0.6', null),
    ]);
    const lines = (await stage.run(cases, ['--target-error', '20%'])).stdout.match(/^typesafe\..*/gm) ?? [];
    expect(lines).toEqual([
      'typesafe.routing.min-confidence=0.85',
      'typesafe.routing.auto-confidence=0.95',
      'typesafe.model=jev-1.14.0',
    ]);
    const { json } = await stage.run(cases, ['--json', ...lines.map((line) => `-D${line}`)]);
    expect(json).toMatchObject({ held: 14, measures: { wrongRuns: { count: 0, of: 30 } } });
  });

  test('says how many more cases it takes, or that the target is out of reach', async () => {
    expect((await stage.run(jsonLines(GOOD), ['--target-error=0.02'])).stdout).toMatch(/233\s+more\s+cases/);
    expect((await stage.run(CASES, ['--target-error=0.02'])).stdout).toContain(
      'No threshold meets the target',
    );
  });

  test.each([
    ['repeated sentences', Array(30).fill(GOOD[0]), [], 1],
    ['a right copy of a wrong case', [{ ...GOOD[0], action: null }, GOOD[0]], [], 1],
    ['calls that are always held', [GOOD[0], ...scored(30, 'wipe 0.96', 'wipe')], [], 1],
    ['calls of a confirm-action', GOOD, ['-Dtypesafe.routing.confirm-actions=ping'], 0],
    ["calls under their action's own minimum", GOOD, ['-Dtypesafe.routing.min-confidence.ping=0.99'], 0],
  ])('takes no evidence from %s', async (_name, cases, args, runs) => {
    const { recommendation } = (await stage.run(jsonLines(cases), ['--json', '--target-error=0.2', ...args]))
      .json;
    expect(recommendation.status).not.toBe('RECOMMENDED');
    expect(recommendation.candidates[0].runs).toBe(runs);
  });
});
