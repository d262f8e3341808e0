import { ActionRegistry, type ArgumentSpec } from 'tinystruct-typesafe';

import { dispatcherFor, reading, scriptedEngine, span } from '../support/scripted-engine';

const TEXT = {};
const NUMBER = { type: 'integer' };
const DATE = { type: 'date' };
const MINUTES = { type: 'number', unit: 'minutes' };
const SKU = { pattern: /[A-Z]{3}-\d{4}/ };
const EMAIL = { format: 'email' };

/** An action with a list and one other argument, whose engine reads the given items. */
async function withList(fields: object, items: string[] = [], target?: string) {
  const list = { key: 'items', description: 'The items.', many: true, ...fields } as ArgumentSpec;
  const registry = new ActionRegistry().define(
    {
      name: 'handle-tickets',
      description: 'Handle them.',
      arguments: [list, { key: 'group', description: 'Where.', optional: true }],
    },
    (args) => args,
  );
  const engine = scriptedEngine((input) =>
    reading('handle-tickets', {
      items: { kind: 'spans', items: items.map((item) => span(input, item)) },
      ...(target && { group: span(input, target) }),
    }),
  );
  return dispatcherFor(registry, { engine });
}

test.each<[string, object, string[], string?]>([
  [
    'reship MUG-1001, MUG-1002 and LMP-5007 on order 47655',
    SKU,
    ['MUG-1001', 'MUG-1002', 'LMP-5007'],
    '47655',
  ],
  ['reship MUG-1001, it arrived broken', TEXT, ['MUG-1001']],
  ['reship MUG-1001 and MUG-1002, customer says broken', TEXT, ['MUG-1001', 'MUG-1002']],
  ['close 41 and 52 and mark them resolved', NUMBER, ['41', '52']],
  ['close ticket 41 and ticket 52, duplicates', NUMBER, ['41', '52']],
  ['close these 2 tickets, 3705 plus 3712', NUMBER, ['3705', '3712']],
  ['hi, #41 & #52 are fixed', NUMBER, ['41', '52']],
  ['close 41 52 63', NUMBER, ['41', '52', '63']],
  ['add to staff: kim, lee, max, thanks', TEXT, ['kim', 'lee', 'max'], 'staff'],
  ['add kim and lee and group staff', TEXT, ['kim', 'lee'], 'staff'],
  ['tag "salt and pepper" and "oil"', TEXT, ['salt and pepper', 'oil']],
  ['visit Paris, France and Rome, Italy', TEXT, ['Paris, France', 'Rome, Italy']],
  ['go ahead and add kim to staff along with lee', TEXT, ['kim', 'lee'], 'staff'],
])('a list that is read whole runs: %s', async (...[input, fields, items, target]) => {
  const result = await (await withList(fields, items.toReversed(), target)).dispatch(input);
  expect(result).toMatchObject({ status: 'EXECUTED' });
  expect(result.arguments?.items).toEqual(fields === NUMBER ? items.map(Number) : items);
});

test.each<[string, object, string[], string?]>([
  ['reship MUG-1001, MUG-1002 and LMP-5007', SKU, ['MUG-1001', 'LMP-5007']],
  ['reship MUG-1001, MUG-1002 and LMP-5007', SKU, ['MUG-1001', 'MUG-1002']],
  ['reship MUG-1001, MUG-1002 and LMP-5007', SKU, ['MUG-1002', 'LMP-5007']],
  ['reship MUG-1001, MUG-1002 and LMP-5007', TEXT, ['MUG-1001, MUG-1002', 'LMP-5007']],
  ['reship MUG-1001,MUG-1002', TEXT, ['MUG-1001,MUG-1002']],
  ['reship MUG-1001, LMP5007', SKU, ['MUG-1001']],
  ['reship MUG-1001 and the blue lamp', SKU, ['MUG-1001']],
  ['reship MUG-1001 on order 47655. Oh, MUG-1002 is broken as well', SKU, ['MUG-1001'], '47655'],
  ['invite kim@example.com and bob', EMAIL, ['kim@example.com']],
  ['add kim, lee and max to staff', TEXT, ['lee', 'max'], 'staff'],
  ['add kim, lee, max to staff', TEXT, ['kim', 'lee'], 'staff'],
  ['add Kim Park, Lee Jones and Max Roth', TEXT, ['Kim Park', 'Max Roth']],
  ['add Kim Park, Lee Jones and Max Roth', TEXT, ['Kim', 'Max Roth']],
  ['add kim\nlee\nmax', TEXT, ['kim', 'lee']],
  ['add kim to staff along with lee', TEXT, ['kim'], 'staff'],
  ['add kim to staff, and lee too', TEXT, ['kim'], 'staff'],
  ['add kim, lee, etc.', TEXT, ['kim', 'lee']],
  ['add kim and lee', TEXT, ['kim and lee']],
  ['close 41 52 63', NUMBER, ['41', '63']],
  ['close ticket 41, ticket 52', NUMBER, ['41']],
  ['close ticket 41, ticket 52', NUMBER, ['52']],
  ['close ticket 41 and ticket 52', NUMBER, ['52']],
  ['close these 2 tickets, 41 and 52', NUMBER, ['2', '41', '52']],
  ['close 41 to 52', NUMBER, ['41', '52']],
  ['close those between 41 and 52', NUMBER, ['41', '52']],
  ['close 41 and 52', NUMBER, ['41', '41', '52']],
  ['block 3 May 2027, 4 May 2027', DATE, ['3 May 2027']],
  ['block the 18th and 19th of April', DATE, ['the 18th', '19th of April']],
  ['block 3 April and 5 May 2028', DATE, ['3 April', '5 May 2028']],
  ['hold SH-1001, 1002', TEXT, ['SH-1001', '1002']],
  ['block next Monday and Friday', DATE, ['next Monday', 'Friday']],
  ['remind me at 1, 2 and 3 hours', MINUTES, ['1', '2', '3']],
])(
  'a list that loses an item, or a part of one, is refused: %s',
  async (...[input, fields, items, target]) => {
    expect(await (await withList(fields, items, target)).dispatch(input)).toMatchObject({
      code: 'INVALID_ARGUMENT',
      problems: [{ key: 'items' }],
    });
  },
);

test.each([
  ['Friday', 'next Monday'],
  ['25 December', '1 January 2028'],
])('"%s" does not lean on "%s"', async (...items) => {
  const dispatcher = await withList({ ...DATE, prefer: 'future' }, items);
  const result = await dispatcher.dispatch(`block ${items.join(' and ')}`, { now: new Date('2027-03-10') });
  expect(result).toMatchObject({ status: 'EXECUTED' });
});

test('by name, each item is checked and typed', async () => {
  const days = await withList(DATE);
  const result = await days.call('handle-tickets', { items: ['2027-05-04', '2027-05-03'] });
  expect(result.arguments).toEqual({ items: [new Date('2027-05-04'), new Date('2027-05-03')] });
  expect(JSON.stringify(result.arguments)).toBe('{"items":["2027-05-04","2027-05-03"]}');

  const skus = await withList(SKU);
  const reasonFor = async (items: unknown) => Object(await skus.call('handle-tickets', { items })).reason;
  expect(await reasonFor(['MUG-1001', 'mug'])).toMatch(/item \(number 2\) that does not match/);
  expect(await reasonFor('MUG-1001')).toMatch(/must be a list/);
  expect(await reasonFor([])).toMatch(/at least one/);
});

test.each<[object, unknown, unknown[] | undefined]>([
  [{ ...NUMBER, description: 'The ticket numbers.' }, '101,102,103', [101, 102, 103]],
  [{ type: 'number', description: 'The prices.' }, '120,500', undefined],
  [NUMBER, '4, 200', [4, 200]],
  [NUMBER, ['4', '1,200'], [4, 1200]],
  [NUMBER, '1,200', undefined],
  [NUMBER, '100,000', undefined],
  [MINUTES, ['5', '10 minutes', '1 hour'], [5, 10, 60]],
  [MINUTES, ['1', '2 hours'], undefined],
  [DATE, 'March 4, 2027', undefined],
  [TEXT, 'MUG-1, MUG-2', ['MUG-1', 'MUG-2']],
  [TEXT, 'Ann,Bob Lee', ['Ann', 'Bob Lee']],
  [TEXT, '"Smith, John", "Ann"', ['Smith, John', 'Ann']],
  [TEXT, '["Smith, John"]', ['Smith, John']],
  [TEXT, 'Smith, John', undefined],
])('typed as a field, %j reads %j', async (fields, items, expected) => {
  const result = await (await withList(fields)).callPath('handle-tickets', { items });
  expect(result.status).toBe(expected ? 'EXECUTED' : 'REJECTED');
  expect(result.arguments?.items).toEqual(expected);
});

test('only multiline text may hold line breaks, and no other control character', async () => {
  const statusOf = async (multiline: boolean, text: string) =>
    (await (await withList({ many: false, multiline })).call('handle-tickets', { items: text })).status;
  expect(await statusOf(true, '1 High St\r\nLeeds\n\tUK')).toBe('EXECUTED');
  expect(await statusOf(false, '1 High St\nLeeds')).toBe('REJECTED');
  expect(await statusOf(true, 'shown\rhidden')).toBe('REJECTED');
  expect(await statusOf(true, 'a\u001b[2J')).toBe('REJECTED');
});
