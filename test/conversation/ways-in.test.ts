import { join } from 'node:path';

import { MockTypesafeClient } from 'tinystruct-typesafe/testing';

import { bearer, serve, WITH_TOKENS } from '../http/service';
import { chatServer, chooses, fills } from '../llm/chat-server';
import { folderWith, projectRoot, runCli } from '../support/cli';
import { describeWithEncoder } from '../support/encoder';
import { startJevServer } from '../support/jev-server';
import { callsOf, desk } from './desk';

const close = (ticketId?: number) => ({ action: 'close-ticket', arguments: { ticketId } });
const escalate = { action: 'escalate-ticket', arguments: { ticketId: 42 } };
const PLAN = 'close ticket 41 and escalate ticket 42';

/** A question and its answer, a correction, a yes, and then a plan. */
async function converseThrough(options: Parameters<typeof desk>[0]) {
  const { preview, ran } = await desk({ engine: undefined, ...options });
  expect(await preview('close a ticket')).toMatchObject({ action: 'close-ticket', missing: ['ticketId'] });
  expect(callsOf(await preview('7', 'no, make it 8'))).toEqual(['close-ticket 8']);
  await preview('yes', PLAN, 'yes');
  return ran;
}
const RAN = ['close-ticket 8', 'close-ticket 41', 'escalate-ticket 42'];

test('with a stand-in for Jev', async () => {
  const client = new MockTypesafeClient()
    .on('close a ticket', close())
    .on(PLAN, { ...close(41), gates: { single: 0.02 } })
    .on('close ticket 41', close(41))
    .on('escalate ticket 42', escalate);
  expect(await converseThrough({ client })).toEqual(RAN);
});

test('with a stand-in for a chat model', async () => {
  const { properties } = await chatServer([
    ...[chooses('close-ticket'), fills({ ticketId: null })],
    ...[chooses('close-ticket', { oneCall: false }), fills({ ticketId: '41' })],
    ...[chooses('close-ticket'), fills({ ticketId: '41' })],
    ...[chooses('escalate-ticket'), fills({ ticketId: '42' })],
  ]);
  expect(await converseThrough({ properties })).toEqual(RAN);
});

test('with the lexical engine', async () => {
  expect(await converseThrough({ properties: { 'typesafe.provider': 'lexical' } })).toEqual(RAN);
});

describeWithEncoder('with the local engine', () => {
  test('it goes the same way', async () => {
    expect(await converseThrough({ properties: { 'typesafe.provider': 'local' } })).toEqual(RAN);
  });
});

test('POST /semantic/converse keeps a conversation for the bearer of the token', async () => {
  const { post, ran } = await serve({ properties: WITH_TOKENS });
  const say = async (sub: string, input: string, conversationId: unknown = 'chat') =>
    post('/semantic/converse', { conversationId, input }, await bearer({ sub }));
  expect((await say('ann', 'maybe Bob')).json).toMatchObject({ status: 'NEEDS_INPUT', expects: 'yes-no' });
  expect((await say('eve', 'yes')).json).toMatchObject({ status: 'REJECTED' });
  expect(await say('ann', 'yes', null)).toMatchObject({ status: 400 });
  expect(await say('ann', 'yes')).toMatchObject({ status: 200, json: { status: 'EXECUTED' } });
  expect(ran).toEqual(['find-user Bob']);
});

test('semantic --conversation goes on from one command to the next', async () => {
  const jev = await startJevServer({ read: () => close() });
  const settings = [
    '--config',
    join(projectRoot, 'application.properties'),
    '-Dtypesafe.provider=jev',
    `-Dtypesafe.endpoint=${jev.endpoint}`,
  ];
  // The demo keeps its records and held calls in the working directory.
  process.chdir(folderWith());
  const say = (input: string) => runCli(['semantic', '--conversation', 'c', '--input', input, ...settings]);
  const [question, answer] = [await say('close a ticket'), await say('41')];
  process.chdir(projectRoot);
  await jev.close();
  expect([question.status, question.json.missing]).toEqual([4, ['ticketId']]);
  expect([answer.status, answer.json.arguments]).toEqual([0, { ticketId: 41 }]);
});
