import { join } from 'node:path';

import { folderWith, runCli } from '../support/cli';

const CATALOG = [
  {
    name: 'refund',
    description: 'Refund part of an order',
    examples: ['refund 4.50 on order 61200'],
    arguments: [
      { key: 'order', description: 'The order number', type: 'integer' },
      { key: 'amount', description: 'How much', type: 'number' },
    ],
  },
  { name: 'ping', description: 'Check the service' },
];
const refund = (input: string, order: number, amount: number) => ({
  input,
  action: 'refund',
  arguments: { order, amount },
});
/** Nothing but a lesson can tell what these mean. The first four share their wording. */
const CASES = [
  ...[1, 2, 3, 4].map((turn) => refund(`zorp ${4000 + turn} blix ${turn}0`, 4000 + turn, turn * 10)),
  refund('7 quazzle 9001', 9001, 7),
  refund('refund 4.50 on order 61200', 61200, 4.5),
];

async function measure(...args: string[]) {
  const folder = folderWith({
    'catalog.json': JSON.stringify(CATALOG),
    'cases.jsonl': CASES.map((labelled) => JSON.stringify(labelled)).join('\n'),
    'app.properties': 'typesafe.provider=lexical',
  });
  const argv = [
    'eval',
    '{}cases.jsonl',
    '--catalog',
    '{}catalog.json',
    '--config',
    '{}app.properties',
    ...args,
  ];
  return runCli(argv.map((word) => word.replace('{}', join(folder, '/'))));
}
const TAUGHT = '-Dtypesafe.examples={}cases.jsonl';

test('eval names the cases that are declared examples', async () => {
  const { json } = await measure('--json');
  expect([json.alsoExamples, json.measures.automated.count]).toEqual([[6], 1]);
  expect((await measure()).stdout).toMatch(/1 case as examples \(line 6\)/);
  expect((await measure('--json', '--no-examples')).json.alsoExamples).toEqual([]);
});

test('cases that are taught pass, and are no evidence for a threshold', async () => {
  const { json } = await measure('--json', TAUGHT, '--target-error', '0.9');
  expect([json.alsoExamples.length, json.measures.automated.count]).toEqual([6, 6]);
  expect(json.recommendation.status).not.toBe('RECOMMENDED');
});

test.each([[[]], [[TAUGHT]]])(
  'with --folds a case gains from the others, never from itself %j',
  async (args) => {
    const { json } = await measure('--json', '--folds', '3', ...args);
    expect(json).toMatchObject({ cases: 6, folds: 3, alsoExamples: [] });
    expect(json.failures.map(({ line }) => line)).toEqual([5]);
  },
);

test.each(['1', '21', 'five'])('--folds %s is refused', async (folds) => {
  const { status, stdout, stderr } = await measure('--folds', folds);
  expect([status, stdout + stderr]).toEqual([2, expect.stringContaining('a whole number from 2 to 20')]);
});
