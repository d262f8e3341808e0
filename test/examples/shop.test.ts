import { join } from 'node:path';

import { createDispatcher, type Dispatcher } from 'tinystruct-typesafe';

import { evaluate } from '../../src/evaluation/evaluate';
import { folderWith, projectRoot, runCli } from '../support/cli';
import { describeWithEncoder } from '../support/encoder';

const configFile = join(projectRoot, 'examples/shop/application.properties');
const ann = { principal: 'ann', now: new Date('2027-03-10T12:00:00Z') };
const LEEDS = { street: '12 Mill Lane', city: 'Leeds', postcode: 'LS1 4AB' };

const open = (provider: string) =>
  createDispatcher({
    configFile,
    properties: {
      'typesafe.provider': provider,
      'typesafe.workflow.repository': 'memory',
      'typesafe.logging.level': 'error',
    },
  });

let shop: Dispatcher;
const call = async (action: string, args: Record<string, unknown>) =>
  Object(await shop.call(action, args, ann));
const confirm = async ({ pendingId }: { pendingId: string }) => Object(await shop.confirm(pendingId, ann));

beforeAll(async () => {
  // The shop keeps its database in the working directory.
  process.chdir(folderWith());
  shop = await open('lexical');
});
afterAll(async () => {
  process.chdir(projectRoot);
  await shop.close();
});

describe('its labelled sentences', () => {
  async function expectFloors(dispatcher: Dispatcher) {
    const cases = join(projectRoot, 'examples/shop/cases.jsonl');
    const { measures, unanswered } = await evaluate(dispatcher, cases, { caller: ann });
    expect([unanswered, measures.wrongRuns.count, measures.trapped.count]).toEqual([0, 0, 0]);
    expect(measures.wholeCall.rate).toBeGreaterThanOrEqual(0.9);
    expect(measures.automated.count).toBeGreaterThan(0);
  }

  test('are read by lexical, and none runs wrongly', () => expectFloors(shop));

  describeWithEncoder('with the encoder', () => {
    test('are read by local, and none runs wrongly', async () => {
      const local = await open('local');
      await expectFloors(local).finally(() => local.close());
    });
  });
});

test('a schema applies its defaults and transforms, and the new record can be looked up', async () => {
  const { result } = await call('register-customer', { name: 'Ola Berg', email: 'OLA@berg.example' });
  expect(result).toMatchObject({ email: 'ola@berg.example', newsletter: 0 });
  expect((await call('add-note', { customer: 'ola berg', note: 'Rang.\nCall back.' })).result).toEqual({
    ...result,
    notes: ['Rang.\nCall back.'],
  });
});

test('namesakes are choices, and only the one who is picked is erased', async () => {
  const { code, choices } = await call('erase-customer', { customer: 'tom baker' });
  expect([code, choices.length]).toEqual(['AMBIGUOUS_VALUE', 2]);
  const [kept, picked] = choices.map(({ value }) => value);
  const held = await call('erase-customer', { customer: `tom baker (${picked})` });
  expect((await confirm(held)).result).toEqual({ erased: picked });
  expect((await call('show-customer', { customer: 'tom baker' })).result.id).toBe(kept);
});

test('a filter narrows the list, and an unknown customer is never dropped from it', async () => {
  const { result } = await call('list-orders', { status: 'shipped', customerId: 'nadia@okoro.example' });
  expect(result.map(({ id }) => id)).toEqual([7013, 7019]);
  expect(await shop.dispatch('show pending orders for zed@nowhere.example', ann)).toMatchObject({
    status: 'REJECTED',
    code: 'UNKNOWN_VALUE',
  });
});

test('a list of objects is given by name, and is checked by its refinement', async () => {
  const line = { sku: 'TEA-1101', quantity: 2 };
  const order = { customerId: 'mei tanaka', address: LEEDS };
  expect((await call('place-order', { ...order, lines: [line] })).result).toMatchObject({
    customerId: 4,
    paidCents: 3000,
    address: LEEDS,
    lines: [line],
  });
  expect(await call('place-order', { ...order, lines: [line, line] })).toMatchObject({
    code: 'INVALID_ARGUMENT',
  });
});

test('a list of orders is one held call', async () => {
  const held = await call('cancel-orders', { orders: [7002, 7003] });
  expect((await confirm(held)).result).toEqual({ cancelled: [7002, 7003] });
  expect((await call('list-orders', { status: 'cancelled' })).result).toHaveLength(2);
});

test('a refund keeps its currency', async () => {
  const refund = async (amount: string) =>
    confirm(Object(await shop.callPath('refund-order', { order: '7013', amount }, ann)));
  await expect(refund('15 euros')).rejects.toThrow('was paid in GBP');
  expect((await refund('80p')).result).toMatchObject({ refundedCents: 80 });
});

test('the command line takes a list, a nested field and a duration', async () => {
  const command = async (...argv: string[]) => (await runCli(['--config', configFile, ...argv])).json.result;
  const { lines } = await command('reship-items/7011', '--skus', 'tea-1111,CUP-3311');
  expect(lines.map(({ reshipped }) => reshipped)).toEqual([1, 0, 1]);

  const fields = Object.entries(LEEDS).flatMap(([key, value]) => [`--address.${key}`, value]);
  expect((await command('redirect-order/7001', ...fields)).address).toEqual(LEEDS);

  const { pausedUntil } = await command('pause-order/7001', '--minutes', 'an hour and a half');
  expect(Math.ceil((Date.parse(pausedUntil) - Date.now()) / 600_000)).toBe(9);
});

test('check says what no sentence can fill', async () => {
  const { status, stdout } = await runCli(['--config', configFile, '-Dtypesafe.provider=lexical', 'check']);
  expect([status, stdout]).toEqual([0, expect.stringContaining('a sentence cannot fill lines')]);
});
