import { ActionRegistry, type DispatcherOptions, type Lookup } from 'tinystruct-typesafe';

import { constant, dispatcherFor, reading, scriptedEngine, span } from '../support/scripted-engine';

const ann = { principal: 'ann' };
const PEOPLE = [
  { name: 'Li Wei', value: 7, description: 'li@example.com' },
  { name: 'Sam Smith', value: 41, description: 'sam@example.com' },
  { name: 'Sam Smith', value: 42, description: 'smith@example.com' },
  { name: 'Acme (UK)', value: 9, description: 'uk@example.com' },
];

async function shop(spec: { lookup?: Lookup; many?: boolean } = {}, options: DispatcherOptions = {}) {
  const people = [...PEOPLE];
  const runs: object[] = [];
  const lookup = jest.fn((text: string) => {
    const words = text.toLowerCase();
    return people.filter(
      ({ name, description }) => words.startsWith(name.toLowerCase()) || description === words,
    );
  });
  const customer = { key: 'customer', description: 'Whose.', lookup, ...spec };
  const status = {
    key: 'status',
    description: 'Which.',
    type: 'enum',
    values: ['pending'],
    optional: true,
  } as const;
  const registry = new ActionRegistry()
    .define(
      { name: 'close', description: 'Close an account.', effect: 'destructive', arguments: [customer] },
      (args) => runs.push(args),
    )
    .define(
      {
        name: 'list-orders',
        description: 'List orders.',
        arguments: [{ ...customer, optional: true }, status],
      },
      (args) => runs.push(args),
    );
  const dispatcher = await dispatcherFor(registry, {
    engine: scriptedEngine(() => reading('list-orders', { status: constant('pending') })),
    ...options,
    properties: { 'typesafe.confirmation.service': 'workflow', ...options.properties },
  });
  const close = async (words: unknown) => Object(await dispatcher.call('close', { customer: words }, ann));
  return { dispatcher, close, people, runs, lookup };
}

test('the approver sees the name, and authorize and the method get the value', async () => {
  const authorize = jest.fn(() => true);
  const { dispatcher, close, runs } = await shop({}, { authorize });
  const held = await close('li@example.com');

  expect(JSON.stringify(held.arguments)).toBe('{"customer":"Li Wei"}');
  expect((await dispatcher.pending(ann)).pending[0].arguments).toEqual({ customer: 'Li Wei' });
  expect(authorize).toHaveBeenLastCalledWith(expect.objectContaining({ args: { customer: 7 } }));
  await dispatcher.confirm(held.pendingId, ann);
  expect(runs).toEqual([{ customer: 7 }]);
});

test('namesakes are choices, and a call by name picks one by its value', async () => {
  const { dispatcher, close, runs } = await shop();
  expect(await close('sam smith')).toMatchObject({
    code: 'AMBIGUOUS_VALUE',
    problems: [{ key: 'customer' }],
    choices: PEOPLE.slice(1, 3),
  });
  const held = await close('sam smith (42)');
  expect(JSON.stringify(held.arguments)).toBe('{"customer":"Sam Smith (42: smith@example.com)"}');
  expect((await close('Sam Smith (42: smith@example.com)')).arguments).toEqual({ customer: 42 });
  await dispatcher.confirm(held.pendingId, ann);
  expect(runs).toEqual([{ customer: 42 }]);
  expect((await close('Acme (UK)')).arguments).toEqual({ customer: 9 });
});

test.each([
  ['is gone', 'li wei', []],
  ['is another', 'li wei', [{ ...PEOPLE[0], value: 8 }]],
  ['has a namesake', 'li wei', [PEOPLE[0], { ...PEOPLE[0], value: 8 }]],
  ['leaves only its namesake', 'sam smith (42)', [PEOPLE[1]]],
])('a record that by confirm %s refuses the call', async (_case, words, later) => {
  const { dispatcher, close, people, runs } = await shop();
  const { pendingId } = await close(words);
  people.splice(0, people.length, ...later);
  await expect(dispatcher.confirm(pendingId, ann)).rejects.toMatchObject({ code: 'NO_LONGER_ALLOWED' });
  expect(runs).toEqual([]);
});

test('each item of a list is looked up', async () => {
  const { close } = await shop({ many: true });
  expect((await close(['li wei', 'sam@example.com'])).arguments).toEqual({ customer: [7, 41] });
  expect(await close(['li wei', 'zed'])).toMatchObject({ code: 'UNKNOWN_VALUE', problems: [{ index: 1 }] });
});

test('an unknown name in an optional filter is refused', async () => {
  const engine = scriptedEngine((input) =>
    reading('list-orders', { customer: span(input, 'zed@example.com') }),
  );
  const { dispatcher, runs } = await shop({}, { engine });
  expect(await dispatcher.dispatch('show orders for zed@example.com')).toMatchObject({
    code: 'UNKNOWN_VALUE',
  });
  expect(runs).toEqual([]);
});

test.each([
  ['show pending orders for zed@example.com', 'REJECTED'],
  ['zed@example.com pending orders', 'REJECTED'],
  ['show pending orders for zed quill', 'REJECTED'],
  ['show pending orders from customer Zed', 'REJECTED'],
  ["show Zed's pending orders", 'REJECTED'],
  ['show pending orders', 'EXECUTED'],
  ["let's see a list of orders that are pending for me", 'EXECUTED'],
  ['show a list of pending orders for all customers', 'EXECUTED'],
])('where the engine leaves the filter out, "%s" is %s', async (input, status) => {
  expect(await (await shop()).dispatcher.dispatch(input)).toMatchObject({ status });
});

test('it is not asked for a caller who is denied, or for what is not a request', async () => {
  const engine = scriptedEngine((input) =>
    reading('close', { customer: span(input, 'li wei') }, 0.99, { request: 0.1 }),
  );
  const { dispatcher, lookup } = await shop(
    {},
    { engine, authorize: ({ caller }) => caller.principal === 'ann' },
  );
  expect(await dispatcher.call('close', { customer: 'li wei' })).toMatchObject({ code: 'FORBIDDEN' });
  expect(await dispatcher.dispatch('who closed li wei?', ann)).toMatchObject({ code: 'NOT_A_REQUEST' });
  expect(lookup).not.toHaveBeenCalled();
});

test('only the name, the value and the description of a row are shown', async () => {
  const rows = Array.from({ length: 50 }, (_, value) => ({ name: 'Sam', value, passwordHash: 'x' }));
  const { choices } = await (await shop({ lookup: () => rows })).close('sam');
  expect(choices).toEqual(rows.slice(0, 20).map(({ name, value }) => ({ name, value })));
});

test.each<[string, Lookup, RegExp]>([
  ['throws', () => Promise.reject(new Error('down')), /"customer" failed: down/],
  ['gives no value', () => [{ name: 'Li' }] as never, /`value`/],
  ['never answers', () => new Promise(() => undefined), /lookup-timeout-ms/],
])('if it %s, nothing runs', async (_case, lookup, message) => {
  const properties = { 'typesafe.validation.lookup-timeout-ms': 200 };
  const { dispatcher, runs } = await shop({ lookup }, { properties });
  await expect(dispatcher.call('list-orders', { customer: 'li' })).rejects.toMatchObject({
    code: 'CHOICES_FAILED',
    message: expect.stringMatching(message),
  });
  expect(runs).toEqual([]);
});
