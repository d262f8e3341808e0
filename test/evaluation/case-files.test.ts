import { jsonLines, withEval } from './fixture';

const REFUND = 'refund Zoë-7, "all" 1,200.50 of it, tomorrow; outage';
const GRANT = 'grant viewer and admin for 3 days, as cover';
const stage = withEval((input) =>
  input.startsWith('refund')
    ? {
        action: 'refund',
        arguments: {
          invoice_id: 'Zoë-7',
          amount: '1,200.50',
          on: 'tomorrow',
          notify: true,
          reason: 'OUTAGE',
        },
      }
    : input.startsWith('grant')
      ? { action: 'grant', arguments: { roles: ['VIEWER', 'ADMIN'], days: 3, note: 'cover' } }
      : undefined,
);

const ROWS = [
  ['input', 'action', 'invoice_id', 'amount', 'on', 'notify', 'reason', 'roles', 'days', 'note'],
  [REFUND, 'refund', 'Zoë-7', '1200.5', '2027-03-11', 'TRUE', 'OUTAGE', '', '', 'a remark'],
  [GRANT, 'grant', '', '', '', '', '', 'VIEWER, ADMIN', '3', 'cover'],
  ['sing a song', '', '', '', '', '', '', '', '', ''],
];
const quoted = (cell: string) => (/[,;"\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
const csv = (rows = ROWS, delimiter = ',', end = '\r\n') =>
  rows.map((row) => row.map(quoted).join(delimiter) + end).join('');
const replacing = (changes: Record<string, string>) =>
  ROWS.map((row) => row.map((cell) => changes[cell] ?? cell));
const run = (content: string | Buffer, name = 'cases.csv', ...args: string[]) =>
  stage.run(content, ['--json', '--now', '2027-03-10', ...args], { name });

const CASES = [
  {
    input: REFUND,
    action: 'refund',
    arguments: { invoice_id: 'Zoë-7', amount: 1200.5, on: '2027-03-11', notify: true, reason: 'OUTAGE' },
  },
  { input: GRANT, action: 'grant', arguments: { roles: ['VIEWER', 'ADMIN'], days: 3, note: 'cover' }, id: 7 },
  { input: 'sing a song', action: null },
];
const inOneCell = CASES.map((each) => [
  each.input,
  each.action ?? 'null',
  JSON.stringify(each.arguments ?? {}),
]);

test.each<[string, string | Buffer, string?]>([
  ['JSON Lines', jsonLines(CASES), 'cases.jsonl'],
  ['JSON Lines from Windows, with remarks', `\uFEFF# Billing\r\n\r\n${jsonLines(CASES)}\r\n`, 'cases.jsonl'],
  ['JSON Lines under any name', jsonLines(CASES), 'cases.txt'],
  ['CSV', csv()],
  ['CSV with a byte-order mark', `\uFEFF${csv()}`],
  ['CSV with old Mac line ends', csv(ROWS, ',', '\r')],
  ['CSV with the arguments in one cell', csv([['input', 'action', 'arguments'], ...inOneCell])],
  ["Excel's Unicode text", Buffer.from(`\uFEFF${csv(ROWS, '\t')}`, 'utf16le'), 'cases.txt'],
  [
    'a German sheet',
    `sep=;\n${csv(replacing({ '1200.5': '1.200,50', TRUE: 'WAHR', '2027-03-11': '11.03.2027' }), ';')}`,
  ],
  ['a title, empty rows and a second header', csv([['Cases, "March"'], ['', ''], ...ROWS, [''], ROWS[0]])],
  [
    'headings as people type them',
    csv(replacing({ input: ' Sentence', action: 'Intent', invoice_id: 'Invoice ID' })),
  ],
  [
    'values as people type them',
    csv(replacing({ TRUE: 'yes', OUTAGE: 'outage ', 'VIEWER, ADMIN': 'admin|viewer' })),
  ],
])('%s gives the same result', async (_name, content, name = 'cases.csv') => {
  const { json } = await run(content, name, '-Dtypesafe.locale=en-GB');
  expect(json).toMatchObject({ cases: 3, mustRefuse: 1, failures: [], warnings: [] });
  expect(json.measures.automated).toEqual({ count: 2, of: 2, rate: 1 });
});

test.each([
  ['amount', '1200,5', 1200.5],
  ['amount', '1.200,50', 1200.5],
  ['amount', '12,50 €', 12.5],
  ['amount', '0,125', 0.125],
  ['amount', '10\u00a0234', 10234],
  ['amount', '1\u202f250,75', 1250.75],
  ['fee', '12,50 €', { amount: 12.5, currency: 'EUR' }],
  ['period', 'Feb-27', { from: '2027-02-01', to: '2027-02-28' }],
  ['parts', '1,200|1,500', [1200, 1500]],
  ['items', '"""Mug, blue"", ""Lamp"""', ['Mug, blue', 'Lamp']],
  ['dates', 'March 14, 2027', ['2027-03-14']],
  ['on', '3/14/2027 0:00', '2027-03-14'],
  ['on', '2027-03-14 00:00:00', '2027-03-14'],
])('the %s %j in a cell needs no locale', async (key, cell, value) => {
  const { json } = await run(`input;action;${key}\nsing;refund;${cell}`);
  expect(json.failures[0].expected.arguments).toEqual({ [key]: value });
});

test('a prefix tells an argument from a column of the same name', async () => {
  const { json } = await run(
    'input,action,arg.action,kind,allowed\ngrant to cover,grant,cover,plain,grant;ping',
  );
  expect(json.failures[0]).toMatchObject({ expected: { arguments: { action: 'cover' } }, kind: 'plain' });
});

test('a line number counts the lines inside quoted cells', async () => {
  const { json } = await run('input,action\r\n"two\r\nlines",ping\r\n\r\nhello,pong');
  expect(json.message).toMatch(/line 5: The action "pong" is not offered. Did you mean ping\?$/);
});

test.each<[string | Buffer, RegExp]>([
  ['', /no header row/],
  ['ping it,ping', /no header row/],
  ['input,action', /holds no cases/],
  ['input,action,Action', /"Action" twice/],
  ['input,action\n"ping it,ping\nhello,', /not valid CSV/],
  ['input,action\nping it', /line 2: The row ends before its action cell/],
  ['input,action\nping,ping,now', /line 2: Column 3 has no heading/],
  ['input,action\n,ping', /line 2: The case has no input/],
  ['input,action,days\ngrant 3,,3', /line 2: The case gives the argument "days" but no action/],
  ['input,action,colour\nping,ping,red', /line 2: No action has the argument "colour".*"#colour"/],
  ['input,action,days\nping,ping,3', /line 2: ping has no argument "days"/],
  ['input,action,days,arguments\ngrant,grant,3,{}', /line 2: .*one or the other/],
  ['input,action,arguments\ngrant,grant,days=3', /line 2: The arguments cell is not one whole JSON value/],
  ['input,action,amount\nrefund,refund,1.234', /line 2: The amount "1.234" .*locale/],
  ['input,action,on\nrefund,refund,03/04/2027', /line 2: The on "03\/04\/2027" .*locale/],
  [Buffer.from('input,action\ncafé,ping', 'latin1'), /line 2: The text is not UTF-8/],
])('the table %j is refused with the cause', async (content, cause) => {
  const { status, json } = await run(content);
  expect([status, json.code]).toEqual([2, 'INVALID_INPUT']);
  expect(json.message).toMatch(cause);
});

test.each<[object, RegExp]>([
  [[], /must be a JSON object/],
  [{ action: undefined }, /no "action". Write null/],
  [{ action: 'teleport' }, /"teleport" is not offered. Check the name/],
  [{ action: 'help' }, /never routable/],
  [{ argumnets: {} }, /Did you mean arguments/],
  [{ arguments: { constructor: 1 } }, /no argument "constructor"/],
  [{ accept: { dayz: [1] } }, /no argument "dayz". It takes: roles, order, days/],
  [{ accept: { days: 1 } }, /must give a list/],
  [{ arguments: { days: 1.5 } }, /not a whole number/],
  [{ arguments: { note: ['a'] } }, /not a single value/],
  [{ arguments: { roles: ['OWNER'] } }, /not among ADMIN, EDITOR, VIEWER/],
  [{ arguments: { roles: 3 } }, /not a list/],
  [{ action: 'refund', arguments: { notify: 'maybe' } }, /not true or false/],
  [{ allowed: ['ping'] }, /not in the case's own "allowed"/],
  [{ allowed: ['grant', 'pong'] }, /"pong" is not offered/],
  [{ allowed: [] }, /at least one action/],
])('the case %j is an error with its line, and no model is asked', async (change, cause) => {
  const labelled = Array.isArray(change) ? change : { input: 'grant', action: 'grant', ...change };
  const { json } = await run(jsonLines([CASES[0], labelled]), 'cases.jsonl');
  expect(json.message).toMatch(/cases.jsonl, line 2: /);
  expect(json.message).toMatch(cause);
  expect(stage.server.requests).toEqual([]);
});

test('the first ten problems are listed together', async () => {
  const lines = (await run('{\n'.repeat(12), 'cases.jsonl')).json.message.split('\n');
  expect(lines.slice(9)).toEqual([expect.stringContaining('line 10: '), 'Further lines with a problem: 2.']);
});

test('a workbook, a JSON array, or a file past the limit, is refused', async () => {
  expect((await run('[\n{}\n]', 'cases.json')).json.message).toMatch(/^.*one case a line.*$/);
  expect((await run('PK', 'cases.xlsx')).json.message).toContain('CSV UTF-8');
  expect((await run(Buffer.alloc(50_000_001))).json.message).toContain('larger than 50 MB');
});

test('labels that no engine can match are pointed out', async () => {
  const { json } = await run('input,action,invoice_id\nrefund 007,refund,7.0\nrefund it,refund,');
  expect(json.warnings).toEqual([
    { line: 2, message: expect.stringContaining('"7.0" is not in the input') },
    { line: 3, message: expect.stringContaining('required argument invoice_id') },
  ]);
});

test('values that a spreadsheet has changed are pointed out', async () => {
  const rows = [
    'input;action;invoice_id;amount;on',
    'refund 007;refund;7;;',
    'refund 123456789012 of A;refund;A;1.23457E+11;',
    'refund 1.25 of A;refund;A;1,250;',
    'refund A on 4 March 2027;refund;A;;2027-04-03',
    'refund twelve dollars of A-7 tomorrow;refund;7;12;2027-03-11',
  ];
  const { json } = await run(rows.join('\n'));
  expect(json.warnings).toEqual([
    { line: 2, message: expect.stringContaining('"7" is not in the input') },
    { line: 3, message: expect.stringContaining('123457000000 is not a number that was found') },
    { line: 4, message: expect.stringContaining('1250 is not a number that was found') },
    { line: 5, message: expect.stringContaining('"2027-04-03" is not a date that was found') },
  ]);
  const { stdout } = await stage.run(rows.join('\n'), ['--now', '2027-03-10'], { name: 'cases.csv' });
  expect(stdout).toContain('These figures include 4 doubtful labels.');
});
