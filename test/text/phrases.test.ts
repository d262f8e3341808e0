import fc from 'fast-check';

import { optionsIn } from './read-value';

test.each([
  ['delete user Bob.', 'Bob'],
  ["set Bob's email", 'Bob'],
  ['set Bob’s email', 'Bob'],
  ["bill McDonald's now", "McDonald's"],
  ["add Siobhan O'Brien, please", "Siobhan O'Brien"],
  ['name:Bob', 'Bob'],
  ['delete user "Bob."', 'Bob'],
  ['bill Acme Inc. for May', 'Acme Inc.'],
  ['add Acme (UK) today', 'Acme (UK)'],
  ['add (old) Acme today', '(old) Acme'],
  ['post in #general.', '#general'],
  ['tag it C++, thanks', 'C++'],
  ['clear /var/log/ now', '/var/log/'],
  ['merge feature/login.', 'feature/login'],
  ['write to <bob+x@example.com>.', 'bob+x@example.com'],
  ['see (https://example.com/a_(b)?c=1).', 'https://example.com/a_(b)?c=1'],
  ['call it « Ça va ? » then', 'Ça va ?'],
  ['call it "Wait... what?!" then', 'Wait... what?!'],
  ['react with 👍🏽 now', '👍🏽'],
  ['add Jose\u0301 now', 'Jose\u0301'],
  ['删除用户张三', '张三'],
  ['ユーザー田中太郎を削除して', '田中太郎'],
  ['「印刷できない」で起票', '印刷できない'],
  ['ลบผู้ใช้สมชาย', 'สมชาย'],
])('%s offers %s', async (input, value) => {
  expect(await optionsIn(input)).toContain(value);
});

test.each([
  ['delete user Bob.', 'Bob.'],
  ['refund INV-2041', '2041'],
  ['mail bob@example.com', 'example.com'],
  ['call it "big jam" now', 'jam" now'],
])('%s does not offer %s', async (input, value) => {
  expect(await optionsIn(input)).not.toContain(value);
});

test('quotations and clauses are offered even where the menu fills up', async () => {
  const run = (prefix: string) => Array.from({ length: 15 }, (_, index) => `${prefix}${index}`).join(' ');
  const options = await optionsIn(`${run('a')} "${run('b')}" ${run('c')}: ${run('d')}.`);
  expect(options).toHaveLength(254);
  expect(options).toEqual(expect.arrayContaining([run('b'), run('d')]));
});

test.each([
  ['email', 'ann@example.com, ann@, @x and a@b', ['ann@example.com']],
  ['url', 'https://example.com/a or javascript:alert(1) or file:///etc', ['https://example.com/a']],
  ['uuid', 'id 123e4567-e89b-12d3-a456-426614174000 not 123e4567', ['123e4567-e89b-12d3-a456-426614174000']],
] as const)('the format %s offers only what has it', async (format, input, options) => {
  expect(await optionsIn(input, { format })).toEqual(options);
});

test.each(['string', 'number', 'date'] as const)(
  'every option for a %s stands in the input, whatever that holds',
  async (type) => {
    const piece = fc.oneof(
      fc.constantFrom(
        ' ',
        '"',
        "'",
        '(',
        ')',
        '.',
        '-',
        '/',
        '\n',
        '\u202e',
        '5',
        '1,200',
        'two',
        'May 5',
        'at 3pm',
        '三',
        '明天',
        'http://',
      ),
      fc.string({ unit: 'grapheme', maxLength: 3 }),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(piece, { maxLength: 12 }), async (pieces) => {
        const input = `set ${pieces.join('')}`;
        for (const option of await optionsIn(input, { type })) {
          expect(input).toContain(option);
          expect(option).toBe(option.trim() || 'not blank');
        }
      }),
      { seed: 11, numRuns: 150 },
    );
  },
);
