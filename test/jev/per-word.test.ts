import type { MockReading } from 'tinystruct-typesafe/testing';

import { choice, optionsOf, throughServer } from './setup';

const perWord = (reading: MockReading) =>
  throughServer(reading, { properties: { 'typesafe.routing.strategy': 'per-word' } });

test('asks one choice for each word, keyed by its UTF-16 offsets', async () => {
  const { dispatcher, server, keys } = await perWord({
    action: 'create-user',
    arguments: { name: 'Ann Lee', role: 'ADMIN' },
  });
  expect(await dispatcher.dispatch('🙂 add Ann Lee.')).toMatchObject({
    arguments: { name: 'Ann Lee', role: 'ADMIN' },
  });
  expect(keys()[1]).toEqual([
    '__fits__',
    '__exact__.create-user',
    '__given__.create-user',
    'create-user.role',
    '__word__.0.2',
    '__word__.3.6',
    '__word__.7.10',
    '__word__.11.14',
  ]);
  expect(optionsOf(server.requests[1].body.questions['__word__.3.6'])).toEqual(['name', '__none__']);
});

test.each([
  ['open a ticket: "Help! It won\'t start!" please', "Help! It won't start!"],
  ['open a ticket for the printer (floor 3) please', 'the printer (floor 3)'],
  ['open a ticket for error "disk full" please', 'error "disk full"'],
  ['创建工单打印机卡纸了', '打印机卡纸'],
])('keeps the punctuation that belongs to a value in %s', async (input, title) => {
  const { dispatcher } = await perWord({ action: 'create-ticket', arguments: { title } });
  expect(await dispatcher.dispatch(input)).toMatchObject({ status: 'EXECUTED', arguments: { title } });
});

test('never takes a part of a number for the whole', async () => {
  const { dispatcher } = await perWord({ action: 'close-ticket', answers: { '__word__.6.9': choice('id') } });
  expect(await dispatcher.interpret('close two hundred and five')).toMatchObject({ arguments: { id: 205 } });
});

test.each([
  ['delete Bob and Ann', 'REJECT'],
  ['delete Bob yes Bob', 'EXECUTE'],
])('a second run of words in "%s" gives %s', async (input, decision) => {
  const answers = { '__word__.7.10': choice('name'), '__word__.15.18': choice('name', { name: 0.9 }) };
  const { dispatcher } = await perWord({ action: 'delete-user', answers });
  expect(await dispatcher.interpret(input)).toMatchObject({ decision, arguments: { name: 'Bob' } });
});

test.each([{ __none__: 0.6, name: 0.4 }, { __none__: 0.6 }])(
  'doubt about a neighbouring word counts: %j',
  async (odds) => {
    const answers = { '__word__.11.14': choice('__none__', odds as Record<string, number>) };
    const { dispatcher } = await perWord({ action: 'delete-user', arguments: { name: 'Bob' }, answers });
    expect(await dispatcher.interpret('delete Bob Lee')).toMatchObject({
      decision: 'REJECT',
      confidence: 0.6,
    });
  },
);

test('a label that was not offered is refused', async () => {
  const answers = { '__word__.0.6': choice('password') };
  const { dispatcher } = await perWord({ action: 'delete-user', arguments: { name: 'Bob' }, answers });
  expect(await dispatcher.dispatch('delete Bob')).toMatchObject({ code: 'INVALID_ARGUMENT' });
});

describe('where the phrases do not fit one choice', () => {
  const filler = Array.from({ length: 300 }, (_, index) => `w${index.toString(36)}`).join(' ');

  test('a value beyond the menu is read word by word', async () => {
    const title = 'the printer on floor three is jammed again';
    const { dispatcher, keys } = await throughServer({ action: 'create-ticket', arguments: { title } });
    expect(await dispatcher.dispatch(`${filler} so report ${title} today`)).toMatchObject({
      status: 'EXECUTED',
      arguments: { title },
    });
    expect(keys().flat()).toContain('__word__.0.2');
  });

  test('an action that takes no text is not asked about words', async () => {
    const { dispatcher, keys } = await throughServer({ action: 'close-ticket', arguments: { id: 42 } });
    expect(await dispatcher.dispatch(`${filler} close 42`)).toMatchObject({ arguments: { id: 42 } });
    expect(keys()[1]).toEqual([
      '__fits__',
      '__exact__.close-ticket',
      '__given__.close-ticket',
      'close-ticket.id',
    ]);
  });
});
