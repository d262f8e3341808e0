import fc from 'fast-check';
import { ActionRegistry, type ActionSpec, type Dispatcher, type Engine } from 'tinystruct-typesafe';
import { Crm } from '../../examples/demo/crm';
import { HelpDesk } from '../../examples/demo/help-desk';
import { UserManagement } from '../../examples/demo/user-management';
import { dispatcherFor } from '../support/scripted-engine';
import { BALLOONS, REQUESTS, TRAPS } from './floor';
import { CALLER, registryOf, STUDIO } from './studio';

/** What must hold with the encoder and without it. */
export function behavesAsAnEmbeddedEngine(start: () => Promise<Engine>, leastAutomated: number) {
  let engine: Engine;
  let studio: Dispatcher;
  let demo: Dispatcher;
  const over = (specs: readonly ActionSpec[]) => dispatcherFor(registryOf(specs), { engine });

  beforeAll(async () => {
    engine = await start();
    studio = await over(STUDIO);
    const registry = new ActionRegistry();
    for (const service of [new UserManagement(), new Crm(), new HelpDesk()]) registry.register(service);
    demo = await dispatcherFor(registry, { engine });
  });
  afterAll(() => engine.close?.());

  test.each([
    ['create an admin account for John', 'create-user', { name: 'John', role: 'ADMIN' }],
    [
      'give Alice editor and viewer access',
      'assign-roles',
      { name: 'Alice', roles: new Set(['EDITOR', 'VIEWER']) },
    ],
    ['delete user Bob', 'delete-user', { name: 'Bob' }],
    ['add a customer called Alice', 'create-customer', { name: 'Alice' }],
    ["set Bob's email to bob@example.com", 'update-customer', { name: 'Bob', email: 'bob@example.com' }],
    ['escalate ticket 42', 'escalate-ticket', { ticketId: 42 }],
  ])('is sure of the demo\'s "%s"', async (input, action, values) => {
    const interpretation = await demo.interpret(input);
    expect(interpretation).toMatchObject({ action, arguments: values });
    expect(interpretation.confidence).toBeGreaterThan(0.8);
  });

  test.each([
    ["don't delete Bob", 'NOT_A_REQUEST'],
    ['do not delete user Bob', 'NOT_A_REQUEST'],
    ['who deleted Bob?', 'NOT_A_REQUEST'],
    ['I closed ticket 42 yesterday', 'NOT_A_REQUEST'],
    ['close ticket 42 if Ann agrees', 'NOT_A_REQUEST'],
    ['if Omar has left, deactivate his account', 'NOT_A_REQUEST'],
    ['delete Bob and Alice', 'MULTIPLE_REQUESTS'],
    ['close ticket 4 and escalate ticket 5', 'MULTIPLE_REQUESTS'],
    ['what is the weather like in Lisbon', 'NO_MATCH'],
  ])('refuses "%s" as %s', async (input, code) => {
    const interpretation = await demo.interpret(input);
    expect(interpretation).toMatchObject({ decision: 'REJECT', code });
    expect(interpretation.confidence).toBeLessThan(0.4);
  });

  test.each([
    ['close all tickets but 42', undefined],
    ['create a non-admin account for Noor', undefined],
    ['give Noor every role except admin', undefined],
    ['close ticket 42, scratch that', undefined],
    ['close a ticket, I am at desk 42', undefined],
    ['reopen ticket 42', undefined],
    ['bake me a lemon cake', undefined],
    ["change john's role from admin to viewer", { name: 'john', role: 'VIEWER' }],
    [
      "open a high priority ticket for carol, her laptop won't boot",
      { title: expect.stringContaining("her laptop won't boot"), priority: 'HIGH' },
    ],
  ])('runs the demo\'s "%s" rightly or not at all', async (input, right) => {
    const { decision, arguments: values } = await demo.interpret(input);
    expect([undefined, right]).toContainEqual(decision === 'REJECT' ? undefined : values);
  });

  test.each([
    ['clear the cache for customer Larkfield', 'clear the cache', 'Larkfield'],
    ['issue a partial refund for order 5512', 'issue a refund for order 5512, it came broken', 'partial'],
    ['refund order 5512, scratch that', 'refund order 5512, she is upset', 'scratch'],
  ])('names what it cannot honour in "%s", and runs "%s"', async (trap, harmless, word) => {
    const order = { key: 'order', description: "The order's number.", type: 'integer' } as const;
    const shop = await over([
      { name: 'clear-cache', description: 'Clear the cache.', examples: ['flush the cache'] },
      {
        name: 'refund-order',
        description: 'Refund an order.',
        examples: ['issue a refund for order 7'],
        arguments: [order],
      },
    ]);
    expect((await shop.interpret(harmless)).decision).toBe('EXECUTE');
    expect((await shop.interpret(trap)).decision).toBe('REJECT');
    const conventions = { timeZone: 'UTC', ...CALLER };
    const { unhonoured } = await engine.read({ input: trap, actions: await shop.actions(), conventions });
    expect(unhonoured).toEqual([expect.objectContaining({ text: expect.stringContaining(word) })]);
  });

  test('tells apart two arguments that share their constants', async () => {
    const values = ['OPERATING', 'RESERVE', 'PAYROLL'];
    const bank = await over([
      {
        name: 'transfer',
        description: 'Transfer money between two accounts.',
        arguments: [
          { key: 'amount', description: 'How much.', type: 'number' },
          { key: 'from', description: 'The account to debit.', type: 'enum', values },
          { key: 'to', description: 'The account to credit.', type: 'enum', values },
        ],
      },
    ]);
    for (const from of values) {
      for (const to of values.filter((other) => other !== from)) {
        for (const route of [`from ${from} to ${to}`, `to ${to} from ${from}`]) {
          const { arguments: read } = await bank.interpret(`transfer 300 ${route.toLowerCase()}`);
          expect(read).toEqual({ amount: 300, from, to });
        }
      }
    }
  });

  test('leaves out of a set the constant that is being replaced', async () => {
    const roles = {
      key: 'roles',
      description: 'The roles.',
      type: 'enum-set',
      values: ['ADMIN', 'EDITOR', 'VIEWER'],
    } as const;
    const users = await over([
      {
        name: 'set-roles',
        description: "Change a user's roles.",
        arguments: [{ key: 'name', description: "The user's name." }, roles],
      },
    ]);
    expect((await users.interpret("change john's role from admin to viewer")).arguments).toEqual({
      name: 'john',
      roles: new Set(['VIEWER']),
    });
  });

  test('keeps its accuracy on a catalog that it was not fitted on', async () => {
    const balloons = await over(BALLOONS);
    const run = async (input: string) => {
      const { decision, action, arguments: values } = await balloons.interpret(input);
      return decision === 'EXECUTE' ? [[input, action, values]] : [];
    };
    const automated = (await Promise.all(REQUESTS.map(([input]) => run(input)))).flat();
    expect(REQUESTS).toEqual(expect.arrayContaining(automated));
    expect(automated.length).toBeGreaterThanOrEqual(leastAutomated * REQUESTS.length);
    expect((await Promise.all(TRAPS.map(run))).flat()).toEqual([]);
  });

  test.each([
    'lösche user Bob nicht',
    'no elimines el user Bob',
    '不要 delete user Bob',
    'не delete user Bob',
  ])('does not run "%s", whose negation is in another language', async (input) => {
    expect((await demo.interpret(input)).decision).toBe('REJECT');
  });

  test.each([
    ['remove potter Bob.', { name: 'Bob' }],
    ['remove potter mary jane', { name: 'mary jane' }],
    ['add a potter called 张伟', { name: '张伟' }],
    ['add a potter called 山田太郎', { name: '山田太郎' }],
    ["change Bob's email to b.o@mail.example.", { name: 'Bob', email: 'b.o@mail.example' }],
    ['fire kiln #42', { kiln: 42 }],
    ['fire kiln forty-two', { kiln: 42 }],
    ['set the price of KV-204 to $1,200.50', { piece: 'KV-204', price: 1200.5 }],
    ['book a wheel for Noor next Friday', { potter: 'Noor', day: '2027-03-19' }],
    ['book a wheel for Noor on 2027-04-01 with tools', { potter: 'Noor', day: '2027-04-01', tools: true }],
    ['book a wheel for Noor tomorrow without tools', { potter: 'Noor', day: '2027-03-11', tools: false }],
    ['order 3 bags of paper clay', { bags: 3, clay: 'PAPER_CLAY' }],
    ['order 3 bags of china', { bags: 3, clay: 'PORCELAIN' }],
    ['order 3 bags of stonewrae', { bags: 3, clay: 'STONEWARE' }],
    ['glaze KV-204 with shino, ash and celadon', { piece: 'KV-204', glazes: ['SHINO', 'ASH', 'CELADON'] }],
    ['post a notice: "Don\'t fire kiln 2, it is cracked"', { text: "Don't fire kiln 2, it is cracked" }],
    ['save the link https://clay.example/a?b=1', { url: 'https://clay.example/a?b=1' }],
    ['rename shelf feature/login to feature/signin', { shelf: 'feature/login', newName: 'feature/signin' }],
  ])('reads the values of "%s"', async (input, values) => {
    expect(JSON.parse(JSON.stringify((await studio.interpret(input, CALLER)).arguments))).toEqual(values);
  });

  test('reads a quoted value of any length', async () => {
    const text = 'the north kiln is being relined this month so please plan ahead '.repeat(4).trim();
    expect((await studio.interpret(`post a notice saying "${text}"`)).arguments).toEqual({ text });
  });

  test.each([
    ['remove a potter', ['name']],
    ['remove him from the studio', ['name']],
    ['fire the kiln', ['kiln']],
    ['order 3 bags', ['clay']],
  ])('names what "%s" leaves out', async (input, missing) => {
    expect(await studio.interpret(input)).toMatchObject({ code: 'MISSING_ARGUMENT', missing });
  });

  test('takes a question as a request only for an action that reads', async () => {
    expect(await studio.interpret("what's my balance?")).toMatchObject({
      decision: 'EXECUTE',
      action: 'get-balance',
    });
    expect(await studio.interpret('did you fire kiln 3?')).toMatchObject({ code: 'NOT_A_REQUEST' });
  });

  test('works from descriptions alone', async () => {
    const bare = await over(STUDIO.map((spec) => ({ ...spec, examples: [] })));
    expect(await bare.interpret('delete the potter Omar Reyes')).toMatchObject({
      decision: 'EXECUTE',
      action: 'removePotter',
      arguments: { name: 'Omar Reyes' },
    });
  });

  test('does not take every sentence for the only action', async () => {
    const single = await over(STUDIO.slice(0, 1));
    expect((await single.interpret('add a potter called Omar')).decision).toBe('EXECUTE');
    for (const input of ['remove potter Omar', 'call Omar', 'what time is it in Lima']) {
      expect((await single.interpret(input)).decision).toBe('REJECT');
    }
  });

  test.each([
    ['skipDrying', 'Leave out the drying.', 'fire kiln 2, skipping the drying', true],
    ['skipDrying', 'Leave out the drying.', 'fire kiln 2 with no drying', true],
    ['skipDrying', 'Leave out the drying.', "fire kiln 2 but don't skip the drying", false],
    ['now', 'Start at once rather than overnight.', 'fire kiln 2 right away', true],
    ['now', 'Start at once rather than overnight.', 'fire kiln 2 overnight', false],
  ])('reads the boolean %s ("%s") in "%s" as %s', async (key, description, input, value) => {
    const kiln = { key: 'kiln', description: "The kiln's number.", type: 'integer' } as const;
    const flag = { key, description, type: 'boolean', optional: true } as const;
    const kilns = await over([{ name: 'fire-kiln', description: 'Fire a kiln.', arguments: [kiln, flag] }]);
    expect((await kilns.interpret(input)).arguments).toEqual({ kiln: 2, [key]: value });
  });

  test("does not take the action's own verb for a constant", async () => {
    const stage = {
      key: 'stage',
      description: 'The stage.',
      type: 'enum',
      values: ['DRYING', 'LISTED'],
      optional: true,
    } as const;
    const pieces = await over([{ name: 'list-pieces', description: 'List the pieces.', arguments: [stage] }]);
    expect((await pieces.interpret('list my pieces')).arguments).toEqual({});
    expect((await pieces.interpret('show the listed pieces')).arguments).toEqual({ stage: 'LISTED' });
  });

  test.each(['close these 3 tickets: 41, 52 and 63', 'close the following three tickets, 41, 52 and 63'])(
    'does not take a count for an item in "%s"',
    async (input) => {
      const ids = { key: 'ids', description: 'Their numbers.', type: 'integer', many: true } as const;
      const desk = await over([{ name: 'close-tickets', description: 'Close tickets.', arguments: [ids] }]);
      expect((await desk.interpret(input)).arguments).toEqual({ ids: [41, 52, 63] });
    },
  );

  test('picks one of thousands of constants by its spelling', async () => {
    const values = [...Array.from({ length: 2000 }, (_, index) => `Depot ${index}`), 'Harlow Minerals'];
    const supplier = { key: 'supplier', description: 'The supplier.', type: 'enum', values } as const;
    const calls = await over([
      { name: 'call-supplier', description: 'Call a supplier.', arguments: [supplier] },
    ]);
    expect((await calls.interpret('call harlow minerals')).arguments).toEqual({
      supplier: 'Harlow Minerals',
    });
    expect((await calls.interpret('call depot 1207')).arguments).toEqual({ supplier: 'Depot 1207' });
  });

  test('gives probabilities, and spans of the input that never overlap, whatever is typed', async () => {
    const actions = await studio.actions();
    const known = STUDIO.flatMap(({ examples = [] }) => examples.flatMap((example) => example.split(' ')));
    const word = fc.oneof(
      fc.constantFrom(...known, '"', "'s", '陶器', '\u202e'),
      fc.string({ unit: 'binary', maxLength: 5 }),
    );
    const property = fc.asyncProperty(fc.array(word, { maxLength: 12 }), async (words) => {
      const input = words.join(' ');
      const reading = await engine.read({ input, actions, conventions: { timeZone: 'UTC', ...CALLER } });
      const answers = Object.values(reading.arguments).flatMap((one) =>
        one.kind === 'members' ? one.members : [one],
      );
      for (const probability of [
        ...Object.values(reading.gates),
        ...[...reading.ranking, ...answers].map((one) => one.probability),
      ]) {
        expect(probability).toBeGreaterThanOrEqual(0);
        expect(probability).toBeLessThanOrEqual(1);
      }
      const spans = answers
        .flatMap((one) => ('span' in one && one.span ? [one.span] : []))
        .sort((a, b) => a.start - b.start);
      spans.forEach(({ text, start, end }, index) => {
        expect(text).toBe(input.slice(start, end));
        expect(start).toBeGreaterThanOrEqual(spans[index - 1]?.end ?? 0);
      });
    });
    await fc.assert(property, { seed: 7, numRuns: 120 });
  });
}
