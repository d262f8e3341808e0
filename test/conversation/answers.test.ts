import { ActionRegistry, type ArgumentSpec } from 'tinystruct-typesafe';

import { dispatcherFor, reading, scriptedEngine, span } from '../support/scripted-engine';
import { WORKFLOW } from './desk';

const RATE = { type: 'number', description: 'The new rate.' };
const MINUTES = { type: 'integer', unit: 'minutes', description: 'For how long.' };
const MONEY = { type: 'money', currency: 'GBP' };
const ID = { type: 'integer', description: 'The fault number.' };
const AREAS = { type: 'enum-set', values: ['gym', 'spa'] };
const STAY = { type: 'date-range', prefer: 'future' };
const DAY = { type: 'date' };

/** Asks to change booking 5001, with the value left open, and sends the answers. The engine reads nothing in those. */
async function answering(spec: object, answers: string[], request = 'change booking 5001') {
  const ran: object[] = [];
  const booking = { key: 'booking', description: 'The booking number.', type: 'integer' } as const;
  const registry = new ActionRegistry().define(
    {
      name: 'change',
      description: 'Change it.',
      arguments: [booking, { key: 'value', description: '', ...spec } as ArgumentSpec],
    },
    (args) => void ran.push(args),
  );
  const engine = scriptedEngine((input) =>
    reading('change', input === request ? { booking: span(input, '5001') } : {}),
  );
  const dispatcher = await dispatcherFor(registry, { engine, properties: WORKFLOW });
  let reply;
  for (const input of [request, ...answers])
    reply = await dispatcher.converse('chat', input, {
      principal: 'ann',
      now: new Date('2027-03-10T09:00Z'),
    });
  await dispatcher.close();
  return { ...JSON.parse(JSON.stringify(reply)), ran };
}

test.each([
  [RATE, 'to 95', 95],
  [MINUTES, 'for 2 hours', 120],
  [MINUTES, '1 minute', 1],
  [MINUTES, 'just 2 minutes', 2],
  [AREAS, 'the spa', ['spa']],
  [STAY, 'from 3 to 6 April', { from: '2027-04-03', to: '2027-04-06' }],
])('a plain answer runs the call: %j, "%s"', async (spec, answer, value) => {
  expect(await answering(spec, [answer])).toMatchObject({
    status: 'EXECUTED',
    arguments: { booking: 5001, value },
  });
});

test.each([
  [RATE, 'by 10'],
  [RATE, '+10'],
  [MINUTES, 'just a minute'],
  [MINUTES, 'a second'],
  [MINUTES, '9pm'],
  [MONEY, '20%'],
  [MONEY, '20 pesos'],
  [MONEY, "don't pay 20"],
  [ID, 'no one'],
  [ID, '1 sec'],
  [AREAS, 'no spa'],
  [STAY, 'from 3 April'],
  [STAY, 'to 6 May'],
])('an answer that only looks like a value is asked for again: %j, "%s"', async (spec, answer) => {
  const reply = await answering(spec, [answer]);
  expect([reply.status, reply.key, reply.arguments, reply.ran]).toEqual([
    'NEEDS_INPUT',
    'value',
    { booking: 5001 },
    [],
  ]);
});

test.each([
  [MINUTES, 'change booking 5001', 'in 30 minutes', 'in 30 minutes'],
  [MONEY, 'change booking 5001 in euros', '20', 'euros'],
  [MINUTES, 'change booking 5001', 'at 10', 'at 10'],
])('a doubt about an answer is told: %j, "%s", "%s"', async (spec, request, answer, words) => {
  expect(await answering(spec, [answer], request)).toMatchObject({
    expects: 'yes-no',
    unhonoured: [words],
    ran: [],
  });
});

test.each([
  [DAY, 'to April', 'the 18th', '2027-04-18'],
  [DAY, 'to next week', 'Friday', '2027-03-19'],
  [DAY, 'to Friday at 4', '4pm', '2027-03-12T16:00:00.000Z'],
  [DAY, 'to Friday at 4', 'pm', '2027-03-12T16:00:00.000Z'],
  [DAY, 'to Wednesday at 2pm', '17 March', '2027-03-17T14:00:00.000Z'],
  [STAY, 'from 3 May', 'until 6 May', { from: '2027-05-03', to: '2027-05-06' }],
])('an answer completes the date that was not enough: %j, "%s", "%s"', async (spec, words, answer, value) => {
  expect(await answering(spec, [answer], `change booking 5001 ${words}`)).toMatchObject({
    arguments: { value },
    ran: [],
  });
});

test.each(['First Group', 'Just Eat', 'No Limits Ltd'])('the name "%s" is kept whole', async (value) => {
  expect((await answering({}, [value])).arguments.value).toBe(value);
});

test('"to" and "from" say which end an answer is', async () => {
  const depot = { type: 'enum', values: ['Leeds', 'York'], description: '' } as const;
  const spec = {
    name: 'move',
    description: 'Move stock.',
    arguments: [
      { key: 'from', ...depot },
      { key: 'to', ...depot },
    ],
  };
  const registry = new ActionRegistry().define(spec, () => undefined);
  const dispatcher = await dispatcherFor(registry, { engine: scriptedEngine(() => reading('move')) });
  const say = (input: string) => dispatcher.converse('chat', input, { principal: 'ann' });
  await say('move stock');
  expect(await say('to York')).toMatchObject({ key: 'from' });
  expect(await say('Leeds')).toMatchObject({ status: 'EXECUTED', arguments: { from: 'Leeds', to: 'York' } });
  await dispatcher.close();
});

test('what may correct an id is not taken for the amount', async () => {
  expect(await answering(MONEY, ['sorry, 5002'])).toMatchObject({
    choices: [{ name: 'booking' }, { name: 'value' }],
    ran: [],
  });
  expect(await answering(MONEY, ['#5002'])).toMatchObject({ key: 'value', arguments: { booking: 5002 } });
  expect(await answering(MONEY, ['sorry, 20'])).toMatchObject({
    status: 'NEEDS_CONFIRMATION',
    arguments: { value: { amount: 20 } },
  });
});

test.each([
  [STAY, '3 to 6 April?', 'no, until 8 April', { from: '2027-04-03', to: '2027-04-08' }],
  [STAY, '3 to 6 April?', 'no, from 4 April', { from: '2027-04-04', to: '2027-04-06' }],
  [STAY, '3 to 6 April?', 'no, from 4 to 9 May', { from: '2027-05-04', to: '2027-05-09' }],
  [STAY, '3 to 6 May?', 'no, until the 8th', { from: '2027-05-03', to: '2027-05-08' }],
  [DAY, '20 April?', 'no, the 21st', '2027-04-21'],
])('a correction keeps what it does not name: %j, "%s", "%s"', async (spec, answer, correction, value) => {
  expect((await answering(spec, [answer, correction])).arguments.value).toEqual(value);
});
