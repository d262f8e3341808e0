import type { ActionSpec } from 'tinystruct-typesafe';

import { choice, optionsOf, ROLES, throughServer } from './setup';

const JOHN = 'create an admin account for John';
const CREATE_JOHN = { action: 'create-user', arguments: { name: 'John', role: 'ADMIN' } };
const GATES = ['__request__', '__single__', '__final__'];

describe('strategies', () => {
  test('single asks everything in one request, under the Java keys', async () => {
    const { dispatcher, server, keys } = await throughServer(CREATE_JOHN);
    expect(await dispatcher.dispatch(JOHN)).toMatchObject({
      status: 'EXECUTED',
      model: 'jev-1.14.0',
      ...CREATE_JOHN,
    });
    expect(keys()).toHaveLength(1);
    expect(keys()[0]).toEqual(
      expect.arrayContaining([
        '__tool__',
        '__fits__',
        ...GATES,
        'assign-roles.roles.EDITOR',
        'create-ticket.due?',
      ]),
    );
    const { state, questions } = server.requests[0].body;
    expect(state).toBe(JOHN);
    expect(questions.__tool__).toMatchObject({
      criteria: { 'delete-user': 'Delete a user.', __other__: expect.any(String) },
    });
    expect(optionsOf(questions['create-user.role'])).toEqual([...ROLES, '__none__']);
    expect(questions['create-user.name'].instructions).toMatch(/create-user.*name.*The user's name/);
  });

  test('two-stage asks about the chosen action only', async () => {
    const { dispatcher, keys } = await throughServer(CREATE_JOHN, {
      properties: { 'typesafe.routing.strategy': 'two-stage' },
    });
    expect(await dispatcher.dispatch(JOHN)).toMatchObject({ status: 'EXECUTED', ...CREATE_JOHN });
    expect(keys()).toEqual([
      ['__tool__', ...GATES, '__fits__', '__exact__.show-status'],
      [
        '__fits__',
        '__exact__.create-user',
        '__given__.create-user',
        'create-user.name',
        'create-user.role',
        '__end__.create-user.name',
      ],
    ]);
  });

  test.each([
    [null, 'REJECTED'],
    ['show-status', 'EXECUTED'],
  ])('two-stage makes no second request for %s', async (action, status) => {
    const { dispatcher, keys } = await throughServer(
      { action },
      { properties: { 'typesafe.routing.strategy': 'two-stage' } },
    );
    expect(await dispatcher.dispatch('how are things')).toMatchObject({ status });
    expect(keys()).toHaveLength(1);
  });

  test('dots and question marks in names are escaped in keys', async () => {
    const actions = [
      { name: 'user.delete', description: 'Delete.', arguments: [{ key: 'who', description: 'Who.' }] },
    ];
    const { dispatcher, keys } = await throughServer(
      { action: 'user.delete', arguments: { who: 'Bob' } },
      { actions },
    );
    expect(await dispatcher.dispatch('delete Bob')).toMatchObject({ arguments: { who: 'Bob' } });
    expect(keys()[0]).toContain('user__dot__delete.who');
  });
});

describe('gates', () => {
  test.each([
    ['request', 'NOT_A_REQUEST'],
    ['single', 'MULTIPLE_REQUESTS'],
    ['fits', 'NO_MATCH'],
  ])('a no to %s refuses the call under every strategy', async (gate, code) => {
    for (const strategy of ['single', 'two-stage', 'per-word']) {
      const properties = { 'typesafe.routing.strategy': strategy };
      const { dispatcher } = await throughServer({ ...CREATE_JOHN, gates: { [gate]: 0.1 } }, { properties });
      expect(await dispatcher.dispatch(JOHN)).toMatchObject({ status: 'REJECTED', code });
    }
  });
});

describe('confidence', () => {
  test("is the chosen option's probability, and not the API's confidence", async () => {
    const answers = {
      __tool__: choice('create-user', { 'create-user': 0.86, 'assign-roles': 0.1, __other__: 0.03 }),
    };
    const { dispatcher } = await throughServer({ ...CREATE_JOHN, answers });
    expect(await dispatcher.interpret(JOHN)).toMatchObject({
      confidence: 0.86,
      ranking: [
        { action: 'create-user', probability: 0.86 },
        { action: 'assign-roles', probability: 0.1 },
      ],
    });
  });

  test('is the weakest judgement', async () => {
    const { dispatcher } = await throughServer({ ...CREATE_JOHN, probabilities: { role: 0.6 } });
    expect(await dispatcher.dispatch(JOHN)).toMatchObject({ code: 'AMBIGUOUS_INTENT', confidence: 0.6 });
  });
});

describe('arguments', () => {
  const ticket = (values: object, answers = {}) => ({
    action: 'create-ticket',
    arguments: { title: 'jam', ...values },
    answers,
  });

  test('optional ones that are not stated are absent, a boolean too', async () => {
    const { dispatcher } = await throughServer(ticket({}));
    expect((await dispatcher.interpret('ticket for the jam on floor 3 today')).arguments).toEqual({
      title: 'jam',
    });
  });

  test('stated ones are read', async () => {
    const { dispatcher } = await throughServer(ticket({ urgent: false, due: '2027-03-01', hours: 2.5 }));
    const { arguments: values } = await dispatcher.interpret(
      'ticket for the jam, not urgent, 2.5 hours, due 2027-03-01',
    );
    expect(values).toEqual({ title: 'jam', urgent: false, due: new Date('2027-03-01'), hours: 2.5 });
  });

  test('a stated value that no option holds is not dropped silently', async () => {
    const { dispatcher } = await throughServer(ticket({ due: 'when the snow melts' }));
    expect(await dispatcher.dispatch('ticket for the jam, due when the snow melts')).toMatchObject({
      code: 'AMBIGUOUS_INTENT',
    });
  });

  test('a required one that is not given is named', async () => {
    const { dispatcher } = await throughServer({ action: 'close-ticket' });
    expect(await dispatcher.dispatch('close the ticket')).toMatchObject({
      code: 'MISSING_ARGUMENT',
      missing: ['id'],
    });
  });

  test('a list keeps the order of the sentence, and constants bring their synonyms', async () => {
    const values = [
      'STAGING',
      { name: 'PRODUCTION', description: 'Customers.', synonyms: ['live'] },
      'TEST_LAB',
    ];
    const actions: ActionSpec[] = [
      {
        name: 'deploy',
        description: 'Deploy.',
        arguments: [{ key: 'to', description: 'Where.', type: 'enum-list', values }],
      },
    ];
    const reading = { action: 'deploy', arguments: { to: ['STAGING', 'PRODUCTION', 'TEST_LAB'] } };
    const { dispatcher, server } = await throughServer(reading, { actions });
    const { arguments: read } = await dispatcher.interpret('deploy to the test lab, then live, then Staging');
    expect(read).toEqual({ to: ['TEST_LAB', 'PRODUCTION', 'STAGING'] });
    expect(server.requests[0].body.questions['deploy.to.PRODUCTION'].instructions).toMatch(
      /Customers\..*live/,
    );
  });

  test('a format or a pattern narrows the options', async () => {
    const actions: ActionSpec[] = [
      {
        name: 'send',
        description: 'Send an invoice.',
        arguments: [
          { key: 'id', description: 'The invoice.', pattern: /INV-\d+/ },
          { key: 'to', description: 'The address.', format: 'email' },
        ],
      },
    ];
    const { dispatcher, server } = await throughServer({ action: 'send' }, { actions });
    await dispatcher.interpret('send INV-7 (not INV-8) to <ann@example.com>.');
    const { questions } = server.requests[0].body;
    expect(optionsOf(questions['send.id'])).toEqual(['INV-7', 'INV-8', '__none__']);
    expect(optionsOf(questions['send.to'])).toEqual(['ann@example.com', '__none__']);
  });

  test('text may run over several lines where the spec allows it', async () => {
    const address = '12 High Street\nLeeds\nLS1 4AB';
    const spec = (multiline: boolean): ActionSpec[] => [
      {
        name: 'ship',
        description: 'Ship.',
        arguments: [{ key: 'address', description: 'Where to.', multiline }],
      },
    ];
    const reading = { action: 'ship', arguments: { address } };
    const ship = async (multiline: boolean) =>
      (await throughServer(reading, { actions: spec(multiline) })).dispatcher.dispatch(`ship to\n${address}`);
    expect(await ship(true)).toMatchObject({ status: 'EXECUTED', ...reading });
    expect(await ship(false)).toMatchObject({ code: 'INVALID_ARGUMENT' });
  });

  test.each(['__proto__', 'constructor', 'a"b\\c'])('%s is a value like any other', async (name) => {
    const { dispatcher } = await throughServer({ action: 'delete-user', arguments: { name } });
    expect(await dispatcher.dispatch(`delete user ${name}`)).toMatchObject({
      status: 'EXECUTED',
      arguments: { name },
    });
  });
});

describe('two arguments that want the same words', () => {
  const rename = (answers: object) => throughServer({ action: 'rename-user', answers: { ...answers } });

  test('each take one place where the words are repeated', async () => {
    const { dispatcher } = await rename({
      'rename-user.name': choice('Bob'),
      'rename-user.to': choice('Bob Jones'),
    });
    const { decision, judgements } = await dispatcher.interpret('make Bob Jones the name of Bob');
    expect(decision).toBe('EXECUTE');
    expect(judgements.flatMap(({ span }) => span?.start ?? [])).toEqual([27, 5]);
  });

  test("settle it together, at the loser's lower probability", async () => {
    const { dispatcher } = await rename({
      'rename-user.name': choice('Ann', { Ann: 0.85, Bob: 0.15 }),
      'rename-user.to': choice('Ann', { Ann: 0.99, Bob: 0.01 }),
    });
    expect(await dispatcher.interpret('rename Bob to Ann')).toMatchObject({
      decision: 'REJECT',
      arguments: { name: 'Bob', to: 'Ann' },
      confidence: 0.15,
    });
  });

  test('are refused where neither has a second choice', async () => {
    const { dispatcher } = await rename({
      'rename-user.name': choice('Ann'),
      'rename-user.to': choice('Ann'),
    });
    expect(await dispatcher.dispatch('rename Bob to Ann')).toMatchObject({ code: 'INVALID_ARGUMENT' });
  });
});
